"""Unpack what a browser or an archiver saved: the page, where it came from, and the pictures that came with it."""

import html
import posixpath
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from urllib.parse import unquote

from ...domain.image_address import image_address
from .dates import single_file_time

Beside = Callable[[str], bytes | None]
"""Gives the file at a path relative to a saved page, such as `标题_files/640`, if it lies in that page's folder."""

PAGE_SUFFIXES = (".html", ".htm", ".mhtml", ".mht")

# Chrome writes `<!-- saved from url=(0049)https://… -->`, and SingleFile a comment with the line ` url: https://…`.
_SAVED_FROM = re.compile(rb"(?:<!-- saved from url=\(\d+\)|Page saved with SingleFile\s+url: )(\S+)")
_MARKUP = re.compile(rb"(?:\xef\xbb\xbf)?\s*+<")
_HEAD_BYTES = 8_000


@dataclass(frozen=True, slots=True)
class SavedPage:
    html: bytes
    address: str = ""
    """Where the browser says that the page came from."""
    images: dict[str, bytes] = field(default_factory=dict)
    """By the address that `image_address` gives for the picture in `html`."""
    saved_at: datetime | None = None
    """When the browser saved it. Only MHTML and SingleFile say so."""


def unpack(data: bytes, beside: Beside | None = None) -> SavedPage:
    """Return the page inside a saved file. A plain HTML file is its own page."""
    from .saved_pictures import take_pictures

    if not _MARKUP.match(data):
        from .mhtml import read_mhtml

        if archive := read_mhtml(data):
            page, address, parts, saved_at = archive
            page, images = take_pictures(page, parts.get)
            by_location = {url: part for location, part in parts.items() if (url := image_address(location))}
            return SavedPage(_without_own_links(page, address), address, by_location | images, saved_at)
    comment = _SAVED_FROM.search(data, 0, _HEAD_BYTES)
    address = comment[1].decode(errors="replace").replace("%2D", "-") if comment else ""  # no comment may hold `--`
    page, images = take_pictures(data, (lambda source: _file(source, beside)) if beside else None)
    return SavedPage(_without_own_links(page, address), address, images, single_file_time(data))


def pages_among(paths: Iterable[str]) -> list[str]:
    """Return the saved pages among relative paths, without hidden files and the frames in a page's `_files`."""
    pages = sorted(path for path in paths if path.lower().endswith(PAGE_SUFFIXES) and "/." not in f"/{path}")
    folders = {posixpath.dirname(path) for path in pages}

    def is_frame(path: str) -> bool:
        names = path.split("/")[:-1]
        return any(
            name.endswith(("_files", ".files")) and "/".join(names[:n]) in folders for n, name in enumerate(names)
        )

    return [path for path in pages if not is_frame(path)]


def beside_among(files: Mapping[str, bytes], page: str) -> Beside:
    """Return a `Beside` for a page that was uploaded with its folder, as relative paths and contents."""
    return lambda path: files.get(posixpath.join(posixpath.dirname(page), path))


def _without_own_links(page: bytes, address: str) -> bytes:
    """Restore `href=""` and `href="#top"`, which a browser saves as links to the page's own address."""
    if not address:
        return page
    own = html.escape(address.partition("#")[0], quote=False).encode(errors="replace")
    return page.replace(b' href="%b"' % own, b' href=""').replace(b' href="%b#' % own, b' href="#')


def _file(source: str, beside: Beside) -> bytes | None:
    """Load a file beside the page. Some savers escape its path (`a%20b_files/640?x=1`), and some do not."""
    for written in (unquote(re.split("[?#]", source)[0]), source):
        path = posixpath.normpath(written.replace("\\", "/"))
        if not re.match(r"/|\.\.(?:/|$)|\w+:[/\w]", path) and (data := beside(path)):
            return data
    return None
