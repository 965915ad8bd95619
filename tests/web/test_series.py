"""A series on the page."""

import io
import re
import zipfile

import pytest
from playwright.sync_api import expect

from tests.support import pages
from tests.support.albums import ALBUM, ALBUM_ID, album_reply, listed, serve_album, serve_articles
from tests.support.pages import LINK, PROSE, article
from tests.support.running import saved
from tests.support.stand_in import reply, stall


def parts(*mids):
    return {mid: article(title=f"第 {mid} 回", mid=mid) for mid in mids}


def test_a_pasted_album_has_its_name_its_authors_order_and_what_is_missing(page, add, wechat, download):
    items = [listed(mid) | {"pos_num": str(place)} for place, mid in enumerate((3, 1, 2, 4, 5), 1)]
    items[4]["url"] = ""
    wechat.serve(ALBUM, album_reply(items, count=7))
    serve_articles(wechat, parts(1, 2, 3) | {4: pages.DELETED})
    add(ALBUM)
    expect(page.locator("#jobs li")).to_have_text([re.compile("江湖&夜雨.*2 failed · 3 done", re.DOTALL)])
    page.locator("#series").get_by_role("link", name="江湖&夜雨").click()
    expect(page.locator("#album .number")).to_have_text(list("12345"))
    expect(page.locator("#album div > :first-child[href]")).to_have_text(["第 3 回", "第 1 回", "第 2 回"])
    expect(page.locator("#missing")).to_contain_text("number 4-5. WeChat counts 2 more articles than it lists.")
    expect(page.locator("#album .wrong")).to_contain_text(["deleted", "no usable link"])
    expect(page.locator("#add-missing")).to_have_count(0)
    name, data = download("Download", "HTML", "One book")
    assert name == "江湖&夜雨.html"
    assert re.findall(r"<h1[^>]*>(第 . 回)", data.decode()) == ["第 3 回", "第 1 回", "第 2 回"]
    expect(page.get_by_role("alert")).to_contain_text(re.compile("missing: “第 4 回”.*only 5 of the 7", re.DOTALL))
    page.goto(f"/?album={ALBUM_ID}")
    page.get_by_label("Select this page").check()
    page.get_by_text("3 selected").click()
    expect(page.locator("#order label")).to_have_text(["第 3 回", "第 1 回", "第 2 回"])


def test_an_articles_album_is_listed_narrowed_and_only_that_part_is_fetched(page, reader, wechat, download):
    serve_album(wechat, [listed(mid) for mid in range(1, 7)], page_size=4)
    serve_articles(wechat, parts(*range(2, 7)))
    album = {"album_id": ALBUM_ID, "title": "夜雨", "link": ALBUM}
    cached = reader.import_page(pages.current({"appmsgalbuminfo": album}, f'<div id="js_content">{PROSE}</div>'))
    page.goto(f"/articles/{cached.article_id}")
    page.get_by_role("button", name="Album: 夜雨").click()
    expect(page.locator("#album a")).to_have_text(["第 1 回"])
    page.get_by_label("Numbers").fill("x")
    expect(page.locator("#listing .wrong")).to_be_visible()
    page.get_by_label("Numbers").fill("1-2，5-6")
    page.get_by_label("Until").fill("2023-11-20")
    expect(page.locator("#album .number")).to_have_text(["1", "2", "5"])
    page.get_by_role("button", name="Add the 2 missing").click()
    expect(page.locator("#album a")).to_have_text(["第 1 回", "第 2 回", "第 5 回"])
    page.get_by_label("Words in the title").fill("5")
    expect(page.locator("#album .number")).to_have_text(["5"])
    assert zipfile.ZipFile(io.BytesIO(download("Download")[1])).namelist() == ["2025-10-09 第 5 回.md"]
    assert len(wechat.requests) == 4


@pytest.mark.parametrize("refusal", [pages.CHALLENGE, pages.notice("访问过于频繁"), reply(status=403)], ids=range(3))
def test_no_refusal_of_an_album_advises_saving_its_page(http, wechat, refusal):
    wechat.serve(ALBUM, refusal)
    message = http.post("/api/page/series/open", json={"url": ALBUM}).json()["error"]["message"]
    assert "by their own links" in message and "save" not in message


def test_a_long_series_is_one_row_lists_every_article_and_lets_a_single_link_pass(http, wechat, server, reader):
    serve_album(wechat, [listed(mid) for mid in range(1, 231)], page_size=230)
    wechat.serve(pages.long_link(), stall)
    http.post("/api/page/links", json={"text": ALBUM})
    wechat.wait_for_requests(2)
    assert http.get("/api/page/queue").text.count("<li ") == 1
    assert http.get("/series", params={"id": ALBUM_ID}).text.count("Waiting…") == 230
    wechat.serve(LINK, stall)
    http.post("/api/page/links", json={"text": LINK})
    first = next(job for job in server.state.queue.jobs if job.state == "running")
    http.post("/api/page/queue", json={"action": "cancel", "job": first.id})
    wechat.wait_for_requests(3)
    assert wechat.requests[2].url == LINK


def test_an_albums_saved_page_becomes_a_series_which_can_be_removed(page, wechat):
    serve_album(wechat, [listed(1)])
    serve_articles(wechat, parts(1))
    page.goto("/")
    page.locator("#files").set_input_files(saved(f"<!-- saved from url=(0099){ALBUM} --><html></html>".encode()))
    page.locator("#jobs").get_by_role("link", name="江湖&夜雨").click()
    expect(page.locator("#album a")).to_have_text(["第 1 回"])
    page.get_by_role("button", name="Remove this series").click()
    page.get_by_role("dialog").get_by_role("button", name="Remove").click()
    expect(page.locator(".articles a")).to_have_text(["第 1 回"])
    expect(page.locator("#series, #queue").filter(visible=True)).to_have_count(0)
