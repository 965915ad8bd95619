"""What each route of the API takes. Ranges are checked by Reader, the same for every front."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from ..core.domain.results import Format, Look
from ..core.read.json_page import DEFAULT_LISTED, MAX_PAGE_CHARS
from ..core.summary.service import DEFAULT_LENGTH


class Pasted(BaseModel):
    text: str


class Link(BaseModel):
    url: str


class Fetch(Link):
    refresh: bool = False
    keep_original: bool = False


class Dates(BaseModel):
    since: str | None = None
    until: str | None = None


class Narrowing(Dates):
    match: str | None = None
    items: str | None = None


class ListAlbum(Link, Narrowing):
    pass


class Select(Narrowing):
    """The fields of a Selection."""

    model_config = ConfigDict(extra="forbid")
    sources: list[str] = []
    all: bool = False
    filter: str = ""
    album: bool = False
    refresh: bool = False
    keep_original: bool = False


class Browse(Dates):
    filter: str = ""
    account: str | None = None
    album: str | None = None
    offset: int = 0
    limit: int = 50


class One(BaseModel):
    article_id: str


class Describe(One):
    toc_level: int = 2
    sections_cursor: int | None = None
    images_cursor: int | None = None
    expected_reading_revision: str | None = None
    sections_limit: int = DEFAULT_LISTED
    images_limit: int = DEFAULT_LISTED


class Read(One):
    expected_reading_revision: str | None = None
    cursor: int = 0
    max_chars: int = MAX_PAGE_CHARS
    include_images: bool = False
    section: str | None = None
    section_start_cursor: int | None = None


class Compare(BaseModel):
    from_revision: str | None = Field(None, alias="from")
    to_revision: str | None = Field(None, alias="to")


class Diff(One, Compare):
    pass


class Image(One):
    image_id: str
    revision: str | None = None


class Summarize(One):
    expected_revision: str | None = None
    max_length: int = DEFAULT_LENGTH


class _Options(BaseModel):
    """The options of every export. A new one is listed here alone."""

    format: Format = "markdown"
    look: Look | None = None
    media: bool = False
    include_images: bool = False
    download_images: bool = False
    embed_images: bool = False
    no_images: bool = False


class Export(One, _Options):
    expected_revision: str | None = None
    revision: str | None = None


class ExportMany(_Options):
    article_ids: list[str]


class Run(Select, _Options):
    book: bool = False
    title: str | None = None
    summary: bool = False
    revision: str | None = None


# The rest are for the page's own scripts.


class OfSeries(Narrowing):
    id: str


class Images(One):
    revision: str
    image_ids: list[str]


class OneJob(BaseModel):
    job: int


class Order(BaseModel):
    action: Literal["retry", "cancel", "dismiss"]
    job: int | None = None
    """Without one, every job that the action fits."""


class Choice(BaseModel):
    """The download dialog, for one article, a selection of titles by id, or a part of a series."""

    format: Format | Literal["book"]
    images: Literal["saved", "linked", "none"]
    look: Look | None = None
    media: bool = False
    summary: bool = False
    book: bool = False
    title: str = ""
    series: OfSeries | None = None
    selection: dict[str, str] = {}
    article_id: str = ""
    revision: str | None = None


class SummarySettings(BaseModel):
    api_key: str = ""
    base_url: str
    model: str
    forget_key: bool = False


class FolderSettings(BaseModel):
    path: str
    daily: bool = False
    colours: bool = False
    media: bool = False


class KeepOriginals(BaseModel):
    keep: bool = False


class Sync(BaseModel):
    refresh: bool | None = None
    """None for a sync that is about `article_ids`. Otherwise it is remembered."""
    article_ids: list[str] = []
    force: bool = False
