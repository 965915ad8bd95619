"""Equal work that several threads ask for at once is done once."""

from collections.abc import Callable, Hashable
from concurrent.futures import Future, wait
from threading import Lock
from typing import Generic, TypeVar

from .errors import ReaderError

T = TypeVar("T")
_POLL_SECONDS = 0.1


class InFlight(Generic[T]):
    def __init__(self) -> None:
        self._running: dict[Hashable, Future[T]] = {}
        self._lock = Lock()

    def once(self, key: Hashable, work: Callable[[], T], waiting: Callable[[], None]) -> T:
        """Do the work, or share the result or failure of the thread that is doing it. `waiting` may raise to leave."""
        while True:
            mine: Future[T] = Future()
            with self._lock:
                running = self._running.setdefault(key, mine)
            if running is mine:
                return self._lead(key, work, mine)
            while not wait([running], _POLL_SECONDS).done:
                waiting()
            # Anything else means that its caller gave up, which is no reason for this one to.
            if isinstance(running.exception(), ReaderError | None):
                return running.result()

    def _lead(self, key: Hashable, work: Callable[[], T], future: Future[T]) -> T:
        try:
            try:
                result = work()
            finally:
                with self._lock:
                    del self._running[key]
        except BaseException as error:
            future.set_exception(error)
            raise
        future.set_result(result)
        return result
