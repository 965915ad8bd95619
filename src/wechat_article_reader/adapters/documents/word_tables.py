"""Lay a table out on Word's grid, where every row has every column and a merged cell is repeated down its rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from unicodedata import east_asian_width

from ...core.domain.document import IMAGE_SLOT, Cell, Row, plain

_MAX_COLUMNS = 63
# In half-widths of a Chinese character.
_PADDING, _PICTURE, _WIDEST, _LONGEST_WORD = 3, 24, 40, 12
_HALF_WIDTH = 105  # twips, at the size of the TableText style
_CELL_MARGINS = 200
_EMPTY = Cell(())


@dataclass(frozen=True, slots=True)
class Place:
    cell: Cell
    column: int
    span: int
    continued: bool = False
    """The cell began in a row above."""


def grid_of(rows: Sequence[Row]) -> list[list[Place]] | None:
    """None if it has more columns than Word allows."""
    grid: list[list[Place]] = []
    starts: set[int] = set()
    above: dict[int, tuple[Place, int]] = {}  # by column: a cell, and the row before which it ends
    for index, row in enumerate(rows):
        above = {column: held for column, held in above.items() if held[1] > index}
        places, column, cells = [], 0, list(reversed(row.children))
        while cells or any(start >= column for start in above):
            if column in above:
                places.append(Place(above[column][0].cell, column, above[column][0].span, continued=True))
            else:
                cell = cells.pop() if cells else _EMPTY
                # A span stops at a cell that comes down from above.
                span = min([cell.colspan, *(start - column for start in above if start > column)])
                places.append(Place(cell, column, span))
                above |= {column: (places[-1], index + cell.rowspan)} if cell.rowspan > 1 else {}
            column += places[-1].span
        grid.append(places)
        starts |= {place.column for place in places}
        if len(starts) > _MAX_COLUMNS:
            return None
    return _squared(grid, sorted(starts)) if starts else None


def _squared(grid: list[list[Place]], starts: list[int]) -> list[list[Place]]:
    """Fill short rows up, and drop the columns in which no cell begins: `<td colspan="100">` means "to the end"."""
    rows = []
    for row in grid:
        spans = [sum(place.column <= start < place.column + place.span for start in starts) for place in row]
        places = [
            Place(each.cell, starts.index(each.column), span, each.continued)
            for each, span in zip(row, spans, strict=True)
        ]
        rows.append(places + [Place(_EMPTY, column, 1) for column in range(sum(spans), len(starts))])
    return rows


def table(grid: list[list[Place]], indent: int, room: int, content: Callable[[Cell, int], str]) -> str:
    """`content` writes a cell's paragraphs in so many twips."""
    widths, rows = _widths(grid, room), ""
    for index, row in enumerate(grid):
        repeats = index == 0 and len(grid) > 1 and all(place.cell.header for place in row)
        rows += "<w:tr><w:trPr><w:cantSplit/><w:tblHeader/></w:trPr>" if repeats else "<w:tr>"
        for place in row:
            cell, width = place.cell, sum(widths[place.column : place.column + place.span])
            merge = "<w:vMerge/>" if place.continued else '<w:vMerge w:val="restart"/>' * (cell.rowspan > 1)
            span = f'<w:gridSpan w:val="{place.span}"/>' * (place.span > 1)
            shade = '<w:shd w:val="clear" w:color="auto" w:fill="F2F2F0"/>' * cell.header
            inside = "" if place.continued else content(cell, max(width - _CELL_MARGINS, _HALF_WIDTH))
            rows += (
                f'<w:tc><w:tcPr><w:tcW w:w="{width}" w:type="dxa"/>{span}{merge}{shade}<w:vAlign w:val="center"/>'
                f"""</w:tcPr>{inside or '<w:p><w:pPr><w:pStyle w:val="TableText"/></w:pPr></w:p>'}</w:tc>"""
            )
        rows += "</w:tr>"
    columns = "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
    return (
        f'<w:tbl><w:tblPr><w:tblStyle w:val="TableGrid"/><w:tblW w:w="{sum(widths)}" w:type="dxa"/>'
        f'<w:tblInd w:w="{indent}" w:type="dxa"/><w:tblLayout w:type="fixed"/></w:tblPr>'
        f"<w:tblGrid>{columns}</w:tblGrid>{rows}</w:tbl>"
    )


def _widths(grid: list[list[Place]], room: int) -> list[int]:
    """As a browser does: each column gets room for its longest word, and the rest goes to those with most text."""
    count = sum(place.span for place in grid[0])
    least, most = [2] * count, [2] * count
    for place in (place for row in grid for place in row if place.span == 1):
        text, column = plain(place.cell), place.column
        word = max((len(each) for each in "".join(c if c.isascii() else " " for c in text).split()), default=0)
        least[column] = max(least[column], min(word, _LONGEST_WORD), min(_measure(text), 4))
        most[column] = max(most[column], least[column], min(max(map(_measure, text.split("\n"))), _WIDEST))
    spare, wanted = room / _HALF_WIDTH - sum(least) - _PADDING * count, sum(most) - sum(least)
    share = min(max(spare, 0) / wanted, 1) if wanted else 0
    sizes = [low + (high - low) * share + _PADDING for low, high in zip(least, most, strict=True)]
    return [int(room * size / sum(sizes)) for size in sizes]


def _measure(line: str) -> int:
    return sum(_PICTURE if char == IMAGE_SLOT else 2 if east_asian_width(char) in "WF" else 1 for char in line)
