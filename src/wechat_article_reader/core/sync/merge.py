"""Work the author's change into an edited body, block by block."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise

from .alignment import HEADING, Block, Changes, align, bare, is_same, split_blocks
from .embeds import embeds_in
from .note_text import has_failed_picture

_OPENS_SECTION = re.compile(rf"{HEADING.pattern}|(?:---|\*\*\*)+\s*$")


def merged_body(
    base: str, mine: str, theirs: str, key: Callable[..., str], *, other_converter: bool = False
) -> str | None:
    """Return `mine` with the changes from `base` to `theirs`, or None if both changed one block in different ways.

    `key(block)` normalises a block, and `key(block, labels=False)` also drops its pictures' labels, as tools may.
    With `other_converter`, `mine` began as another version's Markdown of the base, with its own headings and captions.
    """
    old = [Block(text, key(text)) for text in split_blocks(base)]
    labelled = {key(block.text, labels=False): block.key for block in old} | {block.key: block.key for block in old}
    keys = ((text, key(text)) for text in split_blocks(mine))
    user = align(old, [Block(text, labelled.get(own, own), place) for place, (text, own) in enumerate(keys)])
    author = align(old, [Block(text, key(text)) for text in split_blocks(theirs)])
    if any(author.touches(gap) and user.runs_across(gap) for gap in range(1, len(old))):
        return None
    blocks: list[Block | None] = []
    for index, (was, ours, new) in enumerate(zip(old, user.successors, author.successors, strict=True)):
        blocks += _both_inserted(user, author.inserted[index], index)
        if ours and new and ours.key == new.key and has_failed_picture(ours.text):
            blocks.append(ours if has_failed_picture(new.text) else new)
        elif is_same(new, was) or (is_same(new, ours) and not user.is_cut(index)):
            blocks.append(ours)
        elif is_same(ours, was):
            blocks.append(new)
        elif new and _differ_in_outline(was, new):  # an inferred heading comes and goes with changes elsewhere
            blocks.append(ours)
        elif other_converter and ours and (_differ_in_outline(was, ours) or _has_caption(ours, was, old, key)):
            blocks.append(new)
        else:
            return None
    blocks += _both_inserted(user, author.inserted[-1], len(old))
    return mine[: len(mine) - len(mine.lstrip("\n"))] + _joined([block for block in blocks if block])


def _differ_in_outline(one: Block, other: Block) -> bool:
    """Whether they have the same words at different levels of heading, or at one and none: `## 小结` and `**小结**`."""
    levels = {found[0] if (found := HEADING.match(each.key)) else "" for each in (one, other)}
    return len(levels) == 2 and bare(one.key) == bare(other.key)


def _has_caption(block: Block, was: Block, old: Sequence[Block], key: Callable[..., str]) -> bool:
    """Whether a block differs only in that its pictures are labelled with the opening words of one of the author's."""
    labels = (bare(embed.label) for embed in embeds_in(block.text))
    is_authors = all(any(bare(each.key).startswith(label) for each in old) for label in labels)
    return is_authors and key(block.text, labels=False) == key(was.text, labels=False)


def _both_inserted(user: Changes, theirs: list[Block], gap: int) -> list[Block]:
    """Order what both put in a gap: the rest of a cut block, remarks, the author's, and then the user's sections."""
    mine, at_end = user.inserted[gap], gap == len(user.base)
    if {block.key for block in theirs} <= {block.key for block in mine}:  # the user has worked it in already
        return mine
    first, last = user.reach(gap - 1, mine), len(mine) - user.reach(gap, mine[::-1])
    cut = next((at for at in range(first, last) if at_end or _OPENS_SECTION.match(mine[at].text)), last)
    return [*mine[:cut], *theirs, *mine[cut:]]


def _joined(blocks: list[Block]) -> str:
    """Join the blocks with a blank line, or with the user's own spacing where they were neighbours before."""
    parts = [
        block.text if block.place is not None and after.place == block.place + 1 else block.text.rstrip("\n") + "\n\n"
        for block, after in pairwise(blocks)
    ]
    return "".join([*parts, *(block.text.rstrip("\n") + "\n" for block in blocks[-1:])])
