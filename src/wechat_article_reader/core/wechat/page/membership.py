"""The album that an article's page says it belongs to."""

import re
from urllib.parse import quote, unquote

from ...domain.metadata import AlbumRef
from ...domain.text import one_line, shortened
from .fields import Fields
from .markup import find_element
from .script_data import text_of, unescape_entities

MAX_TITLE_CHARS = 100

_ADDRESS = "https://mp.weixin.qq.com/mp/appmsgalbum?__biz={}&action=getalbum&album_id={}"
_ID = re.compile(r"[?&]album_id=([0-9]{1,30})\b")
_BIZ = re.compile(r"[?&]__biz=([^&#]{1,100})")


def album_of(fields: Fields) -> AlbumRef | None:
    """Return the article's album, or the first where the page names several."""
    link, title = _stated(fields) if fields.has_data else _listed(fields) or _shown(fields)
    if not (album_id := _ID.search(link)):
        return None
    biz = unquote(named[1]) if (named := _BIZ.search(link)) else fields.get("biz")
    url = _ADDRESS.format(quote(biz, safe="="), album_id[1])
    return AlbumRef(album_id[1], shortened(one_line(title), MAX_TITLE_CHARS) or None, url)


def _stated(fields: Fields) -> tuple[str, str]:
    """Read `appmsgalbuminfo: {album_id: '…', title: '…', link: '…'}`."""
    info = fields.late_data("appmsgalbuminfo")
    link, album_id, title = (unescape_entities(text_of(info.get(key))) for key in ("link", "album_id", "title"))
    return f"{link}&album_id={album_id}", title


def _listed(fields: Fields) -> tuple[str, str] | None:
    """Read `var publicTagInfo = [{title: '…', link: '…'}]`, which older pages have."""
    entries = fields.literal("var publicTagInfo") or fields.literal("album_info_list")
    if not entries or not isinstance(entries[0], dict):
        return None
    return unescape_entities(text_of(entries[0].get("link"))), unescape_entities(text_of(entries[0].get("title")))


def _shown(fields: Fields) -> tuple[str, str]:
    """Read `<span class="article-tag__item-wrp" data-url="…"><span class="article-tag__item">#名称</span>`."""
    if not (tag := find_element(fields.frame, "class", "article-tag__item-wrp")):
        return "", ""
    name = tag.css_first(".article-tag__item")
    return tag.attributes.get("data-url") or "", name.text().strip().removeprefix("#") if name else ""
