"""How a line looks beside the article's body text."""

from collections import Counter
from typing import NamedTuple

from ..body.lines import Entry, Line

# Sizes in CSS pixels. Small print is 14 or less in every editor's templates.
SMALL_PRINT = 14
MUCH_LARGER = 3


class Body(NamedTuple):
    """What most of the article's characters look like."""

    size: int
    colour: str
    centred: bool
    bold: bool


class Look(NamedTuple):
    """The ways in which a line differs from the body text."""

    growth: int
    bold: bool
    colour: str
    centred: bool
    framed: bool
    small: bool

    @property
    def strength(self) -> int:
        """One point for each difference that draws the eye, and a second for a much larger size."""
        coloured = self.colour not in ("", "grey", "dark")
        return (self.growth > 0) + (self.growth >= MUCH_LARGER) + self.bold + coloured + self.centred + self.framed

    @property
    def muted(self) -> bool:
        """The look of captions, credits and notes."""
        return (self.small and not (self.bold and self.framed)) or (self.colour == "grey" and self.growth <= 0)


def body_of(entries: list[Entry]) -> Body:
    sizes: Counter[int] = Counter({SMALL_PRINT: 0})
    colours: Counter[str] = Counter(dark=0)
    centred = bold = 0
    for line in entries:
        if isinstance(line, Line) and not line.style.heading:
            sizes[round(line.style.size)] += (weight := len(line.text))
            colours[line.style.colour] += weight
            centred += weight * line.style.centred
            bold += weight * line.bold
    most = 0.7 * sizes.total()
    return Body(sizes.most_common(1)[0][0], colours.most_common(1)[0][0], centred > most, bold > most)


def look_of(line: Line, body: Body) -> Look:
    style, size = line.style, round(line.style.size)
    bold, centred = line.bold and not body.bold, style.centred and not body.centred
    colour, small = "" if style.colour == body.colour else style.colour, size < body.size and size <= SMALL_PRINT
    return Look(size - body.size, bold, colour, centred, line.framed or style.highlighted, small)
