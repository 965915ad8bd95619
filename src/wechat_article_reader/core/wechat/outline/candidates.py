"""Gather the lines that could be headings, joining those that an author set as one."""

from dataclasses import dataclass

from ...domain.document import is_picture
from ...domain.numbering import Number, leading_number
from ..body.lines import Entry, Line
from .heading_words import reads_like_heading
from .looks import Body, Look, look_of

MAX_HEADING_CHARS = 160
# This many lines of one look in a row are a verse or a list of contents.
SERIES = 3
_PART_WORDS = ("part", "chapter", "no")


@dataclass(slots=True)
class Candidate:
    lines: list[Line]
    places: list[int]
    """Where its lines are among the entries."""
    look: Look
    number: Number | None
    quoted: bool
    under_picture: bool
    in_series: bool = False
    counted: bool = False
    """Its number follows, or is followed by, that of its neighbour in the family."""

    @property
    def text(self) -> str:
        return self.lines[0].text if len(self.lines) == 1 else self.separator.join(line.text for line in self.lines)

    @property
    def separator(self) -> str:
        """Some templates put each character in a box of its own."""
        return "" if all(len(line.text) == 1 and not line.text.isascii() for line in self.lines) else " "

    @property
    def tag(self) -> int:
        return self.lines[-1].style.heading

    @property
    def family(self) -> tuple[Look, int, str | None]:
        """Candidates of one family are judged together, and become headings of one level."""
        return self.look, self.tag, self.number.scheme if self.number else None


def gather(entries: list[Entry], quoted: dict[int, Line], body: Body) -> list[Candidate]:
    """Every line that differs from the body text, or is tagged or numbered. Long ones too: they discredit a look."""
    found: list[Candidate] = []
    padded = 0
    for place, entry in enumerate(entries):
        line = entry if isinstance(entry, Line) else quoted.get(id(entry))
        if line is None or line.caption:
            continue
        look, number = look_of(line, body), leading_number(line.text)
        if number and (number.scheme == "padded" or (number.scheme == "digit" and number.value == padded + 1 >= 10)):
            number, padded = number._replace(scheme="padded"), number.value
        marked = look.strength or number or line.style.heading
        if not (marked or (found and found[-1].number)):
            continue
        under_picture = place > 0 and is_picture(entries[place - 1])
        candidate = Candidate([line], [place], look, number, line is not entry, under_picture)
        if found and _continues(found[-1], candidate, entries):
            _join(found[-1], candidate)
        elif marked:
            found.append(candidate)
    return _join_pairs(_join_numbers_below(found))


def _continues(first: Candidate, second: Candidate, entries: list[Entry]) -> bool:
    """A number and the words on its next line, or the lines of one heading tag, are one heading."""
    between = entries[first.places[-1] + 1 : min(second.places[0], first.places[-1] + 4)]
    if len(between) > 2 or not all(is_picture(entry) for entry in between):
        return False
    if len(first.text) + len(second.text) > MAX_HEADING_CHARS:
        return False
    if first.tag and first.tag == second.tag and second.lines[0].joined and first.look.small == second.look.small:
        return True
    if second.number:
        return second.number.alone and first.text.lower().strip(" .") in _PART_WORDS
    if first.number and first.number.alone:
        styled = bool(second.look.strength or second.tag)
        return (not between or (styled and first.look.strength > 0)) and reads_like_heading(
            second.text, evidence=styled
        )
    boxed = not first.separator and not second.separator
    return boxed and first.look == second.look and not between


def _join(first: Candidate, second: Candidate) -> None:
    first.lines += second.lines
    first.places += second.places
    first.look = second.look if second.look.strength else first.look
    first.number = first.number._replace(alone=False) if first.number and not second.number else second.number


def _join_numbers_below(candidates: list[Candidate]) -> list[Candidate]:
    """A marked, outer number that found no words after it belongs to the marked words just above it."""
    result: list[Candidate] = []
    for candidate in candidates:
        words = result[-1] if result else None
        alone = candidate.number and candidate.number.alone and candidate.number.rank <= 1 and candidate.look.strength
        marked = words and not words.number and words.look.strength >= 2
        if words and alone and marked and candidate.places[0] == words.places[-1] + 1:
            look = words.look
            _join(words, candidate)
            words.look = look
        else:
            result.append(candidate)
    return result


def _join_pairs(candidates: list[Candidate]) -> list[Candidate]:
    """Two lines of a marked look in a row are one heading that wraps. More are a series."""
    rows: list[list[Candidate]] = []
    for candidate in candidates:
        if rows and _follows(rows[-1][-1], candidate):
            rows[-1].append(candidate)
        else:
            rows.append([candidate])
    result = []
    for row in rows:
        first = row[0]
        if len(row) == 2 and not first.tag and first.look.strength >= 2 and not row[1].number:
            _join(first, row.pop())
        for candidate in row:
            candidate.in_series = len(row) >= (SERIES if first.tag else 2)
        result += row
    return result


def _follows(first: Candidate, second: Candidate) -> bool:
    if second.places[0] != first.places[-1] + 1 or (first.look, first.tag) != (second.look, second.tag):
        return False
    if second.number:
        return first.family == second.family and first.number is not None and second.number.value > first.number.value
    return not first.number or first.look.strength >= 2
