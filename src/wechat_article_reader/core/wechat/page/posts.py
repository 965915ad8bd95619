"""The content of pages that are not ordinary articles: image, text, video and audio posts."""

import html
import json
import re
from typing import Any

from ...domain.errors import EmptyArticle
from ...domain.image_address import image_address
from ...domain.link import without_secrets
from ...domain.messages import tr
from ...domain.metadata import Kind
from .attributes import pixels
from .fields import Fields
from .markup import element_end, find_element, find_tag, parsed
from .script_data import first_string, text_of, unescape_entities

Picture = tuple[str, int | None, int | None]

MAX_DATA_CHARS = 100_000
_MAX_DATA_DEPTH = 8

# By `item_show_type`. WeChat also has 6 (music) and 17 (short content), and adds more.
_KINDS: dict[str, Kind] = {"0": "article", "5": "video_post", "7": "audio_post", "8": "image_post", "10": "text_post"}
# A copy without scripts states no type, but each kind has an element with an id of its own.
_SIGNS: dict[str, Kind] = {
    "js_text_desc": "text_post",
    "img_list": "image_post",
    "js_image_desc": "image_post",
    "img_swiper": "image_post",
    "js_video_desc": "video_post",
    "js_mpvedio": "video_post",
    "js_common_share_desc": "text_post",
}
_TEXT_HOLDERS = ("js_text_desc", "js_image_desc", "js_common_share_desc", "share_notice")
_PICTURE_HOLDERS = ("img_list", "img_swiper", "js_share_content_page_hd")
# The entries of cgiDataNew that are the post itself. Others describe its reader, or are the same for every page.
_OWN_DATA = re.compile(r"\w*(?:page_info|_card|item_show_type|content_noencode|topic|hashtag|location|live_info)\w*")
_WRITTEN = re.compile(rb"(?:innerHTML\s*=|document\.write\()\s*")
_VIDEO_ID = re.compile(rb"""\bvid\s*[:=]\s*["'](\w+)["']""")
_PLAYED_ID = re.compile(rb"""vid=["']?(wxv_\w+)""")  # a browser's copy has the player: `<iframe data-mpvid="wxv_1">`
_MARKUP = re.compile(r"\s*(?:<(?!a\b)[a-z]|$)")


def kind_of(fields: Fields, body: str) -> Kind:
    """Return the kind of page. A share card counts as an article here."""
    stated = fields.get("type")
    if stated in _KINDS:
        return _KINDS[stated]
    # An article's body is `<div class="rich_media_content" id="js_content">`. A post's #js_content holds its byline.
    rich = "rich_media_content" in body.partition(">")[0]
    if not stated:
        page = fields.frame if rich and "share_notice" not in body else fields.page
        return next((kind for sign, kind in _SIGNS.items() if find_tag(page, "id", sign) is not None), "article")
    if rich and _MARKUP.match(_stated_text(fields)):
        return "article"
    return "image_post" if post_pictures(fields) else "text_post"


def post_text(fields: Fields) -> str:
    """Return the post's lines. Only `<a>` is markup in them, and entities are still escaped."""
    page = fields.page
    return (
        _stated_text(fields)
        or next((notice(page, name) for name in _TEXT_HOLDERS if find_tag(page, "id|class", name) is not None), "")
        or fields.detail("voice_page_info", "desc")
        or fields.variable("desc")
        or html.escape(fields.meta("og:description"), quote=False)
    )


def text_by_title(fields: Fields) -> str:
    """Return the title as the text of a post saved before its scripts ran, unless it has a title of its own."""
    if b"<script" in fields.page:
        return ""
    if find_tag(fields.page, "id", "js_text_title") is not None:
        raise EmptyArticle(
            tr("This copy was saved before the post's text appeared. Allow scripts, then save it again.")
        )
    return html.escape(fields.get("title"), quote=False)


def notice(page: bytes, name: str) -> str:
    """Return the words that a script writes into an element or, in a browser's copy, has written."""
    if not (element := find_element(page, "id|class", name)):
        return ""
    if script := element.css_first("script"):
        source = script.text().encode()
        if written := _WRITTEN.search(source):
            return text_of(first_string(source[written.end() :].partition(b".replace(")[0]))
        script.decompose()
    markup = "\n".join(line.strip() for line in (element.inner_html or "").split("<br>"))
    return re.sub(r"</?(?!a\b)[a-z][^>]*>|<!--.*?(?:-->|\Z)", "", markup, flags=re.DOTALL).strip()


