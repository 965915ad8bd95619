import asyncio
import io
import json
import socket
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import unquote

import httpx
import pytest

from tests.support import pages
from tests.support.albums import ALBUM, album_reply, listed, serve_articles
from tests.support.mcp_client import connected
from tests.support.media import AUDIO, MP3, lecture, serve_media
from tests.support.pages import LINK, article, chapters, image_url, img, picture
from tests.support.running import ROOT, run, run_json, saved, serving
from wechat_article_reader.web import guard
from wechat_article_reader.web.language import STATIC


def error(response):
    return response.status_code, response.json()["error"]["code"]


def imported(http, page):
    return http.post("/api/article/import", files={"file": ("a.html", page)}).json()


def test_the_cli_the_web_api_and_mcp_give_the_same_page(http):
    cached = imported(http, article(chapters(3, paragraphs=40, images=3)))
    wanted = cached["next_read"] | {"max_chars": 1_000, "include_images": True, "section": "第1节", "cursor": 50}
    flags = ["--section", "第1节", "--cursor", 50, "--max-chars", 1_000, "--images"]

    async def from_mcp():
        async with connected() as agent:
            return await agent.call("read_article", **wanted)

    with ThreadPoolExecutor() as pool:
        by_mcp = pool.submit(asyncio.run, from_mcp()).result()
    by_cli = run_json("read", cached["article_id"], "--expected-reading-revision", cached["reading_revision"], *flags)
    assert by_cli == by_mcp == http.get("/api/article/markdown", params=wanted).json()
    assert (by_cli["cursor"], by_cli["has_more"]) == (50, True)


def test_errors_are_the_contracts_json_with_fitting_statuses(http, wechat):
    wechat.serve(LINK, pages.DELETED)
    cached = imported(http, article())
    one = {"article_id": cached["article_id"]}
    stale = one | {"expected_revision": "old"}
    assert error(http.post("/api/article/fetch", json={"url": "x"})) == (400, "invalid_url")
    assert error(http.post("/api/article/fetch", content=b"{")) == (400, "invalid_argument")
    assert error(http.post("/api/article/fetch", json={"url": LINK})) == (410, "article_deleted")
    assert error(http.post("/api/article/import", data={"file": "text"})) == (400, "invalid_argument")
    assert error(http.get("/api/article", params={"article_id": LINK})) == (404, "article_not_found")
    assert error(http.get("/api/articles", params={"limit": "many"})) == (400, "invalid_argument")
    assert error(http.get("/api/article/fetch", params={"url": LINK})) == (405, "invalid_argument")
    assert error(http.get("/api/article/markdown", params=one | {"expected_reading_revision": "x"})) == (
        409,
        "reading_changed",
    )
    for route in ("export", "summarize"):
        assert error(http.post(f"/api/article/{route}", json=stale)) == (409, "reading_changed")
    assert http.get("/api/article/summary", params=one).json() is None
    assert http.delete("/api/article", params=one).status_code == 204
    assert http.get(f"/articles/{one['article_id']}").status_code == 404
    assert len(wechat.requests) == 1


def test_an_album_is_listed_selected_and_exported_and_what_it_lacks_is_said(http, wechat):
    wechat.serve(ALBUM, album_reply([listed(mid) for mid in (1, 2, 3)], count=4))
    serve_articles(wechat, {1: pages.DELETED, 2: article(title="第 2 回", mid=2)})
    album = http.post("/api/album", json={"url": ALBUM, "items": "2-3"}).json()
    assert ([item["position"] for item in album["items"]], album["unlisted"]) == ([2, 3], 1)
    selection = {"sources": [ALBUM], "items": "1-2"}
    selected = http.post("/api/select", json=selection).json()
    assert [line.get("title") or line["error"]["code"] for line in selected["items"]] == ["article_deleted", "第 2 回"]
    assert "album_incomplete" in [note["code"] for note in selected["notes"]]
    book = http.post("/api/export", json=selection | {"format": "docx", "book": True})
    assert unquote(book.headers["content-disposition"]).endswith("江湖&夜雨.docx")
    assert (book.headers["x-articles"], book.headers["x-articles-failed"]) == ("1", "1")
    codes = {note["code"] for note in json.loads(book.headers["x-notes"])}
    assert codes >= {"album_incomplete", "chapters_missing", "article_deleted"}
    assert error(http.post("/api/export", json=selection | {"items": "1"})) == (410, "article_deleted")
    assert error(http.post("/api/export", json=selection | {"sinse": "2025"})) == (400, "invalid_argument")


def test_a_source_is_never_a_file_of_this_machine(http, reader):
    for source in (saved(article()), str(Path("page.html").absolute()), "."):
        assert "error" in http.post("/api/select", json={"sources": [source]}).json()["items"][0]
    assert reader.articles().total == 0


def test_every_export_route_takes_a_look_and_media(http, wechat):
    serve_media(wechat)
    article_id = imported(http, lecture(body='<p><span style="color: red">红</span>字</p>' + AUDIO))["article_id"]
    routes = {"article/export": {"article_id": article_id}, "articles/export": {"article_ids": [article_id]}}
    for route, subject in (routes | {"export": {"sources": [article_id]}}).items():
        made = http.post(f"/api/{route}", json=subject | {"look": "styled", "media": True})
        archive = zipfile.ZipFile(io.BytesIO(made.content))
        files = {name.rpartition(".")[2]: archive.read(name) for name in archive.namelist()}
        assert (files["mp3"], b"<span" in files["md"], made.headers["x-media-saved"]) == (MP3, True, "1")


