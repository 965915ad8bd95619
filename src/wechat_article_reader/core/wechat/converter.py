"""From a snapshot to the document that it shows, and to the title that it goes by."""

import html
import re

from selectolax.lexbor import LexborHTMLParser

from ..domain.document import LABEL, Document, Heading, Node, Run
from ..domain.markers import may_hold_marker, without_markers
from ..domain.results import OutlineLine
from ..domain.snapshot import Snapshot
from ..domain.text import one_line, shortened
from .body.embeds import VIDEO, labelled
from .body.lines import Line, to_nodes
from .body.pictures import picture_run
from .body.references import link_references
from .body.walk import Walk
from .outline.captions import attach_captions
from .outline.headings import explain_headings, recover_headings
from .outline.looks import body_of
from .outline.survey import Survey
from .page.script_data import unescape_entities
from .page.tag_scan import require_within_limits

# WeChat allows 64 characters in a real title. Anything far longer is a post's text standing in for one.
MAX_TITLE_CHARS = 128
SHORT_TITLE_CHARS = 40

_ANCHOR = re.compile(r"(<a\s[^<>]*>|</a>)", re.IGNORECASE)
_FIRST_SENTENCE = re.compile(r".{4,}?(?:[？！?!]|(?=。))|.*")


def read_body(snapshot: Snapshot) -> Document:
    walk = walked(snapshot)
    # A post's text has no looks to compare.
    entries, inferred = recover_headings(survey_of(walk, snapshot)) if snapshot.html else (walk.flow.entries, 0)
    return Document(link_references(to_nodes(entries)), inferred, tuple(walk.embeds), walk.paid_preview, walk.missing)


def read_without_outline(snapshot: Snapshot) -> tuple[Node, ...]:
    """The body with nothing inferred: its headings are the lines that its author tagged, at their tags' levels."""
    entries = (
        Heading(tuple(entry.runs), entry.style.heading) if isinstance(entry, Line) and entry.style.heading else entry
        for entry in walked(snapshot).flow.entries
    )
    return link_references(to_nodes(entries))


def explain_outline(snapshot: Snapshot) -> list[OutlineLine]:
    """Each line that could have been a heading, with the feature that took or refused it."""
    return explain_headings(survey_of(walked(snapshot), snapshot)) if snapshot.html else []


def walked(snapshot: Snapshot, walk: Walk | None = None) -> Walk:
    """Read a post's parts and the body, in the order in which the document has them."""
    walk = walk or Walk()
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
        walk.missing += not snapshot.video_id  # it was in a script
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
    return walk


def survey_of(walk: Walk, snapshot: Snapshot) -> Survey:
    """Attach the captions, and gather the lines that could be headings."""
    entries, quoted = walk.flow.entries, walk.flow.quoted
    for line in (*entries, *quoted.values()):
        if isinstance(line, Line) and may_hold_marker(line.text):
            line.text = without_markers(line.runs)  # so that `这是一句话。[1]` is still seen to be a sentence
    attach_captions(entries, body := body_of(entries))
    return Survey(entries, quoted, body, snapshot.metadata.title or "")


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
