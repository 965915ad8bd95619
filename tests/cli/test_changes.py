"""Refreshing, comparing and exporting many articles, through the real command."""

import json
import zipfile
from pathlib import Path

from tests.support import pages
from tests.support.albums import ALBUM, ALBUM_ID, listed, serve_album, serve_articles
from tests.support.pages import PROSE, article, current, long_link, p
from tests.support.running import run, run_json, saved


def chapter(mid):
    album = {"album_id": ALBUM_ID, "title": "江湖夜雨", "link": ALBUM}
    facts = {"mid": mid, "title": f"第 {mid} 回", "appmsgalbuminfo": album, "ori_create_time": 1_700_000_000 + mid}
    return current(facts, f'<div id="js_content">{p(PROSE)}</div>')


def test_a_refresh_marks_each_line_and_counts_and_diff_shows_the_words(reader, wechat):
    site = {mid: article("全年只要 99 元。", mid=mid, title=f"第{mid}篇") for mid in (1, 2, 3, 4)}
    serve_articles(wechat, site)
    ids = [reader.ingest(long_link(mid)).article_id for mid in (1, 2, 3)]
    site |= {2: article("全年只要 79 元。", mid=2, title="第2篇"), 3: pages.DELETED}
    done = run("batch", *map(long_link, site), "--refresh", status=1)
    assert [line.split("  ")[1:] for line in done.stdout.splitlines()] == [
        ["unchanged", "第1篇"], ["changed", "第2篇"], ["new", "第4篇"]
    ]  # fmt: skip
    assert done.stderr.startswith("gone article_deleted: ")
    assert "1 new, 1 changed, 1 unchanged, 1 gone." in done.stderr
    assert run("diff", ids[1][:8]).stdout == "@@ 正文\n全年只要 [-99-]{+79+} 元。\n"
    assert run("export", "nosuch", status=1).stderr.startswith("article_not_found")
    assert "第3篇 [gone]" in run("list").stdout


def test_an_album_stands_for_its_articles_and_becomes_a_book(wechat):
    serve_articles(wechat, {1: chapter(1), 2: chapter(2), 3: pages.DELETED})
    serve_album(wechat, [listed(mid) for mid in (1, 2, 3)])
    done = run("export", ALBUM, "--output", "书.epub", "--json", status=1)
    failure, book = map(json.loads, done.stdout.splitlines())
    assert (failure["error"]["code"], book["title"], len(book["article_ids"])) == ("article_deleted", "江湖&夜雨", 2)
    assert "“第 3 回” could not be fetched" in done.stderr
    assert zipfile.ZipFile("书.epub").read("mimetype") == b"application/epub+zip"
    rows = run("batch", long_link(2), long_link(1), "--album", "--json", status=1).stdout.splitlines()
    assert [json.loads(row).get("title") for row in rows] == ["第 1 回", "第 2 回", None]
    assert "`batch`" in run("fetch", ALBUM, status=1).stderr


def test_many_articles_go_into_a_folder_with_a_line_each(reader):
    for mid in (2, 1, 3):
        reader.import_page(chapter(mid))
    rows = map(json.loads, run("export", "--all", "--output", "notes", "--json").stdout.splitlines())
    assert [Path(row["path"]).stem[11:] for row in rows] == ["第 1 回", "第 2 回", "第 3 回"]
    assert run_json("export", "--filter", "2", "--format", "docx")["path"].endswith("第 2 回.docx")
    assert run("export", "--all", "--output", "a.md", status=1).stderr.startswith("invalid_argument: Many articles")


def test_a_saved_album_page_stands_for_its_articles_if_wechat_lists_them(wechat):
    script = f"var PAGE_MID='mmbizwap:pages/album.html'; window.cgiData = {{ albumId: '{ALBUM_ID}' }};"
    page = saved(f"<html><body><script>{script}</script></body></html>".encode())
    wechat.serve(ALBUM, pages.CHALLENGE)
    error = run_json("batch", page, status=1)["error"]
    assert (error["code"], "verification_required" in error["message"]) == ("not_an_article", True)
    serve_articles(wechat, {1: chapter(1)})
    serve_album(wechat, [listed(1)])
    assert run_json("export", page)["path"].endswith("第 1 回.md")


def test_the_outline_is_explained_line_by_line():
    page = saved(article(f"{p(PROSE)}<h2>选种</h2>{p(PROSE)}{p('点击上方蓝字关注我们', 'font-weight:bold')}"))
    _, taken, refused, *_ = (line.split() for line in run("info", page, "--explain-outline").stdout.splitlines())
    assert (taken[::2], refused[::2]) == (["##", "选种"], ["-", "点击上方蓝字关注我们"])
    rules = [line["rule"] for line in run_json("info", page, "--explain-outline")["outline_candidates"]]
    assert rules == [taken[1], refused[1]]