def post_pictures(fields: Fields) -> tuple[Picture, ...]:
    return stated_pictures(fields) or shown_pictures(fields.page)


def stated_pictures(fields: Fields) -> tuple[Picture, ...]:
    """Read `picture_page_info_list: [{cdn_url: '…', width: '1080' * 1, height: '720' * 1}]`."""
    stated = fields.data("picture_page_info_list") or fields.literal("window.picture_page_info_list")
    entries = [entry for entry in stated if isinstance(entry, dict)] if isinstance(stated, list) else []
    found = ([text_of(entry.get(key)) for key in ("cdn_url", "width", "height")] for entry in entries)
    pictures = ((image_address(unescape_entities(url)), pixels(width), pixels(height)) for url, width, height in found)
    return tuple(dict.fromkeys((url, width, height) for url, width, height in pictures if url))


def shown_pictures(page: bytes) -> tuple[Picture, ...]:
    """Return a post's `<img>` pictures. One whose file is lost keeps its local path, and counts as missing."""
    holders = (find_element(page, "id", holder) for holder in _PICTURE_HOLDERS)
    images = next(filter(None, (holder.css("img") for holder in holders if holder)), None)
    if images is None and (start := find_tag(page, "id", "js_article")) is not None:
        # Some archivers append them to the page: `<div id="js_article">…</div><img src="…">`.
        images = parsed(page[element_end(page, start) or len(page) :]).css("body > img")
    sources = ([image.attributes.get(name) or "" for name in ("data-src", "src")] for image in images or ())
    addresses = (next(filter(None, [*map(image_address, each), *each]), "") for each in sources)
    return tuple((url, None, None) for url in dict.fromkeys(addresses) if url and not url.startswith("data:"))


def video_id(fields: Fields) -> str | None:
    if stated := fields.detail("video_page_info", "video_id"):
        return stated
    found = _VIDEO_ID.search(fields.page) or _PLAYED_ID.search(fields.page)
    return found[1].decode() if found else None


def players(fields: Fields, kind: Kind) -> str:
    """Return a post's audio, and a video that is not the post itself, as the elements that an article would have."""
    voice, name = (unescape_entities(fields.detail("voice_page_info", key)) for key in ("voice_id", "title"))
    markup = ""
    if voice or kind == "audio_post":
        name = name or fields.get("title")
        markup += f'<mpvoice name="{html.escape(name)}" voice_encode_fileid="{html.escape(voice)}"></mpvoice>'
    if kind != "video_post" and (video := fields.detail("video_page_info", "video_id")):
        markup += f'<video data-mpvid="{html.escape(video)}"></video>'
    return markup


def own_data(fields: Fields, text: str) -> str:
    """Return the post's own entries of cgiDataNew as JSON, without what is empty or only repeats its text."""
    kept: dict[str, Any] = {}
    room = MAX_DATA_CHARS
    for key, stated in fields.all_data().items():
        if _OWN_DATA.fullmatch(key) and (value := _pruned(stated, text, _MAX_DATA_DEPTH)):
            size = len(json.dumps({key: value}, ensure_ascii=False))
            if size <= room:
                kept[key], room = value, room - size
    return json.dumps(kept, ensure_ascii=False) if kept else ""


def _stated_text(fields: Fields) -> str:
    return fields.detail("text_page_info", "content_noencode") or text_of(fields.data("content_noencode"))


def _pruned(value: Any, text: str, depth: int) -> Any:
    if isinstance(value, dict) and depth:
        return {key: kept for key, each in value.items() if (kept := _pruned(each, text, depth - 1))}
    if isinstance(value, list) and depth:
        return [kept for each in value if (kept := _pruned(each, text, depth - 1))]
    string = text_of(value)
    if string in ("0", text):
        return ""
    return re.sub(r"//mp\.weixin\.qq\.com/[^\s\"'<>]*", lambda address: without_secrets(address[0]), string)
