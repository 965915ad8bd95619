"""Open cached articles by id, keeping the projections of the last few in memory so that paging stays cheap."""

import re
from collections import OrderedDict
from dataclasses import dataclass
from threading import Lock
from typing import Any

from ..domain.article import Record
from ..domain.errors import ArticleAmbiguous, ArticleNotFound, RevisionNotFound
from ..domain.results import Note
from ..domain.snapshot import Snapshot
from ..domain.text import quoted
from ..ports import ArticleStore
from ..projection.blocks import Projection, reading_revision
from ..projection.notes import article_notes
from ..projection.sections import Outline
from ..wechat.converter import read_body

KEPT_IN_MEMORY = 8
_ID = re.compile(r"[0-9a-f][0-9a-f-]{0,35}")
_MAX_CHOICES = 5


@dataclass(frozen=True, slots=True)
class Content:
    projection: Projection
    outline: Outline
    notes: list[Note]


@dataclass(frozen=True, slots=True)
class Opened:
    record: Record
    content: Content

    @property
    def reading_revision(self) -> str:
        return reading_revision(self.record.revision)

    def identity(self, *notes: Note) -> dict[str, Any]:
        """The fields that every result about an article has."""
        record = self.record
        return {
            "article_id": record.article_id,
            "revision": record.revision,
            "content_notes": [*self.content.notes, *notes],
        }


class Library:
    def __init__(self, store: ArticleStore) -> None:
        self._store = store
        self._recent: OrderedDict[object, Content] = OrderedDict()
        self._lock = Lock()

    def record(self, name: str, revision: str | None = None) -> Record:
        """`name` is an id, a former id, or a prefix that only one article has."""
        article_id = self._resolve(name.strip().lower())
        if (
            article_id
            and (revision is None or _ID.fullmatch(revision))
            and (found := self._store.record(article_id, revision))
        ):
            return found
        if article_id and revision is not None:
            raise RevisionNotFound(f"The article has no revision {quoted(revision)}. Its info lists those that it has.")
        raise ArticleNotFound(f"No cached article has the id {quoted(name)}. Fetch its link first.")

    def open(self, name: str, revision: str | None = None) -> Opened:
        record = self.record(name, revision)
        # The time is part of the key, since another process may have stored this revision anew.
        key = (record.article_id, record.revision, record.fetched_at)
        with self._lock:
            content = self._recent.get(key)
        if content is None:
            content = _content(self._store.snapshot(record), record)
        with self._lock:
            self._recent[key] = content
            self._recent.move_to_end(key)
            if len(self._recent) > KEPT_IN_MEMORY:
                self._recent.popitem(last=False)
        return Opened(record, content)

    def _resolve(self, name: str) -> str | None:
        if not looks_like_id(name):
            return None
        if exact := self._store.resolve(name):
            return exact
        found = self._store.starting_with(name, _MAX_CHOICES)
        if len(found) > 1:
            message = f"Several ids start with {quoted(name)}: {', '.join(found)}. Give more of it."
            raise ArticleAmbiguous(message, {"candidates": found})
        return found[0] if found else None


def looks_like_id(text: str) -> bool:
    return _ID.fullmatch(text.strip().lower()) is not None


def _content(snapshot: Snapshot, record: Record) -> Content:
    document = read_body(snapshot)
    projection = Projection(document)
    return Content(projection, Outline(projection), article_notes(snapshot, document, len(projection.images)))
