"""What a command's argument names: a link, a saved page, a folder of them, a list of links, or a cached article."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

from ..core.domain.errors import InvalidFile, ReaderError, TooLarge
from ..core.domain.link import find_links
from ..core.domain.messages import tr
from ..core.domain.port_values import Progress
from ..core.domain.results import Article
from ..core.ingest.arrival import MAX_SAVED_BYTES
from ..core.read.library import looks_like_id
from ..core.reader import Reader
from ..core.wechat.page.saved import PAGE_SUFFIXES, Beside, pages_among
from .output import notice

MAX_LIST_BYTES = 16 * 2**20


def open_file(reader: Reader, source: str) -> Article | None:
    """Import the saved page that a source names. None for a link or an id."""
    if (path := _path(source)) is None:
        return None
    if path.suffix.lower() not in PAGE_SUFFIXES:
        if path.is_dir():
            raise InvalidFile(
                tr("{path} is a folder. `batch` takes one, if it holds .html or .mhtml files.", path=path)
            )
        raise InvalidFile(
            tr("{path} is not an .html or .mhtml file. For a list of links, use `batch --from`.", path=path)
        )
    return reader.import_page(_read(path, MAX_SAVED_BYTES), beside=_beside(path))


def article_id(reader: Reader, source: str, progress: Progress) -> str:
    """The id to look up. A link or a saved page is cached first."""
    if imported := open_file(reader, source):
        return imported.article_id
    return reader.ingest(source, progress=progress).article_id if "/" in source or find_links(source) else source


def folder_of(source: str) -> Path | None:
    name = _path(source) or source  # a folder may be named like an id
    return Path(name) if os.path.isdir(name) else None  # noqa: PTH112  (Path raises for a long link)


def expand_folders(sources: list[str]) -> list[str]:
    """A folder stands for the saved pages in it and in its subfolders."""
    expanded = []
    for source in sources:
        pages = []
        if folder := folder_of(source):
            pages = [str(folder / page) for page in pages_among(_files_below(folder))]
        expanded += pages or [source]
    return expanded


def read_list(name: str) -> str:
    from charset_normalizer import from_bytes

    path = Path(os.path.expanduser(name))
    data = sys.stdin.buffer.read(MAX_LIST_BYTES + 1) if name == "-" else _read(path, MAX_LIST_BYTES)
    if len(data) > MAX_LIST_BYTES:
        raise TooLarge(tr("The list has more than {limit:,} bytes. Split it.", limit=MAX_LIST_BYTES))
    if (text := from_bytes(data).best()) is None:
        raise InvalidFile(tr("{name} is not a text file. Save it as text or CSV.", name=name))
    return str(text)


def _files_below(folder: Path) -> Iterator[str]:
    def unreadable(error: OSError) -> None:
        notice(tr("{path} was passed over: {reason}.", path=error.filename, reason=error.strerror))

    for parent, folders, names in os.walk(folder, onerror=unreadable):
        for link in filter(Path.is_symlink, (Path(parent, name) for name in folders)):
            notice(tr("{path} was passed over: {reason}.", path=link, reason=tr("it is a link to another folder")))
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
