"""What each route takes. Ranges are checked by Reader, the same for every front."""

from typing import TypeVar

from pydantic import BaseModel, ValidationError
from starlette.requests import Request

from ..core.domain.errors import invalid_argument
from ..core.domain.results import Format
from ..core.read.viewing import DEFAULT_LISTED, MAX_PAGE_CHARS
from ..core.summary.service import DEFAULT_LENGTH


class Pasted(BaseModel):
    text: str


class Fetch(BaseModel):
    url: str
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
    expected_revision: str | None = None
    revision: str | None = None


class ExportMany(_Switches):
    article_ids: list[str]


Model = TypeVar("Model", bound=BaseModel)


def from_query(model: type[Model], request: Request) -> Model:
    try:
        return model.model_validate({name: value for name, value in request.query_params.items() if value})
    except ValidationError as error:
        raise invalid_argument(error.errors()) from None


async def from_body(model: type[Model], request: Request) -> Model:
    try:
        return model.model_validate_json(await request.body())
    except ValidationError as error:
        raise invalid_argument(error.errors()) from None
