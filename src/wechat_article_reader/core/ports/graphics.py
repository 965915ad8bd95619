"""What the core needs to check pictures and to make HTML."""

from collections.abc import Callable
from typing import Protocol

from ..domain.document import Image, Node
from ..domain.port_values import ImageInfo
from ..domain.results import CropRegion


class Pixels(Protocol):
    def inspect(self, data: bytes) -> ImageInfo: ...
    def require_drawable(self, data: bytes) -> None: ...
    def for_model(self, data: bytes, crop: CropRegion | None, aim: int = ...) -> tuple[bytes, str]:
        """A still picture that a model accepts, and its media type. It has at most `aim` bytes if that is legible."""


class Html(Protocol):
    def passage(self, node: Node, source_of: Callable[[Image], str]) -> str: ...
    def stylesheet(self) -> str: ...
