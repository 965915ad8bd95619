"""Adding links and saved pages."""

import os
import re
import threading

from playwright.sync_api import expect

from tests.support import pages
from tests.support.albums import ALBUM
from tests.support.pages import LINK, PROSE, article, p, picture
from tests.support.running import saved
from tests.support.stand_in import reply, stall


def held(body, gate):
    return lambda handler: (gate.wait(30), reply(body)(handler))


def test_the_queue_goes_on_while_the_user_reads_goes_back_and_reloads(page, wechat):
    gate = threading.Event()
    wechat.serve(f"{LINK}1", article(title="第1篇"))
    wechat.serve(f"{LINK}2", held(pages.DELETED, gate))
    for mid in range(3, 7):
        wechat.serve(f"{LINK}{mid}", article(title=f"第{mid}篇", mid=mid))
    page.goto("/")
    page.get_by_label("Article links").fill("，还有".join(f"{LINK}{n}" for n in range(1, 7)) + " https://a.example/")
    page.get_by_role("button", name="Add").dblclick()
    expect(page.get_by_role("status")).to_have_text("1 link to another site was passed over.")
    expect(page.locator("#totals")).to_have_text("1 done · 5 to go")
    page.locator("#jobs").get_by_role("link", name="第1篇").click()
    expect(page.locator("article")).to_have_text(PROSE)
    gate.set()
    wechat.wait_for_requests(6)
    for come_back in (page.go_back, page.reload):
        come_back()
        expect(page.locator("#totals")).to_have_text("1 failed · 5 done")
        expect(page.locator("#jobs li").first).to_contain_text("deleted")
        expect(page.locator(".articles li")).to_have_count(5)
    assert len(wechat.requests) == 6
    page.locator("#jobs li").first.get_by_role("button", name="Dismiss").click()
    expect(page.locator("#totals")).to_have_text("5 done")
    page.get_by_role("button", name="Dismiss all").click()
    expect(page.locator("#queue")).to_be_hidden()


def test_many_refused_links_stop_early_are_explained_once_and_do_not_bury_the_library(page, add, wechat, reader):
    reader.import_page(article(mid=100))
    for mid in range(1, 68):
        wechat.serve(f"{LINK}{mid}", *[pages.CHALLENGE] * (mid < 4), article(mid=mid))
    add(*(f"{LINK}{mid}?pass_ticket=secret" for mid in range(1, 68)))
    expect(page.locator("#totals")).to_have_text("67 failed")
    assert len(wechat.requests) == 3
    expect(page.get_by_text("bookmarks bar")).to_have_count(1)
    expect(page.locator("#verification")).to_contain_text("Chrome or Edge")
    expect(page.locator("#jobs a").first).to_have_attribute("href", f"{LINK}1")
    assert "secret" not in page.locator("#queue").inner_html()
    expect(page.get_by_role("heading", name="Library")).to_be_in_viewport()
    page.locator("#jobs li").last.get_by_role("button", name="Retry").click()
    expect(page.locator("#totals")).to_have_text("66 failed · 1 done")


def test_a_file_never_waits_behind_wechat_and_links_can_be_cancelled_and_retried(page, add, wechat):
    wechat.serve(f"{LINK}1", stall, article(title="第一篇"))
    wechat.serve(f"{LINK}2", article(title="第二篇", mid=2))
    add(f"{LINK}1", f"{LINK}2")
    wechat.wait_for_requests(1)
    page.locator("#files").set_input_files([saved(article(title="选的", mid=3)), saved(b"<p>other", "other.html")])
    expect(page.locator("#totals")).to_have_text("1 failed · 1 done · 2 to go")
    expect(page.locator("#jobs li").first).to_contain_text("other.html")
    page.get_by_role("button", name="Cancel the rest").click()
    expect(page.locator("#totals")).to_have_text("1 failed · 1 done · 2 cancelled")
    assert len(wechat.requests) == 1
    page.get_by_role("button", name="Retry all").click()
    expect(page.locator(".articles a")).to_have_text(["第二篇", "第一篇", "选的"])


