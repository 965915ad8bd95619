"""Work the author's change into an edited body, block by block."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cache
from itertools import pairwise

from markdown_it import MarkdownIt

from .embeds import embeds_in
from .note_text import has_failed_picture

# Blocks are paired only this far from where their counts put them, so a long stretch of changes stays quick.
_DRIFT = 10
_HEADING = re.compile("#{1,6} ")
_OPENS_SECTION = re.compile(rf"{_HEADING.pattern}|(?:---|\*\*\*)+\s*$")
_HEADING_OR_BOLD = re.compile(rf"^{_HEADING.pattern}|\*\*|\\|\s")


@dataclass(frozen=True, slots=True)
class _Block:
    text: str
    """With the blank lines after it."""
    key: str
    """Equal for blocks that say the same."""
    place: int | None = None
    """Its index, if it is the user's."""


@dataclass(frozen=True, slots=True)
class _Changes:
    """What one side made of the base."""

    successors: list[_Block | None]
    """For each block of the base: itself, what it was changed to, or None if it was deleted."""
    inserted: list[list[_Block]]
    """Before each block of the base, and after the last."""


def merged_body(
    base: str, mine: str, theirs: str, key: Callable[..., str], *, other_converter: bool = False
) -> str | None:
    """Return `mine` with the changes from `base` to `theirs`, or None if both changed one block in different ways.

    `key(block)` normalises a block, and `key(block, labels=False)` also drops its pictures' labels, as tools may.
    With `other_converter`, `mine` began as another version's Markdown of the base, with its own headings and captions.
    """
    old = [_Block(text, key(text)) for text in _split(base)]
    labelled = {key(block.text, labels=False): block.key for block in old} | {block.key: block.key for block in old}
    keys = ((text, key(text)) for text in _split(mine))
    user = _changes(old, [_Block(text, labelled.get(own, own), place) for place, (text, own) in enumerate(keys)])
    author = _changes(old, [_Block(text, key(text)) for text in _split(theirs)])
    blocks: list[_Block | None] = []
    for index, was in enumerate(old):
        blocks += _both_inserted(user.inserted[index], author.inserted[index])
        ours, new = user.successors[index], author.successors[index]
        if ours and new and ours.key == new.key and has_failed_picture(ours.text):
            blocks.append(ours if has_failed_picture(new.text) else new)
        elif (new and new.key) in (was.key, ours and ours.key):
            blocks.append(ours)
        elif ours and ours.key == was.key:
            blocks.append(new)
        elif new and _differ_in_outline(was, new):  # an inferred heading comes and goes with changes elsewhere
            blocks.append(ours)
        elif other_converter and ours and (_differ_in_outline(was, ours) or _has_caption(ours, was, old, key)):
            blocks.append(new)
        else:
            return None
    blocks += _both_inserted(user.inserted[-1], author.inserted[-1], at_end=True)
    return mine[: len(mine) - len(mine.lstrip("\n"))] + _joined([block for block in blocks if block])


def _differ_in_outline(one: _Block, other: _Block) -> bool:
    """Whether they have the same words at different levels of heading, or at one and none: `## 小结` and `**小结**`."""
    levels = {found[0] if (found := _HEADING.match(each.key)) else "" for each in (one, other)}
    return len(levels) == 2 and _bare(one.key) == _bare(other.key)


def _has_caption(block: _Block, was: _Block, old: Sequence[_Block], key: Callable[..., str]) -> bool:
    """Whether a block differs only in that its pictures are labelled with the opening words of one of the author's."""
    labels = (_bare(embed.label) for embed in embeds_in(block.text))
    is_authors = all(any(_bare(each.key).startswith(label) for each in old) for label in labels)
    return is_authors and key(block.text, labels=False) == key(was.text, labels=False)


def _bare(text: str) -> str:
    return _HEADING_OR_BOLD.sub("", text)


def _both_inserted(mine: list[_Block], theirs: list[_Block], *, at_end: bool = False) -> list[_Block]:
    """Order what both added at one place. A remark stays under its block, and a section of the user's comes last."""
    if {block.key for block in theirs} <= {block.key for block in mine}:  # the user has worked it in already
        return mine
    remarks = next((index for index, block in enumerate(mine) if at_end or _OPENS_SECTION.match(block.text)), len(mine))
    return [*mine[:remarks], *theirs, *mine[remarks:]]


def _joined(blocks: list[_Block]) -> str:
    """Join the blocks with a blank line, or with the user's own spacing where they were neighbours before."""
    parts = [
        block.text if block.place is not None and after.place == block.place + 1 else block.text.rstrip("\n") + "\n\n"
        for block, after in pairwise(blocks)
    ]
    return "".join([*parts, *(block.text.rstrip("\n") + "\n" for block in blocks[-1:])])


def _split(body: str) -> list[str]:
    """Cut a body before each top-level block: a paragraph, heading, list, quote, table or piece of code."""
    lines = re.findall(r".*\n|.+", body.lstrip("\n"))
    starts = {token.map[0] for token in _parser().parse("".join(lines)) if token.map and token.level == 0}
    return ["".join(lines[start:end]) for start, end in pairwise(sorted({0, *starts, len(lines)}))]


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark").enable("table").disable(["reference", "inline"])  # `[^1]: note` is a block too


def _changes(old: Sequence[_Block], new: Sequence[_Block]) -> _Changes:
    """Align two bodies: first by the blocks that each has exactly once, then between those by similarity."""

    def anchors(blocks: Sequence[_Block]) -> list[object]:
        counts = Counter(block.key for block in blocks)
        return [block.key if counts[block.key] == 1 else object() for block in blocks]

    pairs: dict[int, int] = {}
    for tag, i, end_i, j, end_j in SequenceMatcher(None, anchors(old), anchors(new), autojunk=False).get_opcodes():
        found = [(n, n) for n in range(end_i - i)] if tag == "equal" else _paired(old[i:end_i], new[j:end_j])
        pairs |= {j + b: i + a for a, b in found}
    changes, gap = _Changes([None] * len(old), [[] for _ in range(len(old) + 1)]), 0
    for index, block in enumerate(new):
        if index in pairs:
            changes.successors[pairs[index]], gap = block, pairs[index] + 1
        else:
            changes.inserted[gap].append(block)
    return changes


def _paired(old: Sequence[_Block], new: Sequence[_Block]) -> list[tuple[int, int]]:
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
