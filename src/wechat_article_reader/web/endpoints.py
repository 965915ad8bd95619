"""A route parses its arguments, calls a function on a worker thread, and makes a response of the result."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from ..core.domain.errors import InvalidArgument, invalid_argument
from ..core.domain.messages import tr
from ..core.wechat.page.saved import Beside
from .language import answer

MAX_FILES = 5_000
Model = TypeVar("Model", bound=BaseModel)


class _UploadFields(BaseModel):
    saved_at: datetime | None = None
    group: int | None = None


@dataclass(frozen=True)
class Upload:
    name: str
    page: bytes
    beside: Beside
    saved_at: datetime | None
    group: int | None
    """That of the files which were dropped together with it."""


def respond_with(result: Any) -> Response:
    if isinstance(result, Response):
        return result
    return answer(result.as_json() if hasattr(result, "as_json") else result)


def route(
    method: str,
    path: str,
    model: type[BaseModel],
    call: Callable[..., Any],
    respond: Callable[[Any], Response] = respond_with,
    *,
    on: str = "reader",
) -> Route:
    """`call` gets the part of the application's state that `on` names, and then the arguments by name."""

    async def endpoint(request: Request) -> Response:
        given = await _from_body(model, request) if method == "POST" else from_query(model, request)
        return respond(await run_in_threadpool(call, getattr(request.app.state, on), **dict(given)))

    return Route(path, endpoint, methods=[method])


def from_query(model: type[Model], request: Request) -> Model:
    return _from_fields(model, request.query_params)


def _from_fields(model: type[Model], fields: Mapping[str, object]) -> Model:
    try:
        return model.model_validate({name: value for name, value in fields.items() if value})
    except ValidationError as error:
        raise invalid_argument(error.errors()) from None


async def _from_body(model: type[Model], request: Request) -> Model:
    try:
        return model.model_validate_json(await request.body())
    except ValidationError as error:
        raise invalid_argument(error.errors()) from None


async def uploaded_page(request: Request) -> Upload:
    """Read the form's `file`, and the files `beside` it, each at its `path`."""
    async with request.form(max_files=MAX_FILES, max_fields=MAX_FILES) as form:
        if not isinstance(page := form.get("file"), UploadFile):
            raise InvalidArgument(tr("Send the saved page as the form field `file`."))
        pairs = zip(form.getlist("path"), form.getlist("beside"), strict=False)
        files = {str(path): await file.read() for path, file in pairs if isinstance(file, UploadFile)}
        given = _from_fields(_UploadFields, form)
        return Upload(page.filename or "", await page.read(), files.get, given.saved_at, given.group)
