"""The bookmarklet, on stand-ins for WeChat's page that have a strict content security policy."""

import json
from functools import partial
from urllib.parse import unquote

import pytest
from playwright.sync_api import expect
from selectolax.lexbor import LexborHTMLParser

from tests.support import pages
from tests.support.pages import LINK, PROSE, article
from tests.support.stand_in import reply
from tests.web.conftest import LIGHT

STRICT = {"Content-Security-Policy": "default-src 'none'; base-uri 'none'; require-trusted-types-for 'script'"}
# As on WeChat's pages, a nonce turns 'unsafe-inline' off. That also forbids a javascript: link.
NONCE_ONLY = "default-src 'none'; script-src 'unsafe-inline' 'nonce-1'"


@pytest.fixture
def address(http):
    return LexborHTMLParser(http.get("/settings").text).css_first(".bookmarklet").attributes["href"]


@pytest.fixture
def bookmark(address):
    return unquote(address.removeprefix("javascript:"))


def visit(context, url, body, **headers):
    context.route(url, lambda route: route.fulfill(body=body, content_type="text/html", headers=STRICT | headers))
    tab = context.new_page()
    tab.goto(url)
    return tab


@pytest.fixture
def profile(chromium, address, wechat, tmp_path):
    """A browser that has the bookmark, blocks pop-ups as usual, and finds WeChat at the stand-in."""
    bookmarks = {"bookmark_bar": [], "other": [{"type": "url", "name": "Send", "url": address}], "synced": []}
    roots = {name: {"type": "folder", "name": name, "children": children} for name, children in bookmarks.items()}
    (tmp_path / "profile" / "Default").mkdir(parents=True)
    (tmp_path / "profile" / "Default" / "Bookmarks").write_text(json.dumps({"version": 1, "roots": roots}))
    hosts = f"--host-resolver-rules=MAP mp.weixin.qq.com {wechat.address}, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with chromium[0].launch_persistent_context(
        tmp_path / "profile",
        executable_path=chromium[1],
        args=[*LIGHT, hosts],
        ignore_default_args=["--disable-popup-blocking"],
        ignore_https_errors=True,
        locale="en-US",
    ) as context:
        yield context


def test_a_click_on_the_bookmark_passes_the_policy_and_clears_the_failed_row(
    page, add, profile, bookmark, wechat, reader
):
    body = article(title="验证之后", script="window.ran = true")
    wechat.serve(
        LINK, pages.CHALLENGE, reply(body, headers={"Content-Type": "text/html", "Content-Security-Policy": NONCE_ONLY})
    )
    add(LINK)
    link = page.locator("#jobs [data-state=failed] a").get_attribute("href")
    # The browser's own list of bookmarks, which opens one in the active tab just as the bookmarks bar does.
    (bookmarks := profile.pages[0]).goto("chrome://bookmarks-side-panel.top-chrome/")
    (tab := profile.new_page()).goto(f"{link}?poc_token=secret")
    assert tab.evaluate("window.ran") is None  # the policy is in force
    tab.bring_to_front()
    click = bookmarks.get_by_role("button", name="Send").first.click
    run_again = partial(tab.evaluate, bookmark)
    for send, words in ((click, "Added to the library."), (run_again, "Already in the library, and unchanged.")):
        with tab.expect_popup() as opened:
            send()
        expect(opened.value.locator("article")).to_have_text(PROSE)
        expect(opened.value.get_by_role("status")).to_have_text(words)
        assert opened.value.evaluate("opener") is None
    expect(page.locator(".articles a")).to_have_text("验证之后")
    expect(page.locator("#jobs [data-state=failed]")).to_have_count(0)
    assert reader.articles().items[0].url == LINK


def test_a_page_that_is_no_article_is_named(context, bookmark):
    tab = visit(context, LINK, pages.DELETED.replace(b"<html>", b"<html><meta charset=utf-8>"))
    with tab.expect_popup() as opened:
        tab.evaluate(bookmark)
    expect(opened.value.get_by_role("alert")).to_contain_text("deleted")


def test_another_origin_is_neither_heard_nor_answered(context, site, reader):
    context.clock.install()
    tab = visit(context, "https://mp.weixin.qq.com.example/", b"<p>")
    with tab.expect_popup() as opened:
        tab.evaluate(
            "url => { heard = []; onmessage = (each) => heard.push(each.data); ours = open(url) }", f"{site}/receive"
        )
    ours = opened.value
    ours.wait_for_load_state()
    ours.evaluate("addEventListener('message', () => (document.title = 'delivered'))")
    tab.evaluate("page => ours.postMessage({ page }, '*')", article().decode())
    expect(ours).to_have_title("delivered")
    context.clock.run_for(5_000)
    expect(ours.get_by_text("No article arrived")).to_be_visible()
    assert (tab.evaluate("heard"), reader.articles().total) == ([], 0)


@pytest.mark.parametrize("cause", ["the reader is down", "the window is cut off"])
def test_without_the_window_the_page_is_saved_as_a_file(context, bookmark, server, reader, cause):
    context.clock.install()
    tab = visit(context, LINK, article(), **{"Cross-Origin-Opener-Policy": "same-origin"} if "cut" in cause else {})
    if "down" in cause:
        server.stop()
    tab.evaluate(bookmark)
    with tab.expect_download() as download:
        tab.clock.run_for(5_000)
    kept = reader.import_page(download.value.path().read_bytes())
    assert (kept.status, kept.title, kept.url) == ("new", "示例标题", LINK)
