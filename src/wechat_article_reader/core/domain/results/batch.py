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
    outside: int = 0
    undated: int = 0
    """How many were left out as outside the dates, words or positions that were asked for, or for having no date."""


@dataclass(frozen=True, kw_only=True)
class Failed(Result):
    """One source of many that failed."""

    input: str
    error: ReaderError
    title: str | None = None
    position: int | None = None
    """In its album."""
    article: Article | None = None
    """Where it was cached, and what followed failed."""

    def as_json(self) -> dict[str, Any]:
        return {"input": self.input, "error": self.error.as_json()}


@dataclass(frozen=True, kw_only=True)
class Done(Result):
    """One source of many that gave an article."""

    input: str
    article: Article
    position: int | None = None
    """In its album."""
    export: Export | None = None
    summary: Summary | None = None
    summary_error: ReaderError | None = None

    def as_json(self) -> dict[str, Any]:
        result = {"input": self.input, **self.article.as_json()}
        if export := self.export:
            names = "path", "images_saved", "images_failed", "media_saved", "media_failed"
            result |= {name: getattr(export, name) for name in names}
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
