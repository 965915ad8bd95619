"""The differences as the reader shows an article: drawn, with the words and pictures that went and came marked."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from ..domain.document import Image
from ..domain.results import HtmlChange, HtmlDiff
from ..ports import Html
from .diff import WORD, compared, node_changes, opcodes
from .library import Library, Opened

STYLESHEET = """
.prose :is(del.removed, .version.before) { --tint: #d92d20; }
.prose :is(ins.added, .version.after) { --tint: #129a55; }
.prose :is(del.removed, ins.added) {
  background: color-mix(in srgb, var(--tint) 20%, transparent); text-decoration-color: var(--tint);
  text-underline-offset: .2em; print-color-adjust: exact;
}
.prose .version :is(del.removed, ins.added) { text-decoration: none; }
.prose .version { border-left: 3px solid var(--tint); padding-left: 1.7em; position: relative; }
.prose .version::before { position: absolute; left: .5em; color: var(--tint); font-weight: bold; content: "\\2212"; }
.prose .version.after::before { content: "+"; }
.prose del.removed + ins.added { margin-left: .2em; }
.prose :is(del.removed, ins.added):has(img) {
  display: inline-block; box-sizing: border-box; max-width: 49%; padding: 0 .4em .4em; vertical-align: top;
  text-decoration: none; line-height: 1.4;
}
.prose del.removed:has(img)::before { display: block; content: "\\2212"; }
.prose ins.added:has(img)::before { display: block; content: "+"; }
.prose :is(del.removed, ins.added) img { max-height: 24em; object-fit: contain; }
.prose :is(del.removed, ins.added) hr { border-top: 2px solid var(--tint); margin: 1em 0; }
.prose .address { color: var(--faint); font-size: .8em; }
"""

Source = Callable[[Image], str]
# The sanitised markup of a node: a formula, picture or rule is one thing; then a tag; then an entity or a word.
_TOKEN = re.compile(
    r'(?P<whole><(?P<box>span|div) class="formula"(?:[^>"]|"[^"]*")*>.*?</(?P=box)>|<(?:img|hr|br)(?:[^>"]|"[^"]*")*>)'
    rf'|(?P<tag></?(?P<name>\w+)(?:[^>"]|"[^"]*")*>)|&\w+;|{WORD}',
    re.DOTALL,
)
_INLINE = frozenset({"a", "strong", "em", "del", "sup", "sub", "code"})
_ADDRESS = re.compile(r'<a href="([^"]*)"[^>]*>.*?</a>', re.DOTALL)
# These classes follow from a cell's length or a caption, so they are not the author's.
_OUR_CLASSES = re.compile(r'(?<=<t[dh]) class="\w+"|(?<=<p) class="[^"]*"')


class _Token(NamedTuple):
    markup: str
    marks: tuple[str, ...] | None
    """The inline tags around it, so that a word which turned bold differs. None for a tag."""


def diff_html(
    library: Library,
    html: Html,
    name: str,
    earlier: str | None,
    later: str | None,
    image_address: Callable[[str, str], str],
) -> HtmlDiff:
    """Each picture waits in `data-src`, at the address that `image_address` gives for its revision and id."""
    old, new = compared(library, name, earlier, later)
    addresses = {
        image.url: image_address(each.record.revision, image.image_id)
        for each in filter(None, (old, new))
        for image in each.content.projection.images
    }
    return HtmlDiff(
        article_id=new.record.article_id,
        from_revision=old.record.revision if old else None,
        to_revision=new.record.revision,
        changes=list(html_changes(html, old, new, lambda image: addresses[image.url])) if old else [],
    )


def html_changes(html: Html, old: Opened, new: Opened, source_of: Source) -> Iterator[HtmlChange]:
    """`source_of` must give one address for a picture that both revisions have."""
    for change in node_changes(old, new):
        before, after = (html.passage(node, source_of) if node else "" for node in (change.before, change.after))
        marked = _marked(_tokens(_with_addresses(before, after)), _tokens(_with_addresses(after, before)))
        yield HtmlChange(change.kind, change.section, marked)


def _with_addresses(markup: str, other: str) -> str:
    """Write out the address of each link that the other version lacks, since a new target would not show."""
    known = set(_ADDRESS.findall(other))

    def written(link: re.Match[str]) -> str:
        shows = not other or link[1] in known or f">{link[1]}<" in link[0]
        return link[0] if shows else f'{link[0]}<span class="address"> ({link[1].replace("<", "&lt;")})</span>'

    return _ADDRESS.sub(written, markup)


def _tokens(markup: str) -> list[_Token]:
    tokens: list[_Token] = []
    marks: tuple[str, ...] = ()
    for found in _TOKEN.finditer(markup):
        if found["name"] in _INLINE:
            marks = marks[:-1] if found[0].startswith("</") else (*marks, found[0])
        tokens.append(_Token(found[0], None if found["tag"] else marks))
    return tokens


def _marked(old: list[_Token], new: list[_Token]) -> str:
    """Return one text with both marks where only words differ, and else the two versions, one above the other."""
    steps = [(kind == "equal", old[a:b], new[c:d]) for kind, a, b, c, d in opcodes(_keys(old), _keys(new))]
    tags_differ = any(each.marks is None for same, went, came in steps if not same for each in went + came)
    if not (old and new and tags_differ):
        return "".join(
            _joined(came) if same else _wrapped(went, "del", "removed") + _wrapped(came, "ins", "added")
            for same, went, came in steps
        )
    before = "".join(_joined(went) if same else _wrapped(went, "del", "removed") for same, went, _ in steps)
    after = "".join(_joined(came) if same else _wrapped(came, "ins", "added") for same, _, came in steps)
    return f'<div class="version before">{before}</div><div class="version after">{after}</div>'


def _keys(tokens: Sequence[_Token]) -> list[_Token]:
    return [each if each.marks is not None else _Token(_OUR_CLASSES.sub("", each.markup), None) for each in tokens]


def _joined(tokens: Sequence[_Token]) -> str:
    return "".join(each.markup for each in tokens)


def _wrapped(tokens: Sequence[_Token], tag: str, name: str) -> str:
    """Mark the words between the tags, which stay as they are. The line ends between blocks are no words."""
    pieces = ((is_tag, _joined(list(group))) for is_tag, group in groupby(tokens, lambda each: each.marks is None))
    return "".join(
        text if is_tag or not text.strip("\n") else f'<{tag} class="{name}">{text}</{tag}>' for is_tag, text in pieces
    )
