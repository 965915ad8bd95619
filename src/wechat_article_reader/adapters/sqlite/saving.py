"""File an arrival under its identity and revision, inside the caller's transaction."""

import json
import time
import zlib
from dataclasses import asdict, fields
from datetime import UTC, datetime

from sqlalchemy.dialects.sqlite import insert
from sqlmodel import Session, col, update

from ...core.domain.article import Arrival
from ...core.domain.metadata import Metadata, timestamp
from ...core.domain.snapshot import Snapshot
from .rows import AliasRow, ArticleRow, ImageUseRow, RevisionRow, SummaryRow

SNAPSHOT_VERSION = 1


def pack(snapshot: Snapshot) -> bytes:
    return zlib.compress(json.dumps({"version": SNAPSHOT_VERSION, **asdict(snapshot)}, ensure_ascii=False).encode())


def unpack(blob: bytes) -> Snapshot:
    stored = json.loads(zlib.decompress(blob))
    stored["pictures"] = tuple(map(tuple, stored["pictures"]))
    stored["metadata"] = Metadata(
        **stored.get("metadata")
        or {
            **{name: stored.get(name) for name in ("title", "account", "author", "kind", "read_more_url", "cover")},
            "published": stored["published"] and timestamp(datetime.fromtimestamp(stored["published"], UTC)),
        }
    )
    return Snapshot(**{field.name: stored[field.name] for field in fields(Snapshot) if field.name in stored})


def find(session: Session, name: str) -> ArticleRow | None:
    if article := session.get(ArticleRow, name):
        return article
    alias = session.get(AliasRow, name)
    return session.get(ArticleRow, alias.article_id) if alias else None


def save(session: Session, arrival: Arrival) -> str:
    now = time.time()
    article = find(session, arrival.article_id) if arrival.provisional else session.get(ArticleRow, arrival.article_id)
    if article is None:
        article = ArticleRow(
            id=arrival.article_id, provisional=arrival.provisional, revision="", first_cached_at=now, fetched_at=now
        )
        session.add(article)
        session.flush()
    for name in arrival.aliases:
        if (other := find(session, name)) is None:
            session.add(AliasRow(id=name, article_id=article.id))
        elif other is not article and other.provisional:
            _absorb(session, article, other)
    if arrival.link and arrival.link.rank >= article.url_rank:
        article.url, article.url_rank = arrival.link.url, arrival.link.rank
    current = session.get(RevisionRow, (article.id, article.revision))
    if not (arrival.paid_preview and current and not current.paid_preview):
        _keep_revision(session, article.id, arrival, now)
        article.revision, article.fetched_at = arrival.revision, now
    return article.id


def _keep_revision(session: Session, article_id: str, arrival: Arrival, now: float) -> None:
    if row := session.get(RevisionRow, (article_id, arrival.revision)):
        # The stored body stays, so that cursors do. A fuller copy may still add what the first did not state.
        row.fetched_at = now
        row.published = max(filter(None, (row.published, arrival.byline.published)), default=None)
        row.read_more_url = arrival.snapshot.metadata.read_more_url or row.read_more_url
        return
    session.add(
        RevisionRow(
            article_id=article_id,
            revision=arrival.revision,
            fetched_at=now,
            **asdict(arrival.byline),
            read_more_url=arrival.snapshot.metadata.read_more_url,
            paid_preview=arrival.paid_preview,
            snapshot=pack(arrival.snapshot),
        )
    )
    if uses := [{"article_id": article_id, "url": image.url} for image in arrival.images]:
        session.connection().execute(insert(ImageUseRow).on_conflict_do_nothing(), uses)


def _absorb(session: Session, article: ArticleRow, other: ArticleRow) -> None:
    """`other` is this article under the id that it had while its identity was unknown. That id keeps working."""
    session.flush()
    for table in (RevisionRow, SummaryRow, ImageUseRow, AliasRow):
        moved = update(table).where(col(table.article_id) == other.id).values(article_id=article.id)
        session.connection().execute(moved.prefix_with("OR IGNORE"))
    article.revision = article.revision or other.revision
    article.first_cached_at = min(article.first_cached_at, other.first_cached_at)
    if other.url_rank > article.url_rank:
        article.url, article.url_rank = other.url, other.url_rank
    session.delete(other)
    session.flush()
    session.merge(AliasRow(id=other.id, article_id=article.id))
