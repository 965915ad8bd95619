"""Find elements in a page's bytes without parsing the page.

Nearly all of a page is script, so searching first and parsing only the body is many times faster.
"""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from .tag_scan import element_end

_LOOK_BACK = 4_000
_MAX_FALSE_HITS = 200


def occurrences(page: bytes, needle: bytes) -> Iterator[int]:
    start = 0
    for _ in range(_MAX_FALSE_HITS):
        if (start := page.find(needle, start)) < 0:
            return
        yield start
        start += len(needle)


def find_tag(page: bytes, attribute: str, value: str) -> int | None:
    """Where the first tag opens whose attribute is, or has among its words, this value."""
    needle = value.encode()
    opening = re.compile(
        rb"""<[a-z]\w*\s[^<>]*?(?<![\w-])(?:%b)\s*=\s*(?:["'](?:[^"']*\s)?)?""" % attribute.encode(), re.I
    )
    for at in occurrences(page, needle):
        tag = page.rfind(b"<", max(0, at - _LOOK_BACK), at)
        ends = page[at + len(needle) : at + len(needle) + 1] in b"\"' \t\r\n>"
        if tag >= 0 and ends and opening.fullmatch(page, tag, at) and not in_script(page, tag):
            return tag
    return None


def find_element(page: bytes, attribute: str, value: str) -> LexborNode | None:
    if (at := find_tag(page, attribute, value)) is None:
        return None
    source = page[at : element_end(page, at)].decode()
    return LexborHTMLParser(source).css_first("head > *, body > *")


def in_script(page: bytes, at: int) -> bool:
    closed = max(page.rfind(b"</script", 0, at), 0)
    before = page[closed:at].lower()
    return before.rfind(b"<script") > before.rfind(b"</script")
