"""A cache of storage format 2 opens whole. Every later version must pass this unchanged, on the same file."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from wechat_article_reader import open_reader

REVISED = "0ed2c23a-b59e-55bc-baab-c9b1c385786e"
AUDIO = "3ba12fb2-b7c0-5e02-8c7c-6e4c5aaf28fd"
SAVED = "4e22b24c-a551-5e70-b6e6-ba54ec2b55fb"
FIRST, SECOND = "264b9e205f2d513c", "fa5f913c70c373f2"
COVER = "https://mmbiz.qpic.cn/mmbiz_png/cover/640?wx_fmt=png"
EXPORTED = (
    '---\ntitle: "示例标题"\naccount: "示例号"\nauthor: "示例作者"\npublished: "2025-10-09T16:53:20+08:00"\n'
    f'source: "https://mp.weixin.qq.com/s/sample"\ncover: "{COVER}"\ndescription: "一句简介"\nalbum: "江湖夜雨"\n'
    f'article_id: "{REVISED}"\nrevision: "{SECOND}"\nnotes: ["mostly_images", "images_not_read"]\n---\n\n# 示例标题\n\n'
    "> **AI 摘要 · model-written summary (deepseek-flash)**\n>\n> 一句话的摘要。\n>\n> - 有据的要点\n>\n"
    ">   > 全年只要 99 元\n\n## 第一节\n\n全年只要 ~~99~~ 元，包邮到家。\n\n"
    "![](https://mmbiz.qpic.cn/mmbiz_png/a/640?wx_fmt=png)\n"
)


@pytest.fixture
def old(environment, wechat):
    """A reader on a copy, in which the export has moved into this folder."""
    Path("cache").mkdir()
    copy = shutil.copyfile(Path(__file__).parent / "data" / "format-2.sqlite3", "cache/articles.sqlite3")
    with closing(sqlite3.connect(copy)) as database, database:
        assert database.execute("PRAGMA user_version").fetchone() == (2,)
        database.execute("UPDATE export SET path = ?", [str(Path("note.md").resolve()).casefold()])
    with open_reader() as reader:
        yield reader
    assert wechat.requests == []


def test_an_article_keeps_its_metadata_and_that_it_is_gone(old):
    assert [each.article_id for each in old.articles().items] == [SAVED, AUDIO, REVISED]
    found = old.article(REVISED)
    assert (found.cover, found.description, found.album.id) == (COVER, "一句简介", "3300000000000000618")
    assert (found.gone.code, found.gone.since) == ("article_deleted", "2026-12-26T19:25:33+08:00")


def test_revisions_keep_their_times_and_their_difference(old):
    assert [(each.revision, each.first_seen_at[11:19]) for each in old.article(REVISED).revisions] == [
        (SECOND, "19:25:33"),
        (FIRST, "19:25:31"),
    ]
    assert [change.after for change in old.diff(REVISED).changes] == ["全年只要 ~~99~~ 元，包邮到家。"]


def test_a_post_keeps_its_audio_and_a_saved_page_its_picture(old):
    text = old.read(AUDIO).content_markdown
    assert (old.article(AUDIO).kind, "录音下的话" in text, "mediaid=abc" in text) == ("audio_post", True, True)
    assert old.export(SAVED, "saved.md", include_images=True).images_saved == 1


def test_an_export_is_still_ours_and_keeps_its_images_and_summary(old):
    Path("note.md").write_bytes(EXPORTED.encode())
    old.export(REVISED, "note.md", revision=FIRST)
    text = Path("note.md").read_text(encoding="utf-8")
    assert all(words in text for words in ("只要 99 元，包邮", "![](", "一句话的摘要"))
