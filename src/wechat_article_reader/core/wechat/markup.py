"""Find elements in a page's bytes without parsing the page, and refuse markup that would exhaust the parser.

Nearly all of a page is script, so searching first and parsing only the body is many times faster.
"""

import re
from collections.abc import Iterator
from itertools import islice

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ..domain.errors import TooLarge

# Real bodies reach 6,500 tags and a depth of 220. The parser's time grows with tags times depth.
MAX_TAGS = 150_000
MAX_DEPTH = 2_000
MAX_TAGS_TIMES_DEPTH = 40_000_000
MAX_ATTRIBUTES = 200_000
MAX_ATTRIBUTES_IN_TAG = 500
# The parser copies each formatting element left open into every later block: 34 KB can become 1.5 GB.
MAX_COPIED_BYTES = 150_000_000
_NODE_BYTES = 200

_ONE_ATTRIBUTE = rb"""[\s/]*+[^\s/>][^\s/>=]*+(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s>]*+))?"""
_ATTRIBUTE = re.compile(_ONE_ATTRIBUTE)
# Most tags have few attributes. Only those after the first three are captured, and counted one by one.
_UNCOUNTED = 3
_TOKEN = re.compile(
    rb"<(?:(/?[a-zA-Z][^\s/>]*+)(?:%b){0,%d}+((?:%b)*+)[\s/]*+>?|!--(?:-?>|.*?(?:--!?>|\Z))|[!?/][^>]*+)"
    % (_ONE_ATTRIBUTE, _UNCOUNTED, _ONE_ATTRIBUTE),
    re.DOTALL,
)
_RAW_TEXT_END = {
    name: re.compile(rb"</%b[\s/>]" % name, re.IGNORECASE)
    for name in b"script style iframe textarea title xmp noembed noframes".split()
}
_VOID = frozenset(b"area base br col embed hr img input link meta param source track wbr".split())
_SHAPES = frozenset(
    b"path rect circle ellipse line polyline polygon use stop image set animate animatetransform".split()
)
_FORMATTING = frozenset(b"a b big code em font i nobr s small strike strong tt u".split())
_OPTIONAL_END = frozenset(b"p li dd dt td th tr tbody thead".split())
_CLOSES_OPTIONAL = frozenset(b"section div blockquote ul ol dl li table".split())
_SLASH = ord("/")
_LOOK_BACK = 4_000
_MAX_FALSE_HITS = 200


def occurrences(page: bytes, needle: bytes, start: int = 0, end: int | None = None) -> Iterator[int]:
    for _ in range(_MAX_FALSE_HITS):
        if (start := page.find(needle, start, end)) < 0:
            return
        yield start
        start += len(needle)


def find_tag(page: bytes, attribute: str, value: str, start: int = 0, end: int | None = None) -> int | None:
    """Where the first tag opens whose attribute is, or has among its words, this value."""
    needle = value.encode()
    opening = re.compile(
        rb"""<[a-z]\w*\s[^<>]*?(?<![\w-])(?:%b)\s*=\s*(?:["'](?:[^"']*\s)?)?""" % attribute.encode(), re.I
    )
    for at in occurrences(page, needle, start, end):
        tag = page.rfind(b"<", max(0, at - _LOOK_BACK), at)
        ends = page[at + len(needle) : at + len(needle) + 1] in b"\"' \t\r\n>"
        if tag >= 0 and ends and opening.fullmatch(page, tag, at) and not in_script(page, tag):
            return tag
    return None


def find_element(page: bytes, attribute: str, value: str, start: int = 0, end: int | None = None) -> LexborNode | None:
    if (at := find_tag(page, attribute, value, start, end)) is None:
        return None
    source = page[at : element_end(page, at)].decode()
    return LexborHTMLParser(source).css_first("head > *, body > *")


def parse(markup: bytes) -> LexborHTMLParser:
    """Parse a whole page or fragment, once it is known to be within the limits."""
    _scan(markup, 0, whole=True)
    return LexborHTMLParser(markup)


def element_end(page: bytes, start: int) -> int | None:
    """Where the element that opens at `start` ends, or None if it never does. What it holds is within the limits."""
    return _scan(page, start, whole=False)


def in_script(page: bytes, at: int) -> bool:
    closed = max(page.rfind(b"</script", 0, at), 0)
    before = page[closed:at].lower()
    return before.rfind(b"<script") > before.rfind(b"</script")


def _scan(page: bytes, at: int, *, whole: bool) -> int | None:
    """Follow the tags as the parser will, erring towards deeper: an end tag closes only the innermost element."""
    stack = [b""]
    weights: list[int] = []
    root = b"" if whole else None
    roots = tables = drawings = attributes = open_weight = copied = nesting = 0
    for _ in range(MAX_TAGS):
        if not (token := _TOKEN.search(page, at)):
            return None
        at = token.end()
        name, extra = token.groups()
        if name is None:
            continue
        name = name.lower()
        nesting += len(stack)
        copied += open_weight
        if copied > MAX_COPIED_BYTES or nesting > MAX_TAGS_TIMES_DEPTH:
            raise _too_large("too many elements that stay open over too many others")
        if name[0] == _SLASH:
            name = name[1:]
            while stack[-1] != name and stack[-1] in _OPTIONAL_END and name in _CLOSES_OPTIONAL and name in stack[-6:]:
                stack.pop()
            if stack[-1] == name:
                stack.pop()
                if name in _FORMATTING:
                    open_weight -= weights.pop()
                elif name == b"svg":
                    drawings -= 1
            if name == root and not tables:  # a browser ignores a stray end tag inside a table
                if not (roots := roots - 1):
                    return at
            elif name == b"table" and tables:
                tables -= 1
            continue
        count = _count_attributes(extra) if extra else 0
        if (attributes := attributes + count) > MAX_ATTRIBUTES:
            raise _too_large(f"more than {MAX_ATTRIBUTES:,} attributes")
        if root is None:
            root = name
        if name in _VOID or (drawings and name in _SHAPES and page[at - 2] == _SLASH):
            if name == root:
                return at
            continue
        if name == root and not tables:
            roots += 1
        elif name == b"table":
            tables += 1
        if name in _FORMATTING:
            weights.append(_NODE_BYTES * (_UNCOUNTED + count) + at - token.start())
            open_weight += weights[-1]
        elif name == b"svg":
            drawings += 1
        elif name in _RAW_TEXT_END and not drawings:
            closing = _RAW_TEXT_END[name].search(page, at)
            at = closing.start() if closing else len(page)
        elif name in _OPTIONAL_END and stack[-1] == name:
            continue
        stack.append(name)
        if len(stack) > MAX_DEPTH:
            raise _too_large(f"elements nested more than {MAX_DEPTH:,} deep")
    raise _too_large(f"more than {MAX_TAGS:,} tags")


def _count_attributes(inside: bytes) -> int:
    count = sum(1 for _ in islice(_ATTRIBUTE.finditer(inside), MAX_ATTRIBUTES_IN_TAG + 1))
    if count > MAX_ATTRIBUTES_IN_TAG:
        raise _too_large(f"a tag with more than {MAX_ATTRIBUTES_IN_TAG} attributes")
    return count


def _too_large(what: str) -> TooLarge:
    return TooLarge(f"The page has {what}, far beyond any real article. It was not read.")
