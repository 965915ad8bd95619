"""Nodes as Word's paragraphs. The order of the elements is the schema's: Word offers to repair any other."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from ...core.domain import document as model
from ...core.domain.bare_addresses import with_addresses_linked
from ...core.domain.document import (
    BOLD,
    CODE,
    ITALIC,
    MATH,
    STRIKE,
    SUBSCRIPT,
    SUPERSCRIPT,
    Image,
    Node,
    Run,
    TextStyle,
)
from ...core.domain.file_format import Check
from ..html.elements import address, escape, with_header
from ..html.syntax_colours import coloured
from .word_math import equation
from .word_tables import grid_of, side_by_side, table

TEXT_WIDTH = 9_026
"""Of an A4 page, in twips: a twentieth of a point."""
_STEP = 420
_LEVELS = 9
_GAP = 60
"""Between the pictures of a row. It is a widened space, since LibreOffice ignores a picture's own margins."""
_GAP_LOOK = f'<w:spacing w:val="{_GAP}"/><w:sz w:val="2"/>'
_FULL_LINE = 0.99  # a row that filled its line exactly could wrap, by rounding
_LOOKS = {BOLD: "<w:b/>", ITALIC: "<w:i/>", STRIKE: "<w:strike/>"}
_HEIGHTS = {SUPERSCRIPT: "superscript", SUBSCRIPT: "subscript"}
_COLOURS = {"keyword": "A626A4", "string": "2F7A2E", "number": "986801", "name": "2D62D4", "comment": "6B675E"}
_BREAKS = {"\n": "<w:br/>", "\t": "<w:tab/>"}


