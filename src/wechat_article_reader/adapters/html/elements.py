"""Nodes as markup that is both HTML and XHTML: for the web page, the HTML export, EPUB and PDF."""

import html
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from urllib.parse import quote, urlsplit

from ...core.domain import document as model
from ...core.domain.bare_addresses import with_addresses_linked
from ...core.domain.document import CODE, COLUMN_PIXELS, MATH, Image, Node, Run, has_caption, is_picture, plain
from ...core.domain.edition import Edition
from ...core.domain.file_format import Check
from ...core.domain.text import word_count
from ...core.projection.inline import lines_of
from ...core.projection.spans import TAGS, Span, nest
from ...core.projection.style_tags import with_style
from .formulas import formula
from .syntax_colours import coloured

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_CONTAINERS = {model.Quote: "blockquote", model.Item: "li", model.Row: "tr"}
# A cell with more words than this is given room, and one with fewer than `_SHORT_CHARS` stays on one line.
_LONG_WORDS, _SHORT_CHARS = 16, 13
# A picture with less of the column than this is an icon, which keeps its size beside the text on a narrow screen.
_ICON_SHARE = 0.25
_COLUMN_EMS = COLUMN_PIXELS / 17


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


@dataclass(slots=True)
class Markup:
    """Its methods yield the markup in pieces, so that only one picture is in memory at a time."""

    picture: Callable[[Image], str]
    check: Check = lambda: None
    link: Callable[[str], str | None] = address
    headings: list[model.Heading] = field(default_factory=list)
    """Those written so far. The nth has the id `section-n`, after `id_prefix`."""
    id_prefix: str = ""
    style_attribute: str = "style"
    """The web page's policy forbids `style`, so there it is `data-style`, which the page's script applies."""
    formula_fallback: bool = False
    """Whether each formula is also written as a line of text, for readers that draw no MathML."""
    room: float | None = 1
    """The share of the column that the blocks have. None in a table's cell, whose width depends on its content."""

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
                kind += " picture-row" if kind and len(node.runs) > 1 else ""
                attributes = {"class": kind or "caption" * is_caption} | self._align(node)
                yield from _element("p", self.lines(node.runs), attributes)
            case model.Heading():
                self.headings.append(node)
                attributes = {"id": f"{self.id_prefix}section-{len(self.headings)}"} | self._align(node)
                yield from _element(f"h{node.level}", self.lines(node.runs), attributes)
            case model.Code():
                pieces = (
                    f'<span class="{kind}">{escape(text)}</span>' if kind else escape(text)
                    for kind, text in coloured(node.text, node.language)
                )
                language = f' class="language-{escape(node.language)}"' if node.language else ""
                yield f"<pre><code{language}>{''.join(pieces)}\n</code></pre>\n"
            case model.Formula():
                yield self._formula(node.text, block=True) + "\n"
            case model.Rule():
                yield "<hr/>\n"
            case model.List():
                start = {"start": str(node.start)} if node.start not in (None, 1) else {}
                yield from _element("ul" if node.start is None else "ol", self.blocks(node.children), start)
            case model.Table(layout=True):
                yield from self._columns(node.children[0].children)
            case model.Table():
                yield from _element("div", _element("table", self._rows(with_header(node)), {}), {"class": "wide"})
            case model.Cell():
                text = plain(node)
                spans = {"colspan": node.colspan, "rowspan": node.rowspan}
                attributes = {name: str(count) for name, count in spans.items() if count > 1}
                size = "long" if word_count(text) > _LONG_WORDS else "short" if len(text) < _SHORT_CHARS else ""
                tag = "th" if node.header else "td"
                yield from _element(tag, replace(self, room=None).blocks(node.children), attributes | {"class": size})
            case _:
                yield from _element(_CONTAINERS[type(node)], self.blocks(node.children), {})

    def _rows(self, rows: Sequence[model.Row]) -> Iterator[str]:
        """A `thead` is repeated on each printed page."""
        head = len(rows) > 1 and all(cell.header and cell.rowspan == 1 for cell in rows[0].children)
        yield from _element("thead", self.blocks(rows[:1]), {}) if head else ()
        yield from _element("tbody", self.blocks(rows[head:]), {})

    def _columns(self, cells: Sequence[model.Cell]) -> Iterator[str]:
        shares = [cell.share or 1 / len(cells) for cell in cells]
        yield f'<div class="side-by-side" {self.style_attribute}="width:{_percent(sum(shares))}">'
        for cell, share in zip(cells, shares, strict=True):
            attributes = {self.style_attribute: f"width:{_percent(share / sum(shares))}"}
            yield from _element("div", replace(self, room=share).blocks(cell.children), attributes)
        yield "</div>\n"

    def _align(self, node: model.Text) -> dict[str, str]:
        return {self.style_attribute: f"text-align:{node.align}"} if node.align else {}

    def lines(self, runs: Sequence[Run]) -> Iterator[str]:
        in_row = len(runs) > 1 and all(run.image for run in runs)
        for index, line in enumerate(lines_of(runs, lambda image: (image.url, ""))):
            yield "<br/>" * bool(index)
            yield from self._inline(nest(with_addresses_linked(line)), in_row)

    def _inline(self, content: list[Span | Run], in_row: bool) -> Iterator[str]:
        for item in content:
            if isinstance(item, Span):
                target = self.link(item.link) if item.link else None
                tag = "a" if target else TAGS.get(item.mark, "span")
                yield f'<a href="{escape(target)}">' if target else f"<{tag}>"
                yield from self._inline(item.content, in_row)
                yield f"</{tag}>"
            elif item.image:
                self.check()
                yield self._sized(self.picture(item.image), item.image.share, in_row)
            elif player := item.player:
                source = f'controls="" preload="metadata" src="{escape(player.url)}" title="{escape(item.text)}"'
                yield f"<{player.kind} {source}></{player.kind}>"
            elif item.marks & MATH and item.text.strip():
                yield self._formula(item.text, block=False)
            elif item.marks & CODE:
                yield f"<code>{escape(item.text)}</code>"
            else:
                yield with_style(escape(item.text), item.style, self.style_attribute)

    def _sized(self, picture: str, share: float | None, in_row: bool) -> str:
        """Give a picture its share of the column. The parts of a cut one stay free to fall on several pages."""
        if not share or picture.count("<img") != 1:
            return picture
        if share < _ICON_SHARE and not (in_row and self.room):
            css = f"width:{share * _COLUMN_EMS:.2f}em"
        elif self.room:
            css = f"width:{_percent(share / self.room)}"
        else:
            css = f"max-width:{share * _COLUMN_EMS:.2f}em"
        return f'<span class="sized" {self.style_attribute}="{css}">{picture}</span>'

    def _formula(self, tex: str, *, block: bool) -> str:
        """`data-text` lets the web page find a quote that crosses the formula."""
        tex, tag = tex.strip(), "div" if block else "span"
        drawn = formula(tex, self.style_attribute, block=block, fallback=self.formula_fallback)
        drawn = drawn or f"<code>{escape(tex)}</code>"
        return f'<{tag} class="formula" data-text="{escape(tex)}">{drawn}</{tag}>'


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


def _percent(share: float) -> str:
    """Rounded down, so that a row never adds up to more than its line."""
    return f"{int(min(share, 1) * 1000 + 1e-6) / 10:g}%"
