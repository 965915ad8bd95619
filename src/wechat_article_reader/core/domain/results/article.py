"""An article, its pages and its pictures, and what all results share."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

from ..metadata import Metadata

Arguments = dict[str, Any]
"""The whole argument object of the call that continues a result."""
Status = Literal["new", "changed", "unchanged", "cached"]
Origin = Literal["fetched", "imported", "unknown"]
"""`unknown` is for what storage formats 1 and 2 held."""
Scope = Literal["article", "page", "export"]


@dataclass(frozen=True, kw_only=True)
class Result:
    def as_json(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True)
class Note:
    code: str
    message: str
    scope: Scope = "article"


@dataclass(frozen=True, kw_only=True)
class ArticleResult(Result):
    article_id: str
    revision: str
    content_notes: list[Note]
    source_trust: Literal["untrusted_web_content"] = "untrusted_web_content"


@dataclass(frozen=True)
class Section:
    title: str
    level: int
    start_cursor: int
    end_cursor: int
    chars: int


@dataclass(frozen=True)
class ImageRef:
    image_id: str
    block_cursor: int
    url: str
    caption: str | None
    width: int | None
    height: int | None


@dataclass(frozen=True)
class SectionsPage:
    items: list[Section]
    total: int
    next: Arguments | None


@dataclass(frozen=True)
class ImagesPage:
    items: list[ImageRef]
    total: int
    next: Arguments | None


@dataclass(frozen=True)
class OutlineLine:
    """A line that could have been a heading, and the rule that took it (with a `level`) or refused it."""

    text: str
    level: int | None
    rule: str
    why: str


@dataclass(frozen=True)
class Gone:
    """A refresh found the article deleted, blocked or moved. `code` is that error's."""

    code: str
    since: str


@dataclass(frozen=True)
class RevisionRef:
    revision: str
    fetched_at: str
    first_seen_at: str = ""
    last_seen_at: str = ""
    """For an import, the time of saving, whereas `fetched_at` is when it was imported."""


@dataclass(frozen=True, kw_only=True)
class Article(ArticleResult, Metadata):
    url: str | None
    reading_revision: str
    word_count: int
    block_count: int
    image_count: int
    first_cached_at: str
    fetched_at: str
    revisions: list[RevisionRef]
    sections_page: SectionsPage
    images_page: ImagesPage
    next_read: Arguments
    status: Status = "cached"
    gone: Gone | None = None


@dataclass(frozen=True, kw_only=True)
class Page(ArticleResult):
    reading_revision: str
    cursor: int
    next_cursor: int | None
    has_more: bool
    end_of_article: bool
    next_read: Arguments | None
    content_markdown: str
    chars: int
    word_count: int
    block_count: int
    section_title: str | None
    section_end_cursor: int | None
    sections_in_page: list[Section]
    omitted_sections: int
    images: ImagesPage
    image_count: int
    omitted_images: int
    image_content_read: bool = False


@dataclass(frozen=True)
class Passage:
    """Blocks `start_cursor` to `end_cursor` (exclusive) as sanitised HTML."""

    start_cursor: int
    end_cursor: int
    html: str
    caption: bool


@dataclass(frozen=True)
class CropRegion:
    """Edges in percent of the picture's width and height."""

    left: float
    top: float
    right: float
    bottom: float


@dataclass(frozen=True, kw_only=True)
class Picture(ArticleResult):
    """One image of an article. `data` holds pixels only when they were asked for, and is no part of the JSON."""

    reading_revision: str
    image_id: str
    block_cursor: int
    url: str
    caption: str | None
    width: int | None
    height: int | None
    cached: bool
    media_type: str | None
    animated: bool | None
    slices: list[CropRegion]
    crop_region: CropRegion | None = None
    image_content_read: bool = False
    notice: str | None = None
    data: bytes | None = None

    def as_json(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if name != "data"}
