import html
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support import pages
from tests.support.pages import LINK, PROSE, article, chapters, completion, image_url, img, p, picture
from tests.support.running import DEEPSEEK, ROOT, saved
from tests.support.stand_in import reply


def show(page, reader, body, **options):
    cached = reader.import_page(article(body, **options))
    page.goto(f"/articles/{cached.article_id}")
    return cached


def test_pasted_links_each_show_their_result_or_cause_and_can_be_retried(page, wechat):
    wechat.serve(f"{LINK}1", article(title="第一篇"))
    wechat.serve(f"{LINK}2", pages.CHALLENGE, article(title="第二篇", mid=2))
    page.goto("/")
    expect(page.locator(".empty")).to_contain_text("Copy Link")
    page.get_by_label("Article links").fill(f"看这个 {LINK}1，还有{LINK}2。")
    page.get_by_role("button", name="Add").dblclick()
    expect(page.locator("#jobs [data-state=failed]")).to_contain_text("save the page")
    page.get_by_role("button", name="Retry").click()
    expect(page.locator(".articles a")).to_have_text(["第二篇", "第一篇"])
    assert len(wechat.requests) == 3
    page.locator(".articles a").last.click()
    expect(page.locator("article")).to_have_text(PROSE)


def test_text_without_a_link_stays_in_the_box(page):
    page.goto("/")
    page.keyboard.type("no link")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("no mp.weixin.qq.com link")
    expect(page.get_by_label("Article links")).to_have_value("no link")


def test_saved_pages_are_imported_by_choosing_or_dropping_and_deleted_by_keyboard(page, reader):
    page.goto("/")
    page.locator("#files").set_input_files(saved(article(title="选的")))
    make = "text => { const data = new DataTransfer(); data.items.add(new File([text], 'b.html')); return data }"
    page.dispatch_event(
        "#links", "drop", {"dataTransfer": page.evaluate_handle(make, article(title="拖的", mid=2).decode())}
    )
    expect(page.locator(".articles a")).to_have_text(["拖的", "选的"])
    for keys, left in ((["Escape"], 2), (["Tab", "Enter"], 1)):
        page.get_by_label("Delete: 选的").press("Enter")
        for key in keys:
            page.keyboard.press(key)
        expect(page.locator(".articles li")).to_have_count(left)
        assert reader.articles().total == left


def test_the_library_pages_filters_and_exports_a_selection(page, reader):
    for mid in range(1, 23):
        reader.import_page(article(title=f"第{mid}篇", mid=mid))
    page.goto("/")
    page.get_by_label("Select: 第22篇").check()
    page.get_by_role("link", name="Older").click()
    page.get_by_label("Select: 第1篇").check()
    with page.expect_download() as download:
        page.get_by_role("button", name="Export as ZIP").click()
    assert sorted(zipfile.ZipFile(download.value.path()).namelist()) == ["2025-10-09 第1篇.md", "2025-10-09 第22篇.md"]

    held = []
    page.route("**/?filter=2", lambda route: held.append(route))
    page.get_by_role("searchbox").press_sequentially("21")
    expect(page.locator(".articles a")).to_have_text(["第21篇"])
    with page.expect_event("requestfinished"):
        held[0].continue_()
    page.wait_for_timeout(200)
    expect(page.locator(".articles a")).to_have_text(["第21篇"])  # the slow reply did not replace the newer one

    page.route("**/?filter=x", lambda route: route.fulfill(body=""))
    page.get_by_role("searchbox").fill("x")
    expect(page.locator("#library")).to_contain_text("not answering")


def test_the_outline_follows_the_scroll(page, reader):
    show(page, reader, chapters(8, paragraphs=12))
    page.get_by_role("navigation").get_by_text("第5节的标题").click()
    expect(page.get_by_role("heading", name="第5节的标题")).to_be_in_viewport()
    expect(page.locator("#outline [aria-current]")).to_have_text("第5节的标题")
    page.get_by_role("heading", name="第2节的标题").evaluate("heading => heading.scrollIntoView()")
    expect(page.locator("#outline [aria-current]")).to_have_text("第2节的标题")


def test_images_wait_for_the_switch_which_is_remembered(page, reader, wechat):
    wechat.serve(image_url("a"), reply(status=404), picture())
    show(page, reader, p(PROSE) + img("a"))
    page.wait_for_load_state("networkidle")
    assert wechat.requests == []
    page.get_by_label("Show images").check()
    page.get_by_role("button", name="could not be loaded").click()
    expect(page.locator("article img")).to_have_js_property("naturalWidth", 60)
    page.reload()
    expect(page.locator("article img")).to_have_js_property("naturalWidth", 60)
    assert len(wechat.requests) == 2


