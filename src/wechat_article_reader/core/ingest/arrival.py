"""A page that has been read, with all that it says about which article it is. This needs no network and no cache."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from ..domain.document import plain, runs_in
from ..domain.errors import EmptyArticle, TooLarge
from ..domain.link import HOST, Link, derive_id, identity_id, link_or_none
from ..domain.messages import tr
from ..domain.snapshot import Snapshot
from ..read.library import Content
from ..wechat.converter import read_body
from ..wechat.page.extraction import MAX_PAGE_BYTES, read_page
from ..wechat.page.saved import Beside, SavedPage, unpack

# An MHTML file holds the article's pictures as well.
MAX_SAVED_BYTES = 100 * 2**20


@dataclass(frozen=True, slots=True)
class PageLimits:
    max_bytes: int = MAX_PAGE_BYTES
    max_chars: int = 500_000


@dataclass(frozen=True, slots=True)
class Arrival:
    content: Content
    links: tuple[Link, ...]
    identity: str | None
    """The id that comes from the account, message and position, if the page or a link states them."""
    label: str
    """The name that it gets if it becomes a new revision. Revisions are compared by content, not by this hash."""

    @property
    def link(self) -> Link | None:
        return max(self.links, key=lambda link: link.rank, default=None)

    @property
    def content_id(self) -> str:
        return derive_id(f"content:{self.label}")

    @property
    def article_id(self) -> str:
        """Its id in a cache that knows nothing of it."""
        return self.identity or (self.link.key if self.link else self.content_id)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([self.article_id, *(link.key for link in self.links), self.content_id]))


def open_saved(data: bytes, beside: Beside | None = None) -> SavedPage:
    if len(data) > MAX_SAVED_BYTES:
        raise TooLarge(
            tr("The file has more than {limit:,} bytes, far beyond any saved article.", limit=MAX_SAVED_BYTES)
        )
    return unpack(data, beside)


def converted(snapshot: Snapshot) -> Content:
    return Content(snapshot, read_body(snapshot))


def read_arrival(
    page: bytes,
    came_by: Sequence[str] = (),
    limits: PageLimits = PageLimits(),
    convert: Callable[[Snapshot], Content] = converted,
    saved_at: datetime | None = None,
) -> Arrival:
    """Read a page. `came_by` has the addresses at which it was asked for, found or saved."""
    snapshot = read_page(page, limits.max_bytes, saved_at)
    stated = link_or_none(snapshot.url or "")
    content = convert(replace(snapshot, url=stated.url if stated else None))  # the stated link may carry a login
    texts = [plain(node) for node in content.document.nodes]
    if sum(map(len, texts)) > limits.max_chars:
        raise TooLarge(
            tr("The article has more than {limit:,} characters.", limit=limits.max_chars),
            {"setting": "SCRAPER__MAX_CONTENT_CHARS"},
        )
    if not any(map(str.strip, texts)):
        raise EmptyArticle(
            tr("This is a paid article, and the page shows none of it. Buy it, then save the page from a browser.")
            if content.document.paid_preview
            else tr("The page's body has no text, picture or card. Open it in a browser, and save it once it shows.")
        )
    links = tuple(link for link in (*map(link_or_none, came_by), stated, _long_link(snapshot)) if link)
    identity: str | None = next((link.key for link in links if link.states_identity), None)
    if snapshot.biz and snapshot.mid and snapshot.idx:
        identity = identity_id(snapshot.biz, snapshot.mid, snapshot.idx)
    return Arrival(content, links, identity, _label(content, texts))


def _label(content: Content, texts: list[str]) -> str:
    """Hash the words and addresses alone, so that every copy of a page gets the same name in any cache."""
    stated, runs = content.metadata, runs_in(content.document.nodes)
    targets = [target for run in runs for target in (run.link, run.image and run.image.url) if target]
    parts = [stated.title or "", stated.account or "", stated.author or "", *texts, "", *targets]
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:16]


def _long_link(page: Snapshot) -> Link | None:
    if not (page.biz and page.mid and page.idx and page.sn):
        return None
    return link_or_none(f"{HOST}/s?__biz={page.biz}&mid={page.mid}&idx={page.idx}&sn={page.sn}")
