"""The commands, in real processes."""

import json
import os
import signal
from pathlib import Path

import pytest

from tests.support.albums import ALBUM, listed, serve_album
from tests.support.pages import DELETED, image_url, picture
from tests.support.running import run, run_json, start
from tests.support.stand_in import stall


def week(vault, *arguments):
    done = run("sync", vault.root, *arguments, "--json")
    return {line["title"]: line for line in map(json.loads, done.stdout.splitlines())}, done.stderr


def outcomes(lines):
    return {title[:3]: line["outcome"] for title, line in lines.items()}


def test_three_weeks_of_a_vault(author, vault, wechat):
    items = []

    def continue_series(*numbers):
        for mid in numbers:
            author.publish(mid)
            items.append(listed(mid))

    serve_album(wechat, items, page_size=3)
    continue_series(1, 2, 3, 4, 5, 6)
    lines, said = week(vault, ALBUM, "--name", "{account}/{title}", "--attachments", "附件", "--tag", "连载")
    assert [*outcomes(lines).items()] == [(f"第{mid}回", "added") for mid in range(1, 7)] and "6 added." in said

    vault.change(vault.note(1), r'tags: \["连载"\]', "tags:\n  - 连载\n  - 重读 # 我加的")
    vault.move(vault.note(2), "读过/深处/第二回.md")
    vault.move(vault.note(3), "示例号/我起的名字.md")
    vault.annotate(vault.note(4))
    vault.note(5).unlink()
    continue_series(7)  # the last page now holds one article
    lines, _ = week(vault)
    assert outcomes(lines) == {
        "第1回": "unchanged",
        "第2回": "updated",
        "第3回": "unchanged",
        "第4回": "edited",
        "第5回": "removed",
        "第6回": "unchanged",
        "第7回": "added",
    }
    assert vault.note(7) == vault.root / "示例号/第7回 (上).md"

    author.publish(1, "修订", pictures=["blue"])
    author.publish(3, title="第3回 改了题目")
    author.publish(4, "修订")
    author.pages[6] = DELETED
    continue_series(8)
    lines, said = week(vault, "--refresh")
    assert [outcomes(lines)[f"第{mid}回"] for mid in range(1, 9)] == [
        *("updated", "unchanged", "updated", "conflict", "removed", "unchanged", "unchanged", "added")
    ]
    assert lines["第6回 (上)"]["gone"]["code"] == "article_deleted"
    assert "重读 # 我加的" in vault.text(vault.note(1)) and "修订" in vault.text(vault.note(1))
    assert lines["第3回 改了题目"]["path"] == str(vault.note(3)) == str(vault.root / "示例号/我起的名字.md")
    assert "我的批注" in vault.text(vault.note(4))
    assert "修订" in run(*said.partition("wechat-article-reader ")[2].splitlines()[0].split()).stdout
    assert set().union(*map(vault.shown, vault.notes())) == vault.pictures() and len(vault.notes()) == 7

    before = vault.state()
    done = run("sync", vault.root)
    assert done.stderr.endswith("6 unchanged, 1 conflict, 1 removed.\n") and vault.state() == before
    assert [item["title"] for item in run_json("album", ALBUM)["items"]] == [f"第 {mid} 回" for mid in range(1, 9)]


@pytest.mark.skipif(os.name == "nt", reason="Windows has neither signal")
@pytest.mark.parametrize(("name", "status"), [("SIGINT", 130), ("SIGKILL", -9)])
def test_a_run_that_is_stopped_is_finished_by_the_next(author, vault, wechat, name, status):
    serve_album(wechat, [listed(1), listed(2)])
    author.publish(1)
    author.publish(2, pictures=["blue"])
    wechat.serve(image_url("blue"), stall, picture())
    with start("sync", vault.root, ALBUM, "--tag", "连载") as process:
        wechat.wait_for_requests(5)
        process.send_signal(getattr(signal, name))
        assert process.wait(30) == status
    Path(vault.root, ".0123456789ab.tmp").write_bytes(b"half a note")
    author.publish(1, "修订")
    assert outcomes(week(vault, "--refresh")[0]) == {"第1回": "updated", "第2回": "added"}
    assert all("连载" in vault.text(note) for note in vault.notes()) and not any(vault.root.rglob("*.tmp"))
