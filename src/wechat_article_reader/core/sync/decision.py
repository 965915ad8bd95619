"""Decide what becomes of a note, from what we wrote, what is there, and what the author has now. This is pure."""

from dataclasses import dataclass
from typing import Literal

Action = Literal["update", "merge", "replace", "edited", "conflict", "ahead"]
"""Write the current text over an unedited body, into an edited one, or over it. The last three leave the note."""

# A stated time is rounded down to the millisecond, but floating point may put it a little above the cache's.
_ROUNDING = 1e-5


@dataclass(frozen=True, slots=True)
class Base:
    """What we wrote, as compared with what is there."""

    revision: str
    """Empty where the note states none, and its text does not tell."""
    cached: bool
    """The cache has that revision."""
    unedited: bool
    same_words: bool
    """The note reads as this cache would write its revision or, lacking that, the current one."""
    seen_at: float | None
    """When the note says that its text was last seen at WeChat."""


@dataclass(frozen=True, slots=True)
class Current:
    """What the author has now, as far as this cache knows."""

    revision: str
    seen_at: float
    first_cached_at: float


def is_later(stated: float | None, seen_at: float) -> bool:
    return stated is not None and stated > seen_at + _ROUNDING


def decide(base: Base, current: Current, *, can_merge: bool, force: bool) -> Action:
    is_current = base.revision == current.revision
    # Two caches may give one name to two texts that differ only in emphasis, or convert one text differently.
    is_other_text = not is_current or (base.unedited and not base.same_words)
    if is_other_text and is_later(base.seen_at, current.seen_at):
        return "ahead"
    if is_current:
        return "update" if base.unedited else "edited"
    # A cache that knew the article all along has only skipped a revision, which another computer has. One that is
    # newer than the note may have replaced a lost cache, and then the note is the only copy of its text.
    was_skipped = is_later(base.seen_at, current.first_cached_at)
    if base.unedited and (base.cached or base.same_words or was_skipped):
        return "update"
    if can_merge and base.cached:
        return "merge"
    return "replace" if force else "conflict"
