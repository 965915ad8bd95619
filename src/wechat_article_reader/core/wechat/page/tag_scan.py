"""Refuse markup that would exhaust the parser, before it is parsed."""

import re
from functools import cache
from itertools import islice

from ...domain.errors import TooLarge
from ...domain.messages import tr
from .open_elements import FORMATTING, MAX_ALIKE, OpenElements, copy_bytes

# Real bodies reach 6,500 tags and a depth of 220. The parser's time grows with tags times depth.
MAX_TAGS = 150_000
MAX_DEPTH = 2_000
MAX_TAGS_TIMES_DEPTH = 40_000_000
MAX_ATTRIBUTES = 300_000
MAX_ATTRIBUTES_IN_TAG = 500
# After `<p><b>甲</p>` the parser copies the open `<b>` into every later paragraph: 34 KB can become 1.5 GB.
MAX_COPIED_BYTES = 150_000_000

ATTRIBUTE = rb"""([^\s/>][^\s/>=]*+)(?:\s*+=\s*+("[^"]*+"|'[^']*+'|[^\s>]*+))?"""
"""One attribute in any spelling, with its name and its value as groups."""
ATTRIBUTES = rb"""(?:[^>=]++|=\s*+(?:"[^"]*+"|'[^']*+'|[^\s>]*+))*+"""
"""All between a tag's name and its `>`, which may also stand in a value: `<p title="a > b">`."""
COMMENT = rb"!--(?:-?>|.*?(?:--!?>|\Z))"
RAW_TEXT = (b"script", b"style", b"iframe", b"textarea", b"title", b"xmp", b"noembed", b"noframes")
"""Elements in which `<` opens no tag."""

_TAG = re.compile(rb"<(?:(/?)([a-zA-Z][^\s/>]*+)(%b)>?|%b|[!?/][^>]*+)" % (ATTRIBUTES, COMMENT), re.DOTALL)
_ATTRIBUTE = re.compile(ATTRIBUTE)
_TEXT_END = {name: re.compile(rb"</%b[\s/>]|\Z" % name, re.IGNORECASE) for name in RAW_TEXT}
# A tag as WeChat writes it, `<span style="…" leaf="">`. The group holds it only if it opens a formatting element.
_USUAL_REST = rb"""(?:\s++[\w:-]++(?:="[^"]*+"|='[^']*+')?+){0,40}+\s*+/?>"""
_USUAL_TAG = re.compile(
    rb"<(?:/[a-z][\w:-]*+>|((?:%b)%b)|(?:[a-z][\w:-]*+|!----)%b)"
    % (b"|".join(sorted(FORMATTING)), _USUAL_REST, _USUAL_REST)
)


def require_within_limits(markup: bytes) -> None:
    if not _is_harmless(markup):
        _scan(markup)


def _is_harmless(markup: bytes) -> bool:
    """Tell whether the markup stays within the limits however its tags nest. Nearly every real body does."""
    tags = markup.count(b"<")
    elements = tags - markup.count(b"</")
    if elements > MAX_DEPTH or tags > 2 * MAX_DEPTH or len(usual := _USUAL_TAG.findall(markup)) < tags:
        return False
    # At worst the parser copies every formatting element for every element.
    weight = MAX_ALIKE * sum(copy_bytes(tag, _count_attributes(tag)) for tag in set(usual))
    return weight * elements <= MAX_COPIED_BYTES


def _scan(markup: bytes) -> None:
    """Follow the tags as the parser will, and add up what they would cost it."""
    elements = OpenElements()
    count_attributes = cache(_count_attributes)  # a body repeats a few styles
    at = attributes = nesting = 0
    for _ in range(MAX_TAGS + 1):
        if not (tag := _TAG.search(markup, at)):
            return
        if tag.start() > at:
            elements.reopen()  # as text does
        at, (closes, name, inside) = tag.end(), tag.groups()
        if name is None:
            continue
        name, count = name.lower(), count_attributes(inside)
        if closes:
            elements.end(name)
        elif name in RAW_TEXT and not elements.in_drawing:
            at = next(_TEXT_END[name].finditer(markup, at)).start()
        else:
            elements.start(name, inside, count)
        attributes += count
        nesting += (depth := elements.depth)
        if depth > MAX_DEPTH:
            raise _too_large(tr("elements nested more than {limit:,} deep", limit=MAX_DEPTH))
        if attributes > MAX_ATTRIBUTES:
            raise _too_large(tr("more than {limit:,} attributes", limit=MAX_ATTRIBUTES))
        if nesting > MAX_TAGS_TIMES_DEPTH or elements.copied_bytes > MAX_COPIED_BYTES:
            raise _too_large(tr("too many elements that stay open over too many others"))
    raise _too_large(tr("more than {limit:,} tags", limit=MAX_TAGS))


def _count_attributes(inside: bytes) -> int:
    count = len(list(islice(_ATTRIBUTE.finditer(inside), MAX_ATTRIBUTES_IN_TAG + 1)))
    if count > MAX_ATTRIBUTES_IN_TAG:
        raise _too_large(tr("a tag with more than {limit} attributes", limit=MAX_ATTRIBUTES_IN_TAG))
    return count


def _too_large(what: str) -> TooLarge:
    return TooLarge(tr("The page has {what}, far beyond any real article. It was not read.", what=what))
