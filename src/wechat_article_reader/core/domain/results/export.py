"""What an export wrote."""

from dataclasses import dataclass
from typing import Literal

from .article import ArticleResult, Note, Result

Format = Literal["markdown", "html", "docx", "epub", "pdf", "xlsx", "csv"]
Look = Literal["plain", "styled", "original"]


@dataclass(frozen=True, kw_only=True)
class Export(ArticleResult):
    path: str
    bytes: int
    images_saved: int
    images_failed: int


@dataclass(frozen=True, kw_only=True)
class BookExport(Result):
    title: str
    article_ids: list[str]
    content_notes: list[Note]
    path: str
    bytes: int
    images_saved: int
    images_failed: int


@dataclass(frozen=True)
class Streamed:
    """What was written to a stream: a file, a ZIP or a book. `missing` has the ids that named no cached article."""

    name: str
    media_type: str
    images_saved: int
    images_failed: int
    images_left_out: int
    missing: list[str]


@dataclass(frozen=True)
class Download:
    """An export that is handed over instead of written: the file, or a ZIP with its images."""

    name: str
    media_type: str
    data: bytes
    images_saved: int
    images_failed: int
    images_left_out: int
