"""Tell a table of data from a table used as a frame."""

from dataclasses import dataclass, field

from ...domain.document import Cell, Code, Paragraph, Row, Table, is_picture
from ...domain.numbering import leading_number
from ..page.attributes import pixels
from .lines import Entry, Line, to_nodes
from .styles import Attributes

# A GFM row of more columns than this could not fit a block.
MAX_SIMPLE_COLUMNS = 60
_MAX_SPAN = 1_000


@dataclass(slots=True)
class DraftCell:
    header: bool
    attributes: Attributes
    entries: list[Entry] = field(default_factory=list)


def table_entries(drafts: list[list[DraftCell]]) -> list[Entry]:
    rows = [row for row in drafts if row]
    content = [entry for row in rows for cell in row for entry in cell.entries]
    if not content or _is_frame(rows, content):
        for line in content if len(content) <= 2 else ():
            if isinstance(line, Line):
                line.framed = True
        return content
    table = tuple(Row(tuple(map(_cell, row))) for row in rows)
    simple = all(
        len(row.children) <= MAX_SIMPLE_COLUMNS
        and cell.colspan == cell.rowspan == 1
        and all(isinstance(node, Paragraph) for node in cell.children)
        for row in table
        for cell in row.children
    )
    return [Table(table, simple)]


def _is_frame(rows: list[list[DraftCell]], content: list[Entry]) -> bool:
    if any(isinstance(entry, Table) for entry in content):
        return True
    if len(rows) > 1 and any(cell.header for cell in rows[0]):
        return False
    if all(len(row) == 1 for row in rows):
        return True
    # One row sets things side by side: a portrait and its words, code and its line numbers, a number and a heading.
    number = leading_number(content[0].text) if len(content) == 2 and isinstance(content[0], Line) else None
    return len(rows) == 1 and (
        (number is not None and number.alone)
        or sum(bool(cell.entries) for cell in rows[0]) == 1
        or any(len(cell.entries) > 1 for cell in rows[0])
        or any(isinstance(entry, Code) or is_picture(entry) for entry in content)
    )


def _cell(draft: DraftCell) -> Cell:
    colspan, rowspan = (min(pixels(draft.attributes.get(name)) or 1, _MAX_SPAN) for name in ("colspan", "rowspan"))
    return Cell(to_nodes(draft.entries), colspan, rowspan, draft.header)
