"""Gather the lines that could be headings, joining those that an author set as one."""

from dataclasses import dataclass, replace
from typing import TypeGuard

from ...domain.document import IMAGE_SLOT, List, Paragraph, Run
from ...domain.numbering import Number, leading_number
from ..body.lines import Entry, Line
from .looks import TEXT_CHARS, Body, Look, look_of
from .wording import LEAD_IN, SENTENCE

MAX_HEADING_CHARS = 160


@dataclass(slots=True, eq=False)
class Group:
    lines: list["Candidate"]
    size: int = 0  # how many of them are no asides
    headings: float = 0.0  # the sum of the chances of those
    under_pictures: bool = False  # each under its own: one that returns is an ornament
    evenness: float = 0.0  # from 0, if half of its lines have at most a paragraph under them, to 1 for four


_NO_GROUP = Group([])  # until the survey relates the candidates


@dataclass(slots=True, eq=False)
class Candidate:
    runs: list[Run]
    places: list[int]  # of its lines among the entries
    text: str
    look: Look
    tag: int
    number: Number | None
    picture: object  # the one right above it, if any
    words: int = 0  # a Chinese character is one word
    aside: str = ""  # its kind, if it is one. Asides are set in any look, so they say nothing about theirs
    in_series: bool = False
    family: Group = _NO_GROUP  # all of its look, tag and way of numbering
    alike: Group = _NO_GROUP  # all of its look, in any colour
    count: Group = _NO_GROUP  # all that it counts up with, in any look: 一、 二、 三、
    counted: bool = False  # the number before or after its own is in its family
    before: int = 0  # how much content comes before its start,
    after: int = 0  # before its end,
    under: int = 0  # and in its section
    opens_text: bool = False
    chance: float = 0.0  # that it is a heading, going by itself alone

    @property
    def marked(self) -> bool:
        """It has more than what authors also use for stress: bold, colour, centring, or a tag on a centred line."""
        return self.counted or self.look.framed or self.look.growth >= 2 or bool(self.tag and not self.look.centred)


def is_ornament(entry: Entry) -> TypeGuard[Paragraph]:
    """Whether it is a picture, or the `【图片】` that stands for one in a page saved without its files."""
    return isinstance(entry, Paragraph) and entry.runs[0].text.startswith((IMAGE_SLOT, "【图片】"))


def gather(entries: list[Entry], quoted: dict[int, Line], body: Body) -> list[Candidate]:
    """Every line that differs from the body text, or is tagged or numbered. Long ones show that a look is emphasis."""
    found: list[Candidate] = []
    for place, entry in enumerate(entries):
        line = entry if isinstance(entry, Line) else quoted.get(id(entry))
        if line is None or line.caption or IMAGE_SLOT in line.text:
            continue
        if isinstance(entry, List) and entry.start is not None:  # as a heading it keeps the number that it shows
            line = replace(line, runs=[marker := Run(f"{entry.start}. "), *line.runs], text=marker.text + line.text)
        look, number, tag = look_of(line, body), leading_number(line.text), line.style.heading
        tag = 0 if tag in body.tags else tag
        if not (look.strength or number or tag or (found and (last := found[-1].number) and last.alone)):
            continue
        picture = (above.runs[0].image or place) if place and is_ornament(above := entries[place - 1]) else None
        new = Candidate(line.runs, [place], line.text, look, tag, number, picture)
        if found and _continues(found[-1], new, line.joined, entries):
            _join(found[-1], new, look if look.strength else found[-1].look)
        elif look.strength or number or tag:
            found.append(new)
    return _join_rows(found)


def _continues(first: Candidate, second: Candidate, joined: bool, entries: list[Entry]) -> bool:
    """One heading: the lines of a heading tag, `Part` and `1`, or `01` and its words, even past an ornament."""
    start, end = first.places[-1] + 1, second.places[0]
    if end - start > (2 if first.look.strength and second.look.strength else 0):
        return False
    if len(first.text + second.text) > MAX_HEADING_CHARS or not all(map(is_ornament, entries[start:end])):
        return False
    if first.tag and first.tag == second.tag and joined and first.look.small == second.look.small:
        return True
    if second.number:
        return second.number.alone and first.text.lower().strip(" .") in ("part", "chapter", "no")
    words = second.look.strength or second.tag or (len(second.text) < TEXT_CHARS and not LEAD_IN.search(second.text))
    return bool(first.number and first.number.alone and words) and not SENTENCE.search(second.text)


def _join(first: Candidate, second: Candidate, look: Look, space: str = " ") -> None:
    first.runs, first.text = [*first.runs, *map(Run, space), *second.runs], first.text + space + second.text
    first.places += second.places
    first.look, first.tag = look, second.tag or first.tag
    first.number = first.number._replace(alone=False) if first.number and not second.number else second.number


def _join_rows(candidates: list[Candidate]) -> list[Candidate]:
    """Join two strong lines that wrap, words over their `01`, and characters in boxes. Other rows are series."""
    rows: list[list[Candidate]] = []
    for new in candidates:
        if not (rows and new.places[0] == rows[-1][-1].places[-1] + 1 and _same_row(rows[-1][-1], new)):
            rows.append([])
        rows[-1].append(new)
    for row in rows:
        first, number = row[0], row[-1].number
        wraps = len(row) == 2 and first.look.strength >= 2 and not (first.number if number else first.tag)
        wraps = wraps and len(first.text) < TEXT_CHARS and "。" not in first.text
        boxed = len(row) < TEXT_CHARS and all(len(each.text) == 1 and not each.text.isascii() for each in row)
        while (wraps or boxed) and len(row) > 1:
            _join(first, row.pop(1), first.look, "" if boxed else " ")
        for candidate in row:
            candidate.in_series = len(row) >= (3 if first.tag else 2)
    return [candidate for row in rows for candidate in row]


def _same_row(first: Candidate, second: Candidate) -> bool:
    alike, number = (first.look, first.tag) == (second.look, second.tag), second.number
    if number and first.number:
        return alike and number.scheme == first.number.scheme and number.value > first.number.value
    if number:
        over = first.look.strength >= 2 and "。" not in first.text
        return over and number.alone and number.rank <= 1 and second.look.strength > 0
    return alike and (not first.number or first.look.strength >= 2)
