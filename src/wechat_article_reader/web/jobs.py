"""One piece of the server's work, as the queue stores and shows it."""

import logging
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Literal

from ..core.domain.errors import NotAttempted, ReaderError
from ..core.domain.messages import LANGUAGE, Language, tr
from ..core.domain.results import Article
from .advice import explain, retry_can_help
from .state import Words

Kind = Literal["link", "album", "file", "download", "record", "sync"]
State = Literal["waiting", "running", "done", "failed", "cancelled", "saved"]
"""`saved` is a download that the browser has taken. It is no longer shown."""

ARRIVALS = {
    "new": tr("Added to the library."),
    "changed": tr("The author has changed this article. The earlier revision is kept."),
    "unchanged": tr("Already in the library, and unchanged."),
    "cached": tr("Already in the library."),
    "older": tr(
        "This saved page is older than what your library has. It is kept in the history, and replaces nothing."
    ),
}


class Stopped(Exception):
    """Raised through the progress callback, which is how work in the core is cancelled."""


@dataclass(eq=False)
class Job:
    kind: Kind
    label: Words
    url: str | None = None
    """The link of an article or an album."""
    task: dict[str, Any] = field(default_factory=dict)
    """The arguments of a download, a record or a sync."""
    series: str = ""
    """The id of the album that this job lists, or whose article it fetches."""
    group: int = 0
    """The same for jobs that were added together, and higher for later ones."""
    language: Language = field(default_factory=LANGUAGE.get)
    id: int = field(default_factory=lambda: secrets.randbits(48))  # unique among servers, and exact in JavaScript

    state: State = "waiting"
    message: Words = ""
    """How far the work is, or how it ended."""
    code: str = ""
    failures: int = 0
    retryable: bool = False
    retry_at: float = 0
    """WeChat asked not to be asked before this time."""
    article_id: str | None = None
    status: str = ""
    file: str = ""
    """The name of a finished download in the queue's folder."""
    missing: list[str] = field(default_factory=list)
    """The selected articles that are no longer in the library."""
    incomplete: bool = False

    @property
    def is_open(self) -> bool:
        return self.state in ("waiting", "running")

    @property
    def waits_its_turn(self) -> bool:
        return self.kind in ("link", "album")

    @property
    def can_retry(self) -> bool:
        return self.kind != "file" and not self.is_open and (self.retryable or self.state == "cancelled")

    def again(self) -> "Job":
        """A waiting copy. It is a new object, since the thread of a cancelled job may not have stopped yet."""
        same = "kind label url task series group language id failures retry_at"
        return Job(**{name: getattr(self, name) for name in same.split()})

    def advance(self, done: int, total: int, work: str) -> None:
        """Put the progress into words. Work on many articles counts those, and a link's two steps are not counted."""
        if self.kind == "link" or not 0 <= done < total > 1:
            self.message = work
        elif self.kind in ("sync", "download") and not self.task.get("article_id"):
            self.message = tr("Article {number} of {total}: {work}", number=done + 1, total=total, work=work)
        else:
            self.message = tr("{work}: {done} of {total} done", work=work, done=done, total=total) if done else work

    def arrive(self, article: Article) -> None:
        self.label, self.article_id = article.title or "", article.article_id
        self.status = "older" if any(note.code == "older_copy" for note in article.content_notes) else article.status
        self.finish(ARRIVALS[self.status])

    def finish(self, message: str, *, retryable: bool = False) -> None:
        self.message, self.code, self.retryable, self.state = message, "", retryable, "done"

    def fail(self, error: ReaderError) -> None:
        self.failures += not isinstance(error, NotAttempted)
        self.message, self.code = explain(error), error.code
        self.retryable, self.state = retry_can_help(error), "failed"

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Whatever goes wrong inside ends this job and no other."""
        try:
            yield
        except Stopped:
            pass
        except ReaderError as error:
            self.fail(error)
        except Exception as error:
            logging.getLogger(__name__).exception("A job failed")
            self.message = tr("The reader met a fault of its own: {cause}", cause=repr(error))
            self.retryable, self.state = True, "failed"

    def as_json(self) -> dict[str, Any]:
        names = "id kind group label state message code article_id status missing incomplete can_retry"
        return {name: getattr(self, name) for name in names.split()}
