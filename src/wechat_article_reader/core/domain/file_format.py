"""An export format with its writers, and the book or list that a writer is given."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from datetime import date
from typing import BinaryIO

from .edition import Edition, ImageFile
from .results import Format, Look


@dataclass(frozen=True, slots=True)
class Book:
    title: str
    author: str
    identifier: str
    """A UUID that is the same for the same articles."""
    cover: ImageFile | None
    chapters: Iterable[Edition]
    """Made as they are asked for, once. A writer must not keep them."""
    chapter_of: Callable[[str], int | None]
    """For a link, the index of the chapter that it leads to, if that article is in the book."""
    titles: Sequence[str]
    """Of the chapters."""
    extent: str
    """How many articles it has, and of which dates."""
    gaps: Sequence[str]
    """A line for each article that is missing, and for each chapter that lacks something."""


@dataclass(frozen=True, slots=True)
class Column:
    name: str
    width: int
    """In Latin characters."""
    holds_links: bool = False


@dataclass(frozen=True, slots=True)
class Sheet:
    """A list of articles, one in each row."""

    title: str
    columns: Sequence[Column]
    rows: Iterable[Sequence[str | int | date | None]]


Check = Callable[[], None]
"""Called often during long work. It raises to cancel."""


@dataclass(frozen=True, slots=True)
class FileFormat:
    name: Format
    suffix: str
    media_type: str
    write: Callable[[Edition, BinaryIO, Check], None] | None = None
    """Without it, a single article is a book of one chapter, or a list of one row."""
    write_book: Callable[[Book, BinaryIO, Check], None] | None = None
    write_list: Callable[[Sheet, BinaryIO, Check], None] | None = None
    holds_pictures: bool = False
    """It always does. Another format links to them, or holds them on request if it `can_embed`."""
    can_embed: bool = False
    looks: tuple[Look, ...] = ("styled", "plain")
    """The first is the default."""
    max_chapters: int | None = None
    has_cover: bool = False
    start: Callable[["FileFormat"], AbstractContextManager["FileFormat"]] = nullcontext
    """Gives the format ready to write: its writers then share temporary files, and a browser if they need one."""
    prepare_picture: Callable[[ImageFile], object] | None = None
    """Scales it for a page and keeps the result. Raises ImageFailed or TooLarge if it cannot be drawn."""
    prepare_chapter: Callable[[Edition, Check], object] | None = None
    """Does the slow part of writing a chapter ahead of the book."""

    @property
    def holds_many(self) -> bool:
        """Whether one file can be a book or a list of many articles."""
        return bool(self.write_book or self.write_list)
