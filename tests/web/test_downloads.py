"""Each kind of download, and what the page says about it."""

import io
import re
import zipfile

import pytest
from playwright.sync_api import expect

from tests.support.media import AUDIO, AUDIO_URL, MP3, serve_media
from tests.support.pages import PROSE, article, completion, image_url, img, p, picture
from tests.support.running import DEEPSEEK
from tests.support.stand_in import reply, stall


def parts(data):
    archive = zipfile.ZipFile(io.BytesIO(data))
    return {name: archive.read(name) for name in archive.namelist()}


def test_each_format_holds_the_images_and_the_summary_and_says_that_it_works_offline(page, show, wechat, download):
    wechat.serve(image_url("a"), picture())
    wechat.serve(DEEPSEEK, completion("附上的摘要。"))
    show(p(PROSE) + img("a"))
    expect(page.get_by_label("With the summary")).to_be_disabled()
    page.get_by_role("button", name="Summarise", exact=True).click()
    page.get_by_role("button", name="Send and summarise").click()
    expect(page.locator("#summary")).to_contain_text("附上的摘要。")
    for choice, suffix in {"Markdown": "zip", "Word": "docx", "EPUB": "epub", "HTML": "html", "PDF": "pdf"}.items():
        name, data = download("Download", choice, "With the summary")
        assert name == f"2025-10-09 示例标题.{suffix}"
        expect(page.get_by_role("status")).to_have_text(f"“{name}” is ready. It works offline.")
        if suffix == "pdf":
            assert data.startswith(b"%PDF") and b"/Subtype /Image" in data
            continue
        text = data if suffix == "html" else b"".join(parts(data).values())
        assert "附上的摘要。".encode() in text and PROSE.encode() in text
        assert (b"data:image/png;base64," if suffix == "html" else picture()) in text


def test_linked_missing_and_failed_images_are_said_to_be_so(page, show, wechat, download):
    wechat.serve(image_url("a"), reply(status=404))
    show(p(PROSE) + img("a"))
    assert b"mmbiz.qpic.cn" in download("Download", "Markdown", "Linked")[1]
    expect(page.get_by_role("status")).to_contain_text("do not work offline")
    assert b"mmbiz.qpic.cn" not in download("Download", "Left out")[1]
    expect(page.get_by_role("status")).to_contain_text("1 image was left out")
    assert wechat.requests == []
    download("Download", "Linked", "Word")  # Word has no linked images
    expect(page.get_by_role("alert")).to_contain_text("1 image could not be downloaded. WeChat no longer has")
    expect(page.get_by_role("button", name="Try again")).to_have_count(0)


def test_a_selection_becomes_a_book_oldest_first_or_in_the_users_order(page, reader, download):
    for mid in (2, 1, 3):
        reader.import_page(article(title=f"第{mid}回", mid=mid).replace(b"1760000000", b"176%d000000" % mid))
    page.goto("/")
    page.get_by_label("Select this page").check()
    name, data = download("Export", "One book", title="夜雨集")
    contents = next(text for text in parts(data).values() if b'epub:type="toc"' in text).decode()
    assert name == "夜雨集.epub"
    assert contents.index("第1回") < contents.index("第2回") < contents.index("第3回")
    page.get_by_text("3 selected").click()
    page.get_by_role("button", name="Reverse").click()
    page.locator("#order li", has_text="第1回").get_by_label("Move up").click()
    name, data = download("Export", "HTML", "One book")
    assert "夜雨集" not in name
    assert re.findall("第.回", data.decode())[-3:] == ["第3回", "第1回", "第2回"]
    listed = download("Export", "CSV")[1].decode("utf-8-sig")
    assert re.findall("第.回", listed) == ["第3回", "第1回", "第2回"]


