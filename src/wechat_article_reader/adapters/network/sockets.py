"""Sockets whose every operation obeys one deadline, and which dial only an address that was checked."""

import socket
import ssl
from collections.abc import Callable, Iterable
from concurrent.futures import Future, wait
from contextlib import suppress
from functools import partial
from threading import Thread
from typing import Any, TypeVar

import httpcore

from ...core.domain.messages import tr
from .addresses import public_among
from .timers import SLICE_SECONDS, Deadline

# One unreachable address must leave time for the next.
CONNECT_SECONDS = 10.0

T = TypeVar("T")


class Backend(httpcore.NetworkBackend):
    """httpx's own timeouts restart with each byte that drips in. `deadline` is that of the request now being served."""

    def __init__(self, deadline: Deadline, *, public_only: bool) -> None:
        self.deadline, self._public_only = deadline, public_only

    def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,
        local_address: str | None = None,
        socket_options: Iterable[Any] | None = None,
    ) -> httpcore.NetworkStream:
        try:
            answers = _awaited(self.deadline, lambda: socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
        except (OSError, UnicodeError) as error:
            raise httpcore.ConnectError(tr("the name was not found")) from error
        addresses = list(dict.fromkeys(str(answer[4][0]) for answer in answers))
        if self._public_only:
            addresses = public_among(host, addresses)
        failure: Exception = httpcore.ConnectError(tr("the name was not found"))
        for address in addresses:
            seconds = min(self.deadline.left(), CONNECT_SECONDS)
            try:
                dial = partial(httpcore.SyncBackend().connect_tcp, address, port, seconds)
                return _Stream(_awaited(self.deadline, dial), self)
            except (httpcore.ConnectError, httpcore.ConnectTimeout) as error:
                failure = error
        raise failure


class _Stream(httpcore.NetworkStream):
    def __init__(self, stream: httpcore.NetworkStream, backend: Backend) -> None:
        self._stream, self._backend = stream, backend

    def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        while True:
            with suppress(httpcore.ReadTimeout):
                return self._stream.read(max_bytes, min(self._backend.deadline.left(), SLICE_SECONDS))

    def write(self, buffer: bytes, timeout: float | None = None) -> None:
        self._stream.write(buffer, self._backend.deadline.left())

    def close(self) -> None:
        self._stream.close()

    def start_tls(
        self, ssl_context: ssl.SSLContext, server_hostname: str | None = None, timeout: float | None = None
    ) -> httpcore.NetworkStream:
        handshake = partial(self._stream.start_tls, ssl_context, server_hostname, self._backend.deadline.left())
        return _Stream(_awaited(self._backend.deadline, handshake), self._backend)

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
