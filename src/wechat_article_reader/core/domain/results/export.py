"""What an export wrote."""

from dataclasses import dataclass, field

from ..choices import Format as Format
from ..choices import Look as Look
from ..image_failure import ImageFailure
from .article import ArticleResult, Note, Result


@dataclass(frozen=True, kw_only=True)
class Attached:
    """What every export says of its audio and video, and of the causes for which pictures failed."""

    media_saved: int = 0
    media_failed: int = 0
    media_retryable: bool = False
    """Another try may bring some of the audio and video that failed."""
    image_failures: list[ImageFailure] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class Export(Attached, ArticleResult):
    path: str
    bytes: int
    images_saved: int
    images_failed: int


@dataclass(frozen=True, kw_only=True)
class BookExport(Attached, Result):
    title: str
    article_ids: list[str]
    content_notes: list[Note]
    path: str
    bytes: int
    images_saved: int
    images_failed: int


@dataclass(frozen=True)
class Streamed(Attached):
    """What was written to a stream: a file, a ZIP or a book. `missing` has the ids that named no cached article."""

    name: str
    media_type: str
    images_saved: int
    images_failed: int
    images_left_out: int
    missing: list[str]
    notes: list[Note] = field(default_factory=list)
    """What it lacks."""


@dataclass(frozen=True)
class Download(Attached):
    """An export that is handed over instead of written: the file, or a ZIP with its images."""

    name: str
    media_type: str
    data: bytes
    images_saved: int
    images_failed: int
    images_left_out: int
