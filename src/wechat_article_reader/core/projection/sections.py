"""Sections: the ranges of cursors that the headings open."""

import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from itertools import accumulate

from ..domain.document import Heading
from ..domain.errors import InvalidArgument, SectionAmbiguous, SectionNotFound
from ..domain.markers import without_markers
from ..domain.messages import chain, tr
from ..domain.numbering import leading_number
from ..domain.results import Arguments, Section
from ..domain.text import one_line, quoted
from .blocks import Projection

OPENING = "正文"
"""The name of the text before the first heading."""
TOP_LEVEL = 2
MIN_PART_CHARS = 2
MAX_CHOICES, MAX_NEAREST = 10, 20
_MAX_CHOICE_CHARS = 200
_MAX_NUMBER_CHARS = 16


class Outline:
    def __init__(self, projection: Projection) -> None:
        blocks, nodes = projection.blocks, projection.document.nodes
        headings = [
            (cursor, without_markers(node.runs)[: len(block.text)] or block.text, node.level)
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
        # A name may also be a heading as it is written, with the markers that its title leaves out: `选种指南[1]`.
        self._written = [
            blocks[start].text if isinstance(nodes[blocks[start].node], Heading) else OPENING
            for start, _, _ in headings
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
            raise SectionNotFound(
                tr("No section starts at cursor {start}. Take a start cursor from the outline.", start=start)
            )
        if title is not None and not any(section in found for found in self._matches(title)):
            message = tr(
                "The section at cursor {start} is {title}, not {name}.",
                start=start,
                title=quoted(section.title),
                name=quoted(title),
            )
            raise InvalidArgument(message)
        return section

    def _named(self, name: str) -> Section:
        exact, *looser = self._matches(name)
        for found in [exact] if exact else looser:
            if len(found) == 1:
                return found[0]
        if found := exact or next(filter(None, looser), []):
            message = tr(
                "{count} sections match {name}. Choose one by its whole title or its start cursor:",
                count=len(found),
                name=quoted(name),
            )
            raise SectionAmbiguous(*_with_choices(message, found[:MAX_CHOICES]))
        # Those that share the most characters with the name, then the highest.
        letters = set(_letters(name))
        nearest = sorted(self.sections, key=lambda each: (-len(letters & set(_letters(each.title))), each.level))
        shown = sorted(nearest[:MAX_NEAREST], key=lambda each: each.start_cursor)
        message = tr("No section is called {name}. The nearest in the outline:", name=quoted(name))
        raise SectionNotFound(*_with_choices(message, shown))

    def _matches(self, name: str) -> list[list[Section]]:
        """The sections that the name fits, from the strictest reading of it to the loosest."""
        name, letters = one_line(name), _letters(name)
        tests: tuple[Callable[[str, str], object], ...] = (
            lambda written, _: written == name,
            lambda written, _: len(name) >= MIN_PART_CHARS and written.startswith(name),
            lambda _, title: letters and _says_only(title, letters) and name.casefold() in title.casefold(),  # `C#`
            lambda _, title: letters and _says_only(title, letters),
            lambda _, title: len(name) >= MIN_PART_CHARS and (letters in _letters(title) if letters else name in title),
        )
        pairs = [(one_line(written), section) for written, section in zip(self._written, self.sections, strict=True)]
        return [[section for written, section in pairs if test(written, section.title)] for test in tests]


def _with_choices(message: str, sections: list[Section]) -> tuple[str, Arguments]:
    choices = (tr("{title} at {start}", title=quoted(each.title), start=each.start_cursor) for each in sections)
    candidates = [{"title": each.title[:_MAX_CHOICE_CHARS], "start_cursor": each.start_cursor} for each in sections]
    return chain(message, chain(*choices, separator=", ")), {"candidates": candidates}


def _letters(text: str) -> str:
    """Without emoji, punctuation, spaces, case or full-width forms: `🎯 ＡＩ 项目！` gives `ai项目`."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))


def _says_only(title: str, letters: str) -> bool:
    """Whether the title has these letters and no others, apart from a number such as `01`, `（三）` or `第五章`."""
    if not (whole := _letters(title)).endswith(letters):
        return False
    cuts = (cut for cut in range(_MAX_NUMBER_CHARS) if (number := leading_number(title[:cut])) and number.alone)
    return whole == letters or bool(leading_number(title) and any(_letters(title[cut:]) == letters for cut in cuts))
