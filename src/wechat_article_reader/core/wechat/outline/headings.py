"""Recover the outline by comparing looks across the whole article. A false heading is worse than a missed one."""

from ...domain.document import BOLD, Heading
from ...domain.results import OutlineLine
from ..body.lines import Entry, Line
from .candidates import Candidate
from .looks import MUCH_LARGER, Body
from .rules import RULES
from .survey import Survey

DEEPEST_LEVEL = 6


def recover_headings(entries: list[Entry], quoted: dict[int, Line], body: Body, title: str) -> tuple[list[Entry], int]:
    """The entries with their headings in place, and how many of those had no heading tag."""
    levels = _judge(Survey(entries, quoted, body, title))
    joined = {place for line in levels for place in line.places[:-1]}
    result = {place: entry for place, entry in enumerate(entries) if place not in joined}
    for line, level in levels.items():
        result[line.places[-1]] = Heading(tuple(run._replace(marks=run.marks & ~BOLD) for run in line.runs), level)
    return list(result.values()), sum(not heading.tag for heading in levels)


def explain_headings(entries: list[Entry], quoted: dict[int, Line], body: Body, title: str) -> list[OutlineLine]:
    """Each candidate line, with the rule that took or refused it."""
    levels, why = _judge(survey := Survey(entries, quoted, body, title)), {rule.name: rule.why for rule in RULES}
    return [OutlineLine(line.text, levels.get(line), line.rule, why[line.rule]) for line in survey.candidates]


def _judge(survey: Survey) -> dict[Candidate, int]:
    for rule in RULES:
        lines = [line for line in survey.candidates if line.taken is not rule.takes]
        asked = {id(line.family): line for line in lines}.values() if rule.whole_family else lines  # one for all
        for hit in [line for line in asked if rule.test(line, survey)]:
            for line in hit.peers if rule.whole_family else [hit]:
                line.rule, line.taken = rule.name, rule.takes
            if rule.takes:
                survey.taken_looks |= {(hit.look, hit.tag), (hit.look, 0)}
    return _levels([line for line in survey.candidates if line.taken])


def _levels(headings: list[Candidate]) -> dict[Candidate, int]:
    """Members of one count or family share a level. Others go just under the nearest heading that outranks them."""
    levels = {}
    above: list[Candidate] = []
    for new in headings:
        peers = [depth for depth, each in enumerate(above) if each.count is new.count or each.family is new.family]
        del above[min(peers, default=len(above)) :]
        while above and not peers and not _outranks(above[-1], new):
            above.pop()
        above.append(new)
        levels[new] = min(len(above) + 1, DEEPEST_LEVEL)
    return levels


def _outranks(upper: Candidate, lower: Candidate) -> bool:
    start = lower.family[0].places
    if upper.tag and lower.tag and upper.tag != lower.tag:
        return upper.tag < lower.tag
    if upper.count and upper.count[0].places < start < upper.count[-1].places:
        return True  # a look that first appears between `01` and `02` is part of `01`
    if abs(growth := upper.look.growth - lower.look.growth) >= 2:
        return growth > 0
    if upper.number and lower.number and upper.number.rank != lower.number.rank:
        return upper.number.rank < lower.number.rank
    if upper.look.strength != lower.look.strength:
        alike = upper.tag == lower.tag != 0 or upper.look.growth == lower.look.growth >= MUCH_LARGER
        return upper.look.strength > lower.look.strength and not alike
    if lower.number and lower.number.rank > 1:
        return not upper.number
    # Of two equal looks the first is the outer one, if it returns. Colours alone often just take turns.
    returns = upper.family[0].places < start < upper.family[-1].places
    return returns and upper.look._replace(colour=lower.look.colour) != lower.look
