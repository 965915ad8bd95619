"""The words in which every front, and the record, tell an article's history."""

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
