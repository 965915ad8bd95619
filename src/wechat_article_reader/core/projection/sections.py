"""Sections: the ranges of cursors that the headings open."""

from bisect import bisect_left, bisect_right
from itertools import accumulate

from ..domain.document import Heading
from ..domain.errors import InvalidArgument, SectionAmbiguous, SectionNotFound
from ..domain.results import Section
from ..domain.text import one_line, quoted
from .blocks import Projection

OPENING = "正文"
"""The name of the text before the first heading."""
TOP_LEVEL = 2
MIN_PREFIX_CHARS = 2
MAX_CHOICES = 10


class Outline:
    def __init__(self, projection: Projection) -> None:
        blocks, nodes = projection.blocks, projection.document.nodes
        headings = [
            (cursor, block.text, node.level)
            for cursor, block in enumerate(blocks)
            if isinstance(node := nodes[block.node], Heading) and not block.start
        ]
        ends = [len(blocks)] * len(headings)
        unclosed: list[int] = []
        for index, (cursor, _, level) in enumerate(headings):
            while unclosed and headings[unclosed[-1]][2] >= level:
                ends[unclosed.pop()] = cursor
            unclosed.append(index)
        if opening_end := headings[0][0] if headings else len(blocks):
            headings.insert(0, (0, OPENING, TOP_LEVEL))
            ends.insert(0, opening_end)
        chars = list(accumulate((len(block.without_images) for block in blocks), initial=0))
        self.sections = [
            Section(title, level, start, end, chars[end] - chars[start])
            for (start, title, level), end in zip(headings, ends, strict=True)
        ]
        self._starts = [section.start_cursor for section in self.sections]

    def down_to(self, level: int) -> list[Section]:
        return [section for section in self.sections if section.level <= max(level, TOP_LEVEL)]

    def around(self, cursor: int) -> Section:
        """The innermost section that holds this block."""
        return self.sections[bisect_right(self._starts, cursor) - 1]

    def touching(self, start: int, end: int) -> list[Section]:
        """The section in which a range begins, and those that begin in it."""
        return self.sections[max(bisect_right(self._starts, start) - 1, 0) : bisect_left(self._starts, end)]

    def select(self, title: str | None, start: int | None) -> Section | None:
        if start is None:
            return None if title is None else self._named(title)
        if not self.sections or (section := self.around(start)).start_cursor != start:
            raise SectionNotFound(f"No section starts at cursor {start}. Take a start_cursor from the outline.")
        if title is not None and not _matches(section, one_line(title)):
            raise InvalidArgument(f"The section at cursor {start} is {quoted(section.title)}, not {quoted(title)}.")
        return section

    def _named(self, title: str) -> Section:
        title = one_line(title)
        found = [section for section in self.sections if _matches(section, title)]
        found = [section for section in found if one_line(section.title) == title] or found
        if not found:
            raise SectionNotFound(f"No section is called {quoted(title)}. Take a title from the outline.")
        if len(found) > 1:
            shown = found[:MAX_CHOICES]
            raise SectionAmbiguous(
                f"{len(found)} sections match {quoted(title)}. Choose one with section_start_cursor: "
                + ", ".join(f"{section.start_cursor} for {quoted(section.title)}" for section in shown),
                {"candidates": [{"title": section.title, "start_cursor": section.start_cursor} for section in shown]},
            )
        return found[0]


def _matches(section: Section, words: str) -> bool:
    title = one_line(section.title)
    return title == words or (len(words) >= MIN_PREFIX_CHARS and title.startswith(words))
