"""From a page's bytes to a snapshot of its article, or to the named reason why it has none."""

import re
from dataclasses import replace
from datetime import datetime

from selectolax.lexbor import LexborHTMLParser

from ...domain.errors import InvalidFile, ReaderError, TooLarge
from ...domain.image_address import image_address
from ...domain.link import SECRETS, without_secrets
from ...domain.metadata import BEIJING, Kind, Metadata, timestamp
from ...domain.snapshot import Snapshot
from ...domain.text import one_line, shortened
from . import posts
from .attributes import link_target
from .failures import name_failure
from .fields import Fields
from .markup import find_element, find_tag
from .script_data import UnfinishedScript
from .tag_scan import element_end, require_within_limits

MAX_PAGE_BYTES = 16 * 2**20
MAX_NAME_CHARS = 100
MAX_DIGEST_CHARS = 500

_OWN_ADDRESS = re.compile(r"""(=["']?(?:(?:https?:)?//mp\.weixin\.qq\.com)?/(?:s|mp|cgi-bin)[/?][^\s"'<>]*)""")
_SECRET = re.compile("=(?:" + "|".join(f"(?<=[?&;]{name}=)" for name in SECRETS) + ")")
_EMPTY_ELEMENT = re.compile(rb"[^>]*>\s*(?:</|\Z)")
_PAGE_END = re.compile(rb"</html\s*>", re.IGNORECASE)
_HEADER_BYTES = 20_000
_TAIL_BYTES = 100_000


class CutOff(InvalidFile):
    def __init__(self) -> None:
        super().__init__("The page ends before its article does. Let it load fully, then save it again.")


def read_page(page: bytes, max_bytes: int = MAX_PAGE_BYTES) -> Snapshot:
    if len(page) > max_bytes:
        raise TooLarge(f"The page has more than {max_bytes:,} bytes (SCRAPER__MAX_RESPONSE_BYTES).")
    try:
        return _read(page)
    except UnfinishedScript:
        raise CutOff from None
    except UnicodeDecodeError:
        raise InvalidFile("The page is not in UTF-8. Save it from the browser again, without converting it.") from None


def is_finished(page: bytes) -> bool:
    """False for a page that opens `<html>` and never closes it."""
    return b"<html" not in page[:2_000].lower() or _PAGE_END.search(page[-_TAIL_BYTES:]) is not None


def _read(page: bytes) -> Snapshot:
    span, body = _find_body(page)
    fields = Fields(page, span)
    kind: Kind | None = posts.KINDS.get(stated := fields.get("type"))
    if not stated and (kind := posts.kind_by_markup(page)):
        fields = Fields(page, slice(0, 0))  # a post's #js_content holds its byline
    header = max(span.start - _HEADER_BYTES, 0)
    if kind:
        content = _post(page, fields, kind)
    elif body is None:
        raise _failure(page)
    elif page.find(b"js_share_source", header, span.start) >= 0 or _EMPTY_ELEMENT.match(page, span.start):
        content, fields = _share(page, span, body, fields)
    else:
        origin = _text(page[header : span.start], "original_primary_nickname")
        content = Snapshot(_metadata(fields, "article"), html=body, origin_account=origin)
    return replace(
        content,
        html=_without_login(content.html),
        biz=_name(fields.get("biz")),
        mid=_name(fields.get("mid")),
        idx=_name(fields.get("idx")),
        sn=_name(fields.get("sn")),
        url=fields.get("url") or None,
    )


def _metadata(fields: Fields, kind: Kind) -> Metadata:
    published = fields.published()
    return Metadata(
        title=fields.get("title") or None,
        account=_name(fields.get("account")),
        author=_name(fields.author()),
        published=timestamp(datetime.fromtimestamp(published, BEIJING)) if published else None,
        kind=kind,
        read_more_url=_address(fields.get("read_more_url")),
        cover=image_address(fields.get("cover")),
        description=shortened(one_line(fields.get("digest")), MAX_DIGEST_CHARS) or None,
    )


def _find_body(page: bytes) -> tuple[slice, str | None]:
    if (start := find_tag(page, "id", "js_content")) is None:
        return slice(0, 0), None
    if (end := element_end(page, start)) is not None:
        return slice(start, end), page[start:end].decode()
    if not _PAGE_END.search(page, start):
        raise CutOff
    # The tags do not balance, so only the parser knows where the body ends.
    element = LexborHTMLParser(page[start:]).css_first("#js_content")
    if element is None:
        return slice(0, 0), None
    element.strip_tags(["script"])
    return slice(start, start), element.html


def _post(page: bytes, fields: Fields, kind: Kind) -> Snapshot:
    return Snapshot(
        _metadata(fields, kind),
        text=posts.post_text(page, fields),
        pictures=posts.post_pictures(page, fields) if kind == "image_post" else (),
        video_id=posts.video_id(page) if kind == "video_post" else None,
    )


def _share(page: bytes, span: slice, body: str, fields: Fields) -> tuple[Snapshot, Fields]:
    source = find_element(page, "id", "js_share_source")
    if (start := find_tag(page, "id", "content_tpl")) is not None:
        if (end := element_end(page, start)) is None:
            raise CutOff
        body = page[page.index(b">", start) + 1 : page.rindex(b"<", start, end)].decode()
        require_within_limits(body.encode())
        fields = Fields(page[:start] + page[end:], slice(0, 0))
    elif source is None:
        return Snapshot(_metadata(fields, "article"), html=body), fields
    return Snapshot(
        _metadata(fields, "share"),
        html=body,
        text=posts.notice(page, "js_share_notice"),
        origin_account=_text(page, "js_share_author"),
        origin_url=_address(source.attributes.get("data-url") or "") if source else None,
    ), fields


def _failure(page: bytes) -> ReaderError:
    if not page.strip():
        return InvalidFile("The page is empty. Let it load fully, then save it again.")
    if b"\0" in page[:1_000]:
        return InvalidFile("This is not an HTML or MHTML page in UTF-8. Save the article from the browser.")
    return name_failure(page)


def _text(page: bytes, name: str) -> str | None:
    element = find_element(page, "id|class", name)
    return _name(element.text()) if element else None


def _without_login(markup: str) -> str:
    """A browser writes its user's login into the addresses of links and players."""
    if not _SECRET.search(markup):
        return markup
    return _OWN_ADDRESS.sub(lambda address: without_secrets(address[0]), markup)


def _name(text: str) -> str | None:
    return shortened(one_line(text), MAX_NAME_CHARS) or None


def _address(text: str) -> str | None:
    target = link_target(text)
    return without_secrets(target) if target and "//mp.weixin.qq.com/" in target else target
