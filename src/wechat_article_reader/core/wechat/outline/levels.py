"""Give the headings their levels."""

from bisect import bisect
from itertools import pairwise

from .candidates import Candidate, Group
from .looks import MUCH_LARGER

DEEPEST_LEVEL = 6


def levels_of(headings: list[Candidate]) -> dict[Candidate, int]:
    """Members of one count or family share a level. Others go just under the nearest heading that outranks them."""
    opens = {(first.family, second.family) for first, second in pairwise(headings) if first.after == second.before}
    levels = {}
    above: list[Candidate] = []
    for new in headings:
        peers = [depth for depth, each in enumerate(above) if each.count is new.count or each.family is new.family]
        del above[min(peers, default=len(above)) :]
        while above and not peers and not _outranks(above[-1], new, opens):
            above.pop()
        above.append(new)
        levels[new] = min(len(above) + 1, DEEPEST_LEVEL)
    return levels


def _outranks(upper: Candidate, lower: Candidate, opens: set[tuple[Group, Group]]) -> bool:
    """The first difference decides. `opens` has the families of each two headings with no content between them."""
    if upper.tag and lower.tag and upper.tag != lower.tag:
        return upper.tag < lower.tag
    if (down := (upper.family, lower.family) in opens) != ((lower.family, upper.family) in opens):
        return down
    if _surrounds(upper.count, lower.family.lines[0]):
        return True  # a look that first appears between `01` and `02` is part of `01`
    if abs(growth := upper.look.growth - lower.look.growth) >= 2:
        return growth > 0
    if upper.number and lower.number and upper.number.rank != lower.number.rank:
        return upper.number.rank < lower.number.rank
    if not lower.number and _surrounds(upper.count, lower):
        return True  # so is one that was also used before `01`, if it is no larger
    if lower.number and lower.number.rank <= 1 and not upper.number:
        lines = upper.family.lines
        after = bisect(lines, lower.places, key=lambda line: line.places)
        if len(lines) == 1 or any(_surrounds(lower.count, line) for line in lines[after : after + 1]):
            return False  # a preface to `01`, or a look that is also used inside it
    alike = upper.tag == lower.tag != 0 or upper.look.growth == lower.look.growth >= MUCH_LARGER
    if (strong := (upper.look.centred, upper.look.strength)) != (weak := (lower.look.centred, lower.look.strength)):
        return strong > weak and not alike
    if lower.number and lower.number.rank > 1:
        return not upper.number
    # Of two equal looks the first is the outer one, if it returns. Colours alone often just take turns.
    returns = _surrounds(upper.family, lower.family.lines[0])
    return returns and upper.look[:-1] != lower.look[:-1]


def _surrounds(group: Group, line: Candidate) -> bool:
    return group.lines[0].places < line.places < group.lines[-1].places
