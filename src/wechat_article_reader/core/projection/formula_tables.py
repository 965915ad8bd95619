"""Obsidian and GitHub draw no formula inside HTML, so an export writes a table that holds one as a GFM table."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from ..domain.document import (
    CODE,
    LABEL,
    MATH,
    Cell,
    Code,
    Container,
    Formula,
    List,
    Node,
    Paragraph,
    Row,
    Run,
    Table,
    Text,
    runs_in,
)
from ..domain.text import one_line_tex

# Spans could otherwise turn a few cells into a million.
_MAX_CELLS = 20_000
_DITTO = Cell((Paragraph((Run("〃", LABEL),)),))


def with_drawn_formulas(nodes: Iterable[Node]) -> tuple[Node, ...]:
    """Return the nodes with each such table made simple. A merged cell is written once, with `〃` in the rows below."""
    return tuple(map(_changed, nodes))


def _changed(node: Node) -> Node:
    if isinstance(node, Table):
        return node if node.simple or node.layout or not _has_formula(node) else _simple(node)
    if isinstance(node, Container):
        children: Any = with_drawn_formulas(node.children)
        return replace(node, children=children)
    return node


def _has_formula(node: Node) -> bool:
    if isinstance(node, Container):
        return any(map(_has_formula, node.children))
    return isinstance(node, Formula) or any(run.marks & MATH for run in runs_in([node]))


def _simple(table: Table) -> Table:
    height = len(table.children)
    grid: list[dict[int, Cell]] = [{} for _ in range(height)]
    for top, row in enumerate(table.children):
        left = 0
        for cell in row.children:
            while left in grid[top]:
                left += 1
            if (left + cell.colspan) * height > _MAX_CELLS:
                return table
            for covered in grid[top : top + cell.rowspan]:
                covered |= dict.fromkeys(range(left, left + cell.colspan), Cell(()))
                covered[left] = _DITTO if cell.children else Cell(())
            grid[top][left] = Cell(tuple(_paragraphs(cell.children)))
    return Table(tuple(Row(tuple(row.get(at, Cell(())) for at in range(max(row, default=0) + 1))) for row in grid))


def _paragraphs(nodes: Iterable[Node]) -> Iterator[Paragraph]:
    """Yield the blocks of a cell as lines, which are all that a GFM cell can hold."""
    for node in nodes:
        if isinstance(node, Text):
            yield Paragraph(node.runs, node.align)
        elif isinstance(node, Formula):
            yield Paragraph((Run(one_line_tex(node.text), MATH),))
        elif isinstance(node, Code):
            yield from (Paragraph((Run(line, CODE),)) for line in node.text.split("\n") if line.strip())
        elif isinstance(node, List):
            for index, item in enumerate(node.children):
                marker = Run("• " if node.start is None else f"{node.start + index}. ")
                first, *others = list(_paragraphs(item.children)) or [Paragraph(())]
                yield from (replace(first, runs=(marker, *first.runs)), *others)
        elif isinstance(node, Container):
            yield from _paragraphs(node.children)
