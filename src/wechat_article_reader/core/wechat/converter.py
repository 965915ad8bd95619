"""From a snapshot to the document that it shows, and to the title that it goes by."""

import html
import re

from selectolax.lexbor import LexborHTMLParser

from ..domain.document import LABEL, Document, Run
from ..domain.snapshot import Snapshot
from ..domain.text import one_line, shortened
from .body.embeds import VIDEO, labelled
from .body.lines import to_nodes
from .body.pictures import picture_run
from .body.walk import Walk
from .outline.captions import attach_captions
from .outline.headings import recover_headings
from .outline.looks import body_of
from .page.script_data import unescape_entities
from .page.tag_scan import require_within_limits

# WeChat allows 64 characters in a real title. Anything far longer is a post's text standing in for one.
MAX_TITLE_CHARS = 128
SHORT_TITLE_CHARS = 40

_ANCHOR = re.compile(r"(<a\s[^<>]*>|</a>)", re.IGNORECASE)
_FIRST_SENTENCE = re.compile(r".{4,}?(?:[？！?!]|(?=。))|.*")


def read_body(snapshot: Snapshot) -> Document:
    walk = Walk()
    flow = walk.flow
    for url, width, height in snapshot.pictures:
        run = picture_run({"src": url}, None)
        walk.add_picture(
            run._replace(image=run.image._replace(width=width, height=height)) if run and run.image else run
        )
    if snapshot.metadata.kind == "image_post" and not snapshot.pictures:  # saved before its script had added them
        walk.add_picture(Run("【图片】", LABEL))
    if snapshot.metadata.kind == "video_post":
        walk.add_embed(VIDEO, {"data-mpvid": snapshot.video_id, "data-title": short_title(snapshot)})
    title = snapshot.metadata.title or ""
    if _is_text(title) and not _says(snapshot.text, title):
        _read(walk, _as_markup(html.escape(title)))
    if snapshot.text:
        _read(walk, _as_markup(snapshot.text))
    if snapshot.origin_account or snapshot.origin_url:
        label = "分享自" if snapshot.metadata.kind == "share" else "转载自"
        flow.add_line(labelled(label, snapshot.origin_account or "", snapshot.origin_url))
    before_body = len(flow.entries)
    if snapshot.html:
        _read(walk, snapshot.html)
    if snapshot.metadata.kind == "share" and len(flow.entries) == before_body:  # the original was in a script
        flow.add_line([Run("【原文】", LABEL, snapshot.origin_url)])
        walk.missing += 1
    entries, inferred = flow.entries, 0
    if snapshot.html:  # a post's text has no looks to compare
        body = body_of(entries)
        attach_captions(entries, body)
        entries, inferred = recover_headings(entries, flow.quoted, body, title)
    return Document(to_nodes(entries), inferred, tuple(walk.embeds), walk.paid_preview, walk.missing)


def short_title(snapshot: Snapshot) -> str | None:
    """The title on one line. Where it is a post's whole text, the first sentence of that."""
    title = snapshot.metadata.title or unescape_entities(_ANCHOR.sub("", snapshot.text))
    whole_text = (
        len(title) > SHORT_TITLE_CHARS and _says(title, snapshot.text) and snapshot.metadata.kind == "text_post"
    )
    if snapshot.metadata.title and not (whole_text or _is_text(title)):
        return one_line(title) or None
    sentence = _FIRST_SENTENCE.match(one_line(title.strip().partition("\n")[0])[: 2 * SHORT_TITLE_CHARS])
    return shortened(sentence[0], SHORT_TITLE_CHARS) or None if sentence else None


def _is_text(title: str) -> bool:
    return len(title) > MAX_TITLE_CHARS or "\n\n" in title.replace(" ", "")


def _says(text: str, words: str) -> bool:
    """Whether a post's text opens with these words, links and white space aside."""
    text, words = (re.sub(r"\s", "", unescape_entities(_ANCHOR.sub("", each))) for each in (text, words))
    return text.startswith(words[:SHORT_TITLE_CHARS]) and len(text) >= len(words) // 2


def _as_markup(text: str) -> str:
    """In a post only `<a>` is markup. All else that looks like it is text."""
    parts = _ANCHOR.split(text)
    parts[::2] = (re.sub(r"\r\n?|\n", "<br>", html.escape(unescape_entities(part))) for part in parts[::2])
    markup = f"<p>{''.join(parts)}</p>"
    require_within_limits(markup.encode())
    return markup


def _read(walk: Walk, markup: str) -> None:
    if body := LexborHTMLParser(markup).body:
        first = body.first_child
        walk.read(first if first and first.is_element_node and first.id == "js_content" else body)
