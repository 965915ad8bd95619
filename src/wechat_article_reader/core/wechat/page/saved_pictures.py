"""Take the pictures out of a saved page, and give an address to those that have none."""

import base64
import hashlib
import html
import re
from collections.abc import Callable
from contextlib import suppress
from urllib.parse import unquote_to_bytes

from ...domain.errors import ReaderError, TooLarge
from ...domain.image_address import SAVED, image_address
from ...domain.messages import tr
from .fields import Fields
from .markup import NO_TAGS, find_tag
from .posts import shown_pictures, stated_pictures
from .script_data import UnfinishedScript, unescape_entities
from .tag_scan import ATTRIBUTE, ATTRIBUTES

Files = Callable[[str], bytes | None]
"""Gives the bytes that were saved for what a page names in `src`."""

MAX_PICTURE_BYTES = 500 * 2**20
"""Of all the pictures of one page."""

_HEADER_BYTES = 100_000  # between `<div id="js_article">` and the body, which some posts lack
_TAG = re.compile(rb"<(?:%b|([a-zA-Z][^\s/>]*+)(%b))" % (NO_TAGS, ATTRIBUTES), re.DOTALL)
_ATTRIBUTE = re.compile(ATTRIBUTE)
_SOURCES = (b"src", b"data-src", b"href", b"xlink:href")
_ADDRESSES = (b"data-src", b"data-lazy-bgimg", b"data-sf-original-src", *_SOURCES)
_BACKGROUND = re.compile(r"""url\(\s*+(?:"([^"]*+)"|'([^']*+)'|([^()]*+))\s*+\)|var\((--sf-img-\d+)\)""")
# SingleFile writes a picture that is used twice as `--sf-img-3: url("data:…")`, and shows it as a background.
_SHARED = re.compile(rb"""(--sf-img-\d++):\s*+url\(["']?(data:[^"')]*+)""")
_PICTURE = re.compile(rb"\x89PNG|GIF8|\xff\xd8\xff|RIFF....WEBP|BM|....ftyp|.{0,500}?<svg", re.DOTALL)
# What stands in until a picture is scrolled to: a PNG or GIF of one pixel, or an empty drawing.
_PLACEHOLDER = re.compile(
    rb"\x89PNG.{12}(?:\0\0\0\x01){2}|GIF8.a(?:\x01\0){2}"
    rb"""|.{0,500}?<svg(?:[^>]{0,300}\swidth=["']1(?:px)?["']|[^>]{0,300}>(?:<rect fill-opacity="0"/>)?</svg>)""",
    re.DOTALL,
)


def take_pictures(page: bytes, files: Files | None) -> tuple[bytes, dict[str, bytes]]:
    """Return the page without the bytes of its pictures, and those by their addresses."""
    if files is None and not _has_inline_pictures(page):
        return page, {}
    taking = _Taking(files, {name.decode(): source.decode(errors="replace") for name, source in _SHARED.findall(page)})
    page = _TAG.sub(taking.tag, _SHARED.sub(rb"\1:url(", page) if taking.shared else page)
    return page, taking.pictures | _by_stated_address(page, taking.pictures)


class _Taking:
    def __init__(self, files: Files | None, shared: dict[str, str]) -> None:
        self.pictures: dict[str, bytes] = {}
        self.shared = shared
        self._files = files
        self._loaded: dict[str, tuple[str, bytes] | None] = {}
        self._room = MAX_PICTURE_BYTES

    def tag(self, tag: re.Match[bytes]) -> bytes:
        """Rewrite a tag: `<img data-src="https://…" src="data:…">` keeps its address, `<img src="a/640">` gets one."""
        name, inside = tag.groups()
        is_image = name is not None and name.lower() in (b"img", b"image")
        if not (is_image or (inside and (b"url(" in inside or b"--sf-img" in inside))):
            return tag[0]
        written = {found[1].lower(): found for found in _ATTRIBUTE.finditer(inside)}
        values = {key: _value(found[2] or b"") for key, found in written.items()}
        style = values.get(b"style", "")
        background = _BACKGROUND.search(style)
        sources = [values.get(key, "") for key in _SOURCES] if is_image else []
        if background and (background[4] or not is_image):
            sources.append(self.shared.get(background[4]) or background[background.lastindex or 0].strip())
        if not (loaded := next(filter(None, map(self._load, filter(None, sources))), None)):
            return tag[0]
        stated = [values.get(key, "") for key in _ADDRESSES] if is_image else [values.get(b"data-lazy-bgimg", "")]
        address = next(filter(None, map(image_address, [*stated, *sources])), loaded[0])
        self.pictures.setdefault(address, loaded[1])
        replaced = _SOURCES if is_image else (b"style",)
        kept = b"".join(b" " + found[0] for key, found in written.items() if key not in replaced)
        if background and not is_image:
            style = f"{style[: background.start()]}url({address}){style[background.end() :]}"
            added = f'style="{html.escape(style)}"'
        else:
            added = f'src="{html.escape(address)}"'
        return b"<%b%b %b%b" % (name, kept, added.encode(errors="surrogateescape"), b"/" * inside.endswith(b"/"))

    def _load(self, source: str) -> tuple[str, bytes] | None:
        """Return a picture's bytes and an address made from their hash. None for a placeholder or no picture."""
        if source not in self._loaded:
            data = _decoded(source) if source.startswith("data:") else self._files(source) if self._files else None
            self._loaded[source] = None
            if data and _PICTURE.match(data) and not _PLACEHOLDER.match(data):
                self._loaded[source] = SAVED + hashlib.sha256(data).hexdigest()[:32], data
                self._room -= len(data)
            if self._room < 0:
                raise TooLarge(tr("The page's pictures have more than {limit:,} bytes.", limit=MAX_PICTURE_BYTES))
        return self._loaded[source]


def _has_inline_pictures(page: bytes) -> bool:
    """Tell whether the markup has `data:` pictures. WeChat's styles and scripts have such icons too."""
    if b"SingleFile" in page[:2_000]:
        return True
    start = find_tag(page, "id", "js_article") or 0
    end = page.find(b"<script", max(start, page.find(b"js_content", start, start + _HEADER_BYTES if start else None)))
    return page.find(b"data:image/", start, end if end >= 0 else None) >= 0


def _by_stated_address(page: bytes, pictures: dict[str, bytes]) -> dict[str, bytes]:
    """Key an image post's files by the addresses in its script, which lists them in the same order."""
    if any(address.startswith(SAVED) for address in pictures):
        with suppress(ReaderError, UnfinishedScript, UnicodeDecodeError):  # reading the page will name these
            stated, shown = stated_pictures(Fields(page, slice(0, 0))), shown_pictures(page)
            if len(stated) == len(shown):
                return {to[0]: pictures[by[0]] for to, by in zip(stated, shown, strict=True) if by[0] in pictures}
    return {}


def _decoded(source: str) -> bytes | None:
    kind, _, content = source.partition(",")
    try:
        data = unquote_to_bytes(content)
        return base64.b64decode(data + b"==") if kind.endswith(";base64") else data
    except ValueError:
        return None


def _value(written: bytes) -> str:
    quoted = written[:1] in (b'"', b"'")
    return unescape_entities((written[1:-1] if quoted else written).decode(errors="surrogateescape")).strip()
