"""Work on many articles: an album's list, and what became of each source."""

from dataclasses import dataclass
from typing import Any

from ..errors import ReaderError
from .article import Article, Note, Result
from .export import BookExport, Export, Streamed
from .summary import Summary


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
    """One source of many that failed."""

    input: str
    error: ReaderError
    article: Article | None = None
    """Where it was cached, and what followed failed. Not in the JSON."""

    def as_json(self) -> dict[str, Any]:
        return {"input": self.input, "error": self.error.as_json()}


@dataclass(frozen=True, kw_only=True)
class Done(Result):
    """One source of many that gave an article."""

    input: str
    article: Article
    export: Export | None = None
    summary: Summary | None = None
    summary_error: ReaderError | None = None

    def as_json(self) -> dict[str, Any]:
        result = {"input": self.input, **self.article.as_json()}
        if export := self.export:
            result |= {"path": export.path, "images_saved": export.images_saved, "images_failed": export.images_failed}
        extras = {"summary": self.summary, "summary_error": self.summary_error}
        return result | {name: value.as_json() for name, value in extras.items() if value}


@dataclass(frozen=True, kw_only=True)
class RunResult:
    article_ids: list[str]
    """Of the articles that were done, in order."""
    failures: list[Failed]
    notes: list[Note]
    """What the user should know about the run as a whole, such as an album that WeChat lists only in part."""
    book: BookExport | None
    streamed: Streamed | None
