"""What a status other than 200 from WeChat means, and the rest that an image host gets after a 429."""

import math
from time import monotonic

from ...core.domain import errors
from ...core.domain.messages import tr, tr_n
from ...core.wechat.page.failures import SLOW_DOWN
from .retry import Transient, is_passing

SHORTEST_REST_SECONDS, LONGEST_REST_SECONDS = 60, 3_600
# A 429 that asks for no longer a pause than this is waited out, once.
BRIEF_SECONDS = 5


def page_refusal(status: int, pause: float) -> Exception:
    if status == 429:
        return Transient(errors.RateLimited(SLOW_DOWN), pause)
    if is_passing(status):
        message = tr("WeChat's server has a fault (HTTP {status}). Try again later.", status=status)
        return Transient(errors.NetworkError(message), pause)
    if status in (404, 410):
        message = tr("WeChat has no page at this link (HTTP {status}). Check the link.", status=status)
        return errors.ArticleUnavailable(message)
    message = tr(
        "WeChat refused the request (HTTP {status}). Open the link in a browser, save the page and import that file.",
        status=status,
    )
    return errors.NetworkError(message, retryable=False)


class ImageHost:
    """Once it has said 429 and meant it, it is left alone for a while, whichever article wants it."""

    def __init__(self) -> None:
        self._resting_until = -math.inf

    def require_rested(self) -> None:
        if (seconds := self._resting_until - monotonic()) > 0:
            raise _too_often(seconds)

    def refusal(self, status: int, pause: float, *, may_retry: bool) -> Exception:
        if status == 429:
            if may_retry and 0 < pause <= BRIEF_SECONDS:
                return Transient(_too_often(pause), pause)
            seconds = min(max(pause, SHORTEST_REST_SECONDS), LONGEST_REST_SECONDS)
            self._resting_until = monotonic() + seconds
            return _too_often(seconds)
        if is_passing(status):
            message = tr("WeChat's image host has a fault (HTTP {status}). Try again later.", status=status)
            return Transient(errors.ImageFailed(message, retryable=True), pause)
        if status in (404, 410):
            return errors.ImageFailed(tr("WeChat no longer has this image (HTTP {status}).", status=status))
        return errors.ImageFailed(tr("WeChat's image host refuses to give this image (HTTP {status}).", status=status))


def _too_often(seconds: float) -> errors.RateLimited:
    return errors.RateLimited(
        tr_n(
            "WeChat's image host says that requests came too often (HTTP 429). Try again in {count} minute.",
            "WeChat's image host says that requests came too often (HTTP 429). Try again in {count} minutes.",
            math.ceil(seconds / 60),
        )
    )
