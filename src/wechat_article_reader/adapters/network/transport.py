"""An httpx client whose every socket operation obeys one deadline, and which dials the address that it checked."""

import socket
import ssl
from collections.abc import Callable, Iterable
from concurrent.futures import Future, wait
from contextlib import suppress
from functools import partial
from threading import Thread
from typing import Any, TypeVar

import httpcore
import httpx

from ...core.domain.errors import InvalidSettings
from .addresses import require_public
from .pacing import SLICE_SECONDS, Deadline
from .proxy import Proxy

# One unreachable address must leave time for the next.
CONNECT_SECONDS = 10.0

T = TypeVar("T")


def open_client(proxy: Proxy | None, trust: ssl.SSLContext, deadline: Deadline, *, public_only: bool) -> httpx.Client:
    """Through a proxy the name is resolved there, so the host allow-list and TLS are the guard."""
    transport = httpx.HTTPTransport(verify=trust, trust_env=False)
    # httpx offers no other way to a network backend. Its own timeouts restart with each byte that drips in.
    transport._pool = httpcore.ConnectionPool(
        ssl_context=trust,
        proxy=httpcore.Proxy(
            proxy.address, auth=proxy.login, ssl_context=trust if proxy.address.startswith("https") else None
        )
        if proxy
        else None,
        network_backend=_Backend(deadline, public_only=public_only and proxy is None),
    )
    return httpx.Client(transport=transport, timeout=None, trust_env=False)


def trusted_certificates() -> ssl.SSLContext:
    try:
        return httpx.create_ssl_context()
    except OSError as error:
        raise InvalidSettings(f"SSL_CERT_FILE does not name a file of certificates: {error}") from None


def describe_failure(error: BaseException, host: str, proxy: Proxy | None) -> str:
    route = f" through the proxy {proxy.address}" if proxy else ""
    detail = str(error) or type(error).__name__
    if is_certificate_failure(error):
        advice = "If a proxy inspects TLS, set SSL_CERT_FILE."
        return f"The certificate of {host} cannot be verified{route} ({detail}). {advice}"
    return f"The connection to {host} failed{route} ({detail}). Check the {'proxy' if proxy else 'network'}."


def is_certificate_failure(error: BaseException) -> bool:
    return "CERTIFICATE_VERIFY_FAILED" in str(error)


class _Backend(httpcore.NetworkBackend):
    def __init__(self, deadline: Deadline, *, public_only: bool) -> None:
        self._deadline, self._public_only = deadline, public_only

    def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,
        local_address: str | None = None,
        socket_options: Iterable[Any] | None = None,
    ) -> httpcore.NetworkStream:
        try:
            answers = _awaited(self._deadline, lambda: socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
        except (OSError, UnicodeError) as error:
            raise httpcore.ConnectError(f"the name {host} was not found") from error
        addresses = list(dict.fromkeys(str(answer[4][0]) for answer in answers))
        if self._public_only:
            require_public(host, addresses)
        failure: Exception = httpcore.ConnectError(f"the name {host} has no address")
        for address in addresses:
            seconds = min(self._deadline.left(), CONNECT_SECONDS)
            try:
                dial = partial(httpcore.SyncBackend().connect_tcp, address, port, seconds)
                return _Stream(_awaited(self._deadline, dial), self._deadline)
            except (httpcore.ConnectError, httpcore.ConnectTimeout) as error:
                failure = error
        raise failure


class _Stream(httpcore.NetworkStream):
    def __init__(self, stream: httpcore.NetworkStream, deadline: Deadline) -> None:
        self._stream, self._deadline = stream, deadline

    def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        while True:
            with suppress(httpcore.ReadTimeout):
                return self._stream.read(max_bytes, min(self._deadline.left(), SLICE_SECONDS))

    def write(self, buffer: bytes, timeout: float | None = None) -> None:
        self._stream.write(buffer, self._deadline.left())

    def close(self) -> None:
        self._stream.close()

    def start_tls(
        self, ssl_context: ssl.SSLContext, server_hostname: str | None = None, timeout: float | None = None
    ) -> httpcore.NetworkStream:
        handshake = partial(self._stream.start_tls, ssl_context, server_hostname, self._deadline.left())
        return _Stream(_awaited(self._deadline, handshake), self._deadline)

    def get_extra_info(self, info: str) -> Any:
        return self._stream.get_extra_info(info)


def _awaited(deadline: Deadline, call: Callable[[], T]) -> T:
    """Run a call that cannot be interrupted on a thread of its own, and give up on it at the deadline."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(call())
        except Exception as error:
            future.set_exception(error)

    Thread(target=run, daemon=True).start()
    while not wait([future], min(deadline.left(), SLICE_SECONDS)).done:
        pass
    return future.result()
