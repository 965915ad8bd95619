"""What exports and synced folders need of the file system."""

from collections.abc import Callable, Iterator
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
    def listing(self, folder: Path) -> tuple[dict[str, int], dict[str, ReaderError]]:
        """Return the size of every file below the folder, by its path with `/`, and why any folder was not listed.

        Hidden folders are left out, and so are symbolic links, except those to a note that is not listed itself.
        A cloud drive's placeholder is listed as the file that it stands for.
        """

    def read(self, path: Path) -> bytes | None:
        """Return None where no file has this name. A placeholder or a broken link raises, as any unreadable file."""

    def replace(self, path: Path, old: bytes | None, new: bytes) -> bool:
        """Write all of it or nothing, and only if the file still holds `old`, or for None, if the name is free."""

    def copy(self, source: Path, target: Path) -> None: ...
    def remove(self, path: Path) -> None:
        """Remove a file, and its folder if that is empty then."""

    def locked(self, folder: Path, waiting: Callable[[], None]) -> AbstractContextManager[None]:
        """Hold off other processes and threads. Calls `waiting` while one has the lock, and soon gives up."""
