"""One article goes through edits, a return, an import, a deletion and a comeback, and each front tells that story."""

import asyncio
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

from selectolax.lexbor import LexborHTMLParser
from starlette.testclient import TestClient

from tests.core.test_history import LONG_AGO, sha256
from tests.core.test_record import files_of, zipped
from tests.support.mcp_client import in_process
from tests.support.pages import DELETED, LINK, PROSE, article, image_url, img, p, picture
from tests.support.running import run, run_json, saved
from wechat_article_reader.web.app import create_app

OLDEST, A, B, C = (article(p(PROSE) + p(f"全年只要 {price} 元。") + img("a"), link=LINK) for price in (120, 99, 79, 59))
STORY = [
    ("copy", "imported", OLDEST, "Older copy"),
    ("first", "fetched", A, "First seen"),
    ("changed", "fetched", B, "Changed"),
    ("returned", "fetched", A, "Changed back"),
    ("gone", "fetched", DELETED, "Deleted by its publisher"),
    ("back", "fetched", C, "Back again"),
]


def live_through(wechat):
    """Return the article's id."""
    wechat.serve(image_url("a"), picture())
    wechat.serve(LINK, A, A, B, A, DELETED, C)
    statuses = [run_json("fetch", LINK, "--refresh", "--keep-original")["status"] for _ in range(4)]
    assert statuses == ["new", "unchanged", "changed", "changed"]
    run("sync", "notes", LINK)
    run("fetch", LINK, "--refresh", "--keep-original", status=1)
    os.utime(saved(OLDEST), (LONG_AGO.timestamp(),) * 2)
    assert "the current revision stays" in run("fetch", "page.html").stderr
    run("sync", "notes")
    assert "只要 99 元" in next(Path("notes").glob("*.md")).read_text(encoding="utf-8")
    return run_json("fetch", LINK, "--refresh")["article_id"]


async def told_to_an_agent(reader, article_id):
    async with in_process(reader) as agent:
        return await agent.text("compare_revisions", source=article_id)


def tells_the_story(lines, history):
    return len(lines) == len(STORY) and all(
        words in line and entry["at"][11:19] in line
        for line, entry, (*_, words) in zip(lines, history, STORY, strict=True)
    )


def test_each_front_tells_the_same_story_and_the_record_bears_it_out(reader, wechat):
    article_id = live_through(wechat)
    told = run_json("history", article_id[:8])
    history = told["history"]
    assert [(each["event"], each["origin"], each["sha256"]) for each in history] == [
        (event, origin, sha256(page)) for event, origin, page, _ in STORY
    ]
    assert told == reader.history(article_id).as_json()
    assert tells_the_story(run("history", LINK).stdout.splitlines()[1:], history)
    assert "只要 [-99-]{+59+} 元" in run("diff", article_id).stdout
    assert "只要 120 元" in run("read", article_id, "--revision", history[0]["revision"]).stdout

    answer = asyncio.run(told_to_an_agent(reader, article_id))
    assert tells_the_story(re.findall(r"^- \d{4}.*", answer, re.MULTILINE), history)
    assert "只要 [-99-]{+59+} 元" in answer

    with TestClient(create_app(reader), base_url="http://127.0.0.1") as web:
        assert web.get("/api/article/history", params={"article_id": article_id}).json() == told
        changes = LexborHTMLParser(web.get(f"/articles/{article_id}/changes").text)
    assert [each.text() for each in changes.css("del.removed, ins.added")] == ["99", "59"]

    printed = run("record", article_id, "--output", "record.zip").stdout
    files = files_of("record.zip")
    rows = LexborHTMLParser(files["index.html"]).css(".record > table > tbody > tr")
    assert tells_the_story([row.text() for row in rows], history)
    assert sha256(files["SHA256SUMS"]) in printed
    assert (checked := run_json("verify", "record.zip"))["ok"] is True
    assert checked["originals"] == 5

    with zipfile.ZipFile("record.zip") as archive:
        archive.extractall("record")
    subprocess.run([sys.executable, "-m", "warcio.cli", "check", "pages.warc.gz"], cwd="record", check=True)
    if shutil.which("sha256sum"):
        subprocess.run(["sha256sum", "-c", "--strict", "SHA256SUMS"], cwd="record", check=True)
    for name, data in files.items():
        Path("changed.zip").write_bytes(zipped(files | {name: bytes([data[0] ^ 1]) + data[1:]}).getvalue())
        error = run_json("verify", "changed.zip", status=1)["error"]
        assert (error["code"], name in error["message"]) == ("record_damaged", True)
