"""Open cached articles by id, keeping the projections of the last few in memory so that paging stays cheap."""

from __future__ import annotations

import re
from collections import OrderedDict
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from threading import Lock
from typing import Any

from ..domain import results
from ..domain.document import Document, Image, Node, runs_in
from ..domain.errors import ArticleAmbiguous, ArticleNotFound, RevisionNotFound
from ..domain.history import Sighting, entries
from ..domain.messages import tr
from ..domain.metadata import Metadata
from ..domain.records import Record
from ..domain.results import Note, RevisionRef
from ..domain.snapshot import Snapshot
from ..domain.text import quoted
from ..ports import ArticleStore
from ..projection.blocks import Projection, reading_revision
from ..projection.notes import article_notes
from ..projection.sections import Outline
from ..wechat.converter import read_body, read_without_outline, short_title

KEPT_IN_MEMORY = 8
_ID = re.compile(r"[0-9a-f][0-9a-f-]{0,35}")
_MAX_CHOICES = 5


@dataclass(frozen=True)
class Content:
    """All that is derived from one Snapshot. Each part is made when it is first asked for."""

    snapshot: Snapshot
    document: Document

    @cached_property
    def metadata(self) -> Metadata:
        return replace(self.snapshot.metadata, title=short_title(self.snapshot))

    @cached_property
    def images(self) -> list[Image]:
        return [run.image for run in runs_in(self.document.nodes) if run.image]

    @cached_property
    def authored(self) -> tuple[Node, ...]:
        """The body without the headings that we infer, which may come and go with a change elsewhere in it."""
        return read_without_outline(self.snapshot)

    @cached_property
    def projection(self) -> Projection:
        return Projection(self.document)

    @cached_property
    def outline(self) -> Outline:
        return Outline(self.projection)

    @cached_property
    def notes(self) -> list[Note]:
        return article_notes(self.snapshot, self.document, len(self.images))


@dataclass(frozen=True, slots=True)
class Opened:
    record: Record
    content: Content
    notes: tuple[Note, ...] = ()
    """About the fetch or import that has just happened."""

    @property
    def metadata(self) -> Metadata:
        return self.content.metadata

    @property
    def reading_revision(self) -> str:
        return reading_revision(self.record.revision)

    def identity(self, *notes: Note) -> dict[str, Any]:
        """The fields that every result about an article has."""
        record = self.record
        return {
            "article_id": record.article_id,
            "revision": record.revision,
            "content_notes": [*self.notes, *self.content.notes, *notes],
        }


class Library:
    def __init__(self, store: ArticleStore) -> None:
        self._store = store
        self._recent: OrderedDict[object, Content] = OrderedDict()
        self._lock = Lock()
        self._convert = lru_cache(maxsize=2)(read_body)

    def content(self, snapshot: Snapshot) -> Content:
        """A page that has just arrived is opened next, with merged metadata. Its body is converted only once."""
        stated = snapshot.metadata
        used = Metadata(
            title=stated.title, kind=stated.kind, account=None, author=None, published=None, read_more_url=None
        )
        return Content(snapshot, self._convert(replace(snapshot, metadata=used, post_data="", videos=(), url=None)))

    def revisions(self, article_id: str, limit: int | None = None) -> list[RevisionRef]:
        return self._store.revisions(article_id, limit)

    def sightings(self, article_id: str) -> list[Sighting]:
        return self._store.history(article_id)

    def history(self, name: str) -> results.History:
        article_id = self.record(name).article_id
        return results.History(article_id=article_id, history=list(entries(self.sightings(article_id))))

    def record(self, name: str, revision: str | None = None) -> Record:
        """`name` is an id, a former id, or a prefix that only one article has."""
        article_id = self.resolve(name.strip().lower())
        if (
            article_id
            and (revision is None or _ID.fullmatch(revision))
            and (found := self._store.record(article_id, revision))
        ):
            return found
        if article_id and revision is not None:
            raise RevisionNotFound(
                tr("The article has no revision {name}. Choose one of those that it lists.", name=quoted(revision))
            )
        raise ArticleNotFound(tr("No cached article has the id {name}. Fetch its link first.", name=quoted(name)))

    def open(self, name: str, revision: str | None = None) -> Opened:
        record = self.record(name, revision)
        # The time is part of the key, since another process may have stored this revision anew.
        key = (record.article_id, record.revision, record.fetched_at, record.size)
        with self._lock:
            content = self._recent.get(key)
        if content is None:
            content = self.content(self._store.snapshot(record))
        with self._lock:
            self._recent[key] = content
            self._recent.move_to_end(key)
            if len(self._recent) > KEPT_IN_MEMORY:
                self._recent.popitem(last=False)
        return Opened(record, content)

    def resolve(self, name: str) -> str | None:
        if not looks_like_id(name):
            return None
        if exact := self._store.resolve(name):
            return exact
        found = self._store.starting_with(name, _MAX_CHOICES)
        if len(found) > 1:
            message = tr(
                "Several ids start with {name}: {ids}. Give more of it.", name=quoted(name), ids=", ".join(found)
            )
            raise ArticleAmbiguous(message, {"candidates": found})
        return found[0] if found else None


def looks_like_id(text: str) -> bool:
    return _ID.fullmatch(text.strip().lower()) is not None
