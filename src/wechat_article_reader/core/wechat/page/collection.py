"""Read a collection (页面模板), the list of articles under tabs that an account's menu leads to."""

import json
from dataclasses import dataclass
from typing import Any

from ...domain.link import CollectionLink
from ...domain.results import AlbumItem
from ...domain.text import one_line
from .album import album_item, reading_list, require_success
from .failures import COLLECTION_LIST
from .markup import find_element
from .script_data import variable

_PAGE_SIZE = 5  # what WeChat's own page asks for


@dataclass(frozen=True, slots=True)
class Collection:
    title: str | None
    account: str | None
    tabs: list[list[AlbumItem]]
    """The articles that the page itself holds: only the start of the first tab."""


def read_collection(page: bytes) -> Collection:
    with reading_list(page):
        if not (start := COLLECTION_LIST.search(page)):
            raise ValueError
        stated, _ = json.JSONDecoder().raw_decode(page[start.end() :].decode(errors="replace"))
        heading, header = (find_element(page, "class", name) for name in ("rich_media_title", "articles_header"))
        account = header.css_first("a") if header else None
        return Collection(
            title=one_line(heading.text() if heading else "") or None,
            account=one_line(account.text() if account else variable(page, "nickname")) or None,
            tabs=[_items(tab) for tab in stated.get("cate_list") or [stated]],
        )


def tab_url(link: CollectionLink, tab: int, begin: int) -> str:
    return f"{link.url}&cid={tab}&begin={begin}&count={_PAGE_SIZE}&action=appmsg_list&f=json"


def read_tab(body: bytes) -> tuple[list[AlbumItem], bool]:
    """Return the articles of one reply, and whether the tab has more."""
    with reading_list(body):
        require_success(reply := json.loads(body))
        if not {"appmsg_list", "has_more"} & reply.keys():
            raise ValueError
        return _items(reply), bool(int(reply.get("has_more") or 0))


def _items(listing: dict[str, Any]) -> list[AlbumItem]:
    listed = listing.get("appmsg_list") or []
    return [album_item(each.get("title"), each.get("link"), each.get("sendtime")) for each in listed]
