"""Articles and their revisions."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from datetime import date
from functools import cache, partial
from typing import Any, cast

from sqlalchemy.orm import aliased
from sqlmodel import Session, and_, col, delete, exists, func, select

from ...core.domain import results
from ...core.domain.errors import ArticleNotFound
from ...core.domain.history import Original, Sighting, revisions_back_from
from ...core.domain.messages import tr
from ...core.domain.metadata import timestamp
from ...core.domain.records import Candidates, Filing, Record, StoredArticle, StoredRevision
from ...core.domain.results import Origin, RevisionRef
from ...core.domain.snapshot import Snapshot
from . import history, listing
from .database import Database
from .filing import apply, find
from .listing import count, gone_of, with_revision
from .rows import AliasRow, ArticleRow, HistoryRow, ImageRow, ImageUseRow, OriginalRow, RevisionRow, SummaryRow
from .snapshot_codec import unpack

_DELETED_MEANWHILE = tr("The article was deleted from the cache just now. Fetch its link again.")
# A former id answers to a prefix only of this length, since shorter ones would match some link's alias by chance.
MIN_ALIAS_PREFIX = 8


class Articles:
    def __init__(self, database: Database) -> None:
        self._database = database

    def file(
        self,
        names: Sequence[str],
        title: str | None,
        anonymous: bool,
        decide: Callable[[Candidates], Filing],
        original: Original | None,
    ) -> Filing:
        titled = exists().where(col(RevisionRow.article_id) == ArticleRow.id, col(RevisionRow.title) == title)
        namesakes = select(ArticleRow).where(
            col(ArticleRow.id).in_(select(RevisionRow.article_id).where(RevisionRow.title == title))
            if anonymous
            else and_(col(ArticleRow.provisional).is_(True), titled)
        )
        with self._database.writing() as session:
            by_name = {name: self._stored(session, row) for name in names if (row := find(session, name))}
            filing = decide(Candidates(by_name, [self._stored(session, row) for row in session.exec(namesakes).all()]))
            apply(session, filing, original)
            return filing

    def mark_gone(self, article_id: str, sighting: Sighting, original: Original | None) -> None:
        with self._database.writing() as session:
            if article := find(session, article_id):
                if article.gone_code != sighting.code:
                    history.add_entry(session, article.id, sighting)
                if original:
                    history.keep_original(session, article.id, sighting, original)
                article.gone_code, article.gone_since = sighting.code, article.gone_since or sighting.at

    def history(self, article_id: str) -> list[Sighting]:
        with self._database.reading() as session:
            return history.sightings(session, article_id)

    def original(self, sighting: Sighting) -> Original:
        with self._database.reading() as session:
            if (row := session.get(OriginalRow, sighting.id)) is None:
                raise ArticleNotFound(_DELETED_MEANWHILE)
            if (original := history.unpack_original(row)) is None:
                raise self._database.damaged()
            return original

    def resolve(self, name: str) -> str | None:
        with self._database.reading() as session:
            article = find(session, name)
            return article.id if article else None

    def aliases(self, article_id: str) -> list[str]:
        with self._database.reading() as session:
            return list(session.exec(select(AliasRow.id).filter_by(article_id=article_id)))

    def starting_with(self, prefix: str, limit: int) -> list[str]:
        with self._database.reading() as session:
            found = session.exec(
                select(ArticleRow.id).where(col(ArticleRow.id).between(prefix, prefix + "~")).limit(limit)
            ).all()
            if not found and len(prefix) >= MIN_ALIAS_PREFIX:
                former = select(AliasRow.article_id).where(col(AliasRow.id).between(prefix, prefix + "~"))
                found = session.exec(former.distinct().limit(limit)).all()
            return list(found)

    def record(self, article_id: str, revision: str | None) -> Record | None:
        with self._database.reading() as session:
            query = with_revision(revision, func.length(RevisionRow.snapshot)).where(ArticleRow.id == article_id)
            rows = session.exec(query).first()
            return _record(*rows) if rows else None

    def snapshot(self, record: Record) -> Snapshot:
        with self._database.reading() as session:
            return self._snapshot(session, record.article_id, record.revision)

    def revisions(self, article_id: str, limit: int | None) -> list[RevisionRef]:
        query = _revisions(article_id, RevisionRow.fetched_at, RevisionRow.first_seen_at, RevisionRow.seen_at)
        with self._database.reading() as session:
            found = {name: RevisionRef(name, *map(timestamp, times)) for name, *times in session.exec(query)}
            names = list(found)
            if len(names) > 2:
                before, others = revisions_back_from(history.sightings(session, article_id), names[0])
                names = list(dict.fromkeys([names[0], *before, *others, *names]))
            return [found[name] for name in names[:limit]]

    def listing(
        self,
        words: Sequence[str],
        limit: int,
        offset: int,
        *,
        since: date | None = None,
        until: date | None = None,
        account: str | None = None,
        album: str | None = None,
    ) -> results.Listing:
        with self._database.reading() as session:
            return listing.articles(session, listing.matching(words, account, album), since, until, limit, offset)

    def accounts(self) -> list[results.CachedAccount]:
        with self._database.reading() as session:
            return listing.accounts(session)

    def albums(self) -> list[results.CachedAlbum]:
        with self._database.reading() as session:
            return listing.albums(session)

    def delete(self, article_id: str, *, dry_run: bool) -> results.Deletion:
        other = aliased(ImageUseRow)
        shared = exists().where(col(other.url) == ImageUseRow.url, col(other.article_id) != article_id)
        unshared = col(ImageRow.url).in_(select(ImageUseRow.url).where(ImageUseRow.article_id == article_id, ~shared))
        entries = select(HistoryRow.id).filter_by(article_id=article_id)
        with self._database.reading() if dry_run else self._database.writing() as session:
            rows = session.exec(with_revision(None).where(ArticleRow.id == article_id)).first()
            deletion = results.Deletion(
                article_id=article_id,
                title=rows[1].title if rows else None,
                deleted=not dry_run,
                revisions=count(session, RevisionRow, RevisionRow.article_id == article_id),
                summaries=count(session, SummaryRow, SummaryRow.article_id == article_id),
                images=count(session, ImageRow, unshared),
                originals=count(session, OriginalRow, col(OriginalRow.history_id).in_(entries)),
            )
            if not dry_run:
                session.exec(delete(ImageRow).where(unshared))
                session.exec(delete(ArticleRow).where(col(ArticleRow.id) == article_id))  # the rest cascades
            return deletion

    def size(self) -> results.CacheSize:
        with self._database.reading() as session:
            articles, revisions, images, summaries, originals = (
                count(session, table) for table in (ArticleRow, RevisionRow, ImageRow, SummaryRow, OriginalRow)
            )
            pages = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
            size = session.connection().exec_driver_sql(pages).scalar_one()
            original_bytes = session.exec(select(func.sum(func.length(OriginalRow.body)))).one()
            return results.CacheSize(articles, revisions, images, summaries, size, originals, original_bytes or 0)

    def _stored(self, session: Session, row: ArticleRow) -> StoredArticle:
        query = _revisions(row.id, RevisionRow.published, RevisionRow.seen_at, col(RevisionRow.origin) == "imported")
        revisions = tuple(
            StoredRevision(name, published, seen_at, imported, cache(partial(self._snapshot, session, row.id, name)))
            for name, published, seen_at, imported in session.exec(query)
        )
        sightings = partial(history.sightings, session, row.id)
        return StoredArticle(row.id, row.provisional, row.url, row.url_rank, revisions, bool(row.gone_code), sightings)

    def _snapshot(self, session: Session, article_id: str, revision: str) -> Snapshot:
        query = select(RevisionRow.snapshot).filter_by(article_id=article_id, revision=revision)
        if (blob := session.exec(query).first()) is None:
            raise ArticleNotFound(_DELETED_MEANWHILE)
        if (snapshot := unpack(blob)) is None:
            raise self._database.damaged()
        return snapshot


def _revisions(article_id: str, *columns: Any) -> Any:
    """Each revision's name and these columns: the current one first, whatever the clock said, then the last stored."""
    query = select(RevisionRow.revision, *columns).join(ArticleRow, col(ArticleRow.id) == RevisionRow.article_id)
    order = (col(RevisionRow.revision) != ArticleRow.revision, col(RevisionRow.fetched_at).desc())
    return query.where(RevisionRow.article_id == article_id).order_by(*order)


def _record(article: ArticleRow, row: RevisionRow, size: int) -> Record:
    return Record(
        article_id=article.id,
        url=article.url,
        revision=row.revision,
        first_cached_at=article.first_cached_at,
        fetched_at=row.fetched_at,
        gone=gone_of(article),
        size=size,
        current=row.revision == article.revision,
        first_seen_at=row.first_seen_at,
        seen_at=row.seen_at,
        article_seen_at=article.seen_at,
        origin=cast(Origin, row.origin),
    )
