"""The list, its selection, and deleting."""

import io
import shutil
import zipfile

import pytest
from playwright.sync_api import expect

from tests.support import pages
from tests.support.albums import ALBUM, ALBUM_ID
from tests.support.pages import PROSE, article
from wechat_article_reader import open_reader
from wechat_article_reader.settings import Settings


@pytest.fixture(scope="module")
def filled(tmp_path_factory):
    """A cache of 23 articles, and their ids."""
    folder = tmp_path_factory.mktemp("filled")
    with open_reader(settings=Settings(runtime_dir=folder, _env_file=None)) as reader:
        return folder, {n: reader.import_page(article(title=f"第{n}篇", mid=n)).article_id for n in range(1, 24)}


@pytest.fixture
def ids(filled, tmp_path):
    """Give the test a copy of that cache. Ask for this before the page, which opens the cache."""
    shutil.copytree(filled[0], tmp_path / "cache")
    return filled[1]


def titles_in(archive):
    return {name.split()[1].removesuffix(".md") for name in zipfile.ZipFile(io.BytesIO(archive)).namelist()}


def test_what_is_ticked_stays_selected_across_pages_and_going_back(ids, page, download):
    page.goto("/")
    page.get_by_label("Select: 第23篇").check()
    page.get_by_role("link", name="Older").click()
    for mid in (1, 2):
        page.get_by_label(f"Select: 第{mid}篇").check()
    page.get_by_role("link", name="第3篇").click()
    page.go_back()
    expect(page.locator("#selected")).to_have_text("3 selected, 1 not on this page")
    expect(page.locator(".articles :checked")).to_have_count(2)
    assert titles_in(download("Export")[1]) == {"第1篇", "第2篇", "第23篇"}


def test_the_selection_can_be_seen_cleared_and_made_of_every_match(ids, page, download):
    page.goto("/")
    page.get_by_label("Select this page").check()
    page.get_by_role("searchbox").fill("第１篇")
    expect(page.locator(".articles a")).to_have_text(["第1篇"])
    page.get_by_label("Select this page").check()
    page.get_by_text("21 selected, 20 not on this page").click()
    page.locator("#chosen").get_by_label("第23篇").uncheck()
    expect(page.locator("#selected")).to_have_text("20 selected, 19 not on this page")
    page.get_by_role("button", name="Clear").click()
    expect(page.locator("#selection")).to_be_hidden()
    page.get_by_role("searchbox").fill("篇")
    page.get_by_role("button", name="Select all 23").click()
    assert len(titles_in(download("Export")[1])) == 23


def test_an_export_names_a_selected_article_that_was_deleted_elsewhere(ids, page, reader, download):
    page.goto("/")
    for mid in (22, 23):
        page.get_by_label(f"Select: 第{mid}篇").check()
    reader.delete(ids[22])
    assert titles_in(download("Export")[1]) == {"第23篇"}
    expect(page.get_by_role("alert")).to_contain_text(
        "1 article is no longer in the library, and was left out: “第22篇”"
    )
    expect(page.locator("#selected")).to_have_text("1 selected")
    reader.delete(ids[23])
    page.get_by_role("button", name="Export").click()
    page.get_by_role("button", name="Save the file").click()
    expect(page.get_by_role("alert")).to_contain_text("“第23篇”")
    expect(page.locator("#selection")).to_be_hidden()


def test_deleting_far_down_with_a_double_click_stays_in_place(ids, page, site):
    page.goto("/")
    page.get_by_label("Delete: 第10篇").click()
    button = page.locator("#confirm").get_by_role("button", name="Delete")
    box = button.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    under = "([x, y]) => [...document.querySelectorAll('.articles a')].map((a) => a.getBoundingClientRect().y + 10 - y)"
    page.evaluate("by => scrollBy(0, by)", min(page.evaluate(under, [x, y]), key=abs))  # a link lies under the button
    before = page.evaluate("scrollY")
    page.mouse.dblclick(x, y, delay=30)
    expect(page.get_by_label("Delete: 第9篇")).to_be_focused()
    assert (page.url, page.evaluate("scrollY")) == (f"{site}/", before)
    assert before > 400


def test_deleting_by_keyboard_asks_first(page, reader):
    reader.import_page(article())
    page.goto("/")
    for keys, left in ((["Escape"], 1), (["Enter"], 1), (["Tab", "Enter"], 0)):
        page.get_by_label("Delete: 示例标题").press("Enter")
        for key in keys:
            page.keyboard.press(key)
        expect(page.locator(".articles li")).to_have_count(left)
        assert reader.articles().total == left


def test_a_slow_reply_to_the_filter_does_not_replace_a_newer_one(ids, page):
    page.goto("/")
    held = []
    page.route("**/?filter=2", lambda route: held.append(route))
    page.get_by_role("searchbox").press_sequentially("21")
    expect(page.locator(".articles a")).to_have_text(["第21篇"])
    # The page has dealt with the slow reply by the first task after it is parsed.
    page.evaluate("""() => { const parse = DOMParser.prototype.parseFromString;
        DOMParser.prototype.parseFromString = function (text, type) {
            if (text.includes('value="2"')) setTimeout(() => (document.title = "dealt with"));
            return parse.call(this, text, type);
        } }""")
    held[0].continue_()
    expect(page).to_have_title("dealt with")
    expect(page.locator(".articles a")).to_have_text(["第21篇"])


def test_not_answering_goes_when_the_server_is_back(ids, page, server):
    page.goto("/")
    server.stop()
    page.get_by_role("searchbox").fill("21")
    expect(page.get_by_text("not answering")).to_be_visible()
    server.start()
    expect(page.get_by_text("not answering")).to_be_hidden()
    expect(page.locator(".articles a")).to_have_text(["第21篇"])


def test_the_library_is_narrowed_by_account_album_and_date(page, reader):
    reader.import_page(article(title="早的", account="甲号", mid=3).replace(b"1760000000", b"1700000000"))
    reader.import_page(article(title="晚的", account="甲号", mid=2))
    data = {"title": "合集里的", "appmsgalbuminfo": {"album_id": ALBUM_ID, "title": "夜雨", "link": ALBUM}}
    reader.import_page(pages.current(data, f'<div id="js_content">{PROSE}</div>'))
    page.goto("/")
    page.get_by_text("By account, album or date").click()
    page.locator("#albums").select_option("夜雨")
    expect(page.locator(".articles a")).to_have_text(["合集里的"])
    page.locator("#albums").select_option("All")
    page.locator("#accounts").select_option("甲号")
    expect(page.locator(".articles a")).to_have_text(["晚的", "早的"])
    page.get_by_label("Until").fill("2024-01-01")
    expect(page.locator(".articles a")).to_have_text(["早的"])
    page.reload()
    expect(page.locator("#accounts")).to_have_value("甲号")
    expect(page.locator(".articles a")).to_have_text(["早的"])


def test_quit_asks_and_then_stops_the_server(page, server):
    page.goto("/")
    page.get_by_role("button", name="Quit").click()
    assert server.thread.is_alive()
    page.locator("#confirm").get_by_role("button", name="Quit").click()
    expect(page.get_by_text("The reader has quit")).to_be_visible()
    server.thread.join(30)
    assert not server.thread.is_alive()