def test_a_quote_leads_to_its_exact_words(page, reader, wechat):
    quote = "水温不要超过😀x^2度"
    wechat.serve(DEEPSEEK, reply(status=402), completion(points=[("有依据", [quote]), ("没依据", ["编造的一句话呀"])]))
    show(page, reader, chapters(6, 10) + p('记住：水温<b>不要超过</b>😀<span data-formula="x^2"></span>度，否则不好。'))
    page.get_by_role("button", name="Summarise", exact=True).click()
    expect(page.locator("#summary")).to_contain_text("to https://api.deepseek.com")
    assert wechat.requests == []
    page.get_by_role("button", name="Send and summarise").dblclick()
    expect(page.get_by_role("alert")).to_contain_text("no balance")
    page.get_by_role("button", name="Send and summarise").click()
    expect(page.locator(".unsupported")).to_contain_text("没依据")
    page.reload()
    page.get_by_role("button", name=quote).click()
    expect(page.locator("mark")).to_have_text(["水温", "不要超过", "😀", "度"])
    expect(page.locator("mark").first).to_be_in_viewport()
    assert len(wechat.requests) == 2


@pytest.mark.parametrize("key", [""])
def test_without_a_key_the_page_says_how_to_set_one(page, reader):
    show(page, reader, PROSE)
    page.get_by_role("button", name="Summarise").click()
    expect(page.locator("#summary")).to_contain_text("DEEPSEEK__API_KEY")


def test_copy_download_refresh_and_an_earlier_revision(page, reader, wechat):
    wechat.serve(LINK, pages.DELETED, article("二稿", link=LINK))
    show(page, reader, "初稿<pre data-lang=python>print(1)</pre>", link=LINK)
    for name, expected in (("Copy", "print(1)\n"), ("Copy Markdown", "```\n")):
        page.keyboard.press("Escape")
        page.get_by_role("button", name=name, exact=True).click()
        expect(page.get_by_role("status")).to_contain_text("Copied")
        assert page.evaluate("navigator.clipboard.readText()").replace("\r", "").endswith(expected)
    page.get_by_role("button", name="Refresh").click()
    expect(page.get_by_role("alert")).to_contain_text("deleted")
    page.get_by_role("button", name="Refresh").click()
    expect(page.locator("article")).to_have_text("二稿")
    page.get_by_text("Revisions").click()
    page.locator(".menu a").last.click()
    expect(page.locator(".note")).to_contain_text("earlier revision")
    for name, suffix in (("Markdown", ".md"), ("HTML", ".html"), ("ZIP with images", ".zip")):
        page.get_by_text("Download", exact=True).click()
        with page.expect_download() as download:
            page.get_by_role("button", name=name, exact=True).click()
        assert download.value.suggested_filename == f"2025-10-09 示例标题{suffix}"
        assert suffix == ".zip" or "初稿" in Path(download.value.path()).read_text(encoding="utf-8")


def test_script_in_an_article_or_a_summary_stays_text(page, reader, wechat):
    attack = "'\"><img src=x onerror=alert(1)><script>alert(1)</script>"
    text = html.escape(attack)
    wechat.serve(image_url("a"), picture())
    wechat.serve(DEEPSEEK, completion(attack, [(attack, [attack])]))
    body = (
        f"<h2>{text}</h2>{attack}{p(text)}<figure>{img('a', f'alt={text!r}')}<figcaption>{text}</figcaption></figure>"
    )
    reader.summarize(
        show(page, reader, body + '<a href="javascript:alert(1)">链接</a>', title=attack, account=attack).article_id
    )
    page.reload()
    page.get_by_label("Show images").check()
    page.locator(".quote").click()
    expect(page.locator("h1")).to_have_text(attack)
    expect(page.locator("mark")).to_have_text(attack)
    assert page.locator("main script, [onerror], [href^=javascript]").count() == 0
    page.goto("/")
    expect(page.locator(".articles a")).to_have_text(attack)


def test_a_narrow_screen_never_scrolls_sideways(page, reader):
    page.set_viewport_size({"width": 390, "height": 800})
    row = "<tr>" + "<td>wide_column</td>" * 20 + "</tr>"
    show(page, reader, f"{chapters(2)}<table>{row * 2}</table><pre>{'x' * 300}</pre>{'y' * 300}", title="z" * 60)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert page.locator(".wide").evaluate("box => box.scrollWidth > box.clientWidth")
    page.goto("/")
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_an_mhtml_file_from_chromium_is_the_same_article_and_brings_its_pictures(browser, reader, wechat):
    sample = (ROOT / "examples" / "sample.html").read_text(encoding="utf-8")
    sample = sample.replace("<blockquote>", f'<img src="{image_url("a")}&amp;tp=webp"><blockquote>')
    with browser.new_context() as context:  # both addresses are answered inside the browser
        context.route(LINK, lambda route: route.fulfill(body=sample, content_type="text/html"))
        context.route("**/mmbiz_png/**", lambda route: route.fulfill(body=picture(), content_type="image/png"))
        tab = context.new_page()
        tab.goto(LINK)
        archive = context.new_cdp_session(tab).send("Page.captureSnapshot")["data"].encode()
    from_archive = reader.import_page(archive)
    assert (from_archive.url, reader.image(from_archive.article_id, "img-1").cached) == (LINK, True)
    wechat.serve(LINK, sample.encode())
    fetched = reader.ingest(LINK, refresh=True)
    assert (fetched.revision, reader.articles().total) == (from_archive.revision, 1)
    assert (from_archive.published, fetched.published) == (None, "2025-10-09T16:53:20+08:00")
