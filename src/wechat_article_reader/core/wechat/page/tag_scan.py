"""Follow tags without parsing them: to find where an element ends, and to refuse what would exhaust the parser."""

import re
from itertools import islice

from ...domain.errors import TooLarge

# Real bodies reach 6,500 tags and a depth of 220. The parser's time grows with tags times depth.
MAX_TAGS = 150_000
MAX_DEPTH = 2_000
MAX_TAGS_TIMES_DEPTH = 40_000_000
MAX_ATTRIBUTES = 300_000
MAX_ATTRIBUTES_IN_TAG = 500
# The parser copies each formatting element left open into every later block: 34 KB can become 1.5 GB.
MAX_COPIED_BYTES = 150_000_000
_NODE_BYTES = 200

_ONE_ATTRIBUTE = rb"""[\s/]*+[^\s/>][^\s/>=]*+(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s>]*+))?"""
_ATTRIBUTE = re.compile(_ONE_ATTRIBUTE)
_RAW_TEXT = (
    rb"(?i:(script|style|iframe|textarea|title|xmp|noembed|noframes)(?=[\s/>])(?:[^<]++|<(?!/\2[\s/>]))*+[^>]*+>?)"
)
# A tag as WeChat writes it; any other tag, with its attributes; an element of raw text; a comment.
_TOKEN = re.compile(
    rb"""<(?:(/?(?!script|style|iframe|textarea|title|xmp|no)[a-z][a-z0-9-]*+)(?: [\w-]++="[^"]*+"){0,40}+ ?/?>"""
    rb"|%b|(/?[a-zA-Z][^\s/>]*+)((?:%b)*+)[\s/]*+>?|!--(?:-?>|.*?(?:--!?>|\Z))|[!?/][^>]*+)"
    % (_RAW_TEXT, _ONE_ATTRIBUTE),
    re.DOTALL,
)
_VOID = frozenset(b"area base br col embed hr img input link meta param source track wbr".split())
_SHAPES = frozenset(
    b"path rect circle ellipse line polyline polygon use stop image set animate animatetransform".split()
)
_FORMATTING = frozenset(b"a b big code em font i nobr s small strike strong tt u".split())
_OPTIONAL_ENDS = frozenset(b"/p /li /dd /dt /td /th /tr /tbody /thead".split())
_ENDS_OTHERS = frozenset(b"/section /div /blockquote /ul /ol /dl /li /table".split())
_PLAIN = {b"span": b"/span", b"section": b"/section"}
_PLAIN_ENDS = frozenset(b"/span /section /p".split())
_SLASH = ord("/")


def require_within_limits(markup: bytes) -> None:
    _scan(markup, 0, whole=True)


def element_end(page: bytes, start: int) -> int | None:
    """Where the element that opens at `start` ends, or None if it never does. What it holds is within the limits."""
    return _scan(page, start, whole=False)


def _scan(page: bytes, start: int, *, whole: bool) -> int | None:
    """Follow the tags as the parser will, erring towards deeper: an end tag closes only the innermost element."""
    awaited = [b""]  # the end tags of the open elements
    weights: list[int] = []
    root = b"" if whole else None
    roots = tables = drawings = unusual = open_weight = copied = nesting = 0
    end = None
    tokens = _TOKEN.finditer(page, start)
    for token in islice(tokens, MAX_TAGS):
        name = token[1]
        if (
            name == awaited[-1] and name in _PLAIN_ENDS and name != root
        ):  # the two commonest cases come first, for speed
            awaited.pop()
            continue
        nesting += len(awaited)
        copied += open_weight
        if (closer := _PLAIN.get(name)) and root not in (None, closer) and len(awaited) < MAX_DEPTH:
            awaited.append(closer)
            continue
        count = 0
        if name is None:
            if token[2] and root is None:
                return token.end() if token[0].endswith(b">") and b"</" in token[0][-12:] else None
            if token[2] and drawings:  # in a drawing this is no raw text, so its tags count, at their worst
                copied += page.count(b"<", *token.span()) ** 2 * _NODE_BYTES
            if token[3] is None:
                continue
            name, count = token[3].lower(), _count_attributes(token[4])
            if (unusual := unusual + count) > MAX_ATTRIBUTES:
                break
        if name[0] == _SLASH:
            while (
                awaited[-1] in _OPTIONAL_ENDS and name != awaited[-1] and name in _ENDS_OTHERS and name in awaited[-6:]
            ):
                awaited.pop()
            if awaited[-1] == name:
                awaited.pop()
                open_weight -= weights.pop() if name[1:] in _FORMATTING else 0
                drawings -= name == b"/svg"
            # A browser ignores a stray end tag inside a table.
            if name == root and not tables and not (roots := roots - 1):
                end = token.end()
                break
            tables -= name == b"/table" and tables > 0
            continue
        closer = b"/" + name
        root = closer if root is None else root
        if name in _VOID or (drawings and name in _SHAPES and token[0].endswith(b"/>")):
            if closer == root:
                end = token.end()
                break
            continue
        roots += closer == root and not tables
        tables += name == b"table"
        drawings += name == b"svg"
        if name in _FORMATTING:
            weights.append(_NODE_BYTES * (2 + (count or token[0].count(b"="))) + len(token[0]))
            open_weight += weights[-1]
        if closer not in _OPTIONAL_ENDS or awaited[-1] != closer:
            awaited.append(closer)
        if len(awaited) > MAX_DEPTH:
            raise _too_large(f"elements nested more than {MAX_DEPTH:,} deep")
    else:
        if next(tokens, None):
            raise _too_large(f"more than {MAX_TAGS:,} tags")
    if max(unusual, page.count(b'="', start, end)) > MAX_ATTRIBUTES:
        raise _too_large(f"more than {MAX_ATTRIBUTES:,} attributes")
    if copied > MAX_COPIED_BYTES or nesting > MAX_TAGS_TIMES_DEPTH:
        raise _too_large("too many elements that stay open over too many others")
    return end


def _count_attributes(inside: bytes) -> int:
    count = sum(1 for _ in islice(_ATTRIBUTE.finditer(inside), MAX_ATTRIBUTES_IN_TAG + 1))
    if count > MAX_ATTRIBUTES_IN_TAG:
        raise _too_large(f"a tag with more than {MAX_ATTRIBUTES_IN_TAG} attributes")
    return count


def _too_large(what: str) -> TooLarge:
    return TooLarge(f"The page has {what}, far beyond any real article. It was not read.")
