"""The safe fetcher: allowed hosts only, checked again at each redirect, with caps on hops, bytes and time."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass
from threading import BoundedSemaphore

import httpx
from socksio import SOCKSError

from ...core.domain import errors
from ...core.domain.image_address import IMAGE_HOSTS
from ...core.domain.link import CHALLENGE_PATH, HOST, without_secrets
from ...core.domain.port_values import Fetched, Watch
from ...core.domain.text import quoted
from ...core.images.caching import AT_ONCE
from ...core.wechat.page.failures import SLOW_DOWN, VERIFY
from .pacing import SLICE_SECONDS, Deadline, DeadlinePassed, Pacer
from .proxy import proxy_for
from .retrying import Transient, with_retries
from .transport import describe_failure, is_certificate_failure, open_client, trusted_certificates

MAX_REDIRECTS = 5


@dataclass(frozen=True, slots=True)
class _Wanted:
    hosts: frozenset[str]
    accept: str
    max_bytes: int
    refusal: Callable[[int], errors.ReaderError]
    """The error for a status other than 200."""


class HttpFetcher:
    def __init__(self, user_agent: str, timeout: float, retries: int, max_page_bytes: int, pacer: Pacer) -> None:
        self._headers = {"User-Agent": user_agent, "Accept-Language": "zh-CN,zh;q=0.9", "Accept-Encoding": "gzip"}
        self._timeout, self._retries, self._pacer = timeout, retries, pacer
        self._pages = _Wanted(frozenset({HOST}), "text/html,*/*;q=0.8", max_page_bytes, _page_refusal)
        self._image_slots = BoundedSemaphore(AT_ONCE)  # a browser and parallel tool calls count against it too
        self._trust = trusted_certificates()

    def page(self, url: str, watch: Watch) -> Fetched:
        self._pacer.wait_turn(watch.waiting)  # before the clock starts: a queue is not a slow server
        return self._fetch(url, self._pages, watch, self._pacer)

    def image(self, url: str, max_bytes: int, watch: Watch) -> bytes:
        while not self._image_slots.acquire(timeout=SLICE_SECONDS):
            watch.waiting()
        try:  # No Referer is sent: any but WeChat's own gets a placeholder.
            return self._fetch(url, _Wanted(IMAGE_HOSTS, "image/*", max_bytes, _image_refusal), watch, None).body
        finally:
            self._image_slots.release()

    def _fetch(self, url: str, wanted: _Wanted, watch: Watch, pacer: Pacer | None) -> Fetched:
        deadline, first = Deadline(self._timeout, watch.waiting), True

        def attempt() -> Fetched:
            nonlocal first
            if pacer and not first:
                pacer.wait_turn(deadline.check)
            first = False
            watch.request()
            try:
                return self._follow(url, wanted, deadline)
            finally:
                if pacer:
                    pacer.mark()

        try:
            return with_retries(attempt, self._retries, deadline)
        except DeadlinePassed:
            raise errors.NetworkError(
                f"The request timed out: no whole answer came within {self._timeout:g} s (SCRAPER__TIMEOUT). Try again."
            ) from None

    def _follow(self, url: str, wanted: _Wanted, deadline: Deadline) -> Fetched:
        cookies = httpx.Cookies()
        for _ in range(MAX_REDIRECTS + 1):
            target = _allowed(url, wanted.hosts)
            proxy = proxy_for(str(target))
            try:
                with open_client(proxy, self._trust, deadline, public_only=True) as client:
                    client.cookies = cookies
                    with client.stream("GET", target, headers={**self._headers, "Accept": wanted.accept}) as response:
                        if not response.has_redirect_location:
                            return Fetched(_body(response, wanted), str(target))
                        url, cookies = str(target.join(response.headers["Location"])), client.cookies
            except (httpx.TransportError, httpx.InvalidURL, SOCKSError, zlib.error) as error:
                failure = errors.NetworkError(describe_failure(error, target.host, proxy))
                raise (failure if is_certificate_failure(error) else Transient(failure)) from error
        raise errors.NetworkError(f"WeChat redirected more than {MAX_REDIRECTS} times. Try again later.")


def _allowed(url: str, hosts: frozenset[str]) -> httpx.URL:
    try:
        target = httpx.URL(without_secrets(url.partition("#")[0]))
        host = target.host
    except (httpx.InvalidURL, UnicodeError):
        raise errors.UnsafeTarget("The request was led to a malformed address, and was not made.") from None
    if host not in hosts or target.scheme not in ("http", "https") or target.port or target.userinfo:
        where = quoted(f"{target.scheme}://{target.netloc.decode()}")
        raise errors.UnsafeTarget(f"The request was led to {where}, which is not WeChat's, and was not made.")
    if target.path == CHALLENGE_PATH:
        raise errors.VerificationRequired(VERIFY)
    return target.copy_with(scheme="https")


def _body(response: httpx.Response, wanted: _Wanted) -> bytes:
    """Inflated here, a bounded step at a time: httpx inflates a whole chunk, and accepts gzip that is cut off."""
    if (status := response.status_code) != 200:
        error = wanted.refusal(status)
        raise Transient(error, response.headers.get("Retry-After")) if status == 429 or status >= 500 else error
    encoding = response.headers.get("Content-Encoding", "identity").strip().lower()
    if encoding not in ("identity", "gzip", "deflate"):
        raise errors.NetworkError(f"The answer is encoded as {quoted(encoding)}, which was not asked for.")
    inflater = zlib.decompressobj(zlib.MAX_WBITS | 32) if encoding != "identity" else None
    body, received = bytearray(), 0
    for chunk in response.iter_raw():
        received += len(chunk)
        body += inflater.decompress(chunk, wanted.max_bytes + 1 - len(body)) if inflater else chunk
        if max(len(body), received) > wanted.max_bytes:
            raise errors.TooLarge(f"The answer has more than {wanted.max_bytes:,} bytes, and was dropped.")
    if inflater and not inflater.eof:
        raise zlib.error("the compressed answer ended early")
    return bytes(body)


def _page_refusal(status: int) -> errors.ReaderError:
    if status == 429:
        return errors.RateLimited(SLOW_DOWN)
    if status in (404, 410):
        return errors.ArticleUnavailable(f"WeChat has no page at this link (HTTP {status}). Check the link.")
    return errors.NetworkError(f"WeChat answered HTTP {status}. Try again later, or save the page and import it.")


def _image_refusal(status: int) -> errors.ReaderError:
    return errors.ImageFailed(f"WeChat's image host answered HTTP {status}. Try again later.")
