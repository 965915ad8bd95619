"""Read WeChat's replies that list an album (合集), and tell which album a saved page shows."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any
from urllib.parse import unquote

from ...domain.errors import LinkRejected, NetworkError, NotAnArticle, RateLimited
from ...domain.link import AlbumLink, CollectionLink, album_link, link_or_none
from ...domain.messages import tr
from ...domain.metadata import timestamp
from ...domain.results import AlbumItem
from ...domain.text import one_line
from .failures import COLLECTION_LIST, name_failure
from .saved import unpack
from .script_data import unescape_entities, variable

_PAGE_SIZE = 20  # no reply with more has been seen
_TOO_FREQUENT = 200013
# `window.cgiData = { ret: '0', albumId: '3329839945947119618', …`
_ALBUM_ID = re.compile(rb"""\balbumId\s*:\s*["'](\d{1,30})["']""")
# `<li class="album__list-item" data-link="http://mp.weixin.qq.com/s?__biz=Mzg4NTc2==&amp;mid=…">`
_BIZ = re.compile(rb"__biz=([\w%+/=]{1,100})")
# A collection's page may state its address, or only the parts: `var cgiData = { hid: '3', sn: '0f3a' }`.
_COLLECTION_ADDRESS = re.compile(rb"""mp\.weixin\.qq\.com\\?/mp\\?/homepage\?[!#-&(-;=?-~]{1,2000}""")
_HID = re.compile(rb"""\bhid["']?\s*[:=]\s*["']?(\d{1,30})""")
_SN = re.compile(rb"""(?<![\w&;?])sn["']?\s*[:=]\s*["'](\w{1,100})""")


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
    with reading_list(body):
        require_success(reply := json.loads(body))
        return _listing(reply["getalbum_resp"])


@contextmanager
def reading_list(body: bytes) -> Iterator[None]:
    """Turn any fault in the shape of a list into the error that names its cause."""
    try:
        yield
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, OSError, RecursionError):
        if not isinstance(failure := name_failure(body), NotAnArticle):  # a notice, such as a demand for verification
            raise failure from None
        raise NetworkError(tr("WeChat's answer was cut off, or is no list of articles. Try again later.")) from None


def require_success(reply: dict[str, Any]) -> None:
    code = int(reply.get("base_resp", reply).get("ret", 0))
    if code == _TOO_FREQUENT:
        raise RateLimited(tr("WeChat says that requests came too often. Wait an hour or more."))
    if code:
        raise LinkRejected(
            tr("WeChat refuses to list the album (its code {code}). Check in a browser that the link opens.", code=code)
        )


def album_item(title: object, url: object, created: str | int | None) -> AlbumItem:
    link, seconds = link_or_none(str(url or "")), int(created or 0)
    published = timestamp(datetime.fromtimestamp(seconds, UTC)) if seconds else None
    return AlbumItem(title=_text(title) or "", url=link.url if link else "", published=published)


def saved_album(page: bytes) -> AlbumLink | None:
    """Return the link of the album or collection that a saved page shows. The page holds only the first articles."""
    saved = unpack(page)
    if album := album_link(saved.address):  # an MHTML file has the address, but no scripts
        return album
    biz = unquote(named[1].decode()) if (named := _BIZ.search(saved.html)) else ""
    if COLLECTION_LIST.search(saved.html):
        if (own := _COLLECTION_ADDRESS.search(saved.html)) and (album := album_link(own[0].decode())):
            return album
        hid, sn = _HID.search(saved.html), _SN.search(saved.html)
        return CollectionLink.of(biz, hid[1].decode(), sn[1].decode() if sn else "") if biz and hid else None
    if "pages/album" not in variable(saved.html, "PAGE_MID") or not (number := _ALBUM_ID.search(saved.html)):
        return None
    return AlbumLink(biz, number[1].decode())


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
    item = album_item(listed.get("title"), listed.get("url"), listed.get("create_time"))
    return Entry(item, (int(listed["msgid"]), int(listed["itemidx"])), int(listed.get("pos_num") or 0) or None)


def _text(value: object) -> str | None:
    return one_line(unescape_entities(str(value or ""))) or None
