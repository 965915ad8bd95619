import base64
import gzip
import socket
import ssl
import subprocess
import sys
import urllib.request
import zlib
from itertools import pairwise

import httpcore
import pytest
import trustme

from tests.support import pages
from tests.support.pages import LINK, article, long_link
from tests.support.running import refused
from tests.support.stand_in import drip, redirect, reply, reset, stall
from wechat_article_reader import ReaderError, open_reader

HOST = "mp.weixin.qq.com"
GZIP = {"Content-Encoding": "gzip"}


def ingest(link=LINK, **options):
    with open_reader() as reader:
        return reader.ingest(link, **options)


def test_the_request_looks_like_wechat_and_carries_no_login(wechat):
    wechat.serve(long_link(), reply(gzip.compress(article()), headers=GZIP))
    assert ingest(long_link().replace("https", "http") + "&key=k&pass_ticket=t#rd").title == "示例标题"
    (request,) = wechat.requests
    assert request.url == long_link()
    assert "MicroMessenger" in request.headers["user-agent"]
    assert request.headers["accept-language"].startswith("zh-CN")


def test_a_redirect_within_wechat_is_followed_with_its_cookie(wechat):
    hop = reply(status=302, headers={"Location": f"http://{HOST}/s/sample?nwr_flag=1&key=k", "Set-Cookie": "a=b"})
    wechat.serve(LINK, hop, article())
    assert ingest().url == LINK
    assert (wechat.requests[1].url, wechat.requests[1].headers["cookie"]) == (f"{LINK}?nwr_flag=1", "a=b")


@pytest.mark.parametrize(
    "target",
    [
        "https://example.invalid/",
        f"https://{HOST}:8443/s/x",
        f"https://user@{HOST}/s/x",
        "file:///etc/passwd",
        "//mmbiz.qpic.cn/x",
    ],
)
def test_a_later_redirect_that_leaves_wechat_is_not_followed(wechat, target):
    wechat.serve(LINK, redirect(f"{LINK}?nwr_flag=1"), redirect(target))
    with refused("unsafe_target"):
        ingest()
    assert (set(wechat.tunnels), len(wechat.requests)) == ({HOST}, 2)


@pytest.mark.parametrize(
    ("answer", "code", "words", "requests"),
    [
        (redirect("/mp/wappoc_appmsgcaptcha?poc_token=t"), "verification_required", "save the page", 1),
        (reply(pages.CHALLENGE), "verification_required", "save the page", 1),
        (redirect(LINK), "network_error", "redirected more than", 6),
        (reply(status=404), "article_unavailable", "404", 1),
        (reply(status=403), "network_error", "403", 1),
        (reply(status=503), "network_error", "503", 2),
        (reply(status=429), "rate_limited", "too often", 2),
        (reply(status=429, headers={"Retry-After": 3600}), "rate_limited", "too often", 1),
        (reply(status=429, headers={"Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT"}), "rate_limited", "too often", 1),
        (reset, "network_error", "connection", 2),
        (reply(article()[:-50], headers={"Content-Length": 9999}), "network_error", "connection", 2),
        (reply(article()[:-50], headers={"Content-Length": None}), "network_error", "ended before", 1),
        (reply(gzip.compress(article())[:-20], headers=GZIP), "network_error", "ended early", 2),
        (reply(b""), "network_error", "empty", 1),
        (reply(gzip.compress(b" " * 2**25), headers=GZIP), "too_large", "bytes", 1),
        (
            reply(gzip.compress(gzip.compress(b" ")), headers={"Content-Encoding": "gzip, gzip"}),
            "network_error",
            "encoded",
            1,
        ),
    ],
)
def test_a_bad_answer_names_its_cause_and_caches_nothing(wechat, configure, answer, code, words, requests):
    configure(SCRAPER__MAX_RETRIES=1)
    wechat.serve(LINK, answer)
    with open_reader() as reader:
        with refused(code, words):
            reader.ingest(LINK)
        assert (len(wechat.requests), reader.articles().total) == (requests, 0)


@pytest.mark.parametrize(
    "answer", [stall, drip(), drip(b"HTTP/1.1 200 OK\r\nX: ", b"x")], ids=["stall", "body", "header"]
)
def test_a_slow_server_meets_the_total_deadline(wechat, configure, answer):
    configure(SCRAPER__TIMEOUT=0.7)
    wechat.serve(LINK, answer)
    with refused("network_error", "within 0.7 s"):
        ingest()


