"""The table of export formats. A writer's module, and the libraries that it needs, are loaded when it is first used."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from ..core.domain.file_format import FileFormat
from ..core.domain.results import Look

MAX_CHAPTERS = 500
"""Of a book that its reader's program loads whole. An e-reader opens an EPUB a chapter at a time."""


def _late(module: str, name: str) -> Callable[..., Any]:
    def call(*arguments: Any) -> Any:
        return getattr(import_module(module, __package__), name)(*arguments)

    return call


_OFFICE = "application/vnd.openxmlformats-officedocument"
_ALL_LOOKS: tuple[Look, ...] = ("styled", "plain", "original")
_WITH_WORKSPACE = _late(".documents.workspace", "started")
_ROWS = (
    FileFormat(
        "markdown",
        ".md",
        "text/markdown; charset=utf-8",
        write=_late("..core.export.edition", "write_markdown"),
        looks=("plain", "styled"),
    ),
    FileFormat(
        "html",
        ".html",
        "text/html; charset=utf-8",
        write=_late(".html.exported", "write_html"),
        write_book=_late(".documents.html_book", "write_html_book"),
        can_embed=True,
        looks=_ALL_LOOKS,
        max_chapters=MAX_CHAPTERS,
    ),
    FileFormat(
        "docx",
        ".docx",
        f"{_OFFICE}.wordprocessingml.document",
        write=_late(".documents.word", "write_docx"),
        write_book=_late(".documents.word", "write_docx_book"),
        holds_pictures=True,
        max_chapters=MAX_CHAPTERS,
        start=_WITH_WORKSPACE,
    ),
    FileFormat(
        "epub",
        ".epub",
        "application/epub+zip",
        write_book=_late(".documents.epub", "write_epub"),
        holds_pictures=True,
        has_cover=True,
        start=_WITH_WORKSPACE,
    ),
    FileFormat(
        "pdf",
        ".pdf",
        "application/pdf",
        write=_late(".documents.pdf", "write_pdf"),
        write_book=_late(".documents.pdf", "write_pdf_book"),
        holds_pictures=True,
        looks=_ALL_LOOKS,
        max_chapters=MAX_CHAPTERS,
        start=_WITH_WORKSPACE,
        prepare_chapter=_late(".documents.pdf", "print_chapter"),
    ),
    FileFormat("xlsx", ".xlsx", f"{_OFFICE}.spreadsheetml.sheet", write_list=_late(".documents.sheets", "write_xlsx")),
    FileFormat("csv", ".csv", "text/csv; charset=utf-8", write_list=_late(".documents.sheets", "write_csv")),
)
FORMATS: dict[str, FileFormat] = {row.name: row for row in _ROWS}
