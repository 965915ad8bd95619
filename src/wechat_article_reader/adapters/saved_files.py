"""Find and read the saved pages that a user names by a file's or a folder's path."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from ..core.domain.errors import InvalidFile, ReaderError, TooLarge
from ..core.domain.link import find_links
from ..core.domain.messages import tr
from ..core.ingest.arrival import MAX_SAVED_BYTES
from ..core.read.library import looks_like_id
from ..core.wechat.page.saved import PAGE_SUFFIXES, Beside, pages_among


class DiskSavedFiles:
    def page(self, source: str) -> tuple[bytes, Beside, float] | None:
        if (path := _path(source)) is None:
            return None
        if path.suffix.lower() in PAGE_SUFFIXES:
            return _read(path, MAX_SAVED_BYTES), _beside(path), path.stat().st_mtime
        if path.is_dir():
            raise InvalidFile(tr("{path} is a folder, not a saved page.", path=path), {"folder": str(path)})
        raise InvalidFile(tr("{path} is not an .html or .mhtml file.", path=path), {"list": str(path)})

    def pages_in(self, source: str, passed_over: Callable[[str], None]) -> list[str]:
        folder = _path(source) or source  # a folder may be named like an id
        if not os.path.isdir(folder):  # noqa: PTH112  (Path raises for a long link)
            return []
        return [str(Path(folder, page)) for page in pages_among(_files_below(Path(folder), passed_over))]


def _files_below(folder: Path, passed_over: Callable[[str], None]) -> Iterator[str]:
    def skip(path: object, reason: object) -> None:
        passed_over(tr("{path} was passed over: {reason}.", path=path, reason=reason))

    for parent, folders, names in os.walk(folder, onerror=lambda error: skip(error.filename, error.strerror)):
        for link in filter(Path.is_symlink, (Path(parent, name) for name in folders)):
            skip(link, tr("it is a link to another folder"))
        yield from (Path(parent, name).relative_to(folder).as_posix() for name in names)


def _beside(page: Path) -> Beside:
    """Reads the files in a saved page's folder. Neither `..` nor a symbolic link leads out of it."""
    folder = page.resolve().parent

    def read(name: str) -> bytes | None:
        try:
            file = (folder / name).resolve()
            return _read(file, MAX_SAVED_BYTES) if file.is_relative_to(folder) and file.is_file() else None
        except (OSError, ValueError, RuntimeError, ReaderError):  # no such name can be, a loop of links, or too large
            return None

    return read


def _path(source: str) -> Path | None:
    text = source.strip().strip("\"'")  # Windows copies a path with its quotes
    if text.startswith("file://"):
        from urllib.request import url2pathname

        text = url2pathname(text.removeprefix("file://").removeprefix("localhost"))
    text = os.path.expanduser(text)
    if looks_like_id(text):
        return None
    named_page = text.lower().endswith(PAGE_SUFFIXES) and "://" not in text and not find_links(text)
    return Path(text) if named_page or os.path.exists(text) else None  # noqa: PTH110  (Path raises for a long link)


def _read(path: Path, limit: int) -> bytes:
    try:
        if path.stat().st_size > limit:
            raise TooLarge(tr("{path} has more than {limit:,} bytes, and was not read.", path=path, limit=limit))
        return path.read_bytes()
    except OSError as error:
        raise InvalidFile(
            tr("{path} cannot be read: {reason}. Check the path.", path=path, reason=error.strerror)
        ) from None
