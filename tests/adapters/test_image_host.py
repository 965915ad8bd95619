import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from tests.support.pages import image_url
from tests.support.running import refused
from tests.support.stand_in import drip, reply
from wechat_article_reader import ReaderError
from wechat_article_reader.adapters.network import refusals
from wechat_article_reader.adapters.network.fetcher import HttpFetcher
from wechat_article_reader.adapters.network.timers import Pacer
from wechat_article_reader.core.domain.port_values import Watch

UNWATCHED = Watch(lambda: None, lambda: None)
URL = image_url("a")


def new_fetcher(timeout=30, retries=3):
    return closing(HttpFetcher("test", timeout, retries, 10_000, Pacer(0)))


def outcomes(fetcher, urls):
    def outcome(url):
        try:
            return fetcher.image(url, 10_000, UNWATCHED)
        except ReaderError as error:
            return error.code

    with ThreadPoolExecutor(12) as pool:
        return list(pool.map(outcome, urls))


@pytest.mark.parametrize("proxy", ["http", "socks5"])
def test_forty_images_share_a_few_connections_and_each_gets_its_own_bytes(wechat, monkeypatch, proxy):
    monkeypatch.setenv("HTTPS_PROXY", f"{proxy}://{wechat.address}")
    urls = [image_url(f"n{number}") for number in range(40)]
    for url in urls[10:]:
        wechat.serve(url, reply(url.encode(), delay=0.01))
    with new_fetcher() as fetcher:
        assert outcomes(fetcher, urls) == ["image_failed"] * 10 + [url.encode() for url in urls[10:]]
    assert len(wechat.tunnels) <= 4


def test_a_kept_connection_obeys_the_deadline_of_its_new_request(wechat):
    wechat.serve(URL, b"first", b"second", drip(), b"fourth")
    with new_fetcher(timeout=1) as fetcher:
        assert fetcher.image(URL, 99, UNWATCHED) == b"first"
        time.sleep(1.05)
        assert (fetcher.image(URL, 99, UNWATCHED), len(wechat.tunnels)) == (b"second", 1)
        with refused("network_error", "within 1 s"):
            fetcher.image(URL, 99, UNWATCHED)
        assert fetcher.image(URL, 99, UNWATCHED) == b"fourth"


@pytest.mark.parametrize(
    ("headers", "requests", "words", "rest"),
    [({}, 4, "1 minute.", 60), ({"Retry-After": 1}, 8, "1 minute.", 60), ({"Retry-After": 600}, 4, "10 minutes.", 600)],
)
def test_a_host_that_says_429_is_left_alone_for_a_while(wechat, monkeypatch, headers, requests, words, rest):
    wechat.serve(URL, reply(status=429, headers=headers))
    monkeypatch.setattr(refusals, "monotonic", lambda: 0)
    with new_fetcher() as fetcher:
        assert set(outcomes(fetcher, [URL] * 40)) == {"rate_limited"}
        wechat.serve(URL, b"picture")
        with refused("rate_limited", words):
            fetcher.image(URL, 99, UNWATCHED)
        assert len(wechat.requests) <= requests
        monkeypatch.setattr(refusals, "monotonic", lambda: rest)
        assert fetcher.image(URL, 99, UNWATCHED) == b"picture"


def test_a_brief_429_is_waited_out(wechat):
    wechat.serve(URL, reply(status=429, headers={"Retry-After": 1}), b"picture")
    with new_fetcher() as fetcher:
        assert outcomes(fetcher, [URL] * 6) == [b"picture"] * 6


@pytest.mark.parametrize(("status", "retryable"), [(400, False), (403, False), (404, False), (502, True)])
def test_a_retry_is_made_and_advised_only_where_it_can_help(wechat, status, retryable):
    wechat.serve(URL, reply(status=status))
    with new_fetcher(retries=1) as fetcher, refused("image_failed", str(status)) as caught:
        fetcher.image(URL, 99, UNWATCHED)
    assert caught.value.retryable == ("Try again" in caught.value.message) == (len(wechat.requests) == 2) == retryable
