"""The file system, as exports need it."""

import hashlib
import os
import secrets
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO, cast

from ..core.domain.errors import ExportFailed
from ..core.domain.messages import tr

_SCRATCH_BYTES_IN_MEMORY = 4 * 2**20
_COPYFILE_XATTR = 4


class DiskFiles:
    def resolve(self, path: Path) -> Path:
        with _translated(path, RuntimeError):  # a loop of symbolic links, or an unknown `~user`
            return path.expanduser().resolve()

    def is_folder(self, path: Path) -> bool:
        with _translated(path):
            return path.is_dir()

    def safe_name(self, name: str) -> str:
        """Safe on every system, wherever it was made: notes get synced. A leading dot would hide the file."""
        from pathvalidate import sanitize_filename

        safe = sanitize_filename(name.strip(". -"), replacement_text="_", platform="universal", fs_encoding="utf-8")
        return str(safe) or "_"

    def names(self, folder: Path) -> list[str]:
        with _translated(folder):
            return [path.name for path in folder.iterdir()] if folder.is_dir() else []

    @contextmanager
    def scratch(self) -> Iterator[BinaryIO]:
        with (
            _translated(Path(tempfile.gettempdir())),
            tempfile.SpooledTemporaryFile(_SCRATCH_BYTES_IN_MEMORY) as file,
        ):
            yield cast(BinaryIO, file)

    def head(self, path: Path, size: int) -> bytes:
        with _translated(path):
            if not path.is_file():
                return b""
            with path.open("rb") as file:
                return file.read(size)

    def digest(self, path: Path) -> str | None:
        with _translated(path):
            if not path.is_file():
                return "not a file" if path.exists() else None
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()

    def write(self, path: Path, data: bytes | BinaryIO | Iterator[bytes]) -> None:
        with _translated(path), staged(path, [data] if isinstance(data, bytes) else _chunks(data)) as temporary:
            temporary.replace(path)


@contextmanager
def staged(path: Path, chunks: Iterable[bytes]) -> Iterator[Path]:
    """Write a temporary file beside `path`, with that file's permissions and attributes, for the caller to rename."""
    temporary, replaces = path.with_name(f".{secrets.token_hex(6)}.tmp"), path.is_file()
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        if replaces:
            _copy_with_attributes(path, temporary)
        with temporary.open("r+b" if replaces else "xb") as file:
            file.writelines(chunks)
            file.truncate()
            file.flush()
            os.fsync(file.fileno())
        if replaces:
            shutil.copymode(path, temporary)
        yield temporary
    finally:
        with suppress(OSError):
            temporary.unlink(missing_ok=True)


def _copy_with_attributes(source: Path, target: Path) -> None:
    """Copy a file with its extended attributes, such as Finder's tags. On macOS, shutil leaves those out."""
    target.touch(exist_ok=False)
    with suppress(OSError):  # some network and FAT drives have none
        shutil.copy2(source, target)
        target.chmod(0o600)
    if sys.platform == "darwin":
        import ctypes

        ctypes.CDLL(None).copyfile(bytes(source), bytes(target), None, _COPYFILE_XATTR)


def _chunks(data: BinaryIO | Iterator[bytes]) -> Iterator[bytes]:
    return iter(partial(data.read, 2**20), b"") if hasattr(data, "read") else data


@contextmanager
def _translated(path: Path, *also: type[Exception]) -> Iterator[None]:
    failures: tuple[type[Exception], ...] = (OSError, UnicodeError, *also)
    try:
        yield
    except failures as error:
        cause = getattr(error, "strerror", None) or error
        message = tr("{path} cannot be written: {cause}. Mend that, or choose another place.", path=path, cause=cause)
        raise ExportFailed(message) from error
