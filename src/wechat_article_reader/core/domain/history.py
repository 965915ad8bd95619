"""What was seen of an article and when, and the order of revisions that follows from it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from . import results
from .metadata import timestamp
from .results import Origin


@dataclass(frozen=True, slots=True)
class Sighting:
    """One entry of the history: a revision that was seen, or the `code` of a notice that the article is gone."""

    at: float
    origin: Origin
    revision: str | None = None
    code: str | None = None
    sha256: str | None = None
    late: bool = False
    """A saved page that came when the cache already knew something newer. It shows no step of the author's."""
    original: results.KeptPage | None = None
    id: int = 0


@dataclass(frozen=True, slots=True)
class Original:
    """A whole answer from WeChat."""

    at: float
    url: str
    status: int
    headers: tuple[tuple[str, str], ...]
    body: bytes
    sha256: str


def oldest_first(as_stored: Iterable[Sighting]) -> list[Sighting]:
    """Sort by time. All but late entries keep the order in which they were stored, even if the clock was set back."""
    latest, timed = 0.0, []
    for each in as_stored:
        latest = latest if each.late else max(latest, each.at)
        timed.append((each.at if each.late else latest, each))
    return [each for _, each in sorted(timed, key=lambda pair: pair[0])]


def entries(history: Sequence[Sighting]) -> Iterator[results.HistoryEntry]:
    """Name what happened at each entry."""
    seen: list[str | None] = []
    gone = False
    for each in history:
        event: results.Event
        if each.code:
            event, gone = "gone", True
        elif each.late or (not gone and seen[-1:] == [each.revision]):
            event = "copy"
        else:
            event = "back" if gone else "returned" if each.revision in seen else "changed" if seen else "first"
            seen.append(each.revision)
            gone = False
        yield results.HistoryEntry(
            timestamp(each.at), each.origin, each.revision, each.code, each.sha256, event, each.original
        )


def revisions_back_from(history: Sequence[Sighting], revision: str) -> tuple[list[str], list[str]]:
    """Return the other revisions, newest first: those seen before this one was last reached, and the remaining ones.

    For A, B, A that is B from A, and A from B.
    """
    own = [(not each.late, place) for place, each in enumerate(history) if each.revision == revision]
    reached = max(own, default=(False, len(history)))[1]
    before = dict.fromkeys(each.revision for each in reversed(history[:reached]))
    after = dict.fromkeys(each.revision for each in reversed(history[reached:]) if each.revision not in before)
    return [name for name in before if name and name != revision], [name for name in after if name and name != revision]
