"""The results that the library returns, and that the CLI, the web API and MCP give as JSON."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

from .errors import ReaderError
from .metadata import Kind, Metadata

Arguments = dict[str, Any]
"""The whole argument object of the call that continues a result."""
Format = Literal["markdown", "html", "docx", "epub", "pdf"]
Status = Literal["new", "changed", "unchanged", "cached"]
Outcome = Literal["added", "updated", "unchanged", "edited", "conflict", "removed"]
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


@dataclass(frozen=True)
class KeyPoint:
    text: str
    has_evidence: bool


@dataclass(frozen=True)
class Evidence:
    point: int
    quote: str
    input_start: int
    input_end: int
    cursor: int
    end_cursor: int
    section_title: str


@dataclass(frozen=True, kw_only=True)
class Summary(ArticleResult):
    reading_revision: str
    summary: str
    key_points: list[KeyPoint]
    evidence: list[Evidence]
    dropped_quotes: int
    input_hash: str
    model: str
    generated_at: str
    cached: bool


@dataclass(frozen=True, kw_only=True)
class SummaryRequest(ArticleResult):
    """All that a summary would send, and to where."""

    endpoint: str
    model: str
    input: str
    input_hash: str
    instructions: str


@dataclass(frozen=True)
class Change:
    """`before` and `after` are Markdown. One is empty where something was added or removed."""

    kind: Literal["added", "removed", "changed"]
    section_title: str
    before: str
    after: str


@dataclass(frozen=True, kw_only=True)
class Diff(Result):
    article_id: str
    from_revision: str | None
    """`from` in JSON. None where there is no earlier revision."""
    to_revision: str
    changes: list[Change]

    def as_json(self) -> dict[str, Any]:
        return {name.removesuffix("_revision"): value for name, value in asdict(self).items()}


@dataclass(frozen=True)
class Listed:
    article_id: str
    url: str | None
    title: str | None
    account: str | None
    author: str | None
    published: str | None
    kind: Kind
    fetched_at: str
    gone: Gone | None = None


@dataclass(frozen=True, kw_only=True)
class Listing(Result):
    items: list[Listed]
    total: int
    source_trust: Literal["untrusted_web_content"] = "untrusted_web_content"


@dataclass(frozen=True, kw_only=True)
class Deletion(Result):
    article_id: str
    title: str | None
    deleted: bool
    revisions: int
    summaries: int
    images: int
    source_trust: Literal["untrusted_web_content"] = "untrusted_web_content"


@dataclass(frozen=True)
class AlbumItem:
    title: str
    url: str
    published: str | None


@dataclass(frozen=True, kw_only=True)
class Album(Result):
    id: str
    title: str | None
    account: str | None
    url: str
    items: list[AlbumItem]
    """Oldest first."""
    unlisted: int = 0
    """How many more articles the album states than WeChat lists. They may have been deleted or hidden."""


@dataclass(frozen=True, kw_only=True)
class Synced(Result):
    article_id: str
    title: str | None
    path: str
    outcome: Outcome
    gone: Gone | None
    remark: str = ""
    """What a person should be told beside it, such as how to see the author's side of a conflict. Not in the JSON."""

    def as_json(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if name != "remark"}


@dataclass(frozen=True, kw_only=True)
class Failed(Result):
    """One source of many that gave no article."""

    input: str
    error: ReaderError

    def as_json(self) -> dict[str, Any]:
        return {"input": self.input, "error": self.error.as_json()}


@dataclass(frozen=True)
class OperationReport:
    """Figures that were not measured are None. The percentiles leave out cache hits."""

    operation: str
    count: int
    cache_hits: int | None
    failures: dict[str, int]
    retries: int
    p50_ms: int | None
    p95_ms: int | None
    tokens: int | None


@dataclass(frozen=True)
class CacheSize:
    articles: int
    revisions: int
    images: int
    summaries: int
    bytes: int


@dataclass(frozen=True, kw_only=True)
class Report(Result):
    days: int
    cache: CacheSize
    operations: list[OperationReport]
