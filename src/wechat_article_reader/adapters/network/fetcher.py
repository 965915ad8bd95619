"""The safe fetcher: allowed hosts only, checked again at each redirect, with caps on hops, bytes and time."""

import zlib
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from threading import BoundedSemaphore

import httpx

from ...core.domain import errors
from ...core.domain.image_address import IMAGE_HOSTS
from ...core.domain.link import CHALLENGE_PATH, HOST, without_secrets
from ...core.domain.messages import tr
from ...core.domain.port_values import Fetched, Watch
from ...core.domain.text import quoted
from ...core.images.cache import AT_ONCE
from ...core.wechat.page.failures import VERIFY
from .connection_errors import BREAKDOWNS, explained
from .connections import Connections
from .proxy import proxy_for
from .refusals import ImageHost, page_refusal
from .retry import Transient, asked_pause, with_retries
from .timers import SLICE_SECONDS, Deadline, DeadlinePassed, Pacer

MAX_REDIRECTS = 5
# A redirect's or a refusal's body is of no use, but up to this size reading it is cheaper than a new connection.
MAX_SKIPPED_BYTES = 4_096


@dataclass(frozen=True, slots=True)
class _Wanted:
    hosts: frozenset[str]
    accept: str
    max_bytes: int
    refusal: Callable[[int, float], Exception]
    """What to raise for a status other than 200, given the pause that the answer asks for."""


class HttpFetcher:
    def __init__(self, user_agent: str, timeout: float, retries: int, max_page_bytes: int, pacer: Pacer) -> None:
        self._headers = {"User-Agent": user_agent, "Accept-Language": "zh-CN,zh;q=0.9", "Accept-Encoding": "gzip"}
        self._timeout, self._retries, self._pacer = timeout, retries, pacer
        self._pages = _Wanted(frozenset({HOST}), "text/html,*/*;q=0.8", max_page_bytes, page_refusal)
        self._image_slots = BoundedSemaphore(AT_ONCE)  # a browser and parallel tool calls count against it too
        self._image_hosts: defaultdict[str, ImageHost] = defaultdict(ImageHost)
        self._connections = Connections(public_only=True)

    def close(self) -> None:
        self._connections.close()

    def page(self, url: str, watch: Watch) -> Fetched:
        self._pacer.wait_turn(watch.waiting)  # before the clock starts: a queue is not a slow server
        return self._fetch(url, self._pages, watch, self._pacer)

    def image(self, url: str, max_bytes: int, watch: Watch) -> bytes:
        host = self._image_hosts[_allowed(url, IMAGE_HOSTS).host]
        may_retry = self._retries > 0

        def refusal(status: int, pause: float) -> Exception:
            nonlocal may_retry
            failure, may_retry = host.refusal(status, pause, may_retry=may_retry), False
            return failure

        while not self._image_slots.acquire(timeout=SLICE_SECONDS):
            watch.waiting()
        try:
            host.require_rested()
            # No Referer is sent: any but WeChat's own gets a placeholder.
            return self._fetch(url, _Wanted(IMAGE_HOSTS, "image/*", max_bytes, refusal), watch, None).body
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
            message = tr(
                "The request timed out: no whole answer came within {seconds:g} s (SCRAPER__TIMEOUT). Try again.",
                seconds=self._timeout,
            )
            raise errors.NetworkError(message) from None

    def _follow(self, url: str, wanted: _Wanted, deadline: Deadline) -> Fetched:
        cookies = httpx.Cookies()
        for _ in range(MAX_REDIRECTS + 1):
            target = _allowed(url, wanted.hosts)
            proxy = proxy_for(str(target))
            try:
                with self._connections.client(target.host, proxy, deadline) as client:
                    client.cookies = cookies
                    with client.stream("GET", target, headers={**self._headers, "Accept": wanted.accept}) as response:
                        if response.status_code == 200:
                            return Fetched(_body(response, wanted.max_bytes), str(target))
                        _skip_body(response)
                if not response.has_redirect_location:
                    raise wanted.refusal(response.status_code, asked_pause(response.headers))
                url, cookies = str(target.join(response.headers["Location"])), client.cookies
            except (*BREAKDOWNS, httpx.RemoteProtocolError, httpx.InvalidURL, zlib.error) as error:
                failure = explained(error, target.host, proxy)
                raise (Transient(failure) if failure.retryable else failure) from error
        message = tr("WeChat redirected more than {limit} times, and never gave an answer.", limit=MAX_REDIRECTS)
        raise errors.NetworkError(message, retryable=False)


def _allowed(url: str, hosts: frozenset[str]) -> httpx.URL:
    try:
        target = httpx.URL(without_secrets(url.partition("#")[0]))
        host = target.host
    except (httpx.InvalidURL, UnicodeError):
        raise errors.UnsafeTarget(tr("The request was led to a malformed address, and was not made.")) from None
    if host not in hosts or target.scheme not in ("http", "https") or target.port or target.userinfo:
        where = quoted(f"{target.scheme}://{target.netloc.decode()}")
        raise errors.UnsafeTarget(
            tr("The request was led to {where}, which is not WeChat's, and was not made.", where=where)
        )
    if target.path == CHALLENGE_PATH:
        raise errors.VerificationRequired(VERIFY)
    return target.copy_with(scheme="https")


def _body(response: httpx.Response, max_bytes: int) -> bytes:
    """Inflated here, a bounded step at a time: httpx inflates a whole chunk, and accepts gzip that is cut off."""
    encoding = response.headers.get("Content-Encoding", "identity").strip().lower()
    if encoding not in ("identity", "gzip", "deflate"):
        message = tr("The answer is encoded as {encoding}, which was not asked for.", encoding=quoted(encoding))
        raise errors.NetworkError(message, retryable=False)
    inflater = zlib.decompressobj(zlib.MAX_WBITS | 32) if encoding != "identity" else None
    body, received = bytearray(), 0
    for chunk in response.iter_raw():
        received += len(chunk)
        body += inflater.decompress(chunk, max_bytes + 1 - len(body)) if inflater else chunk
        if max(len(body), received) > max_bytes:
            raise errors.TooLarge(tr("The answer has more than {limit:,} bytes, and was dropped.", limit=max_bytes))
    if inflater and not inflater.eof:
        raise zlib.error(tr("the compressed answer ended early"))
    return bytes(body)


def _skip_body(response: httpx.Response) -> None:
    with suppress(KeyError, ValueError, *BREAKDOWNS):
        if "Transfer-Encoding" not in response.headers and int(response.headers["Content-Length"]) <= MAX_SKIPPED_BYTES:
            list(response.iter_raw())
