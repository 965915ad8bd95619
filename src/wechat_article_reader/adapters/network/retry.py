"""When to try a request again."""

import time
from collections.abc import Callable, Mapping
from email.utils import mktime_tz, parsedate_tz
from typing import TypeVar

from ...core.domain.errors import ReaderError
from .timers import Deadline

FIRST_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS = 0.5, 8.0

T = TypeVar("T")


class Transient(Exception):
    """A failure that may pass in a moment. `error` is what the caller is told if it does not."""

    def __init__(self, error: ReaderError, pause: float = 0) -> None:
        self.error, self.pause = error, pause


def with_retries(attempt: Callable[[], T], retries: int, deadline: Deadline) -> T:
    back_off = FIRST_PAUSE_SECONDS
    while True:
        try:
            return attempt()
        except Transient as failure:
            pause = max(back_off, failure.pause)
            if not retries or pause >= deadline.left():
                raise failure.error from failure.__cause__
        deadline.sleep(pause)
        retries, back_off = retries - 1, min(back_off * 2, LONGEST_PAUSE_SECONDS)


def is_passing(status: int) -> bool:
    return status in (408, 429) or status >= 500


def asked_pause(headers: Mapping[str, str]) -> float:
    """Return the seconds in Retry-After, which is `120` or `Fri, 01 Jan 2100 00:00:00 GMT`."""
    stated = headers.get("Retry-After", "").strip()
    if stated.isdecimal():
        return float(stated)
    date = parsedate_tz(stated)
    return mktime_tz(date) - time.time() if date and 0 < date[0] < 10_000 else 0
