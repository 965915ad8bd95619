import json
import signal
import sys
from pathlib import Path

import pytest

from tests.support import pages
from tests.support.pages import LINK, article
from tests.support.running import run, run_json, saved, start
from tests.support.stand_in import stall


def batch(*arguments, **options):
    done = run("batch", *arguments, "--json", **options)
    return [json.loads(line) for line in done.stdout.splitlines()], done.stderr


def outcomes(rows):
    return [row["error"]["code"] if "error" in row else "ok" for row in rows]


def test_a_saved_csv_gives_a_line_for_each_link_and_a_second_run_fetches_only_what_is_missing(wechat):
    wechat.serve(f"{LINK}1", article(mid=1))
    wechat.serve(f"{LINK}2", pages.DELETED, article(mid=2))
    wechat.serve(f"{LINK}3", article(mid=3))
    text = f'\ufeff标题,链接\r\n"甲,一",{LINK}1\r\n\r\n乙,{LINK}2\r\n又是甲,{LINK}1\r\n别处,https://e.com/\r\n丙,{LINK}3\r\n'
    rows, notices = batch("--from", saved(text.encode(), "links.csv"), "--export", "markdown", status=1)
    assert [row["input"] for row in rows] == [f"{LINK}{n}" for n in (1, 2, 3)]
    assert outcomes(rows) == ["ok", "article_deleted", "ok"]
    assert "2 done, 1 failed (article_deleted 1)" in notices
    assert "1 link to another site" in notices
    rows, _ = batch("--from", "-", "--export", "markdown", input=text)
    assert (outcomes(rows), len(wechat.requests), len(list(Path("output").iterdir()))) == (["ok"] * 3, 4, 3)


def test_a_folder_means_the_saved_pages_in_it():
    Path("saved/a_files").mkdir(parents=True)
    Path("empty").mkdir()
    for name, page in {"a.html": article(), "b.HTM": article(mid=2), "a_files/frame.html": b"", "c.txt": b""}.items():
        saved(page, f"saved/{name}")
    rows, _ = batch("saved", "empty", status=1)
    assert [Path(row["input"]).name for row in rows] == ["a.html", "b.HTM", "empty"]
    assert outcomes(rows) == ["ok", "ok", "invalid_file"]
    for arguments in (["--from", "saved"], ['"saved"']):
        assert [Path(row["input"]).name for row in batch(*arguments)[0]] == ["a.html", "b.HTM"]
    assert "folder" in run("batch", "saved", "--output", "one.md", status=1).stderr


def test_after_three_refusals_in_a_row_only_the_cache_is_asked(wechat):
    for name in "abcde":
        wechat.serve(LINK + name, pages.CHALLENGE)
    wechat.serve(LINK, article())
    rows, _ = batch(
        *(LINK + name for name in ("a", "b", "", "c", "", "d", "e", "f", "")), saved(article(mid=2)), status=1
    )
    refused = "verification_required"
    assert outcomes(rows) == [refused, refused, "ok", refused, "ok", refused, refused, "not_attempted", "ok", "ok"]
    assert len(wechat.requests) == 6
    rows, _ = batch(*(LINK + name for name in ("a", "b", "c", "")), "--refresh", status=1)
    assert outcomes(rows) == [refused] * 3 + ["not_attempted"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process")
def test_ctrl_c_ends_a_stalled_batch_and_keeps_what_was_done(wechat, configure):
    configure(SCRAPER__TIMEOUT=600)
    wechat.serve(f"{LINK}1", article())
    wechat.serve(f"{LINK}2", stall)
    process = start("batch", f"{LINK}1", f"{LINK}2", f"{LINK}3")
    wechat.wait_for_requests(2)
    process.send_signal(signal.SIGINT)
    assert process.communicate(timeout=30)[1] == "1 done, 0 failed, 2 not reached.\n"
    assert (process.returncode, run_json("list")["total"]) == (130, 1)
