"""From a page's bytes to a snapshot of its article, or to the named reason why it has none."""

import html
import re
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from ...domain.errors import InvalidFile, NotAnArticle, ReaderError, TooLarge
from ...domain.image_address import image_address
from ...domain.link import SECRETS, without_secrets
from ...domain.messages import tr
from ...domain.metadata import Kind, Metadata
from ...domain.snapshot import Snapshot
from ...domain.text import one_line, shortened
from . import posts
from .attributes import link_target
from .failures import name_failure
from .fields import Fields
from .markup import element_end, find_element, find_tag, parsed
from .membership import album_of
from .script_data import UnfinishedScript, unescape_entities
from .tag_scan import require_within_limits
from .truncation import CutOff, is_finished, stops_between_elements
from .videos import videos_of

MAX_PAGE_BYTES = 16 * 2**20
MAX_NAME_CHARS = 100
MAX_DIGEST_CHARS = 500

_OWN_ADDRESS = re.compile(r"""(=["']?(?:(?:https?:)?//mp\.weixin\.qq\.com)?/(?:s|mp|cgi-bin)[/?][^\s"'<>]*)""")
_SECRET = re.compile("=(?:" + "|".join(f"(?<=[?&;]{name}=)" for name in SECRETS) + ")")
_EMPTY_ELEMENT = re.compile(rb"[^>]*>\s*(?:</|\Z)")
_ANCHOR = re.compile(r"<a\s[^<>]*>|</a>")
_PAY_WALL = "<mp-pay-preview-filter"
_PAGE_END = re.compile(rb"</(?:body|html)\s*>", re.IGNORECASE)
_HEADER_BYTES = 20_000


def read_page(page: bytes, max_bytes: int = MAX_PAGE_BYTES, saved_at: datetime | None = None) -> Snapshot:
    """Return the page's article. `saved_at` is when a browser saved the page, which dates such as `昨天` count from."""
    if len(page) > max_bytes:
        message = tr("The page has more than {limit:,} bytes, the limit in the settings.", limit=max_bytes)
        raise TooLarge(message, {"setting": "SCRAPER__MAX_RESPONSE_BYTES"})
    try:
        return _read(page, saved_at) if is_finished(page) else _read_unfinished(page, saved_at)
    except UnfinishedScript:
        raise CutOff from None
    except UnicodeDecodeError:
        message = tr("The page is not in UTF-8. Save it from the browser again, without converting it.")
        raise InvalidFile(message) from None


def _read_unfinished(page: bytes, saved_at: datetime | None) -> Snapshot:
    """Read a page without `</html>`, if it stops between elements and all that is needed has come by then."""
    if not stops_between_elements(page):
        raise CutOff
    if b"SingleFile" in page[:_HEADER_BYTES]:
        return _read(page, saved_at)
    # A page that still has WeChat's scripts had its `</html>` too, and states much of a post only in the last of them.
    if b"//res.wx.qq.com/" not in page or b"<script" not in page:
        with suppress(NotAnArticle):
            if (snapshot := _read(page, saved_at)).metadata.published:
                return snapshot
    raise CutOff


def _read(page: bytes, saved_at: datetime | None) -> Snapshot:
    span, body = _find_body(page)
    fields = Fields(page, span, saved_at)
    kind = posts.kind_of(fields, body or "")
    header = max(span.start - _HEADER_BYTES, 0)
    if kind != "article":
        fields.include_body()
        content = _post(fields, kind)
    elif body is None:
        raise _failure(page)
    elif page.find(b"js_share_source", header, span.start) >= 0 or _EMPTY_ELEMENT.match(page, span.start):
        content, fields = _share(page, body, fields)
    else:
        origin = _text(page[header : span.start], "original_primary_nickname")
        content = Snapshot(_metadata(fields, "article"), html=_with_teaser(body, fields), origin_account=origin)
    require_within_limits(content.html.encode())
    return replace(
        content,
        html=_without_login(content.html),
        biz=_name(fields.get("biz")),
        mid=_name(fields.get("mid")),
        idx=_name(fields.get("idx")),
        sn=_name(fields.get("sn")),
        url=fields.get("url") or None,
        videos=videos_of(fields, content.video_id) if content.video_id or "wxv_" in content.html else (),
    )


