"""Why pictures are missing from an export, for a front that offers to try again."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from .errors import ReaderError


@dataclass(frozen=True)
class ImageFailure:
    """The pictures of one article that failed for one cause."""

    article_id: str
    title: str
    count: int
    code: str
    message: str
    retryable: bool
    retry_after: int | None = None
    """The seconds until WeChat's image host is asked again, after it has answered with status 429."""


def by_cause(article_id: str, title: str, errors: Sequence[ReaderError]) -> list[ImageFailure]:
    """Group an article's failed pictures, with the commonest cause first."""
    last = {error.message: error for error in errors}
    counted = ((last[message], count) for message, count in Counter(error.message for error in errors).most_common())
    return [
        ImageFailure(article_id, title, count, e.code, e.message, e.retryable, (e.recovery or {}).get("retry_after"))
        for e, count in counted
    ]
