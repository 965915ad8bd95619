"""Where a page states each fact about its article: `cgiDataNew` first, then script variables, then the markup."""

import re
from datetime import datetime
from functools import cached_property
from itertools import chain
from typing import Any
from urllib.parse import unquote

from ...domain.metadata import BEIJING, timestamp
from ...domain.text import one_line
from .dates import shown_time, single_file_time
from .markup import find_element, in_script, occurrences
from .script_data import ScriptObject, text_of, unescape_entities, unescape_script, variable

# fact: (key in cgiDataNew, script variables, `<meta>` name, ids or classes of elements)
_PLACES: dict[str, tuple[str, tuple[str, ...], str, tuple[str, ...]]] = {
    "title": (
        "title",
        ("msg_title", "title"),
        "og:title",
        ("activity-name", "js_text_title", "rich_media_title", "video_title"),
    ),
    "account": (
        "nick_name",
        ("nickname", "nick_name"),
        "",
        ("js_name", "post-user", "wx_follow_nickname", "account_nickname_inner"),
    ),
    "author": ("author", ("author",), "author", ("js_author_name",)),
    "time": ("ori_create_time", ("ct",), "", ("publish_time", "post-date")),
    "type": ("item_show_type", ("item_show_type",), "", ()),
    "url": ("link", ("msg_link",), "og:url", ()),
    "cover": ("cdn_url", ("msg_cdn_url",), "og:image", ()),
    "digest": ("desc", ("msg_desc",), "og:description", ()),
    "read_more_url": ("source_url", ("msg_source_url",), "", ()),
    "biz": ("bizuin", ("biz",), "", ()),
    "mid": ("mid", ("mid",), "", ()),
    "idx": ("idx", ("idx",), "", ()),
    "sn": ("sn", ("sn",), "", ()),
}
# When cgiDataNew leaves one of these empty, the rest of the page may still state it.
_NEVER_EMPTY = frozenset({"title", "account", "time", "biz", "mid", "idx"})
# A long link comes early in cgiDataNew, and the pages that have one may state these nowhere else in it.
_IN_LINK = {"biz": "__biz", "mid": "mid", "idx": "idx", "sn": "sn"}
_DATA = b"window.cgiDataNew = {"


class Fields:
    """The facts of one page, each searched for only when asked. The body is never searched: it may quote scripts."""

    def __init__(self, page: bytes, body: slice, saved_at: datetime | None = None) -> None:
        self.page, self._body, self.saved_at = page, body, saved_at
        at = page.find(_DATA, 0, body.start)
        if at < 0:
            at = page.rfind(_DATA, body.stop)
        self._data = ScriptObject(page, at + len(_DATA) - 1) if at >= 0 and in_script(page, at) else None
        self.has_data = self._data is not None

    @cached_property
    def frame(self) -> bytes:
        """Return the page around the body."""
        return self.page[: self._body.start] + self.page[self._body.stop :]

    @cached_property
    def _link(self) -> str:
        return unescape_entities(text_of(self.data("link")))

    def include_body(self) -> None:
        """Search the body too. A post's #js_content holds its byline."""
        self._body, self.frame = slice(0, 0), self.page

    def variable(self, name: str) -> str:
        return variable(self.page, name, outside=self._body)

    def data(self, key: str) -> Any:
        return self._data.get(key) if self._data else None

    def late_data(self, key: str) -> dict[str, Any]:
        found = self._data.last(key) if self._data else None
        return found if isinstance(found, dict) else {}

    def all_data(self) -> dict[str, Any]:
        return self._data.whole() if self._data else {}

    def detail(self, key: str, inner: str) -> str:
        """Return a string one level down, as in `video_page_info: {video_id: '…'}`."""
        details = self.data(key)
        return text_of(details.get(inner)) if isinstance(details, dict) else ""

    def literal(self, name: str) -> list[Any]:
        """Return the array that a script gives to a name."""
        marker = f"{name} = [".encode()
        at = next(occurrences(self.frame, marker), None)
        return [] if at is None else ScriptObject(self.frame, at + len(marker) - 1).whole()

    def get(self, fact: str) -> str:
        key, variables, meta, elements = _PLACES[fact]
        if fact in _IN_LINK and (named := re.search(rf"[?&]{_IN_LINK[fact]}=([^&#]+)", self._link)):
            return unquote(named[1])
        stated = self.data(key)
        if stated or (stated is not None and fact not in _NEVER_EMPTY):
            return unescape_entities(text_of(stated)).strip()
        places = chain(map(self.variable, variables), map(self.meta, [meta]), map(self._element_text, elements))
        return next(filter(None, places), "")

    def meta(self, name: str) -> str:
        element = find_element(self.frame, "property|name", name) if name else None
        content = (element.attributes.get("content") or "").strip() if element else ""
        # Posts leave their script escapes in these values.
        return unescape_entities(unescape_script(content)) if re.search(r"\\(?:x0a|x26|n\\n)", content) else content

    def author(self) -> str:
        author = unescape_entities(self.get("author"))  # `<meta name="author" content="甲&amp;amp;乙">`
        if author or self._data or not (byline := find_element(self.frame, "id", "meta_content")):
            return author
        # Older pages show the author as the one item of the byline that has neither id nor role.
        items = byline.css("#meta_content > .rich_media_meta_text:not([id]):not(.rich_media_meta_nickname)")
        return next((text for item in items if (text := one_line(item.text()))), "")

    def published(self) -> str | None:
        """Return the time of publication in ISO 8601."""
        stated = self.get("time")
        if re.fullmatch("[0-9]{9,10}", stated):
            return timestamp(datetime.fromtimestamp(int(stated), BEIJING))
        if created := shown_time(text_of(self.data("create_time")), BEIJING):
            return created
        # A browser writes `#publish_time` in its own zone, which only SingleFile's opening comment tells for sure.
        local = single_file_time(self.page)
        return shown_time(stated, local.tzinfo if local else None, local or self.saved_at)

    def _element_text(self, name: str) -> str:
        if not (element := find_element(self.frame, "id|class", name)):
            return ""
        for label in element.css(".pay__tag, script"):
            label.decompose()
        return one_line(element.text())
