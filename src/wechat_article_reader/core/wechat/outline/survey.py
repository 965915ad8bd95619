"""Relate the candidates to one another, and measure the content between them."""

from collections import Counter, defaultdict
from itertools import accumulate

from ...domain.document import Paragraph, Rule
from ...domain.text import word_count
from ..body.lines import Entry, Line
from .candidates import MAX_HEADING_CHARS, Candidate, Group, gather, is_ornament
from .looks import TEXT_CHARS, Body, look_of
from .wording import ASIDES, CREDIT, PROGRAM_MARK

SHORT_WORDS, MAX_WORDS = 16, 50
PICTURE_CHARS = TEXT_CHARS // 3  # what a picture, a caption, a card or a rule counts for


class Survey:
    """The candidates, with all that a feature may ask about the article around them."""

    def __init__(self, entries: list[Entry], quoted: dict[int, Line], body: Body, title: str) -> None:
        self.entries, self.title, self.candidates = entries, title, gather(entries, quoted, body)
        self.uses = Counter((line.text, line.look) for line in self.candidates if not line.in_series)
        self.article = Group(self.candidates)
        self.groups = [self.article, *_relate(self.candidates)]
        content = [_content(entry, body) for entry in entries] if self.candidates else []
        before = list(accumulate([PICTURE_CHARS if each is None else each for each in content], initial=0))
        self.total = before[-1]
        for line in self.candidates:
            line.before, line.after = before[line.places[0]], before[line.places[-1] + 1]
            line.words = word_count(line.text) if SHORT_WORDS < len(line.text) <= MAX_HEADING_CHARS else len(line.text)
        # Prose and verse are not worth judging, though they count against their look.
        self.plausible = [c for c in self.candidates if c.words <= MAX_WORDS and (c.number or not c.in_series)]
        self._measure_sections(content, body)

    def _measure_sections(self, content: list[int | None], body: Body) -> None:
        """A line's section ends at the next line of its family, or at the next larger line."""
        ends: dict[Group, int] = {}
        larger: list[Candidate] = []
        for line in reversed(self.plausible):
            while larger and larger[-1].look.growth <= max(line.look.growth, 0):
                larger.pop()
            end = min(ends.get(line.family, self.total), larger[-1].before if larger else self.total)
            line.under, line.aside, ends[line.family] = end - line.after, _aside(line, self.total), line.before
            larger.append(line)
            # Pictures and a line or two, such as a subtitle, may come before the text. Centred text has only stanzas.
            shown = [each for each in content[line.places[-1] + 1 : line.places[-1] + 13] if each is not None]
            stanzas = line.under >= TEXT_CHARS * (1 if line.marked else 4)
            line.opens_text = stanzas if body.centred else TEXT_CHARS in shown[: 2 if line.look.centred else 3]
        for group in {*ends, *(line.count for line in self.plausible if line.counted)}:
            median = sorted([line.under for line in group.lines])[(len(group.lines) - 1) // 2]
            group.evenness = min(max(median / TEXT_CHARS - 1, 0) / 3, 1)
            group.under_pictures = len({line.picture for line in group.lines} - {None}) == len(group.lines)


def _aside(line: Candidate, total: int) -> str:
    """Which kind of aside it is, if any."""
    if PROGRAM_MARK in line.text or (not line.tag and all(run.link for run in line.runs if run.text.strip())):
        return "link"
    last = "closing" if line.after == total and len(line.family.lines) > 2 and not line.tag else ""
    return "" if line.counted else next((kind for kind, says in ASIDES if says(line.text)), last)


def _content(entry: Entry, body: Body) -> int | None:
    """Running text, a list or a table counts in full, a centred phrase in part, a slogan not. None for a picture."""
    if not isinstance(entry, Line):
        return None if is_ornament(entry) else PICTURE_CHARS if isinstance(entry, (Paragraph, Rule)) else TEXT_CHARS
    if entry.caption or len(entry.text) >= TEXT_CHARS:
        return None if entry.caption else TEXT_CHARS
    if (look := look_of(entry, body)).muted or look.strength >= 2 or CREDIT.match(entry.text):
        return 0
    return len(entry.text) // (1 + look.strength) if entry.style.centred or look.bold else TEXT_CHARS


def _relate(lines: list[Candidate]) -> set[Group]:
    """Put each line in its groups. `3.` joins the count of the last `2.`: that of its family, if there is one."""
    groups: dict[object, Group] = defaultdict(lambda: Group([]))
    numbered: dict[object, Candidate] = {}
    for line in lines:
        # The count settles what a number means: `10` after `09` is padded, and `10.21 英寸` after `9.` is ten.
        for scheme in ("padded", "digit") if line.number and line.number.scheme in ("digit", "second level") else ():
            last = groups.get((line.look, line.tag, (scheme, False)), Group([line])).lines[-1].number
            if last and (scheme == "digit" or last.value >= 9) and line.text.startswith(str(last.value + 1)):
                line.number = last._replace(value=last.value + 1)
        # A numbered series is a list of contents. It often has the look of the headings, and must not spoil it.
        key = (line.look, line.tag, line.number and (line.number.scheme, line.in_series))
        line.family, line.alike, line.count = groups[key], groups[line.look[:-1]], Group([])
        if number := line.number:
            if before := numbered.pop((key, number.value - 1), None):
                before.counted = line.counted = True
            line.count = (before or numbered.pop((number.scheme, number.value - 1), line)).count
            while line.count.lines and (last := line.count.lines[-1].number) and last.value >= number.value:
                dropped = line.count.lines.pop()
                dropped.count = Group([dropped])
            numbered[key, number.value] = numbered[number.scheme, number.value] = line
        for group in (line.family, line.alike, line.count):
            group.lines.append(line)
    return {group for line in lines for group in (line.family, line.alike, line.count)}
