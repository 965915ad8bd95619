"""The words and the steps in which every front, and the record, tell an article's history."""

from collections.abc import Sequence
from itertools import pairwise

from ..domain import errors
from ..domain.messages import chain, tr
from ..domain.results import Event, HistoryEntry, Origin

EVENTS: dict[Event, str] = {
    "first": tr("First seen"),
    "changed": tr("Changed"),
    "returned": tr("Changed back"),
    "gone": tr("Gone"),
    "back": tr("Back again"),
    "copy": tr("Older copy"),
}
ORIGINS: dict[Origin, str] = {
    "fetched": tr("fetched from WeChat"),
    "imported": tr("imported from a saved page"),
    "unknown": tr("origin not recorded"),
}
GONE: dict[str, str] = {
    errors.ArticleDeleted.code: tr("Deleted by its publisher"),
    errors.ArticleBlocked.code: tr("Blocked by WeChat"),
    errors.AccountMigrated.code: tr("Moved with its account"),
}


def what_happened(entry: HistoryEntry) -> str:
    return GONE.get(entry.code or "", EVENTS[entry.event])


def described(entry: HistoryEntry) -> str:
    """Return words such as `Changed back, fetched from WeChat, original kept`."""
    kept = tr("original kept") if entry.original else ""
    return chain(what_happened(entry), ORIGINS[entry.origin], kept, separator=", ")


def steps(history: Sequence[HistoryEntry]) -> list[tuple[HistoryEntry, HistoryEntry, HistoryEntry]]:
    """Return the entries to compare, as (earlier, later, the one of them that the step belongs to).

    The author's changes come first. Then each older copy with a text of its own is compared with what followed it.
    """
    seen = [each for each in history if each.revision and each.event != "copy"]
    found = [(old, new, new) for old, new in pairwise(seen) if old.revision != new.revision]
    for copy in history:
        if copy.revision and all(copy.revision != each.revision for each in seen):
            found.append((copy, next((each for each in seen if each.at >= copy.at), seen[-1]), copy))
    return found
