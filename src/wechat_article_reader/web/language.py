"""Answer each request in the browser's language: templates, and the messages inside results and errors."""

import re
import secrets
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.datastructures import Headers
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from ..core.domain.messages import LANGUAGE, Language, catalogue, local

STATIC = f"/static/{secrets.token_hex(4)}"
"""Where pages find their scripts and styles. It is new at each start, so a browser may cache those."""
_WISH = re.compile(r"(?:^|,)\s*(zh|en)\b[\w-]*\s*(?:;\s*q=(\d(?:\.\d+)?))?")


class BrowserLanguage:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            wishes = _WISH.findall(Headers(scope=scope).get("accept-language", "").lower())
            best = max(wishes, key=lambda wish: float(wish[1] or 1), default=("en",))[0]
            LANGUAGE.set("zh" if best == "zh" else "en")
        await self._app(scope, receive, send)


def render(template: str, status: int = 200, /, **values: Any) -> Response:
    return HTMLResponse(_templates(LANGUAGE.get()).get_template(template).render(values), status)


def answer(value: Any, status: int = 200) -> Response:
    return JSONResponse(_localised(value), status)


def _localised(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _localised(each) for name, each in value.items()}
    if isinstance(value, list):
        return [_localised(each) for each in value]
    return local(value) if isinstance(value, str) else value


@cache
def _templates(language: Language) -> Environment:
    templates = Environment(
        loader=PackageLoader(__package__),
        extensions=["jinja2.ext.i18n"],
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.install_gettext_translations(catalogue(language))  # type: ignore[attr-defined]
    templates.filters["local"] = local
    templates.globals |= {"language": language, "static": STATIC}
    return templates
