"""Apply the core's decision about an arriving page, inside the caller's transaction."""

import time
import unicodedata

from sqlalchemy.dialects.sqlite import insert
from sqlmodel import Session, col, update

from ...core.domain.records import Filing
from .rows import AliasRow, ArticleRow, ExportRow, ImageUseRow, RevisionRow, SummaryRow
from .snapshot_codec import pack


def find(session: Session, name: str) -> ArticleRow | None:
    """The article that has this id or alias."""
    if article := session.get(ArticleRow, name):
        return article
    alias = session.get(AliasRow, name)
    return session.get(ArticleRow, alias.article_id) if alias else None


def searchable(text: str) -> str:
    """Without case or full-width forms: `ＡＩ` and `ai` are one word to a filter."""
    return unicodedata.normalize("NFKC", text).casefold()


def apply(session: Session, filing: Filing) -> None:
    now = time.time()
    article = session.get(ArticleRow, filing.article_id) or ArticleRow(
        id=filing.article_id, provisional=filing.provisional, revision="", first_cached_at=now, fetched_at=now
    )
    article.provisional, article.url, article.url_rank = filing.provisional, filing.url, filing.url_rank
    article.revision, article.fetched_at = filing.revision, now
    session.add(article)
    session.flush()
    for other in filing.absorbed:
        _absorb(session, article, session.get_one(ArticleRow, other))
    if filing.seen_live:
        article.gone_code = article.gone_since = None
    session.add_all(AliasRow(id=name, article_id=article.id) for name in filing.aliases)
    stored, listed = session.get(RevisionRow, (article.id, filing.revision)), filing.listed
    session.merge(
        RevisionRow(
            article_id=article.id,
            revision=filing.revision,
            first_seen_at=stored.first_seen_at if stored else now,
            fetched_at=now,
            **{name: getattr(listed, name) for name in ("title", "account", "author", "published", "kind")},
            search=searchable("\n".join(filter(None, (listed.title, listed.account, listed.author)))),
            snapshot=pack(filing.snapshot),
        )
    )
    if uses := [{"article_id": article.id, "url": url} for url in filing.image_urls]:
        session.connection().execute(insert(ImageUseRow).on_conflict_do_nothing(), uses)


def _absorb(session: Session, article: ArticleRow, other: ArticleRow) -> None:
    for table in (RevisionRow, SummaryRow, ImageUseRow, AliasRow, ExportRow):
        moved = update(table).where(col(table.article_id) == other.id).values(article_id=article.id)
        session.connection().execute(moved.prefix_with("OR IGNORE"))
    article.first_cached_at = min(article.first_cached_at, other.first_cached_at)
    if other.gone_code and not article.gone_code:
        article.gone_code, article.gone_since = other.gone_code, other.gone_since
    session.delete(other)
    session.flush()
    session.merge(AliasRow(id=other.id, article_id=article.id))
