"""What the core needs of WeChat and of a model service."""

from collections.abc import Callable
from typing import Protocol

from ..domain.port_values import Fetched, Watch


class Fetcher(Protocol):
    def page(self, url: str, watch: Watch) -> Fetched: ...
    def image(self, url: str, max_bytes: int, watch: Watch) -> bytes: ...


class Model(Protocol):
    def complete(self, instructions: str, text: str, watch: Watch, count_tokens: Callable[[int], None]) -> str: ...
