"""httpx clients on connections that are kept open, and lent to one request at a time."""

import os
import ssl
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock

import httpcore
import httpx

from ...core.domain.errors import InvalidSettings
from ...core.domain.messages import tr
from .proxy import Proxy
from .sockets import Backend
from .timers import Deadline

# Long enough to bridge the pause between two articles, and short enough that no router has forgotten the connection.
KEEP_ALIVE_SECONDS = 10.0


class Connections:
    """A host gets as many connections as it has had requests at once."""

    def __init__(self, *, public_only: bool) -> None:
        self._public_only = public_only
        self._idle: defaultdict[tuple[str, Proxy | None], list[_Connection]] = defaultdict(list)
        self._lock = Lock()

    @contextmanager
    def client(self, host: str, proxy: Proxy | None, deadline: Deadline) -> Iterator[httpx.Client]:
        with self._lock:
            idle = self._idle[host, proxy]
            kept = idle.pop() if idle else None
        # Through a proxy the name is resolved there, so the host allow-list and TLS are the guard.
        connection = kept or _Connection(proxy, Backend(deadline, public_only=self._public_only and proxy is None))
        connection.backend.deadline = deadline
        try:
            yield httpx.Client(transport=connection, timeout=None, trust_env=False)
        finally:
            with self._lock:
                self._idle[host, proxy].append(connection)

    def close(self) -> None:
        with self._lock:
            for idle in self._idle.values():
                while idle:
                    idle.pop().close()


class _Connection(httpx.BaseTransport):
    """httpx's own transport takes no network backend. This one does, and lets httpcore's exceptions through."""

    def __init__(self, proxy: Proxy | None, backend: Backend) -> None:
        trust, route = _trusted_certificates(), None
        if proxy:
            secure = proxy.address.startswith("https")
            route = httpcore.Proxy(proxy.address, auth=proxy.login, ssl_context=trust if secure else None)
        self.backend = backend
        self._pool = httpcore.ConnectionPool(
            ssl_context=trust, proxy=route, keepalive_expiry=KEEP_ALIVE_SECONDS, network_backend=backend
        )

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        if not all(kept.has_expired() for kept in self._pool.connections):
            try:
                return self._send(request)
            except (httpcore.ReadError, httpcore.WriteError, httpcore.RemoteProtocolError):
                pass  # A server may close an idle connection just as it is used again. That is no failure.
        return self._send(request)

    def _send(self, request: httpx.Request) -> httpx.Response:
        url = request.url
        target = httpcore.URL(scheme=url.raw_scheme, host=url.raw_host, port=url.port, target=url.raw_path)
        try:
            answer = self._pool.handle_request(
                httpcore.Request(request.method, target, headers=request.headers.raw, content=request.read())
            )
        except BaseException:
            self.close()  # a tunnel whose handshake failed would stay in the pool for ever
            raise
        return httpx.Response(answer.status, headers=answer.headers, stream=_Body(answer))

    def close(self) -> None:
        self._pool.close()


class _Body(httpx.SyncByteStream):
    def __init__(self, answer: httpcore.Response) -> None:
        self._answer = answer

    def __iter__(self) -> Iterator[bytes]:
        return self._answer.iter_stream()

    def close(self) -> None:
        self._answer.close()


def _trusted_certificates() -> ssl.SSLContext:
    """Make a TLS context. It is not shared: truststore locks it in a handshake, so a slow host would block all."""
    if os.environ.get("SSL_CERT_FILE") or os.environ.get("SSL_CERT_DIR"):
        try:
            return httpx.create_ssl_context()
        except OSError as error:
            message = tr("SSL_CERT_FILE does not name a file of certificates: {detail}", detail=str(error))
            raise InvalidSettings(message) from None
    import truststore

    return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
