"""Lay a table out on Word's grid, where every row has every column and a merged cell is repeated down its rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from unicodedata import east_asian_width

from ...core.domain.document import IMAGE_SLOT, Cell, Row, plain

_MAX_COLUMNS = 63
# In half-widths of a Chinese character.
_PADDING, _PICTURE, _WIDEST, _LONGEST_WORD = 3, 24, 40, 12
_HALF_WIDTH = 105  # twips, at the size of the TableText style
_CELL_MARGINS, _LAYOUT_MARGINS = 200, 80
_NO_TEXT = '<w:p><w:pPr><w:pStyle w:val="TableText"/></w:pPr></w:p>'
_EMPTY = Cell(())


@dataclass(frozen=True, slots=True)
class Slot:
    """A cell's position in one row of the grid."""

    cell: Cell
    column: int
    span: int
    continued: bool = False
    """The cell began in a row above."""


def grid_of(rows: Sequence[Row]) -> list[list[Slot]] | None:
    """Return the slots of each row, or None if the table has more columns than Word allows."""
    grid: list[list[Slot]] = []
    starts: set[int] = set()
    above: dict[int, tuple[Slot, int]] = {}  # by column: a cell, and the row before which it ends
    for index, row in enumerate(rows):
        above = {column: held for column, held in above.items() if held[1] > index}
        slots, column, cells = [], 0, list(reversed(row.children))
        while cells or any(start >= column for start in above):
            if column in above:
                slots.append(Slot(above[column][0].cell, column, above[column][0].span, continued=True))
            else:
                cell = cells.pop() if cells else _EMPTY
                # A span stops at a cell that comes down from above.
                span = min([cell.colspan, *(start - column for start in above if start > column)])
                slots.append(Slot(cell, column, span))
                above |= {column: (slots[-1], index + cell.rowspan)} if cell.rowspan > 1 else {}
            column += slots[-1].span
        grid.append(slots)
        starts |= {slot.column for slot in slots}
        if len(starts) > _MAX_COLUMNS:
            return None
    return _squared(grid, sorted(starts)) if starts else None


def _squared(grid: list[list[Slot]], starts: list[int]) -> list[list[Slot]]:
    """Fill short rows up, and drop the columns in which no cell begins: `<td colspan="100">` means "to the end"."""
    rows = []
    for row in grid:
        spans = [sum(slot.column <= start < slot.column + slot.span for start in starts) for slot in row]
        slots = [
            Slot(each.cell, starts.index(each.column), span, each.continued)
            for each, span in zip(row, spans, strict=True)
        ]
        rows.append(slots + [Slot(_EMPTY, column, 1) for column in range(sum(spans), len(starts))])
    return rows


def table(grid: list[list[Slot]], indent: int, room: int, content: Callable[[Cell, int], str]) -> str:
    """Write a table with lines. `content` writes a cell's paragraphs in so many twips."""
    widths, rows = _widths(grid, room), ""
    for index, row in enumerate(grid):
        repeats = index == 0 and len(grid) > 1 and all(slot.cell.header for slot in row)
        rows += "<w:tr><w:trPr><w:cantSplit/><w:tblHeader/></w:trPr>" if repeats else "<w:tr>"
        for slot in row:
            cell, width = slot.cell, sum(widths[slot.column : slot.column + slot.span])
            merge = "<w:vMerge/>" if slot.continued else '<w:vMerge w:val="restart"/>' * (cell.rowspan > 1)
            span = f'<w:gridSpan w:val="{slot.span}"/>' * (slot.span > 1)
            shade = '<w:shd w:val="clear" w:color="auto" w:fill="F2F2F0"/>' * cell.header
            inside = "" if slot.continued else content(cell, max(width - _CELL_MARGINS, _HALF_WIDTH))
            rows += (
                f'<w:tc><w:tcPr><w:tcW w:w="{width}" w:type="dxa"/>{span}{merge}{shade}<w:vAlign w:val="center"/>'
                f"</w:tcPr>{inside or _NO_TEXT}</w:tc>"
            )
        rows += "</w:tr>"
    return _table("TableGrid", widths, indent, rows)


def side_by_side(cells: Sequence[Cell], indent: int, room: int, content: Callable[[Cell, int], str]) -> str:
    """Write a row of columns without lines, each as wide as its share."""
    shares = [cell.share or 1 / len(cells) for cell in cells]
    widths = [int(room * share / max(sum(shares), 1)) for share in shares]
    row = "".join(
        f'<w:tc><w:tcPr><w:tcW w:w="{width}" w:type="dxa"/></w:tcPr>'
        f"{content(cell, max(width - _LAYOUT_MARGINS, _HALF_WIDTH)) or _NO_TEXT}</w:tc>"
        for cell, width in zip(cells, widths, strict=True)
    )
    return _table("Layout", widths, indent, f"<w:tr>{row}</w:tr>")


def _table(style: str, widths: list[int], indent: int, rows: str) -> str:
    columns = "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
    return (
        f'<w:tbl><w:tblPr><w:tblStyle w:val="{style}"/><w:tblW w:w="{sum(widths)}" w:type="dxa"/>'
        f'<w:tblInd w:w="{indent}" w:type="dxa"/><w:tblLayout w:type="fixed"/></w:tblPr>'
        f"<w:tblGrid>{columns}</w:tblGrid>{rows}</w:tbl>"
    )


def _widths(grid: list[list[Slot]], room: int) -> list[int]:
    """Return the columns' widths: each gets room for its longest word, and the rest goes to those with most text."""
    count = sum(slot.span for slot in grid[0])
    least, most = [2] * count, [2] * count
    for slot in (slot for row in grid for slot in row if slot.span == 1):
        text, column = plain(slot.cell), slot.column
        word = max((len(each) for each in "".join(c if c.isascii() else " " for c in text).split()), default=0)
        least[column] = max(least[column], min(word, _LONGEST_WORD), min(_measure(text), 4))
        most[column] = max(most[column], least[column], min(max(map(_measure, text.split("\n"))), _WIDEST))
    spare, wanted = room / _HALF_WIDTH - sum(least) - _PADDING * count, sum(most) - sum(least)
    share = min(max(spare, 0) / wanted, 1) if wanted else 0
    sizes = [low + (high - low) * share + _PADDING for low, high in zip(least, most, strict=True)]
    return [int(room * size / sum(sizes)) for size in sizes]


def _measure(line: str) -> int:
    return sum(_PICTURE if char == IMAGE_SLOT else 2 if east_asian_width(char) in "WF" else 1 for char in line)
