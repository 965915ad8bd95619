"""The files of a record, and how a revision's text is found in a kept page.

Records are checked years after they were written. So this uses nothing of the converter, and never changes
without a new `FORMAT`.
"""

import html
import re

FORMAT = 1
INDEX, MANIFEST, WARC, SUMS = "index.html", "record.json", "pages.warc.gz", "SHA256SUMS"
PICTURES = "pictures/"

Span = tuple[int, int]

_REVISION = re.compile(r"<!-- revision ([0-9a-f]{16}) -->(.*?)(?:<!-- end of revision -->|\Z)", re.DOTALL)
# Formulas are drawn by us, so their signs are not the page's text.
_NO_TEXT = re.compile(r"<(script|style|math)\b.*?(?:</\1>|\Z)|<[^<>]*>", re.DOTALL)
_SCRIPT_ESCAPE = re.compile(r"\\x([0-9a-fA-F]{2})|\\u([0-9a-fA-F]{4})|\\[nrt]|\\")
_UNSEEN = re.compile("[\x00-\x20\x7f-\xa0\xad\u2000-\u200f\u2028-\u202f\u205f-\u206f\u3000\ufeff]+")
# A card is written as `【公众号】name · motto`, whose parts stand apart in the page.
_PARTS = re.compile("(【[^【】]*】)|·")
_TAG = re.compile("<[^<>]*>")


def enclosed(revision: str, markup: str) -> str:
    """Return a revision's markup between the comments by which `passages` finds it."""
    return f"<!-- revision {revision} -->{markup}<!-- end of revision -->"


def passages(index: str) -> dict[str, list[str]]:
    """Return, for each revision in `index.html`, the stretches of text between its tags."""
    return {
        revision: [
            passage for text in _NO_TEXT.split(markup)[::2] for passage in _PARTS.split(_comparable(text)) if passage
        ]
        for revision, markup in _REVISION.findall(index)
    }


def page_text(page: bytes) -> str:
    """Return the page's text, then its source with the attributes of cards, then the posts that its scripts hold."""
    source = page.decode(errors="replace")
    unescaped = _comparable(source)
    return _comparable(_NO_TEXT.sub("", source)) + unescaped + _TAG.sub("", unescaped)


def locate(wanted: list[str], page: bytes) -> list[Span | None]:
    """Return where each passage is in `page_text`. None is for words of ours, such as a missing picture's mark."""
    text = page_text(page)
    return [(start, start + len(each)) if (start := text.find(each)) >= 0 else None for each in wanted]


def _comparable(markup: str) -> str:
    """Undo the escapes of scripts and of HTML, which WeChat applies up to twice, and drop all that does not show."""
    text = _SCRIPT_ESCAPE.sub(lambda found: chr(int(found[1] or found[2] or "20", 16)), markup)
    return _UNSEEN.sub("", html.unescape(html.unescape(text)))