def test_a_look_is_offered_where_the_format_has_it_and_audio_where_there_is_some(page, show, wechat, download):
    serve_media(wechat)
    show(p(f'{PROSE}<span style="color: rgb(160, 0, 0)">要紧</span>') + AUDIO)
    assert b"<span" not in download("Download")[1]
    assert b"<span" in download("Download", "With colours")[1]
    expect(page.locator("[name=look][value=original]")).to_be_disabled()
    assert b'class="layout' in download("Download", "HTML", "Original layout")[1]
    assert MP3 in parts(download("Download", "Also save audio")[1]).values()


def test_failed_audio_is_not_called_offline_and_gets_a_retry_where_that_can_help(page, show, wechat, download):
    show(p(PROSE) + AUDIO)
    download("Download", "Also save audio")  # the stand-in answers 404
    expect(page.get_by_role("alert")).to_contain_text("1 audio or video file was not saved")
    expect(page.get_by_role("alert")).not_to_contain_text(re.compile("offline|Try again"))
    wechat.serve(AUDIO_URL, reply(status=503))
    download("Download", "Also save audio")
    serve_media(wechat)
    with page.expect_download() as started:
        page.get_by_role("button", name="Try again").click()
    assert MP3 in parts(started.value.path().read_bytes()).values()


def test_a_429_on_images_names_the_wait_and_the_articles_and_the_retry_waits(
    page, reader, wechat, download, monkeypatch
):
    monkeypatch.setattr("wechat_article_reader.adapters.network.refusals.SHORTEST_REST_SECONDS", 2)
    wechat.serve(image_url("a"), reply(status=429), picture())
    reader.import_page(article(p(PROSE) + img("a"), title="有图的"))
    reader.import_page(article(title="没图的", mid=2))
    page.goto("/")
    page.get_by_label("Select this page").check()
    download("Export")
    expect(page.get_by_role("alert")).to_contain_text(re.compile("too often.*1 minute.*belong to: “有图的”"))
    with page.expect_download() as started:
        page.get_by_role("button", name="Try again").click()
    assert picture() in parts(started.value.path().read_bytes()).values()
    assert len(wechat.requests) == 2


def test_an_article_that_is_deleted_during_an_export_is_only_left_out(page, reader, wechat):
    def delete_the_other(handler):
        reader.delete(other.article_id)
        reply(picture())(handler)

    wechat.serve(image_url("a"), delete_the_other)
    other = reader.import_page(article(title="删掉的", mid=2))
    reader.import_page(article(p(PROSE) + img("a"), title="留下的").replace(b"1760000000", b"1700000000"))
    page.goto("/")
    page.get_by_label("Select this page").check()
    page.get_by_role("button", name="Export").click()
    page.get_by_label("One book").check()
    with page.expect_download() as started:
        page.get_by_role("button", name="Save the file").click()
    assert picture() in parts(started.value.path().read_bytes()).values()
    expect(page.get_by_role("alert")).to_contain_text("was left out: “删掉的”")


@pytest.mark.parametrize("leave", [False, True])
def test_a_long_export_shows_progress_and_is_cancelled_or_waits_in_the_queue(page, show, wechat, http, leave):
    wechat.serve(image_url("a"), picture())
    wechat.serve(image_url("b"), stall)
    show(p(PROSE) + img("a") + img("b"))
    page.get_by_role("button", name="Download").click()
    page.get_by_role("button", name="Save the file").click()
    page.get_by_role("status").get_by_text("1 of 2 done").click()
    page.keyboard.press("Escape")
    expect(page.get_by_role("status")).to_contain_text("1 of 2 done")
    if leave:
        page.goto("/")
        wechat.closing.set()
        with page.expect_download() as started:
            page.get_by_role("link", name="Save the file").click()
        assert picture() in parts(data := started.value.path().read_bytes()).values()
        assert http.get(started.value.url).content == data  # as a download manager asks again
    else:
        page.get_by_role("status").get_by_role("button", name="Cancel").click()
        expect(page.get_by_role("status")).to_be_empty()
        expect(page.get_by_role("button", name="Download")).not_to_have_attribute("aria-busy", "true")
        page.goto("/")
    expect(page.locator("#queue")).to_be_hidden()
