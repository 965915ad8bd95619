"""What the core needs of WeChat and of a model service."""

from collections.abc import Callable, Iterator
from typing import Protocol, TypeVar

from ..domain.port_values import Fetched, Watch

T = TypeVar("T")


class Fetcher(Protocol):
    def page(self, url: str, watch: Watch) -> Fetched: ...
    def post(self, url: str, watch: Watch) -> Fetched: ...
    def image(self, url: str, max_bytes: int, watch: Watch) -> bytes: ...
    def media(self, url: str, watch: Watch, receive: Callable[[Iterator[bytes], int | None], T]) -> T:
        """Give `receive` the file's chunks and its stated size. Each retry calls it anew, from the first byte."""


class Model(Protocol):
    def complete(self, instructions: str, text: str, watch: Watch, count_tokens: Callable[[int], None]) -> str: ...
