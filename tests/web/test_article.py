"""What can be done with an article: summarising, copying, refreshing, comparing, and its album."""

import html
from datetime import datetime, timedelta, timezone

from playwright.sync_api import expect

from tests.support import pages
from tests.support.pages import LINK, PROSE, article, chapters, completion, image_url, img, p, picture
from tests.support.running import DEEPSEEK, ROOT
from tests.support.stand_in import reply


def test_a_quote_leads_to_its_exact_words_and_back_returns_to_the_summary(page, show, wechat):
    quote = "水温不要超过😀x^2度"
    wechat.serve(DEEPSEEK, reply(status=402), completion(points=[("有依据", [quote]), ("没依据", ["编造的一句话呀"])]))
    show(chapters(6, 10) + p('记住：水温<b>不要超过</b>😀<span data-formula="x^2"></span>度，否则不好。'))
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
    page.go_back()
    expect(page.get_by_role("button", name=quote)).to_be_in_viewport()
    page.go_forward()
    expect(page.locator("mark").first).to_be_in_viewport()
    assert len(wechat.requests) == 2


def test_an_article_too_long_to_summarise_says_so_before_sending(page, show):
    show(p(PROSE * 30) * 40)
    page.get_by_role("button", name="Summarise").click()
    expect(page.locator("#summary")).to_contain_text("the limit is 50,000")
    expect(page.locator("#summary button")).to_have_count(0)


def test_a_tab_that_is_out_of_date_downloads_what_it_shows_and_sends_nothing(page, show, reader, wechat, download):
    show("初稿")
    reader.import_page(article("二稿"))
    assert "初稿" in download("Download")[1].decode()
    page.get_by_role("button", name="Summarise", exact=True).click()
    page.get_by_role("button", name="Send and summarise").click()
    expect(page.locator("article")).to_have_text("二稿")
    expect(page.get_by_role("status")).to_contain_text("The author has changed")
    assert wechat.requests == []


def test_code_and_the_markdown_are_copied(page, show):
    show("初稿<pre data-lang=python>print(1)</pre>")
    for name, expected in (("Copy", "print(1)\n"), ("Copy Markdown", "```\n")):
        page.keyboard.press("Escape")
        page.get_by_role("button", name=name, exact=True).click()
        expect(page.get_by_role("status")).to_have_text("Copied.")
        assert page.evaluate("navigator.clipboard.readText()").replace("\r", "").endswith(expected)


def test_a_refresh_marks_what_is_gone_and_shows_what_changed(page, show, wechat, download):
    wechat.serve(LINK, pages.DELETED, article("售价是 120 元。", link=LINK))
    first = show("售价是 99 元。", link=LINK)
    page.get_by_role("button", name="Refresh").click()
    expect(page.get_by_role("alert")).to_contain_text("deleted")
    expect(page.locator("#notes .mark")).to_have_text("Deleted from WeChat")
    page.goto("/")
    expect(page.locator(".articles .mark")).to_have_text("Deleted from WeChat")
    page.go_back()
    page.get_by_role("button", name="Refresh").click()
    expect(page.get_by_role("status")).to_contain_text("The author has changed")
    expect(page.locator(".mark")).to_have_count(0)
    page.get_by_text("Revisions").click()
    in_shanghai = datetime.fromisoformat(first.fetched_at).astimezone(timezone(timedelta(hours=8)))
    expect(page.locator(".menu time").last).to_contain_text(f"{in_shanghai:%I:%M}".lstrip("0"))
    page.get_by_role("link", name="What changed").click()
    expect(page.locator(".change del, .change ins")).to_have_text(["99", "120"])
    page.locator(".byline time").first.click()
    expect(page.locator("#notes")).to_contain_text("earlier revision")
    assert "99 元" in download("Download")[1].decode()


