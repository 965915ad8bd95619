"""Apply the core's decision about an arriving page, inside the caller's transaction."""

import time
import unicodedata

from sqlalchemy.dialects.sqlite import insert
from sqlmodel import Session, col, update

from ...core.domain.history import Original
from ...core.domain.records import Filing
from .history import add_entry, keep_original
from .rows import AliasRow, ArticleRow, ExportRow, HistoryRow, ImageUseRow, RevisionRow, SummaryRow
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


def apply(session: Session, filing: Filing, original: Original | None) -> None:
    now, sighting = time.time(), filing.sighting
    article = session.get(ArticleRow, filing.article_id) or ArticleRow(
        id=filing.article_id, provisional=filing.provisional, revision="", first_cached_at=now, fetched_at=now
    )
    article.provisional, article.url, article.url_rank = filing.provisional, filing.url, filing.url_rank
    article.revision, article.fetched_at = filing.current, now
    session.add(article)
    session.flush()
    for other in filing.absorbed:
        _absorb(session, article, session.get_one(ArticleRow, other))
    if sighting.origin == "fetched":
        article.gone_code = article.gone_since = None
    session.add_all(AliasRow(id=name, article_id=article.id) for name in filing.aliases)
    revision = session.merge(_revision(filing, session.get(RevisionRow, (article.id, filing.revision)), now))
    if filing.revision == filing.current:
        article.seen_at = max(article.seen_at, revision.seen_at)
    if filing.adds_entry:
        add_entry(session, article.id, sighting)
    if original and filing.confirms_text:
        keep_original(session, article.id, sighting, original)
    if uses := [{"article_id": article.id, "url": url} for url in filing.image_urls]:
        session.connection().execute(insert(ImageUseRow).on_conflict_do_nothing(), uses)


def _revision(filing: Filing, stored: RevisionRow | None, now: float) -> RevisionRow:
    sighting, listed, album = filing.sighting, filing.listed, filing.listed.album
    row = RevisionRow(
        article_id=filing.article_id,
        revision=filing.revision,
        first_seen_at=sighting.at,
        seen_at=sighting.at,
        fetched_at=now,
        origin=sighting.origin,
        **{name: getattr(listed, name) for name in ("title", "account", "author", "published", "kind")},
        album_id=album.id if album else None,
        album_title=album.title if album else None,
        album_url=album.url if album else None,
        search=searchable("\n".join(filter(None, (listed.title, listed.account, listed.author)))),
        snapshot=pack(filing.snapshot),
    )
    if stored:
        row.first_seen_at = min(stored.first_seen_at, sighting.at) if filing.adds_entry else stored.first_seen_at
        row.seen_at = max(stored.seen_at, sighting.at) if filing.confirms_text else stored.seen_at
        row.origin = "fetched" if filing.confirms_text and sighting.origin == "fetched" else stored.origin
    return row


def _absorb(session: Session, article: ArticleRow, other: ArticleRow) -> None:
    for table in (RevisionRow, HistoryRow, SummaryRow, ImageUseRow, AliasRow, ExportRow):
        moved = update(table).where(col(table.article_id) == other.id).values(article_id=article.id)
        session.connection().execute(moved.prefix_with("OR IGNORE"))
    article.first_cached_at = min(article.first_cached_at, other.first_cached_at)
    article.seen_at = max(article.seen_at, other.seen_at)
    if other.gone_code and not article.gone_code:
        article.gone_code, article.gone_since = other.gone_code, other.gone_since
    session.delete(other)
    session.flush()
    session.merge(AliasRow(id=other.id, article_id=article.id))