@dataclass(frozen=True, slots=True)
class Placement:
    """The style, indent and width that paragraphs get from what is around them. Lengths are in twips."""

    style: str = "BodyText"
    indent: int = 0
    width: int = TEXT_WIDTH
    depth: int = 0
    """How many lists are around them."""

    def indented(self) -> "Placement":
        """Past half of the width, deeper levels stay where they are."""
        return replace(self, indent=min(self.indent + _STEP, max(self.width // 2, self.indent)))


@dataclass(slots=True)
class Body:
    picture: Callable[[Image, int], str]
    """Gives the runs of a picture that may be so many twips wide."""
    link: Callable[[str], str]
    """Gives the attribute that leads to an address."""
    numbering: Callable[[str], int]
    """Adds a list's levels, and gives their id. Each list has its own, so that none counts on from another."""
    check: Check
    top_heading: int = 1
    """Word's level for the article's highest headings. In a book, the first level is the chapter's title."""

    def blocks(self, nodes: Sequence[Node], placement: Placement) -> Iterator[str]:
        for previous, node in zip((None, *nodes), nodes, strict=False):
            self.check()
            if isinstance(previous, model.Code) and isinstance(node, model.Code):  # or their shading would join
                yield paragraph("", "Gap")
            yield from self._block(
                node, replace(placement, style="Caption") if model.has_caption(previous) else placement
            )

    def _block(self, node: Node, placement: Placement, number: str = "") -> Iterator[str]:
        """`number` is the marker of the list item that the node begins."""
        match node:
            case model.Paragraph():
                style = "Picture" if model.is_picture(node) and not number else placement.style
                words = self._runs(node.runs, placement)
                yield paragraph(words, style, placement.indent, number, keep=model.has_caption(node), align=node.align)
            case model.Heading():
                style = f"Heading{max(node.level - 2, 0) + self.top_heading}"  # level 1 is the article's title
                yield paragraph(self._runs(node.runs, placement), style, placement.indent, number, align=node.align)
            case model.Code():
                runs = (
                    text_run(text, f'<w:color w:val="{_COLOURS[kind]}"/>' if kind else "")
                    for kind, text in coloured(node.text, node.language)
                )
                yield paragraph("".join(runs), "SourceCode", placement.indent, number)
            case model.Formula():
                drawn = equation(node.text, block=True)
                yield paragraph(
                    drawn or text_run(node.text), "Formula" if drawn else "SourceCode", placement.indent, number
                )
            case model.Rule():
                yield paragraph("", "Rule", placement.indent, number)
            case model.List():
                yield from self._list(node, placement)
            case model.Table():
                yield from self._table(node, placement)
            case _:
                yield from self.blocks(node.children, replace(placement.indented(), style="Quote"))

    def _list(self, node: model.List, placement: Placement) -> Iterator[str]:
        style = "ListParagraph" if placement.style == "BodyText" else placement.style
        inside = replace(placement.indented(), style=style, depth=placement.depth + 1)
        number = list_marker(self.numbering, node.start, min(placement.depth, _LEVELS - 1), inside.indent)
        for item in node.children:
            children = item.children
            if not children or isinstance(children[0], model.Container):  # only a paragraph can carry the marker
                children = (model.Paragraph(()), *children)
            yield from self._block(children[0], inside, number)
            yield from self.blocks(children[1:], inside)

    def _table(self, node: model.Table, placement: Placement) -> Iterator[str]:
        def content(cell: model.Cell, width: int) -> str:
            return "".join(
                self.blocks(cell.children, Placement("TableHeading" if cell.header else "TableText", 0, width))
            )

        if grid := grid_of(node.children if node.layout else with_header(node)):
            where = (placement.indent, placement.width - placement.indent, content)
            yield side_by_side(node.children[0].children, *where) if node.layout else table(grid, *where)
            yield paragraph("", "Gap")  # or two tables would join, and a cell could not end with one
        else:
            for row in node.children:
                yield from self.blocks([child for cell in row.children for child in cell.children], placement)

    def _runs(self, runs: Sequence[Run], placement: Placement) -> str:
        parts, room = [], placement.width - placement.indent
        if len(runs) > 1 and all(run.image and run.image.share for run in runs):
            return text_run(" ", _GAP_LOOK).join(self._runs([run], placement) for run in _fitted(runs, room))
        for link, group in groupby(with_addresses_linked(runs), lambda run: run.link):
            target = address(link) if link else None
            inside = "".join(self._run(run, room, bool(target)) for run in group)
            parts.append(f"<w:hyperlink {self.link(target)}>{inside}</w:hyperlink>" if target else inside)
        return "".join(parts)

    def _run(self, run: Run, room: int, linked: bool) -> str:
        if run.image:
            self.check()
            return self.picture(run.image, room)
        if run.marks & MATH and run.text.strip() and (drawn := equation(run.text, block=False)):
            return drawn
        style = "Hyperlink" if linked else "VerbatimChar" if run.marks & (CODE | MATH) else ""
        looks = [f'<w:rStyle w:val="{style}"/>'] * bool(style)
        looks += [tag for mark, tag in _LOOKS.items() if run.marks & mark]
        heights = [f'<w:vertAlign w:val="{name}"/>' for mark, name in _HEIGHTS.items() if run.marks & mark]
        return text_run(run.text, "".join([*looks, *_colour_properties(run.style or TextStyle()), *heights[:1]]))


def _fitted(runs: Sequence[Run], room: int) -> list[Run]:
    """Shrink a row of pictures so that it stays on one line, with its gaps, also in a list or a cell."""
    row = [(run, run.image, run.image.share) for run in runs if run.image and run.image.share]
    free = max(_FULL_LINE * room - _GAP * (len(row) - 1), room / 2)
    zoom = min(free / TEXT_WIDTH / sum(share for *_, share in row), 1)
    return [run._replace(image=image._replace(share=share * zoom)) for run, image, share in row]


def _colour_properties(style: TextStyle) -> Iterator[str]:
    """Yield colour, underline and highlight. The last is shading, as Word's highlighter has only 15 colours."""
    if style.colour:
        yield f'<w:color w:val="{style.colour[1:].upper()}"/>'
    if style.underline:
        yield '<w:u w:val="single"/>'
    if style.highlight:
        yield f'<w:shd w:val="clear" w:color="auto" w:fill="{style.highlight[1:].upper()}"/>'


def paragraph(
    runs: str, style: str, indent: int = 0, number: str = "", *, keep: bool = False, align: str | None = None
) -> str:
    place = number or (f'<w:ind w:left="{indent}"/>' if indent else "")  # a list's numbering has its own indent
    place += f'<w:jc w:val="{align}"/>' if align else ""
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/>{"<w:keepNext/>" * keep}{place}</w:pPr>{runs}</w:p>'


def text_run(text: str, looks: str = "") -> str:
    pieces = filter(None, re.split("([\n\t])", text))
    content = "".join(_BREAKS.get(piece) or f'<w:t xml:space="preserve">{escape(piece)}</w:t>' for piece in pieces)
    return f"<w:r>{looks and f'<w:rPr>{looks}</w:rPr>'}{content}</w:r>"


def list_marker(numbering: Callable[[str], int], start: int | None, level: int, indent: int) -> str:
    """Add a list with `numbering`, and return the property that makes a paragraph an item of it."""
    list_id = numbering(_levels(start, indent - level * _STEP))
    return f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{list_id}"/></w:numPr>'


def _levels(start: int | None, first_indent: int) -> str:
    """Return the definitions of all levels, so that the list can be indented further in Word."""
    return "".join(
        f'<w:lvl w:ilvl="{level}"><w:start w:val="{1 if start is None else start}"/>'
        f'<w:numFmt w:val="{"bullet" if start is None else "decimal"}"/>'
        f'<w:lvlText w:val="{"•◦"[level % 2] if start is None else f"%{level + 1}."}"/><w:lvlJc w:val="left"/>'
        f'<w:pPr><w:ind w:left="{max(first_indent + level * _STEP, _STEP)}" w:hanging="{_STEP}"/></w:pPr></w:lvl>'
        for level in range(_LEVELS)
    )
