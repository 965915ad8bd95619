import asyncio
import os
import re
import shutil
import socket
import threading
from functools import cache
from types import SimpleNamespace

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.pages import article
from wechat_article_reader import open_reader
from wechat_article_reader.web.app import create_server
from wechat_article_reader.web.language import STATIC

expect.set_options(timeout=15_000)
WIDE = {"width": 1280, "height": 720}
# With no new frame for each page, no spare renderer and no toolbar pages, the browser does a third less work.
LIGHT = [
    "--disable-gpu",
    "--disable-quic",
    "--no-proxy-server",
    "--disable-features=RenderDocument,PaintHolding,SpareRendererForSitePerProcess,WebUIOmniboxPopup,"
    "WebUIOmniboxAimPopup,AimEnabled,LensOverlay,MediaRouter,OptimizationHints,NetworkTimeServiceQuerying",
]


class Server:
    """The web page on a thread. It can be stopped, and started again at the same address."""

    port = 0

    def start(self):
        """A new server tries the last one's port, where the browser has its renderer and its cached scripts."""
        try:
            listener = socket.create_server(("127.0.0.1", self.port))
        except OSError:
            assert "port" not in vars(self), "the port was taken during a restart"
            listener = socket.create_server(("127.0.0.1", 0))
        Server.port = self.port = listener.getsockname()[1]
        ready = threading.Event()

        def run():
            with open_reader() as reader, listener:
                self._server = create_server(reader)
                self.state = self._server.config.app.state
                ready.set()
                self._server.run([listener])

        self.thread = threading.Thread(target=run)
        self.thread.start()
        assert ready.wait(60)
        return self

    def stop(self):
        self._server.should_exit = True
        self.thread.join()

    def restart(self):
        self.stop()
        self.start()


@pytest.fixture
def key():
    """The summary key. A test that wants none overrides this."""
    return "sk-test"


@pytest.fixture
def new_server(environment, configure, key, tmp_path, monkeypatch, wechat):
    """Starts a server on the test's cache."""
    configure(DEEPSEEK__API_KEY=key, SCRAPER__MAX_RETRIES=0)
    # Only Linux heeds XDG_CONFIG_HOME, and no test may write the real settings.
    monkeypatch.setattr("platformdirs.user_config_path", lambda *_, **__: tmp_path / "config")
    # uvicorn would sleep for 0.2 s at each stop.
    hasty = SimpleNamespace(**vars(asyncio) | {"sleep": lambda seconds: asyncio.sleep(seconds / 5)})
    monkeypatch.setattr("uvicorn.server.asyncio", hasty)
    servers = []
    yield lambda: servers.append(Server().start()) or servers[-1]
    wechat.closing.set()
    for each in servers:
        each.stop()


@pytest.fixture
def server(new_server):
    return new_server()


@pytest.fixture
def site(server):
    return f"http://127.0.0.1:{server.port}"


@pytest.fixture
def http(site):
    with httpx.Client(base_url=site, trust_env=False, verify=False, timeout=60) as client:
        yield client


@pytest.fixture(scope="package")
def chromium():
    """Playwright's launcher, and the path of the browser."""
    found = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not found:
        (pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip)("Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium, found


@pytest.fixture(scope="package")
def browser(chromium):
    offline = [*LIGHT, "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    return chromium[0].launch(executable_path=chromium[1], args=offline)


@pytest.fixture
def locale():
    return "en-US"


@pytest.fixture
def context(browser, site):
    """A browser profile of the test's own."""
    with browser.new_context(base_url=site) as made:
        yield made


@pytest.fixture(scope="package")
def tab_in(browser):
    """One tab for each language, which all tests share: opening a tab costs more than most tests do."""
    options = {"timezone_id": "Asia/Shanghai", "permissions": ["clipboard-read", "clipboard-write"], "viewport": WIDE}
    return cache(lambda locale: browser.new_context(locale=locale, **options).new_page())


@pytest.fixture
def page(tab_in, locale, server, site, monkeypatch):
    """A tab that fails its test on any console error or outside request. Failed calls are the test's to judge."""
    tab, problems = tab_in(locale), []

    def on_console(message):
        call = message.location["url"].startswith(f"{site}/api/") or "ERR_CONNECTION_" in message.text
        if message.type == "error" and not call:
            problems.append(message.text)

    listeners = {
        "console": on_console,
        "pageerror": lambda error: problems.append(error),
        "dialog": lambda dialog: (problems.append(dialog.message), dialog.dismiss()),
        "request": lambda request: request.url.startswith(site) or problems.append(request.url),
    }
    for name, listener in listeners.items():
        tab.on(name, listener)
    goto = tab.goto
    monkeypatch.setattr(tab, "goto", lambda path: goto(site + path.removeprefix(site)))
    yield tab
    for name, listener in listeners.items():
        tab.remove_listener(name, listener)
    for other in tab.context.pages[1:]:
        other.close()
    tab.unroute_all()
    tab.context.unroute_all()
    tab.context.clear_cookies()
    if tab.viewport_size != WIDE:
        tab.set_viewport_size(WIDE)
    if not server.thread.is_alive():
        server.start()
    goto(f"{site}{STATIC}/icon.svg")  # this ends the page's scripts
    tab.evaluate("localStorage.clear(), sessionStorage.clear()")
    assert problems == []


@pytest.fixture
def show(page, reader):
    """Cache an article with this body, and open it."""

    def cache_and_open(body, **options):
        cached = reader.import_page(article(body, **options))
        page.goto(f"/articles/{cached.article_id}")
        return cached

    return cache_and_open


@pytest.fixture
def download(page):
    """Open the download dialog with a button, tick these choices, and return the name and bytes of the file."""

    def choose(button, *choices, title=None):
        page.get_by_role("button", name=re.compile(f"^{button}")).click()
        for choice in choices:
            page.locator("#download label").filter(has_text=re.compile(rf"^\s*{choice}")).locator("input").check()
        if title:
            page.get_by_label("The book's title").fill(title)
        with page.expect_download(timeout=90_000) as started:
            page.get_by_role("button", name="Save the file").click()
        return started.value.suggested_filename, started.value.path().read_bytes()

    return choose


@pytest.fixture
def add(page):
    """Paste links into the library."""

    def paste(*links):
        if page.url.count("/") != 3 or not page.url.endswith("/"):
            page.goto("/")
        page.get_by_label("Article links").fill("\n".join(links))
        page.get_by_role("button", name="Add", exact=True).click()

    return paste