@pytest.mark.parametrize("window", [zlib.MAX_WBITS, -zlib.MAX_WBITS], ids=["zlib", "raw"])
@pytest.mark.parametrize("level", [0, 9])
def test_deflate_is_read_with_or_without_its_header(wechat, reader, window, level):
    wechat.serve(LINK, reply(zlib.compress(article(), level, window), headers={"Content-Encoding": "deflate"}))
    assert reader.ingest(LINK).title == "示例标题"


@pytest.mark.parametrize(("stated", "wait", "words"), [("600", 600, "in 10 minutes"), (None, None, "Wait a while")])
def test_a_429_gives_its_wait_and_is_no_demand_for_verification(wechat, configure, stated, wait, words):
    configure(SCRAPER__MAX_RETRIES=0)
    wechat.serve(LINK, reply(status=429, headers={"Retry-After": stated}))
    with refused("rate_limited", words) as caught:
        ingest()
    assert caught.value.recovery == {"status": 429, "retry_after": wait}
    assert "browser" not in caught.value.message


def test_passing_failures_are_retried_no_sooner_than_asked(wechat, reader):
    wechat.serve(LINK, reply(status=429, headers={"Retry-After": 1}), reset, article())
    reader.ingest(LINK)
    assert wechat.requests[1].at - wechat.requests[0].at >= 0.95
    assert reader.report().operations[0].retries == 2


def test_article_requests_are_paced(wechat, configure):
    configure(SCRAPER__MIN_REQUEST_INTERVAL_SECONDS=0.3)
    wechat.serve(LINK, article())
    with open_reader() as reader:
        for _ in range(3):
            reader.ingest(LINK, refresh=True)
    assert min(later.at - earlier.at for earlier, later in pairwise(wechat.requests)) >= 0.28


