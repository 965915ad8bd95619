"""Time: the deadline of one call, and the pause between two article requests."""

import time
from collections.abc import Callable
from threading import Lock

# Waits are cut into slices of this length, so that Ctrl-C and cancellation take effect soon, on Windows too.
SLICE_SECONDS = 0.2


class DeadlinePassed(Exception):
    """The call's total time is used up."""


class Deadline:
    def __init__(self, seconds: float, waiting: Callable[[], None]) -> None:
        self._seconds, self._waiting = seconds, waiting
        self.renew()

    def renew(self) -> None:
        self._end = time.monotonic() + self._seconds

    def left(self) -> float:
        """Return the seconds that remain. Raises if there are none, or if the caller has cancelled."""
        self._waiting()
        if (left := self._end - time.monotonic()) <= 0:
            raise DeadlinePassed
        return left

    def check(self) -> None:
        self.left()

    def sleep(self, seconds: float) -> None:
        until = time.monotonic() + seconds
        while (rest := until - time.monotonic()) > 0:
            time.sleep(min(rest, self.left(), SLICE_SECONDS))


class Pacer:
    def __init__(self, interval: float) -> None:
        self._interval = interval
        self._next = 0.0
        self._lock = Lock()

    def wait_turn(self, waiting: Callable[[], None]) -> None:
        while True:
            with self._lock:
                if (rest := self._next - time.monotonic()) <= 0:
                    self._next = time.monotonic() + self._interval
                    return
            waiting()
            time.sleep(min(rest, SLICE_SECONDS))

    def mark(self) -> None:
        """Count the pause from now, when a request has just been answered."""
        with self._lock:
            self._next = time.monotonic() + self._interval
