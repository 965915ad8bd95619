"""A book's cover: its title and author, under the article's own cover, which is too flat to be one alone."""

import re
from contextlib import suppress
from unicodedata import east_asian_width

from PIL import ImageOps

from ...core.domain.errors import ImageFailed, TooLarge
from ...core.domain.file_format import Book
from ...core.domain.text import shortened
from ..html.elements import escape
from ..pixels import decoded
from .page_images import encoded, on_white

_WIDTH, _HEIGHT, _MARGIN = 600, 900, 56
_BANNER = 0.425  # the shape of WeChat's covers
_FONTS = "'PingFang SC', 'Microsoft YaHei', 'Noto Sans CJK SC', 'Source Han Sans SC', 'WenQuanYi Micro Hei', sans-serif"


def cover_of(book: Book) -> bytes:
    """Draw the cover as a JPEG."""
    size = 52 if len(book.title) <= 27 else 40
    title = _text(shortened(book.title, 70), size, 380, 'font-weight="bold" fill="#23211d"')
    author = _text(shortened(book.author, 36), 24, 810, 'fill="#6b675e"')
    drawing = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{_HEIGHT}" font-family="{_FONTS}">'
        f'<rect width="{_WIDTH}" height="{_HEIGHT}" fill="#f7f5ee"/>'
        f'<rect width="{_WIDTH}" height="{int(_WIDTH * _BANNER)}" fill="#0b7147"/>'
    )
    try:
        cover = decoded(f"{drawing}{title}{author}</svg>".encode()).convert("RGB")
    except ImageFailed:  # the machine has no font for the words, which the book's metadata holds too
        cover = decoded(f"{drawing}</svg>".encode()).convert("RGB")
    if book.cover:
        with suppress(ImageFailed, TooLarge):
            banner = on_white(decoded(book.cover.load()))
            cover.paste(ImageOps.fit(banner, (cover.width, int(cover.width * _BANNER))))
    return encoded(cover, "jpeg")


def _text(words: str, size: int, top: int, look: str) -> str:
    """Return SVG text, wrapped between Chinese characters or Latin words, but not before a comma."""
    lines = [""]
    for word in re.findall(r"(?:[!-~]{1,14}|.)[ ，。、：；！？）》”]?", words):
        ems = sum(1 if east_asian_width(char) in "WFA" else 0.6 for char in lines[-1] + word.rstrip())
        lines += [""] * (ems * size > _WIDTH - 2 * _MARGIN)
        lines[-1] += word
    return "".join(
        f'<text x="{_MARGIN}" y="{top + index * size * 1.4:.0f}" font-size="{size}" {look}>{escape(line)}</text>'
        for index, line in enumerate(lines)
    )
