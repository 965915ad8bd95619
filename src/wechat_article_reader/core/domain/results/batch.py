"""Work on many articles: an album's list, and what became of each source."""

from dataclasses import dataclass
from typing import Any

from ..errors import ReaderError
from .article import Result


@dataclass(frozen=True)
class AlbumItem:
    title: str
    url: str
    """Empty where WeChat lists the article with no usable link."""
    published: str | None
    position: int = 0
    """In the author's order, from 1."""


@dataclass(frozen=True, kw_only=True)
class Album(Result):
    id: str
    title: str | None
    account: str | None
    url: str
    items: list[AlbumItem]
    """In the author's order."""
    unlisted: int = 0
    """How many more articles the album states than WeChat lists. They may have been deleted or hidden."""


@dataclass(frozen=True, kw_only=True)
class Failed(Result):
    """One source of many that gave no article."""

    input: str
    error: ReaderError

    def as_json(self) -> dict[str, Any]:
        return {"input": self.input, "error": self.error.as_json()}
