"""The JSON routes: each parses its arguments, calls Reader on a worker thread, and returns the result."""

import re
from collections.abc import Callable
from typing import Any
from urllib.parse import quote

from pydantic import BaseModel
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from ..core.domain.errors import InvalidArgument
from ..core.domain.results import Download, Result
from ..core.ingest.batch import links_in, other_links_in
from ..core.reader import Reader
from . import arguments


def _json(result: Result | None) -> Response:
    return JSONResponse(result.as_json() if result else None)


def _file(download: Download) -> Response:
    plain = re.sub(r"[^\w.() -]", "_", download.name, flags=re.ASCII)
    headers = {
        "Content-Disposition": f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(download.name, safe='')}",
        "X-Images-Saved": str(download.images_saved),
        "X-Images-Failed": str(download.images_failed),
        "X-Images-Left-Out": str(download.images_left_out),
    }
    return Response(download.data, media_type=download.media_type, headers=headers)


def _image(found: tuple[bytes, str]) -> Response:
    return Response(found[0], media_type=found[1])


def _links(_: Reader, text: str) -> dict[str, Any]:
    return {"links": links_in(text), "other_links": other_links_in(text)}


def _route(
    method: str, path: str, model: type[BaseModel], call: Callable[..., Any], respond: Callable[[Any], Response] = _json
) -> Route:
    async def endpoint(request: Request) -> Response:
        given = await arguments.from_body(model, request) if method == "POST" else arguments.from_query(model, request)
        return respond(await run_in_threadpool(call, request.app.state.reader, **given.model_dump()))

    return Route(path, endpoint, methods=[method])


async def _import_page(request: Request) -> Response:
    async with request.form(max_files=1) as form:
        if not isinstance(file := form.get("file"), UploadFile):
            raise InvalidArgument("Send the saved page as the form field `file`.")
        return _json(await run_in_threadpool(request.app.state.reader.import_page, await file.read()))


ROUTES = [
    _route("POST", "/api/links", arguments.Pasted, _links, JSONResponse),
    _route("POST", "/api/article/fetch", arguments.Fetch, Reader.ingest),
    Route("/api/article/import", _import_page, methods=["POST"]),
    _route("GET", "/api/articles", arguments.Browse, Reader.articles),
    _route("GET", "/api/article", arguments.Describe, Reader.article),
    _route("DELETE", "/api/article", arguments.One, Reader.delete, lambda _: Response(status_code=204)),
    _route("GET", "/api/article/markdown", arguments.Read, Reader.read),
    _route("GET", "/api/article/image", arguments.Image, Reader.image_file, _image),
    _route("POST", "/api/article/summarize", arguments.Summarize, Reader.summarize),
    _route("GET", "/api/article/summary", arguments.One, Reader.stored_summary),
    _route("POST", "/api/article/export", arguments.Export, Reader.download, _file),
    _route("POST", "/api/articles/export", arguments.ExportMany, Reader.download_many, _file),
]
