"""The bookmarklet, on a stand-in for WeChat's page that is answered inside the browser."""

from urllib.parse import unquote

import pytest
from playwright.sync_api import expect

from tests.support import pages
from tests.support.pages import LINK, PROSE, article

STRICT = {"Content-Security-Policy": "default-src 'none'; base-uri 'none'; require-trusted-types-for 'script'"}


@pytest.fixture
def bookmark(page):
    page.goto("/settings")
    return unquote(page.get_by_role("link", name="Send to reader").get_attribute("href").removeprefix("javascript:"))


def visit(context, url, body, **headers):
    context.route(url, lambda route: route.fulfill(body=body, content_type="text/html", headers=STRICT | headers))
    tab = context.new_page()
    tab.goto(url)
    return tab


def test_one_click_opens_the_article_and_clears_its_failed_row(page, context, bookmark, wechat, reader):
    wechat.serve(LINK, pages.CHALLENGE)
    page.goto("/")
    page.get_by_label("Article links").fill(LINK)
    page.keyboard.press("Enter")
    link = page.locator("#jobs [data-state=failed] a").get_attribute("href")
    tab = visit(context, f"{link}?poc_token=secret", article(title="验证之后"))
    for words in ("Added to the library.", "Already in the library, and unchanged."):
        with tab.expect_popup() as opened:
            tab.evaluate(bookmark)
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
