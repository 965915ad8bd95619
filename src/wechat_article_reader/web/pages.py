"""The two pages, rendered on the server in the browser's language."""

import math
import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any
from urllib.parse import urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from ..core.read.viewing import MAX_LISTED
from ..core.reader import Reader
from . import arguments

PAGE_SIZE = 20
WORDS_PER_MINUTE = 400

_TEMPLATES = Environment(
    loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined, trim_blocks=True
)
_PREFERENCE = re.compile(r"(?:^|,)\s*(zh|en)\b[\w-]*\s*(?:;\s*q=(\d(?:\.\d+)?))?")


@cache
def words(language: str) -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath(f"words/{language}.toml").read_text(encoding="utf-8"))


def render(request: Request, template: str, status: int = 200, **values: Any) -> Response:
    wishes = _PREFERENCE.findall(request.headers.get("accept-language", "").lower())
    language = max(wishes, key=lambda wish: float(wish[1] or 1), default=("en",))[0]
    return HTMLResponse(_TEMPLATES.get_template(template).render(t=words(language), **values), status)


def _library(request: Request) -> Response:
    reader: Reader = request.app.state.reader
    asked = arguments.from_query(arguments.Browse, request)
    offset = asked.offset
    listing = reader.articles(filter=asked.filter, offset=offset, limit=PAGE_SIZE)
    if listing.total and not listing.items:  # the last page was emptied
        offset = (listing.total - 1) // PAGE_SIZE * PAGE_SIZE
        listing = reader.articles(filter=asked.filter, offset=offset, limit=PAGE_SIZE)
    return render(request, "library.html", listing=listing, filter=asked.filter, offset=offset, size=PAGE_SIZE)


def _article(request: Request) -> Response:
    reader: Reader = request.app.state.reader
    name, revision = request.path_params["article_id"], request.query_params.get("revision") or None
    article = reader.article(name, revision=revision, toc_level=4, sections_limit=MAX_LISTED)
    this = {"article_id": article.article_id, "revision": article.revision}

    def image_address(image_id: str) -> str:
        return f"/api/article/image?{urlencode({**this, 'image_id': image_id})}"

    summary = reader.stored_summary(article.article_id, revision=article.revision)
    return render(
        request,
        "article.html",
        article=article,
        current=revision is None or article.revision == reader.article(name).revision,
        passages=reader.passages(article.article_id, revision=article.revision, image_address=image_address),
        minutes=max(1, math.ceil(article.word_count / WORDS_PER_MINUTE)),
        summary=summary.as_json() if summary else None,
        service=reader.summary_service,
    )


def _stylesheet(request: Request) -> Response:
    return Response(request.app.state.reader.stylesheet(), media_type="text/css")


ROUTES = [Route("/", _library), Route("/articles/{article_id}", _article), Route("/static/prose.css", _stylesheet)]
