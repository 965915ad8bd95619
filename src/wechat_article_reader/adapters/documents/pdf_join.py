"""Join the PDFs that the browser printed into one book, with page numbers, bookmarks and links between them.

pypdf reads and writes each object, but its PdfWriter would hold every picture of the book in memory. Here an object
goes to the file at once, and one that is there already, such as a letter's shape or a logo, is not written again.
"""

import io
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Any, BinaryIO

from pypdf import PageObject, PdfReader, generic

from ...core.domain.file_format import Check

_NUMBER_SIZE, _NUMBER_HEIGHT = 9, 26
_DIGIT_WIDTH = 0.5  # near enough for Helvetica, in ems


@dataclass(frozen=True, slots=True)
class Section:
    """One printed PDF: the front pages, or a chapter."""

    path: Path
    title: str
    first_page: int
    """In the book, from 1."""


@dataclass(slots=True)
class _Bookmark:
    title: str
    destination: list[Any]
    children: list["_Bookmark"] = field(default_factory=list)


def page_count(path: Path) -> int:
    with path.open("rb") as file, PdfReader(file) as reader:
        return len(reader.pages)


def join(
    sections: Sequence[Section],
    total: int,
    section_of: Callable[[str], int | None],
    properties: Mapping[str, str],
    out: BinaryIO,
    check: Check,
) -> None:
    """Write the book of `total` pages. `section_of` gives the index of the section that an address leads to, if any."""
    output, bookmarks = _Output(out, total), []
    for index, section in enumerate(sections):

        def target(address: str, here: int = index) -> int | None:
            found = section_of(address)  # an article's link to itself is its source, at WeChat
            return None if found is None or found == here else sections[found].first_page

        with section.path.open("rb") as file, PdfReader(file) as reader:
            headings = _bookmarks(reader, reader.outline, section.first_page)
            copied: dict[int, Any] = {}
            for number, page in enumerate(reader.pages, section.first_page):
                check()
                output.add_page(page, number, copied, target)
        # The browser's first bookmark is the title, and holds the headings.
        inside = [*headings[0].children, *headings[1:]] if headings and index else []
        bookmarks.append(_Bookmark(section.title, _top_of(section.first_page), inside))
    output.finish(bookmarks, properties)


def _bookmarks(reader: PdfReader, outline: list[Any], first_page: int) -> list[_Bookmark]:
    """In pypdf's outline, a list holds the children of the item before it."""
    found: list[_Bookmark] = []
    for item in outline:
        if isinstance(item, list):
            found[-1].children = _bookmarks(reader, item, first_page)
        else:
            page = first_page + (reader.get_destination_page_number(item) or 0)
            found.append(_Bookmark(str(item.title), [_reference(page), *item.dest_array[1:]]))
    return found


