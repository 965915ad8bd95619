"""The JSON routes that other programs may use. Each is one call of Reader."""

import json
import re
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from typing import Any, BinaryIO
from urllib.parse import quote

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route

from ..core.domain.errors import InvalidArgument
from ..core.domain.link import count_other_links, without_secrets
from ..core.domain.messages import local, tr
from ..core.domain.results import Done, Download, Failed, RunResult, Streamed
from ..core.domain.text import shortened
from ..core.export.options import ExportOptions
from ..core.export.target import Target
from ..core.ingest.batch import links_in
from ..core.ingest.selection import Selection
from ..core.reader import Reader
from . import arguments
from .endpoints import respond_with, route, uploaded_page

_CHUNK_BYTES = 2**20
# Clients refuse headers from 16 KB on, and an escaped Chinese character takes six bytes.
_NOTES_IN_HEADER, _NOTE_CHARS = 8, 200
# An SVG picture that is opened by itself is a document, and must not run its scripts or load anything.
_IMAGE_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox"


def attachment(name: str) -> dict[str, str]:
    plain = re.sub(r"[^\w.() -]", "_", name, flags=re.ASCII)
    return {"Content-Disposition": f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(name, safe='')}"}


def _headers(made: Download | Streamed) -> dict[str, str]:
    counts = "images_saved images_failed images_left_out media_saved media_failed".split()
    return attachment(made.name) | {f"X-{name.replace('_', '-').title()}": str(getattr(made, name)) for name in counts}


def _file(download: Download) -> Response:
    return Response(download.data, media_type=download.media_type, headers=_headers(download))


def _selection(given: dict[str, Any]) -> Selection:
    """Take the selection's fields out of a route's arguments. A source is never a file of this machine."""
    return Selection(**{name: given.pop(name) for name in arguments.Select.model_fields}, local_files=False)


def _select(reader: Reader, **given: Any) -> dict[str, Any]:
    lines: list[Done | Failed] = []
    result = reader.run(_selection(given), report=lines.append)
    return {"items": [line.as_json() for line in lines], "notes": [vars(note) for note in result.notes]}


def _export(reader: Reader, book: bool, **given: Any) -> Response:
    selection = _selection(given)
    with ExitStack() as unless_sent:
        file = unless_sent.enter_context(tempfile.TemporaryFile())
        result = reader.run(selection, ExportOptions.of(**given), Target(stream=file, book=book))
        if not (result.article_ids and result.streamed):
            raise (
                result.failures[0].error
                if result.failures
                else InvalidArgument(tr("No article was chosen. Choose at least one."))
            )
        unless_sent.pop_all()
    return _stream(file, result.streamed.media_type, _headers(result.streamed) | _run_headers(result, result.streamed))


def _run_headers(result: RunResult, made: Streamed) -> dict[str, str]:
    notes = [(note.code, local(note.message)) for note in result.notes + made.notes]
    notes += [
        (line.error.code, f"{local(line.error.message)} ({line.title or without_secrets(line.input)})")
        for line in result.failures
    ]
    listed = [{"code": code, "message": shortened(words, _NOTE_CHARS)} for code, words in notes[:_NOTES_IN_HEADER]]
    counts = {"X-Articles": str(len(result.article_ids)), "X-Articles-Failed": str(len(result.failures))}
    return counts | {"X-Notes": json.dumps(listed)}


def _record(reader: Reader, article_id: str) -> Response:
    with ExitStack() as unless_sent:
        made = reader.record(article_id, file := unless_sent.enter_context(tempfile.TemporaryFile()))
        unless_sent.pop_all()
    return _stream(file, "application/zip", attachment(made.name) | {"X-Record-SHA256": made.sha256})


def _stream(file: BinaryIO, media_type: str, headers: dict[str, str]) -> Response:
    """Send a temporary file, and close it."""

    def chunks() -> Iterator[bytes]:
        with file:
            file.seek(0)
            yield from iter(partial(file.read, _CHUNK_BYTES), b"")

    return StreamingResponse(chunks(), 200, headers | {"Content-Length": str(file.seek(0, 2))}, media_type)


def _image(found: tuple[bytes, str]) -> Response:
    return Response(found[0], media_type=found[1], headers={"Content-Security-Policy": _IMAGE_POLICY})


def _links(_: Reader, text: str) -> dict[str, Any]:
    return {"links": links_in(text), "other_links": count_other_links(text)}


async def _import_page(request: Request) -> Response:
    upload = await uploaded_page(request)
    import_page = partial(request.app.state.reader.import_page, beside=upload.beside, saved_at=upload.saved_at)
    return respond_with(await run_in_threadpool(import_page, upload.page))


ROUTES = [
    route("POST", "/api/links", arguments.Pasted, _links),
    route("POST", "/api/article/fetch", arguments.Fetch, Reader.ingest),
    Route("/api/article/import", _import_page, methods=["POST"]),
    route("GET", "/api/articles", arguments.Browse, Reader.articles),
    route("GET", "/api/article", arguments.Describe, Reader.article),
    route("DELETE", "/api/article", arguments.One, Reader.delete, lambda _: Response(status_code=204)),
    route("GET", "/api/article/markdown", arguments.Read, Reader.read),
    route("GET", "/api/article/diff", arguments.Diff, Reader.diff),
    route("GET", "/api/article/history", arguments.One, lambda reader, article_id: reader.history(article_id)),
    route("POST", "/api/article/record", arguments.One, _record),
    route("GET", "/api/article/image", arguments.Image, Reader.image_file, _image),
    route("POST", "/api/article/summarize", arguments.Summarize, Reader.summarize),
    route("GET", "/api/article/summary", arguments.One, Reader.stored_summary),
    route("POST", "/api/article/export", arguments.Export, Reader.download, _file),
    route("POST", "/api/articles/export", arguments.ExportMany, Reader.download_many, _file),
    route("POST", "/api/album", arguments.ListAlbum, lambda reader, url, **filters: reader.album(url, **filters)),
    route("POST", "/api/select", arguments.Select, _select),
    route("POST", "/api/export", arguments.Run, _export),
]
