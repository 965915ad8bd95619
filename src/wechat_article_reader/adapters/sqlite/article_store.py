"""Articles and their revisions."""

import zlib
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any, cast

from sqlalchemy.orm import aliased, defer
from sqlmodel import Session, and_, col, delete, exists, func, or_, select

from ...core.domain.article import Arrival, Byline, Record
from ...core.domain.errors import ArticleNotFound
from ...core.domain.metadata import Kind
from ...core.domain.results import CacheSize, Deletion
from ...core.domain.snapshot import Snapshot
from . import saving
from .database import Database
from .rows import AliasRow, ArticleRow, ImageRow, ImageUseRow, RevisionRow, SummaryRow

# A former id answers to a prefix only of this length, since shorter ones would match some link's alias by chance.
MIN_ALIAS_PREFIX = 8


class Articles:
    def __init__(self, database: Database) -> None:
        self._database = database

    def save(self, arrival: Arrival) -> str:
        with self._database.writing() as session:
            return saving.save(session, arrival)

    def resolve(self, name: str) -> str | None:
        with self._database.reading() as session:
            article = saving.find(session, name)
            return article.id if article else None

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
            rows = session.exec(_with_revision(revision).where(ArticleRow.id == article_id)).first()
            return _record(*rows) if rows else None

    def snapshot(self, record: Record) -> Snapshot:
        with self._database.reading() as session:
            if (row := session.get(RevisionRow, (record.article_id, record.revision))) is None:
                raise ArticleNotFound("The article was deleted from the cache just now. Fetch its link again.")
            try:
                return saving.unpack(row.snapshot)
            except (zlib.error, ValueError, TypeError):
                raise self._database.damaged() from None

    def revisions(self, article_id: str, limit: int) -> list[tuple[str, datetime]]:
        query = select(RevisionRow.revision, RevisionRow.fetched_at).where(RevisionRow.article_id == article_id)
        with self._database.reading() as session:
            rows = session.exec(query.order_by(col(RevisionRow.fetched_at).desc()).limit(limit))
            return [(revision, datetime.fromtimestamp(at, UTC)) for revision, at in rows]

    def listing(self, words: Sequence[str], limit: int, offset: int) -> tuple[list[Record], int]:
        columns = (RevisionRow.title, RevisionRow.account, RevisionRow.author)
        query = _with_revision(None).where(
            *(or_(*(col(column).contains(word, autoescape=True) for column in columns)) for word in words)
        )
        with self._database.reading() as session:
            rows = session.exec(query.order_by(col(ArticleRow.fetched_at).desc()).limit(limit).offset(offset))
            return [_record(*pair) for pair in rows], _count(session, query.subquery() if words else ArticleRow)

    def delete(self, record: Record, *, dry_run: bool) -> Deletion:
        article_id, other = record.article_id, aliased(ImageUseRow)
        shared = exists().where(col(other.url) == ImageUseRow.url, col(other.article_id) != article_id)
        unshared = col(ImageRow.url).in_(select(ImageUseRow.url).where(ImageUseRow.article_id == article_id, ~shared))
        with self._database.reading() if dry_run else self._database.writing() as session:
            deletion = Deletion(
                article_id=article_id,
                title=record.byline.title,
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


def _with_revision(revision: str | None) -> Any:
    """Each article with this revision, or else its current one."""
    chosen = and_(RevisionRow.article_id == ArticleRow.id, RevisionRow.revision == (revision or ArticleRow.revision))
    return select(ArticleRow, RevisionRow).join(RevisionRow, chosen).options(defer(cast(Any, RevisionRow.snapshot)))


def _count(session: Session, source: Any, *conditions: Any) -> int:
    return session.exec(select(func.count()).select_from(source).where(*conditions)).one()


def _record(article: ArticleRow, row: RevisionRow) -> Record:
    return Record(
        article_id=article.id,
        url=article.url,
        read_more_url=row.read_more_url,
        revision=row.revision,
        byline=Byline(row.title, row.account, row.author, row.published, cast(Kind, row.kind)),
        first_cached_at=datetime.fromtimestamp(article.first_cached_at, UTC),
        fetched_at=datetime.fromtimestamp(row.fetched_at, UTC),
    )
