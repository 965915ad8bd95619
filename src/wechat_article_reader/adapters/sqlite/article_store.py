"""Articles and their revisions."""

import time
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any, cast

from sqlalchemy.orm import aliased, defer
from sqlmodel import Session, and_, col, delete, exists, func, select

from ...core.domain.errors import ArticleNotFound
from ...core.domain.messages import tr
from ...core.domain.metadata import timestamp
from ...core.domain.records import Filing, Known, Record, StoredArticle, StoredRevision
from ...core.domain.results import CacheSize, Deletion, Gone, Listed, Listing, RevisionRef
from ...core.domain.snapshot import Snapshot
from .database import Database
from .filing import apply, find, searchable
from .rows import AliasRow, ArticleRow, ImageRow, ImageUseRow, RevisionRow, SummaryRow
from .snapshot_codec import unpack

# A former id answers to a prefix only of this length, since shorter ones would match some link's alias by chance.
MIN_ALIAS_PREFIX = 8


class Articles:
    def __init__(self, database: Database) -> None:
        self._database = database

    def file(
        self, names: Sequence[str], title: str | None, anonymous: bool, decide: Callable[[Known], Filing]
    ) -> Filing:
        titled = exists().where(col(RevisionRow.article_id) == ArticleRow.id, col(RevisionRow.title) == title)
        namesakes = select(ArticleRow).where(
            col(ArticleRow.id).in_(select(RevisionRow.article_id).where(RevisionRow.title == title))
            if anonymous
            else and_(col(ArticleRow.provisional).is_(True), titled)
        )
        with self._database.writing() as session:
            by_name = {name: self._stored(session, row) for name in names if (row := find(session, name))}
            filing = decide(Known(by_name, [self._stored(session, row) for row in session.exec(namesakes).all()]))
            apply(session, filing)
            return filing

    def mark_gone(self, article_id: str, code: str) -> None:
        with self._database.writing() as session:
            if article := find(session, article_id):
                article.gone_code, article.gone_since = code, article.gone_since or time.time()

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
            query = _with_revision(revision, func.length(RevisionRow.snapshot)).where(ArticleRow.id == article_id)
            rows = session.exec(query).first()
            return _record(*rows) if rows else None

    def snapshot(self, record: Record) -> Snapshot:
        with self._database.reading() as session:
            return self._snapshot(session, record.article_id, record.revision)

    def revisions(self, article_id: str, limit: int | None) -> list[RevisionRef]:
        query = _revisions(article_id, RevisionRow.fetched_at, RevisionRow.first_seen_at).limit(limit)
        with self._database.reading() as session:
            return [RevisionRef(name, timestamp(last), timestamp(first)) for name, last, first in session.exec(query)]

    def listing(self, words: Sequence[str], limit: int, offset: int) -> Listing:
        query = _with_revision(None).where(*(func.instr(RevisionRow.search, searchable(word)) > 0 for word in words))
        with self._database.reading() as session:
            rows = session.exec(query.order_by(col(ArticleRow.fetched_at).desc()).limit(limit).offset(offset))
            items = [_listed(*pair) for pair in rows]
            return Listing(items=items, total=_count(session, query.subquery() if words else ArticleRow))

    def delete(self, article_id: str, *, dry_run: bool) -> Deletion:
        other = aliased(ImageUseRow)
        shared = exists().where(col(other.url) == ImageUseRow.url, col(other.article_id) != article_id)
        unshared = col(ImageRow.url).in_(select(ImageUseRow.url).where(ImageUseRow.article_id == article_id, ~shared))
        with self._database.reading() if dry_run else self._database.writing() as session:
            rows = session.exec(_with_revision(None).where(ArticleRow.id == article_id)).first()
            deletion = Deletion(
                article_id=article_id,
                title=rows[1].title if rows else None,
                deleted=not dry_run,
                revisions=_count(session, RevisionRow, RevisionRow.article_id == article_id),
                summaries=_count(session, SummaryRow, SummaryRow.article_id == article_id),
                images=_count(session, ImageRow, unshared),
            )
            if not dry_run:
                session.exec(delete(ImageRow).where(unshared))
                session.exec(delete(ArticleRow).where(col(ArticleRow.id) == article_id))  # the rest cascades
            return deletion

    def size(self) -> CacheSize:
        with self._database.reading() as session:
            articles, revisions, images, summaries = (
                _count(session, table) for table in (ArticleRow, RevisionRow, ImageRow, SummaryRow)
            )
            size = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
            return CacheSize(
                articles, revisions, images, summaries, session.connection().exec_driver_sql(size).scalar_one()
            )

    def _stored(self, session: Session, row: ArticleRow) -> StoredArticle:
        revisions = tuple(
            StoredRevision(name, published, cache(partial(self._snapshot, session, row.id, name)))
            for name, published in session.exec(_revisions(row.id, RevisionRow.published))
        )
        return StoredArticle(row.id, row.provisional, row.url, row.url_rank, revisions)

    def _snapshot(self, session: Session, article_id: str, revision: str) -> Snapshot:
        query = select(RevisionRow.snapshot).filter_by(article_id=article_id, revision=revision)
        if (blob := session.exec(query).first()) is None:
            raise ArticleNotFound(tr("The article was deleted from the cache just now. Fetch its link again."))
        if (snapshot := unpack(blob)) is None:
            raise self._database.damaged()
        return snapshot


def _revisions(article_id: str, *columns: Any) -> Any:
    """Each revision's name and these columns: the current one first, whatever the clock said, then the last seen."""
    query = select(RevisionRow.revision, *columns).join(ArticleRow, col(ArticleRow.id) == RevisionRow.article_id)
    order = (col(RevisionRow.revision) != ArticleRow.revision, col(RevisionRow.fetched_at).desc())
    return query.where(RevisionRow.article_id == article_id).order_by(*order)


def _with_revision(revision: str | None, *more: Any) -> Any:
    """Each article with this revision, or else its current one."""
    chosen = and_(RevisionRow.article_id == ArticleRow.id, RevisionRow.revision == (revision or ArticleRow.revision))
    return (
        select(ArticleRow, RevisionRow, *more).join(RevisionRow, chosen).options(defer(cast(Any, RevisionRow.snapshot)))
    )


def _count(session: Session, source: Any, *conditions: Any) -> int:
    return session.exec(select(func.count()).select_from(source).where(*conditions)).one()


def _record(article: ArticleRow, row: RevisionRow, size: int) -> Record:
    return Record(article.id, article.url, row.revision, article.first_cached_at, row.fetched_at, _gone(article), size)


def _listed(article: ArticleRow, row: Any) -> Listed:
    stated = (row.title, row.account, row.author, row.published, row.kind)
    return Listed(article.id, article.url, *stated, timestamp(row.fetched_at), _gone(article))


def _gone(article: ArticleRow) -> Gone | None:
    return Gone(article.gone_code, timestamp(article.gone_since or 0)) if article.gone_code else None
