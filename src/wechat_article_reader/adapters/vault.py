"""The file system, as a folder of notes needs it."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..core.domain.errors import ExportFailed, ReaderError
from ..core.domain.messages import tr


class DiskVault:
    def listing(self, folder: Path) -> tuple[list[str], dict[str, ReaderError]]:
        files: list[str] = []
        failures: dict[str, ReaderError] = {}
        waiting = [""] if os.path.isdir(folder) else []  # noqa: PTH112 - Path.is_dir raises where this says no
        while waiting:
            below = waiting.pop()
            try:
                with os.scandir(folder / below) as entries:
                    for entry in entries:
                        if entry.is_file(follow_symlinks=False):
                            files.append(below + entry.name)
                        elif entry.is_dir(follow_symlinks=False) and not entry.name.startswith("."):
                            waiting.append(f"{below}{entry.name}/")
            except OSError as error:
                failures[below] = _failure(folder / below, error)
        return sorted(files), failures

    def read(self, path: Path) -> bytes | None:
        with _translated(path):
            return path.read_bytes() if path.is_file() else None

    def replace(self, path: Path, old: bytes | None, new: bytes) -> bool:
        temporary = path.with_name(f".{secrets.token_hex(6)}.tmp")
        with _translated(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            try:
                with temporary.open("xb") as file:
                    file.write(new)
                    file.flush()
                    os.fsync(file.fileno())
                # Looked at last, after all that is slow, since an editor may save at any moment.
                if os.path.lexists(path) if old is None else self.read(path) != old:
                    return False
                if old is not None:
                    shutil.copymode(path, temporary)
                temporary.replace(path)
                return True
            finally:
                with suppress(OSError):
                    temporary.unlink(missing_ok=True)

    def remove(self, path: Path) -> None:
        with _translated(path):
            path.unlink(missing_ok=True)
        with suppress(OSError):
            path.parent.rmdir()


@contextmanager
def _translated(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, UnicodeError) as error:
        raise _failure(path, error) from error


def _failure(path: Path, error: Exception) -> ExportFailed:
    cause = getattr(error, "strerror", None) or error
    return ExportFailed(
        tr("{path} cannot be read or written: {cause}. Mend that, and sync again.", path=path, cause=cause)
    )
