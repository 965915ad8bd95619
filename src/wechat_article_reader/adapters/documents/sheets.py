"""A list of articles as an .xlsx or .csv file, and the links in such a file."""

import codecs
import csv
import io
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator
from datetime import date, datetime
from typing import BinaryIO
from xml.etree.ElementTree import Element, ParseError, fromstring
from zipfile import BadZipFile, ZipFile

from ...core.domain.errors import InvalidFile
from ...core.domain.file_format import Check, Sheet
from ...core.domain.link import find_links
from ...core.domain.messages import catalogue, tr
from ...core.export.book_list import COLUMNS

MAX_PART_BYTES = 100 * 2**20
_MAX_LINKS, _MAX_LINK_CHARS = 65_530, 2_079  # Excel's
# Excel runs a CSV's cell that begins with one of these, also in their Chinese widths.
_FORMULA = re.compile(r"\s*[-=+@－＝＋＠]")
_MIN_HEADINGS = 8  # of our ten. Anyone's list may have a title, an account, an author, a date and a link
_OLD_OR_LOCKED = b"\xd0\xcf\x11\xe0"
_WORKSHEET = re.compile(r"xl/worksheets/[^/]+\.xml")


def write_xlsx(sheet: Sheet, out: BinaryIO, check: Check) -> None:
    from xlsxwriter import Workbook  # type: ignore[import-untyped]

    with Workbook(out, {"in_memory": True}) as workbook:
        # Not the time of writing, so that the same articles give the same file.
        workbook.set_properties({"title": sheet.title, "created": datetime(2000, 1, 1)})
        page = workbook.add_worksheet()
        number, day = (workbook.add_format({"num_format": each, "align": "left"}) for each in ("0", "yyyy-mm-dd"))
        heading = workbook.add_format({"bold": True, "bg_color": "#F2F2F0", "bottom": 1})
        for index, column in enumerate(sheet.columns):
            page.set_column(index, index, column.width)
            page.write_string(0, index, column.name, heading)
        row = 0
        for row, values in enumerate(sheet.rows, 1):
            check()
            for index, value in enumerate(values):
                if isinstance(value, date):
                    page.write_datetime(row, index, value, day)
                elif isinstance(value, int):
                    page.write_number(row, index, value, number)
                elif value and sheet.columns[index].holds_links and row <= _MAX_LINKS and len(value) <= _MAX_LINK_CHARS:
                    page.write_url(row, index, value)
                elif value:  # XlsxWriter takes `<r>…</r>` for XML of its own, unless something follows
                    page.write_string(row, index, value + " " * value.endswith("</r>"))
        page.freeze_panes(1, 0)
        page.autofilter(0, 0, row, len(sheet.columns) - 1)


def write_csv(sheet: Sheet, out: BinaryIO, check: Check) -> None:
    """Write UTF-8 with a byte-order mark, without which Chinese Excel reads it as GBK."""
    rows = csv.writer(codecs.getwriter("utf-8-sig")(out))
    rows.writerow(column.name for column in sheet.columns)
    for values in sheet.rows:
        check()
        rows.writerow(f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value for value in values)


def links_in(data: bytes) -> list[str] | None:
    """Return a spreadsheet's links in order, with "" for each row of our own list that has none.

    Of our own lists only the link column is read, since a title or a summary can name other articles.
    None means that it is neither a workbook nor our CSV, and is to be read as text.
    """
    if data.startswith(_OLD_OR_LOCKED):
        raise InvalidFile(tr("The file is an old .xls workbook, or has a password. Save it as .xlsx or .csv."))
    if not data.startswith(b"PK\x03\x04"):
        return _link_column(_csv_rows(data))
    try:
        with ZipFile(io.BytesIO(data)) as workbook:
            sheets = list(_worksheets(workbook))
    except (BadZipFile, KeyError, IndexError, ValueError, ParseError, RuntimeError, zlib.error) as error:
        raise InvalidFile(tr("The file is not a whole .xlsx workbook. Save it again as .xlsx or .csv.")) from error
    return [link for rows in sheets for link in _link_column(rows) or _every_link(rows)]


def _link_column(rows: list[dict[str, str]]) -> list[str] | None:
    """Return None unless the rows are a list of ours, in either language."""
    ours = {name: each for each in COLUMNS for name in (each.name, catalogue("zh").gettext(each.name))}
    found = {ours[name]: column for column, name in rows[0].items() if name in ours} if rows else {}
    columns = [column for each, column in found.items() if each.holds_links]
    if not columns or len(found) < _MIN_HEADINGS:
        return None
    cells = (row.get(columns[0], "") for row in rows[1:] if any(row.values()))
    return [link for cell in cells for link in dict.fromkeys(find_links(cell) or [""])]


def _every_link(rows: list[dict[str, str]]) -> list[str]:
    return [link for row in rows for link in dict.fromkeys(find_links(" ".join(row.values())))]


def _csv_rows(data: bytes) -> list[dict[str, str]]:
    from charset_normalizer import from_bytes

    text = str(from_bytes(data, cp_isolation=["utf_8", "gb18030", "utf_16"]).best() or "")
    try:
        return [
            {str(index): cell for index, cell in enumerate(row)} for row in csv.reader(io.StringIO(text, newline=""))
        ]
    except csv.Error:
        return []


def _worksheets(workbook: ZipFile) -> Iterator[list[dict[str, str]]]:
    """Yield each sheet's rows, with the cells by their columns. A cell that is a link has the address as its text."""
    names = workbook.namelist()

    def elements(name: str, tag: str) -> list[Element]:
        if name in names and workbook.getinfo(name).file_size > MAX_PART_BYTES:
            raise InvalidFile(tr("The workbook has more than {limit:,} bytes of text.", limit=MAX_PART_BYTES))
        return fromstring(workbook.read(name)).findall(f".//{{*}}{tag}") if name in names else []

    workbook.getinfo("xl/workbook.xml")  # any other ZIP fails here
    shared = ["".join(each.itertext()) for each in elements("xl/sharedStrings.xml", "si")]
    for name in sorted(filter(_WORKSHEET.fullmatch, names), key=lambda name: (len(name), name)):
        relations = elements(name.replace("worksheets/", "worksheets/_rels/") + ".rels", "Relationship")
        addresses = {each.get("Id"): each.get("Target", "") for each in relations}
        behind = defaultdict[str | None, str](str)
        for link in elements(name, "hyperlink"):
            behind[link.get("ref")] = next(
                (addresses.get(link.get(key), "") for key in link.attrib if "}id" in key), ""
            )
        rows = []
        for row in elements(name, "row"):
            cells = {}
            for index, cell in enumerate(row.findall("{*}c")):
                text = shared[int(cell.findtext("{*}v", ""))] if cell.get("t") == "s" else " ".join(cell.itertext())
                column = cell.get("r", "").rstrip("0123456789") or str(index)
                cells[column] = text if find_links(text) else behind[cell.get("r")] or text
            rows.append(cells)
        yield rows