def _metadata(fields: Fields, kind: Kind) -> Metadata:
    # A post's description is its text, with the same `<a>` elements in it.
    description = one_line(unescape_entities(_ANCHOR.sub("", fields.get("digest"))))
    return Metadata(
        title=fields.get("title") or None,
        account=_name(fields.get("account")),
        author=_name(fields.author()),
        published=fields.published(),
        kind=kind,
        read_more_url=_address(fields.get("read_more_url")),
        cover=image_address(fields.get("cover")),
        description=shortened(description, MAX_DIGEST_CHARS) or None,
        album=album_of(fields),
    )


def _find_body(page: bytes) -> tuple[slice, str | None]:
    if (start := find_tag(page, "id", "js_content")) is None:
        return slice(0, 0), None
    if (end := element_end(page, start)) is not None:
        return slice(start, end), page[start:end].decode()
    if not _PAGE_END.search(page, start):
        raise CutOff
    # The tags do not balance, so only the parser knows where the body ends.
    element = parsed(page[start:]).css_first("#js_content")
    if element is None:
        return slice(0, 0), None
    element.strip_tags(["script"])
    return slice(start, start), element.html


def _with_teaser(body: str, fields: Fields) -> str:
    """Add the public teaser from the script to an unbought article, whose body may be only the pay wall."""
    before, wall, after = body.partition(_PAY_WALL)
    if not wall or not (teaser := unescape_entities(fields.detail("pay_subscribe_info", "desc")).strip()):
        return body
    if "".join(teaser.split()) in "".join((parsed(before.encode()).text() or "").split()):
        return body
    return before + "".join(f"<p>{html.escape(line)}</p>" for line in teaser.splitlines()) + wall + after


def _post(fields: Fields, kind: Kind) -> Snapshot:
    text = posts.post_text(fields) or (posts.text_by_title(fields) if kind == "text_post" else "")
    return Snapshot(
        _metadata(fields, kind),
        html=posts.players(fields, kind),
        text=text,
        pictures=posts.post_pictures(fields) if kind == "image_post" else (),
        video_id=posts.video_id(fields) if kind == "video_post" else None,
        post_data=posts.own_data(fields, text),
    )


def _share(page: bytes, body: str, fields: Fields) -> tuple[Snapshot, Fields]:
    source = find_element(page, "id", "js_share_source")
    if (start := find_tag(page, "id", "content_tpl")) is not None:
        if (end := element_end(page, start)) is None:
            raise CutOff
        body = page[page.index(b">", start) + 1 : page.rindex(b"<", start, end)].decode()
        fields = Fields(page[:start] + page[end:], slice(0, 0), fields.saved_at)
    elif source is None:
        unbought = fields.detail("pay_subscribe_info", "desc") and _EMPTY_ELEMENT.match(body.encode())
        body = _with_teaser(f"{_PAY_WALL}>", fields) if unbought else body
        return Snapshot(_metadata(fields, "article"), html=body), fields
    remark = posts.notice(page, "js_share_notice")
    if not remark and b"<script" not in page and _EMPTY_ELEMENT.match(body.encode()):  # saved before its scripts ran
        remark = html.escape(fields.meta("og:description"), quote=False)
    return Snapshot(
        _metadata(fields, "share"),
        html=body,
        text=remark,
        origin_account=_text(page, "js_share_author"),
        origin_url=_address(source.attributes.get("data-url") or "") if source else None,
    ), fields


def _failure(page: bytes) -> ReaderError:
    if not page.strip():
        return InvalidFile(tr("The page is empty. Let it load fully, then save it again."))
    if b"\0" in page[:1_000]:
        return InvalidFile(tr("This is not an HTML or MHTML page in UTF-8. Save the article from the browser."))
    return name_failure(page)


def _text(page: bytes, name: str) -> str | None:
    element = find_element(page, "id|class", name)
    return _name(element.text()) if element else None


def _without_login(markup: str) -> str:
    """Remove the login that a browser writes into the addresses of links and players."""
    if not _SECRET.search(markup):
        return markup
    return _OWN_ADDRESS.sub(lambda address: without_secrets(address[0]), markup)


def _name(text: str) -> str | None:
    return shortened(one_line(text), MAX_NAME_CHARS) or None


def _address(text: str) -> str | None:
    target = link_target(text)
    return without_secrets(target) if target and "//mp.weixin.qq.com/" in target else target
