"""What each route takes. Ranges are checked by Reader, the same for every front."""

from typing import Literal

from pydantic import BaseModel, Field

from ..core.domain.results import Format
from ..core.read.json_page import DEFAULT_LISTED, MAX_PAGE_CHARS
from ..core.summary.service import DEFAULT_LENGTH


class Pasted(BaseModel):
    text: str


class Link(BaseModel):
    url: str


class Fetch(Link):
    refresh: bool = False


class Browse(BaseModel):
    filter: str = ""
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


class _Switches(BaseModel):
    format: Format = "markdown"
    include_images: bool = False
    download_images: bool = False


class Export(One, _Switches):
    embed_images: bool = False
    no_images: bool = False
    expected_revision: str | None = None
    revision: str | None = None


class ExportMany(_Switches):
    article_ids: list[str]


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
    """The download dialog, for one article or for a selection of titles by id."""

    format: Format | Literal["book"]
    images: Literal["saved", "linked", "none"]
    summary: bool = False
    title: str = ""
    selection: dict[str, str] = {}
    article_id: str = ""
    revision: str | None = None


class SummarySettings(BaseModel):
    api_key: str = ""
    base_url: str
    model: str
    forget_key: bool = False
