import os
import re
import shutil
import socket
import threading

import httpx
import pytest
import uvicorn
from playwright.sync_api import expect, sync_playwright

from tests.support.pages import article
from wechat_article_reader import open_reader
from wechat_article_reader.web.app import create_app

expect.set_options(timeout=15_000)


class Server:
    """The web page on a thread. It can be stopped, and started again at the same address."""

    port = 0

    def start(self):
        listener, ready = socket.create_server(("127.0.0.1", self.port)), threading.Event()
        self.port = listener.getsockname()[1]

        def run():
            with open_reader() as reader, listener:
                config = uvicorn.Config(create_app(reader), log_level="warning", timeout_graceful_shutdown=1)
                self._server = uvicorn.Server(config)
                ready.set()
                self._server.run([listener])

        self._thread = threading.Thread(target=run)
        self._thread.start()
        assert ready.wait(60)

    def stop(self):
        self._server.should_exit = True
        self._thread.join()


@pytest.fixture
def key():
    """The summary key. A test that wants none overrides this."""
    return "sk-test"


@pytest.fixture
def server(environment, configure, key, tmp_path, monkeypatch):
    configure(DEEPSEEK__API_KEY=key, SCRAPER__MAX_RETRIES=0)
    # Only Linux heeds XDG_CONFIG_HOME, and no test may write the real settings.
    monkeypatch.setattr("platformdirs.user_config_path", lambda *_, **__: tmp_path / "config")
    running = Server()
    running.start()
    yield running
    running.stop()


@pytest.fixture
def site(server):
    return f"http://127.0.0.1:{server.port}"


@pytest.fixture
def http(site):
    with httpx.Client(base_url=site, trust_env=False, timeout=60) as client:
        yield client


@pytest.fixture(scope="package")
def browser():
    found = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not found:
        (pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip)("Chromium is not on PATH")
    offline = ["--no-proxy-server", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=found, args=offline)


@pytest.fixture
def locale():
    return "en-US"


@pytest.fixture
def context(browser, site, locale):
    clipboard = ["clipboard-read", "clipboard-write"]
    with browser.new_context(base_url=site, locale=locale, timezone_id="Asia/Shanghai", permissions=clipboard) as made:
        yield made


@pytest.fixture
def page(context, site):
    """A tab that fails its test on any console error or outside request. Failed calls are the test's to judge."""
    tab, problems = context.new_page(), []

    def on_console(message):
        call = message.location["url"].startswith(f"{site}/api/") or "ERR_CONNECTION_" in message.text
        if message.type == "error" and not call:
            problems.append(message.text)

    tab.on("console", on_console)
    tab.on("pageerror", lambda error: problems.append(error))
    tab.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
    tab.on("request", lambda request: request.url.startswith(site) or problems.append(request.url))
    yield tab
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
        page.get_by_role("button", name=button, exact=True).click()
        for choice in choices:
            page.locator("#download label").filter(has_text=re.compile(rf"^\s*{choice}")).locator("input").check()
        if title:
            page.get_by_label("The book's title").fill(title)
        with page.expect_download(timeout=90_000) as started:
            page.get_by_role("button", name="Save the file").click()
        return started.value.suggested_filename, started.value.path().read_bytes()

    return choose
