"""What the core needs to read the pages that a user saved."""

from collections.abc import Callable
from typing import Protocol


class SavedFiles(Protocol):
    def page(self, source: str) -> tuple[bytes, Callable[[str], bytes | None], float] | None:
        """Read the page that a source names, with a reader of the files beside it and its time. None for a link."""

    def pages_in(self, source: str, passed_over: Callable[[str], None]) -> list[str]:
        """List the saved pages below the folder that a source names. `passed_over` is told what could not be listed."""