def test_the_record_comes_with_its_hash(http, reader):
    record = http.post("/api/article/record", json={"article_id": imported(http, article(mid=0))["article_id"]})
    assert reader.verify(io.BytesIO(record.content)).sha256 == record.headers["x-record-sha256"]


def test_the_difference_between_two_revisions(http):
    old, new = imported(http, article("售价是 99 元。")), imported(http, article("售价是 120 元。"))
    one, change = {"article_id": new["article_id"]}, {"kind": "changed", "section_title": "正文"}
    assert http.get("/api/article/diff", params=one).json() == one | {
        "from": old["revision"],
        "to": new["revision"],
        "changes": [change | {"before": "售价是 99 元。", "after": "售价是 120 元。"}],
    }
    backwards = http.get("/api/article/diff", params=one | {"from": new["revision"], "to": old["revision"]})
    assert backwards.json()["changes"][0]["after"] == "售价是 99 元。"
    assert error(http.get("/api/article/diff", params=one | {"from": "abc"})) == (404, "revision_not_found")


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "evil.example"},
        {"Host": "127.0.0.1.evil.example"},
        {"Origin": "https://evil.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
        {"Referer": "https://evil.example/"},
    ],
)
def test_another_site_can_neither_read_nor_drive_it(http, wechat, site, headers):
    wechat.serve(image_url("a"), picture())
    image = {"article_id": imported(http, article(img("a")))["article_id"], "image_id": "img-1"}
    assert http.post("/api/article/fetch", json={"url": LINK}, headers=headers).status_code == 403
    assert http.get("/api/article/image", params=image, headers=headers).status_code == 403
    assert http.delete("/api/article", params=image, headers=headers).status_code == 403
    assert http.post("/api/page/links", json={"text": LINK}, headers=headers).status_code == 403
    assert wechat.requests == []
    assert http.get("/", headers=headers).status_code == (403 if "Host" in headers else 200)
    own = http.get("/api/article/image", params=image, headers={"Origin": site, "Sec-Fetch-Site": "same-origin"})
    assert (own.content, own.headers["content-type"]) == (picture(), "image/png")


def test_the_policy_denies_by_default_and_uploads_are_capped(http, monkeypatch):
    policy = http.get("/").headers["content-security-policy"]
    assert policy.startswith("default-src 'none'")
    assert "unsafe" not in policy
    kept = [
        http.get(path).headers["cache-control"] != "no-store" for path in ("/", f"{STATIC}/prose.css", f"{STATIC}/x")
    ]
    assert kept == [False, True, False]
    monkeypatch.setattr(guard, "MAX_SAVED_BYTES", 1_000)
    monkeypatch.setattr(guard, "MAX_JSON_BYTES", 1_000)
    assert error(http.post("/api/article/import", files={"file": ("a.html", b"x" * 2_000)})) == (413, "too_large")
    assert error(http.post("/api/article/fetch", content=iter([b" " * 2_000]))) == (413, "too_large")


def test_a_download_has_an_encoded_name_and_a_zip_holds_its_images(http, wechat):
    wechat.serve(image_url("a"), picture())
    one = {"article_id": imported(http, article(img("a"), title='标题; x="1"\r\nSet-Cookie: a'))["article_id"]}
    disposition = http.post("/api/article/export", json=one).headers["content-disposition"]
    assert disposition.isascii()
    assert unquote(disposition.partition("''")[2]) == "2025-10-09 标题; x=_1_ Set-Cookie_ a.md"
    data = http.post("/api/article/export", json=one | {"include_images": True, "download_images": True}).content
    assert [name.rpartition(".")[2] for name in zipfile.ZipFile(io.BytesIO(data)).namelist()] == ["md", "png", "json"]


@pytest.mark.parametrize(
    ("header", "words"), [("zh-TW,en;q=0.5", "还没有文章"), ("fr,zh;q=0.3,en;q=0.8", "Nothing here")]
)
def test_the_page_speaks_the_browsers_language(http, header, words):
    assert words in http.get("/", headers={"Accept-Language": header}).text


def test_the_command_serves_and_a_busy_port_gets_a_plain_message(tmp_path):
    with serving("web", "--no-browser") as address:
        assert httpx.get(f"{address}static/app.css", trust_env=False, timeout=60).status_code == 200
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = str(busy.getsockname()[1])
        assert f"Port {port}" in run("web", "--port", port, status=1).stderr
        if sys.platform != "win32":  # there it would open the log in an editor
            (tmp_path / "run_web.pyw").write_bytes((ROOT / "run_web.pyw").read_bytes())
            assert subprocess.call([sys.executable, "run_web.pyw", "--port", port]) == 1
            assert f"Port {port}" in (tmp_path / "run_web.log").read_text(encoding="utf-8")


def test_the_windows_starter_has_only_crlf_line_ends():
    script = (ROOT / "run_web.cmd").read_bytes()
    assert script.count(b"\n") == script.count(b"\r\n") > 0
