"""From a page to what the cache keeps of it, or straight to Markdown. Neither needs the network or the store."""

from dataclasses import replace

from ..domain.article import Arrival, Byline, revision_of
from ..domain.document import Document, plain, runs_in
from ..domain.errors import TooLarge
from ..domain.link import HOST, Link, derive_id, identity_id, link_or_none
from ..domain.snapshot import Snapshot
from ..projection.export_text import export_markdown
from ..projection.inline import remote
from ..projection.markdown import joined
from ..projection.notes import article_notes, images_note
from ..wechat.converter import read_body, short_title
from ..wechat.page.extraction import MAX_PAGE_BYTES, read_page
from ..wechat.page.saved import SavedPage, unpack

MAX_CONTENT_CHARS = 500_000
# An MHTML file holds the article's pictures as well.
MAX_SAVED_BYTES = 100 * 2**20


def to_markdown(page: bytes) -> str:
    """Convert one saved page (HTML or MHTML) to the text of a Markdown export with images."""
    saved = open_saved(page)
    arrival, document = read_arrival(saved.html, [link_or_none(saved.address)])
    notes = article_notes(arrival.snapshot, document, len(arrival.images))
    notes += images_note(len(arrival.images), shown=True, scope="export")
    facts = {
        "source": arrival.link.url if arrival.link else None,
        "read_more": arrival.snapshot.metadata.read_more_url,
        "article_id": arrival.article_id,
        "revision": arrival.revision,
    }
    return export_markdown(arrival.byline, facts, notes, joined(document.nodes, remote))


def open_saved(data: bytes) -> SavedPage:
    if len(data) > MAX_SAVED_BYTES:
        raise TooLarge(f"The file has more than {MAX_SAVED_BYTES:,} bytes, far beyond any saved article.")
    return unpack(data)


def read_arrival(
    page: bytes, came_by: list[Link | None], max_bytes: int = MAX_PAGE_BYTES, max_chars: int = MAX_CONTENT_CHARS
) -> tuple[Arrival, Document]:
    snapshot = read_page(page, max_bytes)
    document = read_body(snapshot)
    texts = [plain(node) for node in document.nodes]
    runs = [run for run in runs_in(document.nodes) if run.link or run.image]
    if sum(map(len, texts)) > max_chars:
        raise TooLarge(f"The article has more than {max_chars:,} characters (SCRAPER__MAX_CONTENT_CHARS).")
    byline = _byline(snapshot)
    revision = revision_of(byline, texts, runs)
    stated = link_or_none(snapshot.url or "")
    links = [link for link in (*came_by, stated, _long_link(snapshot)) if link]
    best = max(links, key=lambda link: link.rank, default=None)
    identity: str | None = next((link.key for link in links if link.states_identity), None)
    if snapshot.biz and snapshot.mid and snapshot.idx:
        identity = identity_id(snapshot.biz, snapshot.mid, snapshot.idx)
    by_content = derive_id(f"content:{revision}")
    return Arrival(
        article_id=identity or (best.key if best else by_content),
        provisional=identity is None,
        aliases=tuple(dict.fromkeys([*(link.key for link in links), by_content])),
        link=best,
        revision=revision,
        byline=byline,
        snapshot=replace(snapshot, url=stated.url if stated else None),  # the stated link may carry a login
        paid_preview=document.paid_preview,
        images=tuple(run.image for run in runs if run.image),
    ), document


def _byline(snapshot: Snapshot) -> Byline:
    stated = snapshot.metadata
    return Byline(short_title(snapshot), stated.account, stated.author, stated.published, stated.kind)


def _long_link(page: Snapshot) -> Link | None:
    if not (page.biz and page.mid and page.idx and page.sn):
        return None
    return link_or_none(f"{HOST}/s?__biz={page.biz}&mid={page.mid}&idx={page.idx}&sn={page.sn}")
