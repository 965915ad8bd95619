"""Unpack a page that a browser saved as one MHTML file."""

import email
import re
from collections.abc import Callable
from dataclasses import dataclass, field

from ...domain.errors import InvalidFile, TooLarge
from ...domain.image_address import image_address

Beside = Callable[[str], bytes | None]
"""Gives the file at a path relative to a saved page, such as `标题_files/640`, if it lies in that page's folder."""

MAX_PARTS = 5_000

_HEADERS = re.compile(rb"(?:[\w-]+:.*\s+)*?content-type:\s*multipart/related", re.IGNORECASE)
_SAVED_FROM = re.compile(rb"<!-- saved from url=\(\d+\)(\S+)")
_HEAD_BYTES = 8_000


@dataclass(frozen=True, slots=True)
class SavedPage:
    html: bytes
    address: str = ""
    """Where the browser says that the page came from."""
    images: dict[str, bytes] = field(default_factory=dict)


def is_mhtml(data: bytes) -> bool:
    return _HEADERS.match(data[:_HEAD_BYTES].lstrip(b"\xef\xbb\xbf \r\n")) is not None


def unpack(data: bytes, beside: Beside | None = None) -> SavedPage:
    """The page inside a saved file. A plain HTML file is its own page."""
    if not is_mhtml(data):
        comment = _SAVED_FROM.search(data, 0, _HEAD_BYTES)
        return SavedPage(data, comment[1].decode(errors="replace") if comment else "")
    if data.count(b"\n--") > MAX_PARTS:
        raise TooLarge(f"The MHTML file has more than {MAX_PARTS:,} parts, far beyond any real article.")
    try:
        parts = list(email.message_from_bytes(data.lstrip(b"\xef\xbb\xbf \r\n")).walk())
    except RecursionError:
        raise TooLarge("The MHTML file's parts are nested far deeper than a browser writes them.") from None
    page: tuple[bytes, str] | None = None
    images = {}
    for part in parts:
        payload, location = part.get_payload(decode=True), str(part.get("Content-Location", ""))
        if not isinstance(payload, bytes):
            continue
        if part.get_content_type() == "text/html":
            page = page or (payload, location)  # later ones are frames
        elif part.get_content_maintype() == "image" and (address := image_address(location)):
            images[address] = payload
    if page is None:
        raise InvalidFile("The MHTML file holds no page. Save the article from the browser again.")
    return SavedPage(*page, images)
