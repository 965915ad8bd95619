"""The table of export formats. A writer's module, and the libraries that it needs, are loaded when it is first used."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from ..core.domain.file_format import FileFormat
from ..core.domain.results import Look


def _writer(module: str, name: str) -> Callable[..., None]:
    def write(*arguments: Any) -> None:
        getattr(import_module(module, __package__), name)(*arguments)

    return write


_WORD = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
_ALL_LOOKS: tuple[Look, ...] = ("styled", "plain", "original")
_ROWS = (
    FileFormat(
        "markdown",
        ".md",
        "text/markdown; charset=utf-8",
        _writer("..core.export.edition", "write_markdown"),
        looks=("plain", "styled"),
    ),
    FileFormat(
        "html",
        ".html",
        "text/html; charset=utf-8",
        _writer(".html.exported", "write_html"),
        can_embed=True,
        looks=_ALL_LOOKS,
    ),
    FileFormat("docx", ".docx", _WORD, _writer(".documents.word", "write_docx"), holds_pictures=True),
    FileFormat(
        "epub", ".epub", "application/epub+zip", None, _writer(".documents.epub", "write_epub"), holds_pictures=True
    ),
    FileFormat(
        "pdf", ".pdf", "application/pdf", _writer(".documents.pdf", "write_pdf"), holds_pictures=True, looks=_ALL_LOOKS
    ),
)
FORMATS: dict[str, FileFormat] = {row.name: row for row in _ROWS}
