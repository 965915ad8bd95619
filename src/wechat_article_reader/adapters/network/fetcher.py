"""The safe fetcher: allowed hosts only, checked again at each redirect, with caps on hops, bytes and time."""

import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from threading import BoundedSemaphore
from typing import TypeVar

import httpx

from ...core.domain import errors
from ...core.domain.image_address import IMAGE_HOSTS
from ...core.domain.link import CHALLENGE_PATH, HOST, without_secrets
from ...core.domain.messages import tr
from ...core.domain.port_values import Fetched, Watch
from ...core.domain.text import quoted
from ...core.images.cache import AT_ONCE
from ...core.wechat.page.failures import VERIFY
from .bodies import chunks, is_whole, read_body, skip_body, stated_size
from .connection_errors import BREAKDOWNS, explained
from .connections import Connections
from .proxy import proxy_for
from .refusals import ImageHost, media_refusal, page_refusal
from .retry import Transient, asked_pause, with_retries
from .timers import SLICE_SECONDS, Deadline, DeadlinePassed, Pacer

MAX_REDIRECTS = 5
VIDEO_HOST = "mpvideo.qpic.cn"
MEDIA_HOSTS = frozenset({"res.wx.qq.com", VIDEO_HOST})
_MEDIA_HEADERS = {
    "Accept": "*/*",
    "Accept-Encoding": "identity",
    "Referer": f"https://{HOST}/",
    "Origin": f"https://{HOST}",
}

T = TypeVar("T")
_Read = Callable[[httpx.Response, Deadline], T]


@dataclass(frozen=True, slots=True)
class _Request:
    url: str
    hosts: frozenset[str]
    headers: Mapping[str, str]
    refusal: Callable[[int, float], Exception]
    """What to raise for a status other than 200, given the pause that the answer asks for."""
    method: str = "GET"


class HttpFetcher:
    def __init__(self, user_agent: str, timeout: float, retries: int, max_page_bytes: int, pacer: Pacer) -> None:
        self._headers = {"User-Agent": user_agent, "Accept-Language": "zh-CN,zh;q=0.9", "Accept-Encoding": "gzip"}
        self._timeout, self._retries, self._pacer = timeout, retries, pacer
        self._max_page_bytes = max_page_bytes
        self._image_slots = BoundedSemaphore(AT_ONCE)  # a browser and parallel tool calls count against it too
        self._image_hosts: defaultdict[str, ImageHost] = defaultdict(ImageHost)
        self._connections = Connections(public_only=True)

    def close(self) -> None:
        self._connections.close()

    def page(self, url: str, watch: Watch) -> Fetched:
        return self._page("GET", url, watch)

    def post(self, url: str, watch: Watch) -> Fetched:
        return self._page("POST", url, watch)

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
            request = _Request(url, IMAGE_HOSTS, {"Accept": "image/*"}, refusal)
            return self._fetch(request, lambda response, _: read_body(response, max_bytes), watch)
        finally:
            self._image_slots.release()

    def media(self, url: str, watch: Watch, receive: Callable[[Iterator[bytes], int | None], T]) -> T:
        def read(response: httpx.Response, deadline: Deadline) -> T:
            return receive(chunks(response, deadline), stated_size(response))

        return self._fetch(_Request(url, MEDIA_HOSTS, _MEDIA_HEADERS, media_refusal), read, watch)

    def _page(self, method: str, url: str, watch: Watch) -> Fetched:
        def read(response: httpx.Response, _: Deadline) -> Fetched:
            body = read_body(response, self._max_page_bytes, setting="SCRAPER__MAX_RESPONSE_BYTES")
            headers = ((name.decode("latin-1"), value.decode("latin-1")) for name, value in response.headers.raw)
            kept = tuple(header for header in headers if header[0].lower() != "set-cookie")
            return Fetched(body, str(response.url), response.status_code, kept)

        self._pacer.wait_turn(watch.waiting)  # before the clock starts: a queue is not a slow server
        request = _Request(url, frozenset({HOST}), {"Accept": "text/html,*/*;q=0.8"}, page_refusal, method)
        return self._fetch(request, read, watch, self._pacer)

    def _fetch(self, request: _Request, read: _Read[T], watch: Watch, pacer: Pacer | None = None) -> T:
        deadline, first = Deadline(self._timeout, watch.waiting), True

        def attempt() -> T:
            nonlocal first
            if pacer and not first:
                pacer.wait_turn(deadline.check)
            first = False
            watch.request()
            try:
                return self._follow(request, read, deadline)
            finally:
                if pacer:
                    pacer.mark()

        try:
            return with_retries(attempt, self._retries, deadline)
        except DeadlinePassed:
            message = tr(
                "The request timed out: no whole answer came within {seconds:g} s. Try again.",
                seconds=self._timeout,
            )
            raise errors.NetworkError(message, {"setting": "SCRAPER__TIMEOUT"}) from None

    def _follow(self, request: _Request, read: _Read[T], deadline: Deadline) -> T:
        url, cookies = request.url, httpx.Cookies()
        for _ in range(MAX_REDIRECTS + 1):
            target = _allowed(url, request.hosts)
            proxy = proxy_for(str(target))
            try:
                with self._connections.client(target.host, proxy, deadline) as client:
                    client.cookies = cookies
                    with client.stream(
                        request.method, target, headers={**self._headers, **request.headers}
                    ) as response:
                        if is_whole(response):
                            return read(response, deadline)
                        skip_body(response)
                if not response.has_redirect_location:
                    raise request.refusal(response.status_code, asked_pause(response.headers))
                url, cookies = str(target.join(response.headers["Location"])), client.cookies
            except (*BREAKDOWNS, httpx.RemoteProtocolError, httpx.InvalidURL, zlib.error) as error:
                failure = explained(error, target.host, proxy)
                raise (Transient(failure) if failure.retryable else failure) from error
        message = tr("WeChat redirected more than {limit} times, and never gave an answer.", limit=MAX_REDIRECTS)
        raise errors.NetworkError(message, retryable=False)


def _allowed(url: str, hosts: frozenset[str]) -> httpx.URL:
    try:
        target = httpx.URL(url.partition("#")[0])
        if target.host != VIDEO_HOST:  # its queries are signed, and must stay as they are
            target = httpx.URL(without_secrets(str(target)))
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