class _Output:
    """The objects numbered 1 to `pages` are the pages, so that a link can lead to one that is not written yet."""

    def __init__(self, out: BinaryIO, pages: int) -> None:
        self._out, self._pages, self._size = out, pages, 0
        self._offsets = [0] * pages
        self._written: dict[bytes, int] = {}
        self._tree = self._reserve()
        self._write(b"%PDF-1.4\n%\xff\xff\xff\xff\n")

    def add_page(
        self, page: PageObject, number: int, copied: dict[int, Any], target: Callable[[str], int | None]
    ) -> None:
        links = []
        for link in (each.get_object() for each in page.annotations or ()):
            if address := link.get("/A", {}).get("/URI"):
                inside = target(str(address))
                action = {"/Dest": _top_of(inside)} if inside else {"/A": link["/A"]}
                kept = {key: link[key] for key in ("/Type", "/Subtype", "/F", "/Border", "/Rect") if key in link}
                links.append(self._put(self._reserve(), kept | action))
        resources, content = (self._copy(page.raw_get(key), copied) for key in ("/Resources", "/Contents"))
        font = {"/Type": _name("/Font"), "/Subtype": _name("/Type1"), "/BaseFont": _name("/Helvetica")}
        resources[_name("/Font")] = _value({**resources.get("/Font", {}), "/Number": self._shared(font)})
        label = f"{number} / {self._pages}" if number > 1 else ""
        left = (page.mediabox.width - len(label) * _NUMBER_SIZE * _DIGIT_WIDTH) / 2
        footer = f"Q .47 g BT /Number {_NUMBER_SIZE} Tf {left:.1f} {_NUMBER_HEIGHT} Td ({label}) Tj ET"
        contents = [self._shared(_stream("q")), content, self._shared(_stream(footer))]
        frame = {"/Type": _name("/Page"), "/Parent": _reference(self._tree), "/MediaBox": page.mediabox}
        self._put(number, frame | {"/Resources": resources, "/Contents": contents, "/Annots": links})

    def finish(self, bookmarks: list[_Bookmark], properties: Mapping[str, str]) -> None:
        pages = [_reference(number) for number in range(1, self._pages + 1)]
        outline = self._reserve()
        catalogue = {
            "/Type": _name("/Catalog"),
            "/Pages": self._put(self._tree, {"/Type": _name("/Pages"), "/Kids": pages, "/Count": len(pages)}),
            "/Outlines": self._put(outline, self._outline(bookmarks, outline) | {"/Count": len(bookmarks)}),
            "/PageMode": _name("/UseOutlines"),
            "/Lang": "zh-CN",
        }
        trailer = {"/Root": self._shared(catalogue), "/Info": self._shared(dict(properties))}
        start, size = self._size, len(self._offsets) + 1
        self._write(b"xref\n0 %d\n0000000000 65535 f \n" % size)
        self._write(b"".join(b"%010d 00000 n \n" % offset for offset in self._offsets))
        self._write(b"trailer\n%b\nstartxref\n%d\n%%%%EOF\n" % (_bytes(trailer | {"/Size": size}), start))

    def _outline(self, bookmarks: list[_Bookmark], parent: int) -> dict[str, Any]:
        """Write the bookmarks, and return the entries by which their parent holds them, folded."""
        numbers = [self._reserve() for _ in bookmarks]
        for number, bookmark in zip(numbers, bookmarks, strict=True):
            item = {"/Title": bookmark.title, "/Dest": bookmark.destination, "/Parent": _reference(parent)}
            beside = {"/Prev": number - 1, "/Next": number + 1}
            item |= {key: _reference(each) for key, each in beside.items() if numbers[0] <= each <= numbers[-1]}
            self._put(number, item | self._outline(bookmark.children, number))
        if not numbers:
            return {}
        return {"/First": _reference(numbers[0]), "/Last": _reference(numbers[-1]), "/Count": -len(numbers)}

    def _copy(self, value: Any, copied: dict[int, Any]) -> Any:
        """Write all that the value refers to, and return it with the book's numbers for them."""
        if isinstance(value, generic.IndirectObject):
            if value.idnum not in copied:
                copied[value.idnum] = self._shared(self._copy(value.get_object(), copied))
            return copied[value.idnum]
        if isinstance(value, dict | list):
            for key, inner in list(value.items()):  # type: ignore[union-attr]
                value[key] = self._copy(inner, copied)
        return value

    def _shared(self, value: Any) -> generic.IndirectObject:
        data = _bytes(value)
        if (digest := sha256(data).digest()) not in self._written:
            self._written[digest] = self._put(self._reserve(), data).idnum
        return _reference(self._written[digest])

    def _reserve(self) -> int:
        self._offsets.append(0)
        return len(self._offsets)

    def _put(self, number: int, value: Any) -> generic.IndirectObject:
        self._offsets[number - 1] = self._size
        self._write(b"%d 0 obj\n%b\nendobj\n" % (number, value if isinstance(value, bytes) else _bytes(value)))
        return _reference(number)

    def _write(self, data: bytes) -> None:
        self._size += len(data)
        self._out.write(data)


_name = generic.NameObject


def _reference(number: int) -> generic.IndirectObject:
    return generic.IndirectObject(number, 0, None)


def _top_of(page: int) -> list[Any]:
    return [_reference(page), _name("/XYZ"), *[generic.NullObject()] * 3]


def _stream(operators: str) -> generic.StreamObject:
    (stream := generic.DecodedStreamObject()).set_data(operators.encode())
    return stream


def _value(value: Any) -> Any:
    """Convert Python's dicts, lists, numbers and strings to pypdf's."""
    match value:
        case _ if generic.PdfObject in type(value).__mro__:
            return value
        case dict():
            return generic.DictionaryObject({_name(key): _value(inner) for key, inner in value.items()})
        case list():
            return generic.ArrayObject(map(_value, value))
    return generic.NumberObject(value) if isinstance(value, int) else generic.TextStringObject(value)


def _bytes(value: Any) -> bytes:
    _value(value).write_to_stream(buffer := io.BytesIO())
    return buffer.getvalue()