def test_an_unverified_certificate_is_refused(wechat, monkeypatch, tmp_path):
    trustme.CA().cert_pem.write_to_path(tmp_path / "other.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "other.pem"))
    with refused("network_error", "certificate") as caught:
        ingest()
    assert (wechat.tunnels, wechat.requests, caught.value.retryable) == ([HOST], [], False)


@pytest.fixture
def system_store(environment, monkeypatch):
    monkeypatch.delenv("SSL_CERT_FILE")
    monkeypatch.delenv("SSL_CERT_DIR", raising=False)


def test_without_ssl_cert_file_a_stranger_is_refused_in_the_systems_words(wechat, system_store):
    with refused("network_error", "cannot be verified"):
        ingest()
    assert (wechat.tunnels, wechat.requests) == ([HOST], [])


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a test would have to change the machine's own store")
def test_the_systems_certificates_are_trusted(wechat, system_store, monkeypatch):
    store = ssl.get_default_verify_paths()._replace(cafile=str(wechat.certificate))
    monkeypatch.setattr(ssl, "get_default_verify_paths", lambda: store)
    monkeypatch.setattr(ssl.SSLContext, "set_default_verify_paths", lambda own: own.load_verify_locations(store.cafile))
    wechat.serve(LINK, article())
    assert ingest().title == "示例标题"


@pytest.mark.parametrize(("status", "retryable"), [(403, False), (404, False), (429, True), (500, True)])
def test_a_retry_is_advised_only_where_it_can_help(wechat, configure, status, retryable):
    configure(SCRAPER__MAX_RETRIES=0)
    wechat.serve(LINK, reply(status=status))
    with pytest.raises(ReaderError) as caught:
        ingest()
    assert caught.value.retryable == retryable
    assert "network" not in caught.value.message


def test_a_kept_connection_that_the_server_drops_costs_no_retry(wechat, configure):
    configure(SCRAPER__MAX_RETRIES=0)
    wechat.serve(LINK, article(), lambda _: None, article())
    with open_reader() as reader:
        for _ in range(3):
            reader.ingest(LINK, refresh=True)
    assert (len(wechat.requests), len(wechat.tunnels)) == (4, 2)


def test_a_fetch_loads_no_command_line_and_no_sdk():
    script = "import sys, wechat_article_reader.adapters.network.fetcher; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert "httpx" in loaded
    assert not loaded & {"click", "rich", "pygments", "openai", "truststore"}


@pytest.mark.parametrize(
    ("name", "value"),
    [("HTTPS_PROXY", "{}"), ("https_proxy", "http://{}/"), ("ALL_PROXY", "socks://{}"), ("ALL_PROXY", "socks5h://{}")],
)
def test_proxy_variables_work_as_users_have_them(wechat, monkeypatch, name, value):
    monkeypatch.delenv("HTTPS_PROXY")
    monkeypatch.setenv(name, value.format(wechat.address))
    monkeypatch.setenv("NO_PROXY", "localhost,fc00::/7,[::1]")
    wechat.serve(LINK, article())
    ingest()
    assert wechat.tunnels == [HOST]


@pytest.mark.parametrize(
    "reported",
    [
        {"socks": "http://{}"},
        {"socks": "socks://{}", "http": "socks4://{}", "https": "socks4://{}"},
        {"socks": "socks4://{}"},
    ],
    ids=["macOS", "Windows", "Windows, with a scheme"],
)
def test_a_socks_only_system_proxy_is_spoken_to_in_socks(wechat, monkeypatch, reported):
    proxies = {name: value.format(wechat.address) for name, value in reported.items()}
    monkeypatch.setattr(urllib.request, "getproxies", lambda: proxies)
    wechat.serve(LINK, article())
    ingest()
    assert (wechat.tunnels, wechat.logins) == ([HOST], [])  # an HTTP tunnel would have left an entry in `logins`


def test_a_proxy_that_wants_a_login_is_named_and_asked_once(wechat):
    wechat.wants_login = True
    with refused("network_error", "refuses the login"):
        ingest()
    assert wechat.tunnels == [HOST]


def test_a_proxy_login_is_sent_and_never_shown(wechat, monkeypatch, configure):
    configure(SCRAPER__MAX_RETRIES=0)
    monkeypatch.setenv("HTTPS_PROXY", f"http://me:p%40ss@{wechat.address}")
    wechat.serve(LINK, reset)
    with refused("network_error", f"proxy http://{wechat.address}"):
        ingest()
    assert wechat.logins == [f"Basic {base64.b64encode(b'me:p@ss').decode()}"]
    monkeypatch.setenv("HTTPS_PROXY", f"socks4://{wechat.address}")
    with refused("invalid_settings"):
        ingest()


@pytest.fixture
def direct(monkeypatch, wechat):
    """No proxy, a fake resolver, and a connector that records the address and connects to the stand-in instead."""
    monkeypatch.setenv("NO_PROXY", ".qq.com")
    answers, asked, dialled = [], [], []
    resolve, connect = socket.getaddrinfo, httpcore.SyncBackend.connect_tcp

    def fake_resolve(host, *rest, **options):
        if host == "127.0.0.1":
            return resolve(host, *rest, **options)
        asked.append(host)
        return [(0, 0, 0, "", (address, 443)) for address in answers]

    def recording_connect(self, host, port, timeout):
        dialled.append((host, port))
        return connect(self, "127.0.0.1", wechat.server_port, timeout)

    monkeypatch.setattr(socket, "getaddrinfo", fake_resolve)
    monkeypatch.setattr(httpcore.SyncBackend, "connect_tcp", recording_connect)
    wechat.serve(LINK, article())
    return answers, asked, dialled


@pytest.mark.parametrize("address", ["101.32.0.1", "2402:4e00::1", "198.18.0.7", "198.19.255.1", "fdfe:dcba:9876::5"])
def test_a_public_or_fake_ip_answer_is_resolved_once_and_dialled(direct, address):
    answers, asked, dialled = direct
    answers.append(address)
    ingest()
    ingest()  # from the cache
    assert (asked, dialled) == ([HOST], [(address, 443)])


@pytest.mark.parametrize(
    "address",
    "127.0.0.1 10.0.0.1 192.168.1.1 169.254.1.1 100.64.0.1 0.0.0.0 224.0.0.1 ::1 fe80::1 fd00::1 fec0::1 "
    "fc00::7 2001:2::7 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1::1".split(),
)
def test_any_other_answer_is_never_dialled(direct, address):
    answers, _, dialled = direct
    answers.append(address)
    with refused("unsafe_target", address):
        ingest()
    assert dialled == []
    answers.append("198.18.0.7")
    ingest()
    assert dialled == [("198.18.0.7", 443)]


def test_each_new_connection_is_checked_again(direct, wechat):
    answers, _, dialled = direct
    answers.append("101.32.0.1")
    wechat.serve(LINK, article(), lambda _: None)
    with open_reader() as reader:
        reader.ingest(LINK)
        answers[:] = ["10.0.0.1"]
        with refused("unsafe_target"):
            reader.ingest(LINK, refresh=True)
    assert dialled == [("101.32.0.1", 443)]


def test_a_progress_callback_can_cancel(wechat):
    wechat.serve(LINK, stall)

    def cancel_once_asked(*_):
        if wechat.requests:
            raise KeyError

    with pytest.raises(KeyError):
        ingest(progress=cancel_once_asked)
    assert len(wechat.requests) == 1
