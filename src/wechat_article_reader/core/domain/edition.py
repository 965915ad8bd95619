"""What a format's writer is given: one article as an export shows it, or a book of them."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import BinaryIO

from .document import Node
from .metadata import Metadata
from .port_values import ImageInfo
from .results import Format, Note


@dataclass(frozen=True, slots=True)
class ImageFile:
    info: ImageInfo
    load: Callable[[], bytes]
    """Images are loaded one at a time: an article may have 300 MiB of them."""


@dataclass(frozen=True, slots=True)
class Edition:
    """The pictures are settled: one that is left out or failed is already words, and the others are to be shown."""

    article_id: str
    revision: str
    url: str | None
    metadata: Metadata
    notes: list[Note]
    title: str
    byline: str
    """Account, author and date on one line. It may be empty."""
    summary: tuple[Node, ...]
    body: tuple[Node, ...]
    closing: tuple[Node, ...]
    """The source's link and the notes, for a format that has no front matter."""
    files: Mapping[str, ImageFile]
    """The pictures that the file itself must hold, by `Image.url`. Any other `url` is an address to link to."""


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
