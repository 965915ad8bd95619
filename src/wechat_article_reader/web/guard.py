"""Keep other sites in the user's browser from reading or driving this one, and cap what is uploaded."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ..core.domain.errors import InvalidArgument, TooLarge
from ..core.domain.messages import tr
from ..core.ingest.arrival import MAX_SAVED_BYTES
from .language import STATIC, answer

MAX_JSON_BYTES = 4 * 2**20

_UPLOADS = ("/api/article/import", "/api/page/files")
_OWN_HOST = re.compile(r"(?:127\.0\.0\.1|localhost|\[::1\])(?::\d+)?", re.IGNORECASE)
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_KEEP = {"Cache-Control": "max-age=86400, immutable"}


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers, received = Headers(scope=scope), 0
        limit = MAX_SAVED_BYTES if scope["path"] in _UPLOADS else MAX_JSON_BYTES
        stated = int(length) if (length := headers.get("content-length", "")).isdecimal() else 0

        async def capped() -> Message:
            nonlocal received
            if stated <= limit:
                message = await receive()
                if (received := received + len(message.get("body", b""))) <= limit:
                    return message
            raise TooLarge(tr("The upload has more than {limit:,} bytes, and was not read.", limit=limit))

        async def hardened(message: Message) -> None:
            if message["type"] == "http.response.start":
                is_static = scope["path"].startswith(f"{STATIC}/") and message["status"] == 200
                for name, value in (_HEADERS | _KEEP if is_static else _HEADERS).items():
                    MutableHeaders(scope=message).setdefault(name, value)
            await send(message)

        if reason := _refusal(scope["path"], headers):
            return await answer({"error": InvalidArgument(reason).as_json()}, 403)(scope, receive, hardened)
        return await self._app(scope, capped, hardened)


def _refusal(path: str, headers: Headers) -> str | None:
    host = headers.get("host", "")
    if not _OWN_HOST.fullmatch(host):  # DNS rebinding: another site's name, pointed at this machine
        return tr("This page answers only to 127.0.0.1 and localhost.")
    # Anyone may link to a page. An <img> sends no Origin, so the browser's other two headers speak for it.
    own = f"http://{host}"
    foreign = (
        headers.get("origin", own) != own
        or headers.get("sec-fetch-site", "none") not in ("same-origin", "none")
        or not (headers.get("referer", own) + "/").startswith(own + "/")
    )
    return tr("Another site may not use this page's API.") if foreign and path.startswith("/api/") else None
