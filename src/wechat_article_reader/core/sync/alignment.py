"""Cut a body into blocks, and work out which block of an earlier body each one comes from."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cache
from itertools import chain, pairwise

from markdown_it import MarkdownIt

HEADING = re.compile("#{1,6} ")
_HEADING_OR_BOLD = re.compile(rf"^{HEADING.pattern}|\*\*|\\|\s")
# Blocks are paired only this far from where their counts put them, so a long stretch of changes stays quick.
_DRIFT = 10


@dataclass(frozen=True, slots=True)
class Block:
    text: str
    """With the blank lines after it."""
    key: str
    """Equal for blocks that say the same."""
    place: int | None = None
    """Its index, if it is the user's."""


@dataclass(frozen=True, slots=True)
class Changes:
    """What one side made of the base. Gap `n` is the place before its block `n`."""

    base: Sequence[Block]
    successors: list[Block | None]
    """For each block of the base: itself, what it was changed to, or None if it was deleted."""
    inserted: list[list[Block]]
    """In each gap."""

    def is_intact(self, index: int) -> bool:
        return is_same(self.base[index], self.successors[index])

    def touches(self, gap: int) -> bool:
        return bool(self.inserted[gap]) or not (self.is_intact(gap - 1) and self.is_intact(gap))

    def runs_across(self, gap: int) -> bool:
        """Whether the blocks around a gap have become one, as by typing on the blank line between them.

        Then neither is intact, and one has lost words that stand in another block.
        """
        if self.is_intact(gap - 1) or self.is_intact(gap) or not (self._lost(gap - 1) or self._lost(gap)):
            return False
        pair = self.base[gap - 1 : gap + 1]
        changed = (block for index, block in enumerate(self.successors) if not self.is_intact(index))
        return _missing(pair, chain(changed, *self.inserted)) <= _missing(pair, []) // 20

    def is_cut(self, index: int) -> bool:
        """Whether what a block has lost still stands beside it, as when a remark cuts a list in two."""
        return bool(self._lost(index)) and not self._lost(index, *self.inserted[index], *self.inserted[index + 1])

    def reach(self, index: int, beside: Sequence[Block]) -> int:
        """Count how far the rest of a block that was cut reaches into those `beside` it, given the nearest first."""
        if index not in range(len(self.base)) or not self.successors[index]:
            return 0
        return min(range(len(beside) + 1), key=lambda count: self._lost(index, *beside[:count]))

    def _lost(self, index: int, *others: Block) -> int:
        return _missing([self.base[index]], [self.successors[index], *others])


def is_same(one: Block | None, other: Block | None) -> bool:
    return (one and one.key) == (other and other.key)


def bare(text: str) -> str:
    """Return a block's text without spaces, and without the marks of a heading or of bold."""
    return _HEADING_OR_BOLD.sub("", text)


def _missing(old: Iterable[Block], new: Iterable[Block | None]) -> int:
    """Count the characters of `old` that `new` lacks."""
    had, has = (Counter("".join(bare(block.key) for block in blocks if block)) for blocks in (old, new))
    return (had - has).total()


def split_blocks(body: str) -> list[str]:
    """Cut a body before each top-level block: a paragraph, heading, list, quote, table or piece of code."""
    lines = re.findall(r".*\n|.+", body.lstrip("\n"))
    starts = {token.map[0] for token in _parser().parse("".join(lines)) if token.map and token.level == 0}
    return ["".join(lines[start:end]) for start, end in pairwise(sorted({0, *starts, len(lines)}))]


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark").enable("table").disable(["reference", "inline"])  # `[^1]: note` is a block too


def align(old: Sequence[Block], new: Sequence[Block]) -> Changes:
    """Align two bodies: first by the blocks that each has exactly once, then between those by similarity."""

    def anchors(blocks: Sequence[Block]) -> list[object]:
        counts = Counter(block.key for block in blocks)
        return [block.key if counts[block.key] == 1 else object() for block in blocks]

    pairs: dict[int, int] = {}
    for tag, i, end_i, j, end_j in SequenceMatcher(None, anchors(old), anchors(new), autojunk=False).get_opcodes():
        found = [(n, n) for n in range(end_i - i)] if tag == "equal" else _paired(old[i:end_i], new[j:end_j])
        pairs |= {j + b: i + a for a, b in found}
    changes, gap = Changes(old, [None] * len(old), [[] for _ in range(len(old) + 1)]), 0
    for index, block in enumerate(new):
        if index in pairs:
            changes.successors[pairs[index]], gap = block, pairs[index] + 1
        else:
            changes.inserted[gap].append(block)
    return changes


def _paired(old: Sequence[Block], new: Sequence[Block]) -> list[tuple[int, int]]:
    """Pair blocks in order so that the pairs are most alike, and return their indexes."""
    pieces = {block.key: set(pairwise(f" {block.key} ")) for block in (*old, *new)}
    lowest, highest = min(len(new) - len(old), 0) - _DRIFT, max(len(new) - len(old), 0) + _DRIFT
    best: dict[tuple[int, int], tuple[float, tuple[int, int]]] = {(0, 0): (0, (0, 0))}
    for i in range(len(old) + 1):
        for j in range(max(i + lowest, int(i == 0)), min(i + highest, len(new)) + 1):
            ways = [(best[before][0], before) for before in ((i - 1, j), (i, j - 1)) if before in best]
            if (i - 1, j - 1) in best:
                a, b = pieces[old[i - 1].key], pieces[new[j - 1].key]
                likeness = 2 if old[i - 1].key == new[j - 1].key else 0.01 + len(a & b) / len(a | b)
                ways.append((best[i - 1, j - 1][0] + likeness, (i - 1, j - 1)))
            best[i, j] = max(ways)
    pairs, cell = [], (len(old), len(new))
    while cell != (0, 0):
        before = best[cell][1]
        pairs += [before] if before == (cell[0] - 1, cell[1] - 1) else []
        cell = before
    return pairs
