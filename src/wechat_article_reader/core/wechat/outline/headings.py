"""Recover the outline by comparing looks across the whole article. A false heading is worse than a missed one."""

import re
from collections import Counter, defaultdict
from itertools import accumulate, pairwise

from ...domain.document import BOLD, Code, Heading, List, Quote, Run, Table, is_picture
from ...domain.text import word_count
from ..body.lines import Entry, Line
from .candidates import MAX_HEADING_CHARS, Candidate, gather
from .heading_words import MAX_WORDS, is_aside, is_sentence, reads_like_heading
from .looks import MUCH_LARGER, Body, Look

# A look marks headings when this share of its lines read like headings. Otherwise it is the author's emphasis.
MIN_SHARE = 0.6
# A look of this strength needs no company, if it is also larger than the body text.
STRONG = 3
# The characters of text under a heading that count as content. A call to action is followed by less.
MIN_CONTENT_CHARS = 20
DEEPEST_LEVEL = 6


def recover_headings(entries: list[Entry], quoted: dict[int, Line], body: Body, title: str) -> tuple[list[Entry], int]:
    """The entries with their headings in place, and how many of those had no heading tag."""
    candidates = gather(entries, quoted, body)
    families = defaultdict(list)
    for candidate in candidates:
        if not (candidate.in_series and candidate.number):  # a list of contents often has its headings' look
            families[candidate.family].append(candidate)
    content = _content_before(entries, candidates)
    fitting = {family: _fitting(members, entries, title) for family, members in families.items()}
    chosen: list[Candidate] = []
    accepted: set[Look] = set()
    # Numbered and tagged families go first: their look then vouches for a lone `前言` or `结语`.
    for family in sorted(families, key=lambda family: not (family[1] or family[2])):
        if fitting[family] and _marks_headings(families[family], fitting[family], content, family[0] in accepted):
            chosen += fitting[family]
            accepted.add(family[0])
    chosen.sort(key=lambda heading: heading.places[0])
    result: list[Entry | None] = list(entries)
    for heading, level in zip(chosen, _levels(chosen), strict=True):
        for place in heading.places:
            result[place] = None
        result[heading.places[-1]] = Heading(_runs(heading), level)
    return [entry for entry in result if entry is not None], sum(not heading.tag for heading in chosen)


def _fitting(members: list[Candidate], entries: list[Entry], title: str) -> list[Candidate]:
    for first, second in pairwise(members):
        if _counts_on(first, second):
            first.counted = second.counted = True
    # A label that returns, such as a speaker's name, names no section.
    labels = Counter(member.text for member in members if member.text.endswith(("：", ":")) and not member.number)
    return [member for member in members if (member.tag or labels[member.text] < 2) and _fits(member, entries, title)]


def _counts_on(first: Candidate, second: Candidate) -> bool:
    return bool(first.number and second.number and second.number.value == first.number.value + 1)


def _fits(candidate: Candidate, entries: list[Entry], title: str) -> bool:
    """Whether this one line could be a heading, its family aside."""
    text, look, tag = candidate.text, candidate.look, candidate.tag
    if len(text) > MAX_HEADING_CHARS or candidate.in_series:
        return False
    # A place in a count, with a tag or a look, outweighs what the words and their neighbours suggest.
    sure = candidate.counted and bool(tag or look.strength)
    if look.muted and not (sure and tag) and not (look.bold and (tag or (candidate.number and look.growth >= -1))):
        return False
    if any(run.image for line in candidate.lines for run in line.runs):
        return False
    if not tag and (_letters(text) == _letters(title) or all(run.link for run in candidate.lines[-1].runs)):
        return False
    after = entries[candidate.places[-1] + 1 : candidate.places[-1] + 2]
    attributed = after and isinstance(after[0], Line) and after[0].text.startswith("——")
    if not (after or tag) or (attributed and not sure):
        return False
    if sure and word_count(text) <= MAX_WORDS:
        text = text.rstrip("…~～。" if tag else "…~～")
    if is_sentence(text) and look.bold and look.growth >= MUCH_LARGER and (candidate.number or "，" not in text):
        text = text.removesuffix("。")  # a very large heading may end in a full stop
    evidence = bool(tag or candidate.number or look.strength >= 2)
    return reads_like_heading(text, evidence=evidence) and (candidate.counted or not is_aside(text))


