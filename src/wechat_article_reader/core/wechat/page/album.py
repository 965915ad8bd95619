"""Read WeChat's replies that list an album (合集), and tell which album a saved page shows."""

import json
import re
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any
from urllib.parse import unquote

from ...domain.errors import LinkRejected, NetworkError, NotAnArticle, RateLimited, ReaderError
from ...domain.link import AlbumLink, album_link, link_or_none
from ...domain.messages import tr
from ...domain.metadata import timestamp
from ...domain.results import AlbumItem
from ...domain.text import one_line
from .failures import name_failure
from .saved import unpack
from .script_data import unescape_entities, variable

_PAGE_SIZE = 20  # no reply with more has been seen
_TOO_FREQUENT = 200013
# `window.cgiData = { ret: '0', albumId: '3329839945947119618', …`
_ALBUM_ID = re.compile(rb"""\balbumId\s*:\s*["'](\d{1,30})["']""")
# `<li class="album__list-item" data-link="http://mp.weixin.qq.com/s?__biz=Mzg4NTc2==&amp;mid=…">`
_BIZ = re.compile(rb"__biz=([\w%+/=]{1,100})")


@dataclass(frozen=True, slots=True)
class Entry:
    item: AlbumItem
    cursor: tuple[int, int]
    """The message and the article's number in it: one message can hold several articles."""
    number: int | None
    """Where the author put it, in a numbered album."""


@dataclass(frozen=True, slots=True)
class Reply:
    """Only the first reply has the title, account and count."""

    entries: list[Entry]
    continues: bool
    title: str | None
    account: str | None
    count: int | None


def request_url(album: AlbumLink, after: Entry | None) -> str:
    cursor = "&begin_msgid={}&begin_itemidx={}".format(*after.cursor) if after else ""
    return f"{album.url}&count={_PAGE_SIZE}{cursor}&f=json"


def read_reply(body: bytes) -> Reply:
    try:
        reply = json.loads(body)
        if code := int(reply["base_resp"]["ret"]):
            raise _refusal(code)
        return _listing(reply["getalbum_resp"])
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, OSError, RecursionError):
        if not isinstance(failure := name_failure(body), NotAnArticle):  # a notice, such as a demand for verification
            raise failure from None
        raise NetworkError(tr("WeChat's answer was cut off, or is no list of articles. Try again later.")) from None


def saved_album(page: bytes) -> AlbumLink | None:
    """The album of a saved page. The page holds only its first ten articles, so they are not read from it."""
    saved = unpack(page)
    if album := album_link(saved.address):  # an MHTML file has the address, but no scripts
        return album
    if "pages/album" not in variable(saved.html, "PAGE_MID") or not (number := _ALBUM_ID.search(saved.html)):
        return None
    biz = _BIZ.search(saved.html)
    return AlbumLink(unquote(biz[1].decode()) if biz else "", number[1].decode())


def _refusal(code: int) -> ReaderError:
    if code == _TOO_FREQUENT:
        return RateLimited(tr("WeChat says that requests came too often. Wait an hour or more."))
    return LinkRejected(
        tr("WeChat refuses to list the album (its code {code}). Check in a browser that the link opens.", code=code)
    )


def _listing(listing: dict[str, Any]) -> Reply:
    listed, about = listing.get("article_list") or [], listing.get("base_info") or {}
    count = about.get("article_count")
    return Reply(
        entries=[_entry(each) for each in (listed if isinstance(listed, list) else [listed])],  # one comes bare
        continues=bool(int(listing.get("continue_flag", 1))),
        title=_text(about.get("title")),
        account=_text(about.get("nickname")),
        count=int(count) if count else None,
    )


def _entry(listed: dict[str, Any]) -> Entry:
    title, seconds = _text(listed.get("title")), int(listed.get("create_time") or 0)
    link = link_or_none(str(listed.get("url") or ""))
    published = timestamp(datetime.fromtimestamp(seconds, UTC)) if seconds else None
    item = AlbumItem(title=title or "", url=link.url if link else "", published=published)
    return Entry(item, (int(listed["msgid"]), int(listed["itemidx"])), int(listed.get("pos_num") or 0) or None)


def _text(value: object) -> str | None:
    return one_line(unescape_entities(str(value or ""))) or None