def test_a_refresh_on_an_earlier_revision_reports_only_what_is_new(page, show, reader, wechat):
    wechat.serve(DEEPSEEK, completion("初稿的摘要。"))
    wechat.serve(LINK, article("二稿", link=LINK), article("二稿", link=LINK), article("三稿", link=LINK))
    first = show("初稿", link=LINK)
    reader.summarize(first.article_id)
    page.get_by_role("button", name="Refresh").click()
    expect(page.locator("#notes")).to_contain_text("The summary that you made belongs to an earlier revision.")
    expect(page.get_by_role("status").get_by_role("link")).to_have_text("See the changes")
    page.get_by_role("link", name="Read it there").click()
    expect(page.locator("#summary")).to_contain_text("初稿的摘要。")
    page.get_by_role("button", name="Refresh").click()
    expect(page.get_by_role("status")).to_have_text("The article has not changed.")
    page.get_by_role("button", name="Refresh").click()
    page.get_by_role("link", name="See the changes").click()
    expect(page.locator(".change del, .change ins")).to_have_text(["二", "三"])


def test_differences_are_drawn_as_the_article_is_with_both_pictures(page, reader, wechat):
    for name, size in (("a", (60, 40)), ("b", (80, 40))):
        wechat.serve(image_url(name), picture(size))
        cached = reader.import_page(article(p(f"<b>要点</b>是 {name}，{PROSE}") + p(img(name))))
    page.goto(f"/articles/{cached.article_id}/changes")
    page.get_by_label("Show images").check()
    expect(page.locator("del img")).to_have_js_property("naturalWidth", 60)
    expect(page.locator("ins img")).to_have_js_property("naturalWidth", 80)
    expect(page.locator(".change strong")).to_have_text("要点")


def test_the_history_tells_each_event_and_gives_the_record(page, show, reader, wechat):
    wechat.serve(LINK, *(article(text, link=LINK) for text in ("甲稿", "乙稿", "甲稿")), pages.DELETED)
    for _ in range(3):
        cached = reader.ingest(LINK, refresh=True)
    page.goto(f"/articles/{cached.article_id}")
    page.get_by_role("link", name="History").click()
    with page.expect_download() as started:
        page.get_by_role("button", name="Save the record").click()
    with started.value.path().open("rb") as record:
        expect(page.locator("#recorded")).to_contain_text(reader.verify(record).sha256)
    expect(page.locator("#recorded")).to_contain_text("2 revisions have only their text")
    expect(page.locator("#recorded")).not_to_contain_text(cached.revision)
    expect(page.locator("#history strong")).to_have_text(
        ["First seen", "Changed", "Changed back", "Deleted by its publisher"]
    )
    expect(page.locator("#history li").last).to_contain_text("Original kept")
    page.get_by_role("link", name="What changed").last.click()
    expect(page.locator(".change del, .change ins")).to_have_text(["乙", "甲"])


def test_script_in_an_article_or_a_summary_stays_text(page, show, reader, wechat):
    attack = "'\"><img src=x onerror=alert(1)><script>alert(1)</script>"
    text = html.escape(attack)
    wechat.serve(image_url("a"), picture())
    wechat.serve(DEEPSEEK, completion(attack, [(attack, [attack])]))
    body = (
        f"<h2>{text}</h2>{attack}{p(text)}<figure>{img('a', f'alt={text!r}')}<figcaption>{text}</figcaption></figure>"
    )
    reader.summarize(show(body + '<a href="javascript:alert(1)">链接</a>', title=attack, account=attack).article_id)
    page.reload()
    page.get_by_label("Show images").check()
    page.locator(".quote").click()
    expect(page.locator("h1")).to_have_text(attack)
    expect(page.locator("mark")).to_have_text(attack)
    assert page.locator("main script, [onerror], [href^=javascript]").count() == 0
    page.goto("/")
    expect(page.locator(".articles a")).to_have_text(attack)


def test_an_svg_image_opened_by_itself_runs_no_script(page, show, wechat, site):
    svg = '<svg xmlns="http://www.w3.org/2000/svg" width="60" height="40"><script>window.ran = true</script></svg>'
    wechat.serve(image_url("a"), svg.encode())
    show(p(PROSE) + img("a"))
    page.get_by_label("Show images").check()
    expect(page.locator("article img")).to_have_js_property("naturalWidth", 60)
    alone = page.context.new_page()
    alone.goto(site + page.locator("article img").get_attribute("src"))
    assert alone.evaluate("[document.documentElement.tagName, window.ran]") == ["svg", None]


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
