"""My folder, and a month of someone who never opens a terminal."""

import io
import re
import zipfile
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.support import pages
from tests.support.albums import (
    ALBUM,
    ALBUM_ID,
    COLLECTION,
    in_tab,
    listed,
    serve_album,
    serve_articles,
    serve_collection,
)
from tests.support.media import AUDIO, MP3, lecture, serve_media
from tests.support.pages import PROSE, article, image_url, img, p
from tests.support.stand_in import reply, stall
from tests.web.test_restart import states
from wechat_article_reader.web.sync_outcomes import LastSync, Line


def part(mid, price=99):
    return article(p(f"开头。{PROSE}") + p(f"售价是 {price} 元。") + p(f"结尾。{PROSE}"), title=f"第 {mid} 回", mid=mid)


def edit(folder, mid, old, new):
    (note,) = folder.glob(f"*第 {mid} 回.md")
    note.write_text(note.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    return note


def test_a_month_with_two_series(page, add, server, wechat, download, tmp_path):
    folder, serial, answers = (
        tmp_path / "我的 笔记",
        [listed(mid) for mid in (1, 2, 3)],
        {mid: part(mid) for mid in range(1, 15)},
    )
    serve_album(wechat, serial)
    serve_collection(wechat, [[in_tab(mid) for mid in (11, 12, 13)]])
    serve_articles(wechat, answers)

    def sync(*headings):
        page.goto("/folder")
        page.get_by_role("button", name="Sync now").click()
        expect(page.locator("#outcomes summary")).to_have_text(headings)
        expect(page.get_by_role("button", name="Sync now")).to_be_visible()

    # The first week: name the folder, follow one series, and sync.
    page.goto("/folder")
    page.get_by_role("link", name="Name a folder in Settings").click()
    page.get_by_label("The folder's full path").fill(f' "{folder}" ')
    page.keyboard.press("Enter")
    expect(page.get_by_label("Sync once a day")).not_to_be_checked()
    add(ALBUM)
    page.locator("#series").get_by_role("link", name="江湖&夜雨").click()
    page.get_by_role("button", name="Follow", exact=True).click()
    expect(page.locator("#followed")).to_contain_text("All articles")
    sync("New 3")

    # The second week: the computer is switched off while another series is being added, after a refusal.
    served = wechat.answer(pages.long_link())
    wechat.serve(pages.long_link(), reply(pages.CHALLENGE), stall, served)
    asked = len(wechat.requests)
    add(COLLECTION)
    expect(page.locator("#jobs li").first).to_contain_text("1 failed · 2 to go")
    while not any("mid=12" in each.url for each in wechat.requests[asked:]):
        wechat.wait_for_requests(len(wechat.requests) + 1)
    server.restart()
    expect(page.locator("#jobs li").first).to_contain_text("1 failed · 2 done")
    expect(page.locator("#verification")).to_be_visible()
    page.locator("#jobs").get_by_role("link", name="往期&精选").click()
    expect(page.locator("#missing")).to_contain_text("number 1.")
    page.get_by_role("button", name="Add the 1 missing").click()
    expect(page.locator("#about")).to_contain_text("3 of 3 in your library")
    page.get_by_label("Numbers").fill("2-3")
    page.get_by_role("button", name="Follow only this part").click()
    expect(page.locator("#followed")).to_contain_text("numbers 2-3")
    sync("New 2", "Unchanged 3")

    # The third week: the user writes in two notes, and the author corrects three articles and adds one.
    disputed = edit(folder, 1, "99 元", "99 元（我核对过）")
    annotated = edit(folder, 2, "结尾。", "==结尾==。")
    answers |= {mid: part(mid, 120) for mid in (1, 2, 3)}
    serial.append(listed(4))
    sync("In conflict 1", "Merged 1", "Updated 1", "New 1", "Unchanged 2")
    assert all(words in annotated.read_text(encoding="utf-8") for words in ("==结尾==", "120 元"))
    assert "我核对过" in disputed.read_text(encoding="utf-8")
    expect(page.get_by_role("link", name="What changed")).to_have_count(3)
    expect(page.locator("main")).not_to_contain_text(re.compile(r"--\w|[0-9a-f]{8}-"))
    page.locator("#conflict").get_by_role("link", name="What changed").click()
    expect(page.locator(".change del, .change ins")).to_have_text(["99", "120"])
    page.go_back()
    page.get_by_role("button", name="Take the author's text").click()
    page.get_by_role("button", name="Replace").click()
    expect(page.locator("#updated")).to_contain_text("第 1 回")
    assert "120 元" in disputed.read_text(encoding="utf-8")
    assert any("我核对过".encode() in path.read_bytes() for path in folder.rglob("*") if path.is_file())
    assert "==结尾==" in annotated.read_text(encoding="utf-8")

    # The fourth week: WeChat refuses everything, and a part of the series is handed over as one Word file.
    for url in (ALBUM, pages.long_link()):
        wechat.serve(url, pages.CHALLENGE)
    page.locator("#following").get_by_role("link", name="江湖&夜雨").click()
    page.get_by_label("Numbers").fill("2-4")
    expect(page.locator("#album .number")).to_have_text(["2", "3", "4"])
    name, data = download("Download", "Word", "One book")
    text = zipfile.ZipFile(io.BytesIO(data)).read("word/document.xml").decode()
    assert (name, list(dict.fromkeys(re.findall(r"第 \d+ 回", text)))) == (
        "江湖&夜雨.docx",
        ["第 2 回", "第 3 回", "第 4 回"],
    )
    page.goto("/folder")
    page.get_by_role("button", name="Sync now").click()
    expect(page.locator("#failed")).to_contain_text("will not list this album")
    assert any("江湖" in path.name for path in folder.rglob("*.md"))  # the index
    assert {path.name for path in tmp_path.iterdir()} <= {"cache", "config", folder.name}


def test_the_daily_sync_runs_only_if_asked_and_refreshes_once_a_week(http, server, wechat, tmp_path):
    serve_album(wechat, [listed(1)])
    serve_articles(wechat, {1: part(1)})
    http.post("/api/page/folder", json={"path": str(tmp_path / "notes")})
    http.post("/api/page/series/open", json={"url": ALBUM})
    http.post("/api/page/series/follow", json={"id": ALBUM_ID})

    def requests_after(**time):
        before = len(wechat.requests)
        server.state.folder.start_if_due(datetime.now(UTC) + timedelta(**time))
        assert set(states(server)) <= {"done"}
        return len(wechat.requests) - before

    assert requests_after(days=0) == 0
    http.post("/api/page/folder", json={"path": str(tmp_path / "notes"), "daily": True})
    assert requests_after(days=0) == 2
    server.restart()
    assert [requests_after(hours=hours) for hours in (23, 25, 26, 24 * 8)] == [0, 1, 0, 2]


@pytest.mark.parametrize(
    ("path", "words"),
    [("notes", "full path"), ("{}/a/b", "There is no folder"), ("{}/cache/articles.sqlite3", "is a file")],
)
def test_a_mistaken_folder_is_named_and_nothing_is_made(http, tmp_path, path, words):
    assert words in http.post("/api/page/folder", json={"path": path.format(tmp_path)}).json()["error"]["message"]
    assert [each.name for each in tmp_path.iterdir()] == ["cache"]


def test_a_folder_that_has_gone_is_not_made_again(http, server, reader, tmp_path):
    http.post("/api/page/folder", json={"path": str(tmp_path / "drive")})
    (tmp_path / "drive").rmdir()
    http.post("/api/page/sync", json={"article_ids": [reader.import_page(article()).article_id]})
    assert states(server) == ["failed"]
    assert "Connect its drive" in http.get("/folder").text
    assert not (tmp_path / "drive").exists()


def test_the_folder_can_keep_colours_and_audio_and_settings_show_what_it_remembers(
    http, server, reader, wechat, tmp_path
):
    serve_media(wechat)
    cached = reader.import_page(lecture(body=p(f'{PROSE}<span style="color: red">红</span>') + AUDIO + img("a")))
    wechat.serve(image_url("a"), reply(status=429))
    http.post("/api/page/folder", json={"path": str(folder := tmp_path / "笔\u3000记"), "colours": True, "media": True})
    http.post("/api/page/sync", json={"article_ids": [cached.article_id]})
    assert states(server) == ["done"]
    assert [each.read_bytes() for each in folder.rglob("*.mp3")] == [MP3]
    assert "<span" in next(folder.glob("*示例标题.md")).read_text(encoding="utf-8")
    assert re.search(r'<details id="remarked" open>.*429.*<details id="added"', http.get("/folder").text, re.S)

    def ticked():
        return re.findall(r'name="(colours|media)" checked', http.get("/settings").text)

    assert ticked() == ["colours", "media"]
    reader.sync(folder, look="plain")  # as from the command line
    assert ticked() == ["media"]
    http.post("/api/page/folder", json={"path": str(folder)})
    assert ticked() == []
    http.post("/api/page/folder", json={"path": str(tmp_path / "other")})
    http.post("/api/page/folder", json={"path": str(folder)})
    assert ticked() == ["media"]


def test_a_sync_that_carries_on_still_reports_what_it_wrote_before_it_was_interrupted():
    def sync(**outcomes):
        return LastSync("", "", [Line(outcome, name, article_id=name) for name, outcome in outcomes.items()])

    last = sync(a="edited", b="unchanged", c="added", d="updated")
    last.include(sync(a="merged", b="added", c="failed", d="added"))
    assert last == sync(a="merged", b="added", c="added", d="updated")
