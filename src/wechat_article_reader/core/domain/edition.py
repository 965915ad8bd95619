"""What a format's writer is given: one article as an export shows it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from .document import Node
from .layout import Piece
from .metadata import Metadata
from .port_values import ImageInfo
from .results import Look, Note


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
    """What stands before the body: a notice if this is not the article as WeChat has it now, then any summary."""
    body: tuple[Node, ...]
    closing: tuple[Node, ...]
    """The source's link and what the file lacks, for a format that has no front matter."""
    files: Mapping[str, ImageFile]
    """The pictures that the file itself must hold, by `Image.url`. Any other `url` is an address to link to."""
    look: Look = "plain"
    layout: tuple[Piece, ...] | None = None
    """In the `original` look it is shown instead of `body`. A post has none."""
    lacks: tuple[str, ...] = ()
    """The sentences of `closing`, as messages."""
