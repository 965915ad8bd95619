"""What a status other than 200 from WeChat means, and the rest that an image host gets after a 429."""

import math
from time import monotonic

from ...core.domain import errors
from ...core.domain.messages import chain, tr, tr_n
from ...core.wechat.page.failures import SAVE_IT
from .retry import Transient, is_passing

SHORTEST_REST_SECONDS, LONGEST_REST_SECONDS = 60, 3_600
LONGEST_STATED_SECONDS = 86_400
# A 429 that asks for no longer a pause than this is waited out, once.
BRIEF_SECONDS = 5

_WECHAT = tr("WeChat says that requests came too often (HTTP 429).")
_IMAGE_HOST = tr("WeChat's image host says that requests came too often (HTTP 429).")


def page_refusal(status: int, pause: float) -> Exception:
    if status == 429:
        return Transient(_too_often(_WECHAT, pause), pause)
    if is_passing(status):
        message = tr("WeChat's server has a fault (HTTP {status}). Try again later.", status=status)
        return Transient(errors.NetworkError(message), pause)
    if status in (404, 410):
        message = tr("WeChat has no page at this link (HTTP {status}). Check the link.", status=status)
        return errors.ArticleUnavailable(message)
    message = chain(tr("WeChat refused the request (HTTP {status}).", status=status), SAVE_IT)
    return errors.NetworkError(message, retryable=False)


def media_refusal(status: int, pause: float) -> Exception:
    if is_passing(status):
        return page_refusal(status, pause)
    if status in (404, 410):
        return errors.MediaFailed(tr("WeChat no longer has this file (HTTP {status}).", status=status))
    message = tr("WeChat refuses to give this file (HTTP {status}). Try again later.", status=status)
    return errors.MediaFailed(message, retryable=True)  # even a fresh signature is reported to get 403 at times


class ImageHost:
    """Keeps all requests away from an image host for a while after it has answered 429."""

    def __init__(self) -> None:
        self._resting_until = -math.inf

    def require_rested(self) -> None:
        if (seconds := self._resting_until - monotonic()) > 0:
            raise _too_often(_IMAGE_HOST, seconds)

    def refusal(self, status: int, pause: float, *, may_retry: bool) -> Exception:
        if status == 429:
            if may_retry and 0 < pause <= BRIEF_SECONDS:
                return Transient(_too_often(_IMAGE_HOST, pause), pause)
            seconds = min(max(pause, SHORTEST_REST_SECONDS), LONGEST_REST_SECONDS)
            self._resting_until = monotonic() + seconds
            return _too_often(_IMAGE_HOST, seconds)
        if is_passing(status):
            message = tr("WeChat's image host has a fault (HTTP {status}). Try again later.", status=status)
            return Transient(errors.ImageFailed(message, retryable=True), pause)
        if status in (404, 410):
            return errors.ImageFailed(tr("WeChat no longer has this image (HTTP {status}).", status=status))
        return errors.ImageFailed(tr("WeChat's image host refuses to give this image (HTTP {status}).", status=status))


def _too_often(cause: str, seconds: float) -> errors.RateLimited:
    """Return the error for a 429. `seconds` is the wait, or not above 0 where that is unknown."""
    if seconds <= 0:
        return errors.RateLimited(
            chain(cause, tr("Wait a while, then try again.")), {"status": 429, "retry_after": None}
        )
    wait = math.ceil(min(seconds, LONGEST_STATED_SECONDS))
    advice = tr_n("Try again in {count} minute.", "Try again in {count} minutes.", math.ceil(wait / 60))
    return errors.RateLimited(chain(cause, advice), {"status": 429, "retry_after": wait})
