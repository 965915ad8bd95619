"""What exports and synced folders need of the file system."""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from typing import BinaryIO, Protocol

from ..domain.errors import ReaderError
from ..domain.port_values import Property


class Files(Protocol):
    def resolve(self, path: Path) -> Path: ...
    def is_folder(self, path: Path) -> bool: ...
    def safe_name(self, name: str) -> str: ...
    def names(self, folder: Path) -> list[str]: ...
    def head(self, path: Path, size: int) -> bytes:
        """The first bytes of the file, if there is one."""

    def scratch(self) -> AbstractContextManager[BinaryIO]:
        """A file without a name, for work in progress."""

    def digest(self, path: Path) -> str | None:
        """None where nothing has this name."""

    def write(self, path: Path, data: bytes | BinaryIO | Iterator[bytes]) -> None:
        """All of it appears under the name, or none."""


class Yaml(Protocol):
    def properties(self, text: str) -> dict[str, Property]:
        """The top-level keys, in order. Raises `InvalidFile` for a text that is no YAML mapping."""


class Vault(Protocol):
    def listing(self, folder: Path) -> tuple[list[str], dict[str, ReaderError]]:
        """Every file below the folder, relative and with `/`, and why any folder could not be listed.

        Hidden folders and symbolic links are left out.
        """

    def read(self, path: Path) -> bytes | None:
        """None where no file has this name."""

    def replace(self, path: Path, old: bytes | None, new: bytes) -> bool:
        """Write all of it or nothing, and only if the file still holds `old`, or for None, if the name is free."""

    def remove(self, path: Path) -> None:
        """Remove a file, and its folder if that is empty then."""
