"""When to try a request again."""

import time
from collections.abc import Callable
from email.utils import mktime_tz, parsedate_tz
from typing import TypeVar

import tenacity

from ...core.domain.errors import ReaderError
from .pacing import Deadline

T = TypeVar("T")
_BACK_OFF = tenacity.wait_exponential(multiplier=0.5, max=8)


class Transient(Exception):
    """A failure that may pass. `error` is what the caller is told if it does not."""

    def __init__(self, error: ReaderError, retry_after: str | None = None) -> None:
        self.error, self.delay = error, _seconds(retry_after or "")


def with_retries(attempt: Callable[[], T], retries: int, deadline: Deadline) -> T:
    def delay(state: tenacity.RetryCallState) -> float:
        failure = state.outcome.exception() if state.outcome else None
        return max(_BACK_OFF(state), failure.delay if isinstance(failure, Transient) else 0)

    def should_stop(state: tenacity.RetryCallState) -> bool:
        return state.attempt_number > retries or delay(state) >= deadline.left()

    retry = tenacity.retry_if_exception_type(Transient)
    try:
        return tenacity.Retrying(sleep=deadline.sleep, stop=should_stop, wait=delay, retry=retry, reraise=True)(attempt)
    except Transient as failure:
        raise failure.error from failure.__cause__


def _seconds(retry_after: str) -> float:
    if retry_after.strip().isdecimal():
        return float(retry_after)
    date = parsedate_tz(retry_after)
    return mktime_tz(date) - time.time() if date and 0 < date[0] < 10_000 else 0
