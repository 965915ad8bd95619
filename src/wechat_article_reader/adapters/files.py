"""The file system, as exports need it."""

import hashlib
import os
import secrets
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, cast

from ..core.domain.errors import ExportFailed
from ..core.domain.messages import tr

_SCRATCH_BYTES_IN_MEMORY = 4 * 2**20


class DiskFiles:
    def resolve(self, path: Path) -> Path:
        with _translated(path):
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

    def write(self, path: Path, data: bytes | BinaryIO) -> None:
        temporary = path.with_name(f".{secrets.token_hex(6)}.tmp")
        with _translated(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            try:
                with temporary.open("xb") as file:
                    file.write(data) if isinstance(data, bytes) else shutil.copyfileobj(data, file)
                    file.flush()
                    os.fsync(file.fileno())
                temporary.replace(path)
            finally:
                with suppress(OSError):
                    temporary.unlink(missing_ok=True)


@contextmanager
def _translated(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, UnicodeError, RuntimeError) as error:
        # RuntimeError: a loop of symbolic links, or an unknown `~user`.
        cause = getattr(error, "strerror", None) or error
        message = tr("{path} cannot be written: {cause}. Mend that, or choose another place.", path=path, cause=cause)
        raise ExportFailed(message) from error
