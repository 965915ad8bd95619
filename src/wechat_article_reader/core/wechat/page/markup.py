"""Find elements in a page's bytes without parsing the page.

Nearly all of a page is script, so searching first and parsing only the body is many times faster.
"""

import re
from collections.abc import Iterator
from functools import cache

from selectolax.lexbor import LexborHTMLParser, LexborNode

from .open_elements import VOID
from .tag_scan import ATTRIBUTES, COMMENT, RAW_TEXT, require_within_limits

_LOOK_BACK = 4_000
_MAX_FALSE_HITS = 200
_NAME = re.compile(rb"<([^\s/>]*)")
_SCRIPT_END = re.compile(rb"</(?i:script)")
# A comment, or an element such as `<script>` with all its text. A drawing's `<title/>` has none.
NO_TAGS = b"|".join(
    [COMMENT, *(rb"(?i:%b(?=[\s/>])%b(?<!/)>.*?(?:</%b[^>]*+>|\Z))" % (name, ATTRIBUTES, name) for name in RAW_TEXT)]
)
_COMMONEST = (b"span", b"p", b"section", b"strong", b"br")  # tried first, for speed alone
_OWN_SCOPES = (b"table", b"object", b"template", b"marquee", b"applet", b"select", b"foreignobject", b"desc", b"math")


def occurrences(page: bytes, needle: bytes) -> Iterator[int]:
    start = 0
    for _ in range(_MAX_FALSE_HITS):
        if (start := page.find(needle, start)) < 0:
            return
        yield start
        start += len(needle)


def find_tag(page: bytes, attribute: str, value: str) -> int | None:
    """Return where the first tag opens whose attribute is, or has among its words, this value."""
    needle, script_ends = value.encode(), 0
    for at in occurrences(page, needle):
        tag = page.rfind(b"<", max(script_ends, at - _LOOK_BACK), at)
        ends = page[at + len(needle) : at + len(needle) + 1] in b"\"' \t\r\n>"
        if tag >= 0 and ends and _opening(attribute).fullmatch(page, tag, at):
            if not in_script(page, tag):
                return tag
            script_ends = script_end(page, at)
    return None


def find_element(page: bytes, attribute: str, value: str) -> LexborNode | None:
    if (at := find_tag(page, attribute, value)) is None:
        return None
    return parsed(page[at : element_end(page, at)]).css_first("head > *, body > *")


def parsed(markup: bytes) -> LexborHTMLParser:
    require_within_limits(markup)
    return LexborHTMLParser(markup.decode())


def in_script(page: bytes, at: int) -> bool:
    closed = max(page.rfind(b"</script", 0, at), 0)
    before = page[closed:at].lower()
    return before.rfind(b"<script") > before.rfind(b"</script")


def script_end(page: bytes, at: int) -> int:
    """Return where the script that holds this place ends. The page's length if it never does."""
    end = _SCRIPT_END.search(page, at)
    return end.start() if end else len(page)


def element_end(page: bytes, start: int) -> int | None:
    """Return where the element that opens at `start` ends, or None if it never does."""
    root = next(_NAME.finditer(page, start))[1].lower()
    if root in VOID or root in RAW_TEXT:
        found = re.compile(rb"<(?:%b|%b>)" % (NO_TAGS, ATTRIBUTES), re.DOTALL).match(page, start)
        return found.end() if found and (root in VOID or b"</" in found[0][-12:]) else None
    return next((end for end, depth in depths(page, start, root) if not depth), None)


def depths(page: bytes, start: int, name: bytes) -> Iterator[tuple[int, int]]:
    """Yield where each tag of this name ends, from `start` on, and how many such elements are then open.

    Tags in a table, object or the like do not count: a browser ignores the `</div>` of `<object></div></object>`.
    """
    depth = scopes = 0
    next_tag = _next_tag(name).match
    while tag := next_tag(page, start):
        start, step = tag.end(), -1 if tag[1] else 1
        if tag[2].lower() != name:
            scopes = max(scopes + step * (not tag[3].endswith(b"/")), 0)
        elif not scopes:
            depth += step
            yield start, depth


@cache
def _opening(attribute: str) -> re.Pattern[bytes]:
    pattern = rb"""<[a-z][\w-]*\s[^<>]*?(?<![\w-])(?:%b)\s*=\s*(?:["'](?:[^"']*\s)?)?""" % attribute.encode()
    return re.compile(pattern, re.IGNORECASE)


@cache
def _next_tag(name: bytes) -> re.Pattern[bytes]:
    """Matches up to the next tag of this name or of a scope, passing over all others in one step."""
    wanted = rb"(?i:%b)(?=[\s/>])" % b"|".join([re.escape(name), *_OWN_SCOPES])
    common = b"|".join(each for each in _COMMONEST if each != name)
    quick = rb"""/(?:%b)>|(?:%b)(?: [\w-]++="[^"]*+")*+>""" % (common, common)
    other = rb"%b|%b|(?!/?%b)(?:/?[a-zA-Z]%b)?" % (quick, NO_TAGS, wanted, ATTRIBUTES)
    return re.compile(rb"(?:[^<]*+<(?:%b))*+[^<]*+<(/?)(%b)(%b)>" % (other, wanted, ATTRIBUTES), re.DOTALL)
