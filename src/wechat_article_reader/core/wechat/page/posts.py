"""The content of pages that are not ordinary articles: image, text and video posts, and share cards."""

import html
import re
from typing import Any

from ...domain.image_address import image_address
from ...domain.metadata import Kind
from .attributes import pixels
from .fields import Fields
from .markup import find_element, find_tag
from .script_data import first_string, text_of, unescape_entities

KINDS: dict[str, Kind] = {"5": "video_post", "8": "image_post", "10": "text_post"}
# A copy without scripts states no type, but each kind has an element of its own.
_SIGNS: dict[str, Kind] = {
    "js_text_desc": "text_post",
    "img_list": "image_post",
    "js_image_desc": "image_post",
    "img_swiper": "image_post",
    "js_video_desc": "video_post",
    "js_mpvedio": "video_post",
}
_WRITTEN = re.compile(rb"(?:innerHTML\s*=|document\.write\()\s*")
_VIDEO_ID = re.compile(rb"""\bvid\s*[:=]\s*["'](\w+)["']""")


def kind_by_markup(page: bytes) -> Kind | None:
    return next((kind for sign, kind in _SIGNS.items() if find_tag(page, "id", sign) is not None), None)


def post_text(page: bytes, fields: Fields) -> str:
    details = fields.data("text_page_info")
    stated = details.get("content_noencode") if isinstance(details, dict) else None
    return (
        text_of(stated)
        or text_of(fields.data("content_noencode"))
        or notice(page, "js_text_desc")
        or notice(page, "js_image_desc")
        or notice(page, "share_notice")
        or fields.variable("desc")
        or html.escape(fields.meta("og:description"), quote=False)
    )


def notice(page: bytes, name: str) -> str:
    """The words that a script writes into an element or, in a browser's copy, has written."""
    if not (element := find_element(page, "id|class", name)):
        return ""
    if script := element.css_first("script"):
        source = script.text().encode()
        if written := _WRITTEN.search(source):
            return text_of(first_string(source[written.end() :].partition(b".replace(")[0]))
        script.decompose()
    markup = re.sub(r"\s*<br>\s*", "\n", element.inner_html or "")
    return re.sub(r"</?(?!a\b)[a-z][^>]*>|<!--.*?-->", "", markup).strip()


def post_pictures(page: bytes, fields: Fields) -> tuple[tuple[str, int | None, int | None], ...]:
    stated = fields.picture_list()
    entries: list[dict[str, Any]] = [e for e in stated if isinstance(e, dict)] if isinstance(stated, list) else []
    found = [[text_of(entry.get(key)) for key in ("cdn_url", "width", "height")] for entry in entries]
    for holder in ("img_list", "img_swiper", "js_share_content_page_hd"):
        if not found and (element := find_element(page, "id", holder)):
            images = (image.attributes for image in element.css("img"))
            found = [[image.get("data-src") or image.get("src") or "", "", ""] for image in images]
    pictures = ((image_address(unescape_entities(url)), pixels(width), pixels(height)) for url, width, height in found)
    return tuple(dict.fromkeys((url, width, height) for url, width, height in pictures if url))


def video_id(page: bytes) -> str | None:
    found = _VIDEO_ID.search(page)
    return found[1].decode() if found else None