def _marks_headings(members: list[Candidate], fitting: list[Candidate], content: list[int], vouched: bool) -> bool:
    first, look = fitting[0], fitting[0].look
    judged = (
        members
        if len(members) == len(fitting)
        else [m for m in members if m.counted or not is_aside(m.text[:MAX_HEADING_CHARS])]
    )
    if first.tag:
        return len(fitting) >= len(judged) / 3 and not _is_display_title(fitting)
    ends = [candidate.places[0] for candidate in fitting[1:]] + [len(content) - 1]
    filled = sum(
        content[end] - content[c.places[-1]] >= MIN_CONTENT_CHARS for c, end in zip(fitting, ends, strict=True)
    )
    if len(fitting) < MIN_SHARE * len(judged) or filled < MIN_SHARE * len(fitting) or _is_display_title(fitting):
        return False
    if first.number:
        counts_up = any(_counts_on(*pair) for pair in pairwise(fitting))
        # In plain text only the formal schemes mark sections. `1.` marks the items of a list.
        if counts_up and (look.strength or first.number.rank <= 2 or first.number.scheme.endswith("level")):
            return True
    # Colour, centring or a frame alone is how authors stress a line. Labels such as a speaker's name repeat.
    prominent = look.bold or look.growth >= 2 or (look.strength >= 2 and not first.quoted)
    if not prominent or len({candidate.text for candidate in fitting}) <= len(fitting) / 2:
        return False
    if look.growth <= 0 and look.centred and look.strength <= 2 and all(each.under_picture for each in fitting):
        return False  # captions in bold or in colour
    if look.growth <= 0 and len(fitting) < min(len(judged), 3):
        return False  # two lines prove nothing about a body-sized look that also stresses sentences
    return len(fitting) >= 2 or vouched or (look.strength >= STRONG and look.growth > 0 and not first.quoted)


def _is_display_title(fitting: list[Candidate]) -> bool:
    """Centred lines that open the article, in a look that never returns, restate its title."""
    return fitting[0].look.centred and not fitting[0].number and fitting[-1].places[0] < min(len(fitting), 2)


def _content_before(entries: list[Entry], candidates: list[Candidate]) -> list[int]:
    """For each place, the characters of ordinary content before it."""
    styled = {place for c in candidates if c.look.strength >= 2 or c.look.muted for place in c.places}

    def weight(place: int, entry: Entry) -> int:
        if isinstance(entry, Line):
            return 0 if entry.caption or (place in styled and not is_sentence(entry.text[-4:])) else len(entry.text)
        if is_picture(entry):
            return MIN_CONTENT_CHARS // 2
        return MIN_CONTENT_CHARS if isinstance(entry, List | Code | Table | Quote) else 0

    return list(accumulate((weight(*pair) for pair in enumerate(entries)), initial=0))


def _levels(headings: list[Candidate]) -> list[int]:
    """Each heading goes one level under the nearest one that outranks it, so that no level is skipped."""
    levels = []
    above: list[Candidate] = []
    for heading in headings:
        peer = next((depth for depth, other in enumerate(above) if other.family == heading.family), len(above))
        del above[peer:]
        while above and not _outranks(above[-1], heading):
            above.pop()
        above.append(heading)
        levels.append(min(len(above) + 1, DEEPEST_LEVEL))
    return levels


def _outranks(upper: Candidate, lower: Candidate) -> bool:
    """Tags decide first, then a clear difference in size, then numbering, then the strength of the look."""
    if upper.tag and lower.tag:
        return upper.tag < lower.tag
    if abs(growth := upper.look.growth - lower.look.growth) >= 2:
        return growth > 0
    if upper.number and lower.number and upper.number.rank != lower.number.rank:
        return upper.number.rank < lower.number.rank
    if upper.look.strength != lower.look.strength:
        return upper.look.strength > lower.look.strength
    return not upper.number and lower.number is not None and lower.number.rank > 1


def _runs(heading: Candidate) -> tuple[Run, ...]:
    runs: list[Run] = []
    for line in heading.lines:
        runs += [Run(heading.separator)] if runs and heading.separator else []
        runs += (run._replace(marks=run.marks & ~BOLD) for run in line.runs)
    return tuple(runs)


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text)
