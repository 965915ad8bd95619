import os
import shutil
import socket
import threading

import httpx
import pytest
import uvicorn
from playwright.sync_api import expect, sync_playwright

from wechat_article_reader import open_reader
from wechat_article_reader.web.app import create_app

expect.set_options(timeout=20_000)


@pytest.fixture
def key():
    """The summary key. A test that wants none overrides this."""
    return "sk-test"


@pytest.fixture
def site(environment, configure, key):
    """The address of a running web page."""
    configure(DEEPSEEK__API_KEY=key)
    with open_reader() as reader, socket.create_server(("127.0.0.1", 0)) as listener:
        server = uvicorn.Server(uvicorn.Config(create_app(reader), log_level="warning", timeout_graceful_shutdown=1))
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        server.should_exit = True
        thread.join()


@pytest.fixture
def http(site):
    with httpx.Client(base_url=site, trust_env=False, timeout=60) as client:
        yield client


@pytest.fixture(scope="module")
def browser():
    found = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not found:
        (pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip)("Chromium is not on PATH")
    offline = ["--no-proxy-server", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=found, args=offline)


@pytest.fixture
def page(browser, site):
    """A tab that fails its test on any console error or outside request. Failed API calls are the test's to judge."""
    with browser.new_context(
        base_url=site, locale="en-US", permissions=["clipboard-read", "clipboard-write"]
    ) as context:
        tab, problems = context.new_page(), []

        def on_console(message):
            if message.type == "error" and not message.location["url"].startswith(f"{site}/api/"):
                problems.append(message.text)

        tab.on("console", on_console)
        tab.on("pageerror", lambda error: problems.append(error))
        tab.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
        context.on(
            "request",
            lambda request: request.url.removeprefix("blob:").startswith(site) or problems.append(request.url),
        )
        yield tab
        assert problems == []
