"""List the cached articles, their accounts and their albums, inside the caller's transaction."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import date
from typing import Any, cast

from sqlalchemy.orm import defer
from sqlmodel import Session, and_, case, col, func, select

from ...core.domain import results
from ...core.domain.metadata import AlbumRef, timestamp
from ...core.domain.results import Gone
from .filing import searchable
from .rows import ArticleRow, RevisionRow


def with_revision(revision: str | None, *more: Any) -> Any:
    """Select each article with this revision, or else its current one."""
    query = select(ArticleRow, RevisionRow, *more).join(RevisionRow, _is_revision(revision))
    return query.options(defer(cast(Any, RevisionRow.snapshot)))


def count(session: Session, source: Any, *conditions: Any) -> int:
    return session.exec(select(func.count()).select_from(source).where(*conditions)).one()


def gone_of(article: ArticleRow) -> Gone | None:
    return Gone(article.gone_code, timestamp(article.gone_since or 0)) if article.gone_code else None


def matching(words: Sequence[str], account: str | None, album: str | None) -> list[Any]:
    conditions: list[Any] = [func.instr(RevisionRow.search, searchable(word)) > 0 for word in words]
    named = ((RevisionRow.account, account), (RevisionRow.album_id, album))
    return conditions + [column == value for column, value in named if value]


def articles(
    session: Session, conditions: list[Any], since: date | None, until: date | None, limit: int, offset: int
) -> results.Listing:
    query, undated = with_revision(None).where(*conditions), 0
    if since or until:
        undated = count(session, query.where(col(RevisionRow.published).is_(None)).subquery())
        query = query.where(_day_in_china().between(str(since or date.min), str(until or date.max)))
    rows = session.exec(query.order_by(col(ArticleRow.fetched_at).desc()).limit(limit).offset(offset))
    items = [_listed(*pair) for pair in rows]
    total = count(session, query.subquery() if conditions or since or until else ArticleRow)
    return results.Listing(items=items, total=total, undated=undated)


def accounts(session: Session) -> list[results.CachedAccount]:
    return [results.CachedAccount(*row) for row in _grouped(session, RevisionRow.account)]


def albums(session: Session) -> list[results.CachedAlbum]:
    stated = func.max(RevisionRow.album_title), func.max(RevisionRow.album_url)  # some pages state no title
    return [results.CachedAlbum(*row) for row in _grouped(session, RevisionRow.album_id, *stated)]


def _grouped(session: Session, key: Any, *more: Any) -> Any:
    columns = (key, *more, func.count())
    query = select(*columns).select_from(ArticleRow).join(RevisionRow, _is_revision(None))
    return session.exec(query.where(key.is_not(None)).group_by(key).order_by(func.count().desc(), key))


def _is_revision(revision: str | None) -> Any:
    return and_(RevisionRow.article_id == ArticleRow.id, RevisionRow.revision == (revision or ArticleRow.revision))


def _day_in_china() -> Any:
    """`2025-02-28T20:00:00-05:00` is 1 March. A time without an offset counts as it is written."""
    published = col(RevisionRow.published)
    has_offset = published.op("GLOB")("*T*[+-]*")
    return case((has_offset, func.date(published, "+8 hours")), else_=func.substr(published, 1, 10))


def _listed(article: ArticleRow, row: Any) -> results.Listed:
    stated = (row.title, row.account, row.author, row.published, row.kind)
    album = AlbumRef(row.album_id, row.album_title, row.album_url) if row.album_id else None
    return results.Listed(article.id, article.url, *stated, timestamp(row.fetched_at), gone_of(article), album)
