"""An export format with its writers, and the book that a writer is given."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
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


Check = Callable[[], None]
"""Called often during long work. It raises to cancel."""


@dataclass(frozen=True, slots=True)
class FileFormat:
    name: Format
    suffix: str
    media_type: str
    write: Callable[[Edition, BinaryIO, Check], None] | None = None
    write_book: Callable[[Book, BinaryIO, Check], None] | None = None
    """A format has one of the two writers. To this one, a single article is a book of one chapter."""
    holds_pictures: bool = False
    """It always does. Another format links to them, or holds them on request if it `can_embed`."""
    can_embed: bool = False
    looks: tuple[Look, ...] = ("styled", "plain")
    """The first is the default."""
