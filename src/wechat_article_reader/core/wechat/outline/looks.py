"""How a line looks beside the article's body text."""

import re
from collections import Counter, defaultdict
from functools import lru_cache
from typing import NamedTuple

from ..body.lines import Entry, Line

# Sizes in CSS pixels. Small print is 14 or less in every editor's templates.
SMALL_PRINT = 14
MUCH_LARGER = 3
TEXT_CHARS = 30  # a line so long is running text, and so much under a heading is content
_PROSE = re.compile(r"[。；]|[a-z]{2}\.(?: |$)")


class Body(NamedTuple):
    """What most of the article's characters look like."""

    size: int
    colour: str
    centred: bool
    bold: bool
    tags: frozenset[int]  # 0, and the heading tags that mark nothing because the author also sets prose in them


class Look(NamedTuple):
    """The ways in which a line differs from the body text."""

    growth: int
    bold: bool
    centred: bool
    framed: bool
    strength: int  # one point for each difference that draws the eye, and a second for a much larger size
    small: bool
    muted: bool  # like captions, credits and notes
    colour: str  # last, so that `look[:-1]` is the look in any colour


def body_of(entries: list[Entry]) -> Body:
    lines = [line for line in entries if isinstance(line, Line)]
    tagged = [line for line in lines if line.style.heading]
    uses = Counter(line.style.heading for line in tagged)
    prose = Counter(line.style.heading for line in tagged if _PROSE.search(line.text, TEXT_CHARS))
    nearly_all = max(0.7 * len(entries), 10)
    tags = frozenset({0, *(tag for tag, n in uses.items() if prose[tag] >= max(3, n / 4) or n > nearly_all)})
    sizes, colours = defaultdict(int, {SMALL_PRINT: 0}), defaultdict(int, dark=0)
    centred = bold = 0
    for line in lines:
        if (style := line.style).heading in tags:
            sizes[round(style.size)] += (weight := len(line.text))
            colours[style.colour] += weight
            centred += weight * style.centred
            bold += weight * line.bold
    most = 0.7 * sum(sizes.values())
    size, colour = max(sizes, key=sizes.__getitem__), max(colours, key=colours.__getitem__)
    return Body(size, colour, centred > most, bold > most, tags)


def look_of(line: Line, body: Body) -> Look:
    style = line.style
    return _look(body, round(style.size), line.bold, style.colour, style.centred, line.framed or style.highlighted)


@lru_cache(maxsize=1_024)
def _look(body: Body, size: int, bold: bool, colour: str, centred: bool, framed: bool) -> Look:
    growth, bold, centred = size - body.size, bold and not body.bold, centred and not body.centred
    colour, small = "" if colour == body.colour else colour, growth < 0 and size <= SMALL_PRINT
    strength = (growth > 0) + (growth >= MUCH_LARGER) + bold + (colour not in ("", "grey", "dark")) + centred + framed
    badge = framed and (bold or colour == "white")
    muted = (small and not badge) or (colour == "grey" and growth <= 0)
    return Look(growth, bold, centred, framed, strength, small, muted, colour)
