"""The JSON routes that other programs may use. Each is one method of Reader."""

import re
from typing import Any
from urllib.parse import quote

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from ..core.domain.results import Download
from ..core.ingest.batch import links_in, other_links_in
from ..core.reader import Reader
from . import arguments
from .endpoints import respond_with, route, uploaded_page

# An SVG picture that is opened by itself is a document, and must not run its scripts or load anything.
_IMAGE_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox"


def attachment(name: str) -> dict[str, str]:
    plain = re.sub(r"[^\w.() -]", "_", name, flags=re.ASCII)
    return {"Content-Disposition": f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(name, safe='')}"}


def _file(download: Download) -> Response:
    headers = attachment(download.name) | {
        "X-Images-Saved": str(download.images_saved),
        "X-Images-Failed": str(download.images_failed),
        "X-Images-Left-Out": str(download.images_left_out),
    }
    return Response(download.data, media_type=download.media_type, headers=headers)


def _image(found: tuple[bytes, str]) -> Response:
    return Response(found[0], media_type=found[1], headers={"Content-Security-Policy": _IMAGE_POLICY})


def _links(_: Reader, text: str) -> dict[str, Any]:
    return {"links": links_in(text), "other_links": other_links_in(text)}


async def _import_page(request: Request) -> Response:
    _, page, beside = await uploaded_page(request)
    return respond_with(await run_in_threadpool(request.app.state.reader.import_page, page, beside=beside))


ROUTES = [
    route("POST", "/api/links", arguments.Pasted, _links),
    route("POST", "/api/article/fetch", arguments.Fetch, Reader.ingest),
    Route("/api/article/import", _import_page, methods=["POST"]),
    route("GET", "/api/articles", arguments.Browse, Reader.articles),
    route("GET", "/api/article", arguments.Describe, Reader.article),
    route("DELETE", "/api/article", arguments.One, Reader.delete, lambda _: Response(status_code=204)),
    route("GET", "/api/article/markdown", arguments.Read, Reader.read),
    route("GET", "/api/article/diff", arguments.Diff, Reader.diff),
    route("GET", "/api/article/image", arguments.Image, Reader.image_file, _image),
    route("POST", "/api/article/summarize", arguments.Summarize, Reader.summarize),
    route("GET", "/api/article/summary", arguments.One, Reader.stored_summary),
    route("POST", "/api/article/export", arguments.Export, Reader.download, _file),
    route("POST", "/api/articles/export", arguments.ExportMany, Reader.download_many, _file),
]
