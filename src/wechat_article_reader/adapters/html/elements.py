"""Nodes as markup that is both HTML and XHTML: for the web page, the HTML export, EPUB and PDF."""

import html
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from urllib.parse import quote, urlsplit
from xml.etree.ElementTree import tostring

from ...core.domain import document as model
from ...core.domain.bare_addresses import with_addresses_linked
from ...core.domain.document import CODE, MATH, Image, Node, Run, is_picture, plain, runs_in
from ...core.domain.edition import Edition
from ...core.domain.file_format import Check
from ...core.domain.text import word_count
from ...core.projection.inline import lines_of, remote
from ...core.projection.spans import TAGS, Span, nest
from .mathml import mathml
from .syntax_colours import coloured

UNDRAWABLE = "【图片无法显示】"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_CONTAINERS = {model.Quote: "blockquote", model.Item: "li", model.Row: "tr"}
# A cell with more words than this is given room, and one with fewer than `_SHORT_CHARS` stays on one line.
_LONG_WORDS, _SHORT_CHARS = 16, 13


def escape(text: str) -> str:
    """For text and for an attribute's value."""
    return html.escape(_NOT_XML.sub("", text), quote=False).replace('"', "&quot;")


def address(url: str) -> str | None:
    """The link in the strict form that Word and EPUB demand, or None if it is not one to follow."""
    try:
        parts = urlsplit(url)
        host = parts.netloc.encode("idna").decode()
    except ValueError:
        return None
    named = re.fullmatch(r"(?:[\w.:-]+@)?[\w-]+(?:\.[\w-]+)*\.?(?::\d{1,5})?", host)
    if not (parts.scheme in ("http", "https") and named) and not (parts.scheme == "mailto" and parts.path):
        return None
    rest = (re.sub("%(?![0-9A-Fa-f]{2})", "%25", quote(part, "%/?:@!$&'()*+,;=")) for part in parts[2:])
    return type(parts)(parts.scheme, host, *rest).geturl()


def has_caption(node: Node | None) -> bool:
    """Whether it is a picture whose caption is the next paragraph."""
    return node is not None and is_picture(node) and any(run.image and run.image.caption for run in runs_in([node]))


@dataclass(slots=True)
class Markup:
    """Its methods yield the markup in pieces, so that only one picture is in memory at a time."""

    picture: Callable[[Image], str]
    check: Check = lambda: None
    link: Callable[[str], str | None] = address
    headings: list[model.Heading] = field(default_factory=list)
    """Those written so far. The nth has the id `section-n`."""

    def article(self, edition: Edition) -> Iterator[str]:
        yield f"<h1>{escape(edition.title)}</h1>\n"
        if edition.byline:
            yield f'<p class="byline">{escape(edition.byline)}</p>\n'
        yield from self.blocks(edition.summary + edition.body)
        if edition.closing:  # its link to the source leads to WeChat even in a book
            yield from ('<div class="closing">\n', *Markup(self.picture).blocks(edition.closing), "</div>\n")

    def blocks(self, nodes: Iterable[Node]) -> Iterator[str]:
        previous = None
        for node in nodes:
            self.check()
            yield from self._block(node, has_caption(previous))
            previous = node

    def _block(self, node: Node, is_caption: bool) -> Iterator[str]:
        match node:
            case model.Paragraph():
                kind = "picture captioned" if has_caption(node) else "picture" if is_picture(node) else ""
                yield from _element("p", self._lines(node.runs), {"class": kind or "caption" * is_caption})
            case model.Heading():
                self.headings.append(node)
                yield from _element(f"h{node.level}", self._lines(node.runs), {"id": f"section-{len(self.headings)}"})
            case model.Code():
                pieces = (
                    f'<span class="{kind}">{escape(text)}</span>' if kind else escape(text)
                    for kind, text in coloured(node.text, node.language)
                )
                language = f' class="language-{escape(node.language)}"' if node.language else ""
                yield f"<pre><code{language}>{''.join(pieces)}\n</code></pre>\n"
            case model.Formula():
                yield _formula(node.text, block=True) + "\n"
            case model.Rule():
                yield "<hr/>\n"
            case model.List():
                start = {"start": str(node.start)} if node.start not in (None, 1) else {}
                yield from _element("ul" if node.start is None else "ol", self.blocks(node.children), start)
            case model.Table():
                yield from _element("div", _element("table", self._rows(with_header(node)), {}), {"class": "wide"})
            case model.Cell():
                text = plain(node)
                spans = {"colspan": node.colspan, "rowspan": node.rowspan}
                attributes = {name: str(count) for name, count in spans.items() if count > 1}
                size = "long" if word_count(text) > _LONG_WORDS else "short" if len(text) < _SHORT_CHARS else ""
                tag = "th" if node.header else "td"
                yield from _element(tag, self.blocks(node.children), attributes | {"class": size})
            case _:
                yield from _element(_CONTAINERS[type(node)], self.blocks(node.children), {})

    def _rows(self, rows: Sequence[model.Row]) -> Iterator[str]:
        """A `thead` is repeated on each printed page."""
        head = len(rows) > 1 and all(cell.header and cell.rowspan == 1 for cell in rows[0].children)
        yield from _element("thead", self.blocks(rows[:1]), {}) if head else ()
        yield from _element("tbody", self.blocks(rows[head:]), {})

    def _lines(self, runs: Sequence[Run]) -> Iterator[str]:
        for index, line in enumerate(lines_of(runs, remote)):
            yield "<br/>" * bool(index)
            yield from self._inline(nest(with_addresses_linked(line)))

    def _inline(self, content: list[Span | Run]) -> Iterator[str]:
        for item in content:
            if isinstance(item, Span):
                target = self.link(item.link) if item.link else None
                tag = "a" if target else TAGS.get(item.mark, "span")
                yield f'<a href="{escape(target)}">' if target else f"<{tag}>"
                yield from self._inline(item.content)
                yield f"</{tag}>"
            elif item.image:
                self.check()
                yield self.picture(item.image) or UNDRAWABLE
            elif item.marks & MATH and item.text.strip():
                yield _formula(item.text, block=False)
            else:
                yield f"<code>{escape(item.text)}</code>" if item.marks & CODE else escape(item.text)


def with_header(table: model.Table) -> tuple[model.Row, ...]:
    """Its rows. As in Markdown, the first row of a simple table is its header."""
    if not table.simple or len(table.children) < 2:
        return table.children
    first, *others = table.children
    return (model.Row(tuple(model.Cell(cell.children, header=True) for cell in first.children)), *others)


def image_tag(image: Image, source: str, more: str = "", attribute: str = "src") -> str:
    return f'<img {attribute}="{escape(source)}" alt="{escape(image.alt or image.caption)}"{more}/>'


def _element(tag: str, content: Iterable[str], attributes: dict[str, str]) -> Iterator[str]:
    yield f"<{tag}" + "".join(f' {name}="{value}"' for name, value in attributes.items() if value) + ">"
    yield from content
    yield f"</{tag}>\n"


def _formula(tex: str, *, block: bool) -> str:
    """`data-text` lets the web page find a quote that crosses the formula."""
    tex, tag = tex.strip(), "div" if block else "span"
    if (root := mathml(tex, block=block)) is None:
        drawn = f"<code>{escape(tex)}</code>"
    else:
        root.attrib |= {"xmlns": "http://www.w3.org/1998/Math/MathML", "alttext": tex}
        drawn = tostring(root, encoding="unicode")
    return f'<{tag} class="formula" data-text="{escape(tex)}">{drawn}</{tag}>'
