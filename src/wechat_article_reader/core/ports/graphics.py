"""What the core needs to check pictures and to make HTML."""

from collections.abc import Callable, Sequence
from typing import Protocol

from ..domain.document import Image, Node
from ..domain.edition import Edition
from ..domain.layout import Piece
from ..domain.port_values import ImageInfo
from ..domain.results import CropRegion


class Pixels(Protocol):
    def inspect(self, data: bytes) -> ImageInfo: ...
    def for_model(self, data: bytes, crop: CropRegion | None, aim: int = ...) -> tuple[bytes, str]:
        """A still picture that a model accepts, and its media type. It has at most `aim` bytes if that is legible."""


class Html(Protocol):
    def passage(self, node: Node, source_of: Callable[[Image], str]) -> str: ...
    def layout(self, pieces: Sequence[Piece], address_of: Callable[[Image], tuple[str, str]]) -> str:
        """Return the `original` look for the web page. `address_of` gives a picture's id and its address."""

    def stylesheet(self) -> str: ...
    def head(self, title: str, policy: str, more_head: str) -> str:
        """Return a page up to its `<body>`, with the stylesheet of exports."""

    def article(self, edition: Edition, source_of: Callable[[Image], str]) -> str:
        """Return one `<article>` for such a page, with its pictures at these addresses."""
