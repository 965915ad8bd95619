"""The summary input, and the check that a model's quotes are really in it."""

import hashlib
from bisect import bisect_right

from ..domain.results import Evidence, KeyPoint
from ..read.library import Content

MIN_QUOTE_CHARS = 6


class SummaryInput:
    """The article's plain text with captions, and the place of each block in it."""

    def __init__(self, content: Content) -> None:
        self._outline = content.outline
        self._starts: list[int] = []
        self._cursors: list[int] = []
        parts, size, node = [], 0, None
        for cursor, block in enumerate(content.projection.blocks):
            if not block.text:
                continue
            gap = "\n\n" if node not in (None, block.node) else ""  # the parts of one paragraph stay contiguous
            self._starts.append(size + len(gap))
            self._cursors.append(cursor)
            parts += [gap, block.text]
            size, node = size + len(gap) + len(block.text), block.node
        self.text = "".join(parts)
        self.hash = hashlib.sha256(self.text.encode()).hexdigest()

    def locate(self, point: int, quote: str) -> Evidence | None:
        """The first place where the quote stands word for word."""
        quote = quote.strip()
        if len(quote) < MIN_QUOTE_CHARS or (start := self.text.find(quote)) < 0:
            return None
        end = start + len(quote)
        first, last = (self._cursors[bisect_right(self._starts, offset) - 1] for offset in (start, end - 1))
        return Evidence(point, self.text[start:end], start, end, first, last + 1, self._outline.around(first).title)


def check(source: SummaryInput, points: list[tuple[str, list[str]]]) -> tuple[list[KeyPoint], list[Evidence], int]:
    """The key points, the quotes that hold, and how many were invented, altered, too short or repeated."""
    checked, evidence, dropped = [], [], 0
    for index, (text, quotes) in enumerate(points):
        found = list(dict.fromkeys(filter(None, (source.locate(index, quote) for quote in quotes))))
        checked.append(KeyPoint(text, has_evidence=bool(found)))
        evidence += found
        dropped += len(quotes) - len(found)
    return checked, evidence, dropped