def test_retry_all_asks_for_untried_links_first_and_only_where_it_can_help(page, add, wechat):
    wechat.serve(f"{LINK}0", pages.DELETED)
    for mid in range(1, 6):
        wechat.serve(f"{LINK}{mid}", pages.CHALLENGE if mid < 4 else article(mid=mid))
    add(*(f"{LINK}{mid}" for mid in range(6)))
    expect(page.locator("#totals")).to_have_text("6 failed")
    expect(page.locator("#jobs li").first.get_by_role("button")).to_have_text(["Dismiss"])
    page.get_by_role("button", name="Retry all").click()
    wechat.wait_for_requests(9)
    expect(page.locator("#totals")).to_have_text("4 failed · 2 done")
    assert [each.url[-1] for each in wechat.requests] == list("012345123")


def test_a_plain_429_and_a_refused_album_are_not_sent_to_the_bookmark(page, add, wechat):
    wechat.serve(LINK, reply(status=429, headers={"Retry-After": 600}))
    wechat.serve(ALBUM, pages.CHALLENGE)
    add(LINK, ALBUM)
    expect(page.locator("#jobs small")).to_contain_text(["10 minutes", "add its articles by their own links"])
    expect(page.locator("#too-often")).to_be_visible()
    expect(page.locator("#queue")).not_to_contain_text(re.compile("see a person|save the page|import", re.IGNORECASE))


def test_a_new_link_lands_on_top_and_alone_is_selected_and_dismissing_keeps_the_focus(page, add, wechat, http):
    for mid in range(1, 13):
        wechat.serve(f"{LINK}{mid}", article(title=f"第{mid}篇", mid=mid))
    add(*(f"{LINK}{mid}" for mid in range(1, 11)))
    expect(page.locator("#totals")).to_have_text("10 done")
    page.locator("#jobs li").last.scroll_into_view_if_needed()
    add(f"{LINK}12", f"{LINK}11")
    expect(page.locator("#jobs").get_by_text("第11篇")).to_be_in_viewport()
    page.get_by_role("button", name="Select these").click()
    page.get_by_text("2 selected").click()
    expect(page.locator("#order label")).to_have_text(["第12篇", "第11篇"])
    page.locator("#jobs li").first.get_by_role("button", name="Dismiss").press("Enter")
    expect(page.locator("#jobs li", has_text="第11篇").get_by_role("button")).to_be_focused()
    page.get_by_role("button", name="Dismiss all").press("Enter")
    expect(page.get_by_label("Article links")).to_be_focused()


def test_a_dropped_file_that_is_older_than_the_fetched_text_says_that_it_replaces_nothing(page, reader, wechat):
    wechat.serve(LINK, article("新的正文。"))
    current = reader.ingest(LINK)
    os.utime(saved(article("旧的正文。")), (1_700_000_000, 1_700_000_000))
    page.goto("/")
    page.locator("#files").set_input_files("page.html")
    expect(page.locator("#jobs small")).to_contain_text("replaces nothing")
    assert reader.article(current.article_id).revision == current.revision
    assert reader.history(current.article_id).history[0].at.startswith("2023-11-1")


def test_a_complete_page_dropped_with_its_folder_brings_its_pictures(page, reader, wechat, tmp_path):
    folder = tmp_path / "旧名_files"
    folder.mkdir()
    (folder / "640").write_bytes(picture())
    (folder / "frame.html").write_bytes(b"<p>a frame")
    body = p(PROSE) + f'<img data-src="{pages.image_url("a")}" src="./旧名_files/640">'
    files = [str(tmp_path / saved(article(body), "改了名.html")), str(folder)]
    page.goto("/")
    session, data = page.context.new_cdp_session(page), {"items": [], "files": files, "dragOperationsMask": 1}
    for step in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": step, "x": 600, "y": 120, "data": data})
    expect(page.locator(".articles li")).to_have_count(1)
    expect(page.locator("#totals")).to_have_text("1 done")
    assert reader.image_file(reader.articles().items[0].article_id, "img-1")[0] == picture()
    assert wechat.requests == []


def test_a_chosen_folder_gives_the_pages_in_it(page, tmp_path):
    for name, content in {"a.html": article(), "深/b.htm": article(mid=2), "notes.txt": b"x"}.items():
        (tmp_path / "saved" / name).parent.mkdir(exist_ok=True)
        (tmp_path / "saved" / name).write_bytes(content)
    page.goto("/")
    page.locator("#folder").set_input_files(tmp_path / "saved")
    expect(page.locator("#totals")).to_have_text("2 done")


def test_text_without_a_link_stays_in_the_box(page):
    page.goto("/")
    page.keyboard.type("no link")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("no mp.weixin.qq.com link")
    expect(page.get_by_label("Article links")).to_have_value("no link")
