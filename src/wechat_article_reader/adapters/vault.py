"""The file system, as a folder of notes needs it."""

import hashlib
import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from ..core.domain.errors import ExportFailed, ReaderError
from ..core.domain.messages import tr
from .files import staged

LOCK_WAIT_SECONDS = 10
_POLL_SECONDS = 0.1
# What stands for a file that is kept only in the cloud: at iCloud, Nextcloud, ownCloud, Nutstore and odrive.
_PLACEHOLDERS = ((".", ".icloud"), ("", ".nextcloud"), ("", ".owncloud"), ("", ".nsicloud"), ("", ".cloud"))


class DiskVault:
    def listing(self, folder: Path) -> tuple[dict[str, int], dict[str, ReaderError]]:
        sizes: dict[str, int] = {}
        failures: dict[str, ReaderError] = {}
        links = []
        waiting = [""] if os.path.isdir(folder) else []  # noqa: PTH112 - Path.is_dir raises where this says no
        while waiting:
            below = waiting.pop()
            try:
                with os.scandir(folder / below) as entries:
                    for entry in entries:
                        if entry.is_file(follow_symlinks=False):
                            with suppress(FileNotFoundError):
                                name = _stands_for(entry.name)
                                sizes[below + (name or entry.name)] = 1 if name else entry.stat().st_size
                        elif entry.name.startswith("."):
                            continue
                        elif entry.is_dir(follow_symlinks=False):
                            waiting.append(f"{below}{entry.name}/")
                        elif entry.is_symlink() and entry.name.lower().endswith(".md"):
                            links.append(below + entry.name)
            except OSError as error:
                failures[below] = _failure(folder / below, error)
        listed = {str(folder / path) for path in sizes} if links else set()
        sizes |= {link: 1 for link in links if os.path.realpath(folder / link) not in listed}
        return dict(sorted(sizes.items())), failures

    def read(self, path: Path) -> bytes | None:
        with _translated(path):
            if path.is_file():
                return path.read_bytes()
            if any(os.path.lexists(path.parent / f"{start}{path.name}{end}") for start, end in _PLACEHOLDERS):
                raise ExportFailed(tr("{path} is kept only in the cloud. Download it, and sync again.", path=path))
            if path.is_symlink():
                raise ExportFailed(tr("{path} is a link to a file that is not there. Mend or remove it.", path=path))
            return None

    def replace(self, path: Path, old: bytes | None, new: bytes) -> bool:
        with _translated(path):
            if old is not None and path.is_symlink():
                raise ExportFailed(
                    tr("{path} is a symbolic link, which is never written. Put the file itself there.", path=path)
                )
            with staged(path, [new]) as temporary:
                # Looked at last, after all that is slow, since an editor may save at any moment.
                if os.path.lexists(path) if old is None else self.read(path) != old:
                    return False
                temporary.replace(path)
                return True

    def copy(self, source: Path, target: Path) -> None:
        with (
            _translated(target),
            source.open("rb") as file,
            staged(target, iter(partial(file.read, 2**20), b"")) as new,
        ):
            new.replace(target)

    def remove(self, path: Path) -> None:
        with _translated(path):
            path.unlink(missing_ok=True)
        with suppress(OSError):
            path.parent.rmdir()

    @contextmanager
    def locked(self, folder: Path, waiting: Callable[[], None]) -> Iterator[None]:
        """The lock file lies outside the folder, so that a run with nothing to do touches nothing there."""
        from filelock import FileLock, Timeout

        name = hashlib.sha256(os.fsencode(str(folder).casefold())).hexdigest()[:16]
        lock = FileLock(path := Path(tempfile.gettempdir(), f"wechat-article-reader-{name}.lock"), is_singleton=True)
        for _ in range(round(LOCK_WAIT_SECONDS / _POLL_SECONDS)):
            with _translated(path), suppress(Timeout):
                lock.acquire(timeout=_POLL_SECONDS)
                break
            waiting()
        else:
            message = tr("Another sync is at work in {path}. Try again when it has finished.", path=folder)
            raise ExportFailed(message, retryable=True)
        try:
            yield
        finally:
            lock.release()


def _stands_for(name: str) -> str | None:
    """Return the name of the file that a placeholder stands for: `.笔记.md.icloud` is `笔记.md`."""
    stems = (
        name[len(start) : -len(end)] for start, end in _PLACEHOLDERS if name.endswith(end) and name.startswith(start)
    )
    return next(stems, None)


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
