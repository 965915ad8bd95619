"""Relate the candidates to one another, and measure the content between them."""

from collections import Counter
from itertools import accumulate, islice

from ...domain.document import Paragraph, Rule, is_picture
from ..body.lines import Entry, Line
from .candidates import TEXT_CHARS, Candidate, gather
from .looks import Body, Look, look_of
from .wording import CREDIT


class Survey:
    """What a rule may ask about the article around a candidate."""

    def __init__(self, entries: list[Entry], quoted: dict[int, Line], body: Body, title: str) -> None:
        self.entries, self.body, self.title = entries, body, title
        self.candidates = gather(entries, quoted, body)
        _relate(self.candidates)
        self.uses = Counter((line.text, line.look) for line in self.candidates if not line.in_series)
        self.content_before = list(accumulate((_content(entry, body) for entry in entries), initial=0))
        self.taken_looks: set[tuple[Look, int]] = set()

    def opens_text(self, line: Candidate) -> bool:
        """Running text follows. Pictures, captions and a line or two, such as a subtitle, may come first."""
        following = self.entries[line.places[-1] + 1 : line.places[-1] + 13]
        shown = (each for each in following if not (each.caption if isinstance(each, Line) else is_picture(each)))
        return any(_content(each, self.body) == TEXT_CHARS for each in islice(shown, 2 if line.look.centred else 3))


def _content(entry: Entry, body: Body) -> int:
    """Running text, a list or a table counts in full, a picture or a centred phrase in part, a slogan not."""
    if not isinstance(entry, Line):
        return TEXT_CHARS // 3 if isinstance(entry, Paragraph | Rule) else TEXT_CHARS
    if entry.caption or len(entry.text) >= TEXT_CHARS:
        return 0 if entry.caption else TEXT_CHARS
    if (look := look_of(entry, body)).muted or look.strength >= 2 or CREDIT.match(entry.text):
        return 0
    return len(entry.text) // (1 + look.strength) if entry.style.centred or look.bold else TEXT_CHARS


def _relate(lines: list[Candidate]) -> None:
    """Put each line in its family, and `3.` in the count of the last `2.`: that of its family, if there is one."""
    families: dict[object, list[Candidate]] = {}
    numbered: dict[object, Candidate] = {}
    for line in lines:
        # The count settles what a number means: `10` after `09` is padded, and `10.21 英寸` after `9.` is ten.
        for scheme in ("padded", "digit") if line.number and line.number.scheme in ("digit", "second level") else ():
            last = families.get((line.look, line.tag, (scheme, False)), [line])[-1].number
            if last and (scheme == "digit" or last.value >= 9) and line.text.startswith(str(last.value + 1)):
                line.number = last._replace(value=last.value + 1)
        # A numbered series is a list of contents. It often has the look of the headings, and must not spoil it.
        key = (line.look, line.tag, line.number and (line.number.scheme, line.in_series))
        line.family = families.setdefault(key, [])
        line.family.append(line)
        if number := line.number:
            if before := numbered.pop((key, number.value - 1), None):
                before.counted = line.counted = True
            line.count = (before or numbered.pop((number.scheme, number.value - 1), line)).count
            line.count[:] = [each for each in line.count if each.number and each.number.value < number.value] + [line]
            numbered[key, number.value] = numbered[number.scheme, number.value] = line
