"""In Chinese, a failure shows its true cause."""

import re

import pytest
from playwright.sync_api import expect
from selectolax.lexbor import LexborHTMLParser

from tests.support import pages
from tests.support.pages import LINK, PROSE
from tests.support.running import DEEPSEEK
from tests.support.stand_in import reply

ENGLISH = re.compile(r"[A-Za-z]+ [a-z]+ [a-z]+")
TERMINAL = re.compile(r"shell|command|quotes|cursor|CLI|--\w|`")


@pytest.fixture
def locale():
    return "zh-CN"


def test_a_deleted_article_and_a_server_error(page, wechat):
    wechat.serve(f"{LINK}1", pages.DELETED)
    wechat.serve(f"{LINK}2", reply(status=500))
    page.goto("/")
    page.get_by_label("文章链接").fill(f"{LINK}1 {LINK}2")
    page.keyboard.press("Enter")
    causes = page.locator("#jobs [data-state=failed] small")
    expect(causes).to_contain_text(["删除", "500"])
    assert not re.search(f"缓存|检查网络|{ENGLISH.pattern}", page.locator("#queue").inner_text())


def test_a_wrong_key_and_no_balance(page, show, wechat):
    wechat.serve(DEEPSEEK, reply(status=401), reply(status=402))
    show(PROSE)
    page.get_by_role("button", name="生成摘要", exact=True).click()
    for cause in ("密钥", "余额"):
        page.get_by_role("button", name="发送并生成摘要").click()
        expect(page.get_by_role("alert")).to_contain_text(cause)
        expect(page.get_by_role("alert")).not_to_contain_text(ENGLISH)


@pytest.mark.parametrize("words", ["参数错误", "访问过于频繁"])
def test_no_failure_speaks_of_a_terminal_or_stays_english(page, http, wechat, words):
    wechat.serve(LINK, pages.notice(words))
    http.post("/api/page/links", json={"text": f"{LINK} https://mp.weixin.qq.com/s?__biz=x"})
    page.goto("/")
    expect(page.locator("#totals")).to_have_text("失败 2")
    expect(page.locator("main")).not_to_contain_text(ENGLISH, use_inner_text=True)
    english = LexborHTMLParser(http.get("/").text).css_first("main").text()
    assert "2 failed" in english and not TERMINAL.search(english)
