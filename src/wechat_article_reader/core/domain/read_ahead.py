"""Make an iterator's next item on another thread, while the caller works on the last one."""

from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextvars import copy_context
from threading import Event
from typing import TypeVar

from .port_values import Progress

T = TypeVar("T")
_POLL_SECONDS = 0.1


class _Stopped(Exception):
    """The caller has given up, so the other thread makes no further request."""


def read_ahead(items: Callable[[Progress], Iterator[T]], progress: Progress) -> Generator[T, None, None]:
    """Yield the items in order. `progress` is called on the caller's thread only. Close this to stop the other."""
    stopped, latest = Event(), (0, 0, "")

    def record(done: int, total: int, message: str) -> None:
        nonlocal latest
        if stopped.is_set():
            raise _Stopped
        latest = done, total, message

    iterator, context = items(record), copy_context()

    def take() -> list[T]:
        return next(([item] for item in iterator), [])

    with ThreadPoolExecutor(1) as pool:
        try:
            coming = pool.submit(context.run, take)
            while True:
                while not wait([coming], _POLL_SECONDS).done:
                    progress(*latest)
                if not (taken := coming.result()):
                    return
                progress(*latest)
                coming = pool.submit(context.run, take)
                yield taken[0]
        finally:
            stopped.set()
