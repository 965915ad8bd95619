"""A cache of storage format 1 opens whole. Every later version must pass this unchanged, on the same file."""

import hashlib
import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.pages import LINK, article, long_link, p
from tests.support.running import refused
from wechat_article_reader import open_reader

REVISED = "0ed2c23a-b59e-55bc-baab-c9b1c385786e"
POST = "3ba12fb2-b7c0-5e02-8c7c-6e4c5aaf28fd"
UNLINKED = "67434169-98c0-58f9-b50e-60612c3535ed"
FIRST, SECOND = "07ca9f5a184b3634", "7f05ece0214fb035"
EXPORTED = (
    '---\ntitle: "示例标题"\naccount: "示例号"\nauthor: "示例作者"\npublished: "2025-10-09T16:53:20+08:00"\n'
    f'source: "{LINK}"\narticle_id: "{REVISED}"\nrevision: "{SECOND}"\nnotes: ["mostly_images", "images_not_read"]\n'
    "---\n\n# 示例标题\n\n## 第一节\n\n改过的正文，带着**加粗的字**。\n\n```python\nprint(1)\n```\n"
)


@pytest.fixture
def old(environment, wechat):
    """A reader on a copy, in which the export has moved into this folder and the ledger has not expired."""
    Path("cache").mkdir()
    copy = shutil.copyfile(Path(__file__).parent / "data" / "format-1.sqlite3", "cache/articles.sqlite3")
    with closing(sqlite3.connect(copy)) as database, database:
        assert database.execute("PRAGMA user_version").fetchone() == (1,)
        database.execute("UPDATE export SET path = ?", [str(Path("note.md").resolve()).casefold()])
        database.execute("UPDATE usage SET at = ?", [time.time()])
    with open_reader() as reader:
        yield reader
    assert wechat.requests == []


def test_articles_keep_their_order_bylines_and_dates(old):
    assert [(each.article_id, each.title, each.author, each.kind, each.url) for each in old.articles().items] == [
        (UNLINKED, "无名", "示例作者", "article", None),
        (POST, "图片消息", None, "image_post", None),
        (REVISED, "示例标题", "示例作者", "article", LINK),
    ]
    found = old.article(REVISED)
    assert (found.account, found.published) == ("示例号", "2025-10-09T16:53:20+08:00")
    assert found.first_cached_at == "2026-12-26T07:16:40+08:00"


def test_every_revision_keeps_its_text(old):
    assert [each.revision for each in old.article(REVISED).revisions] == [SECOND, FIRST]
    assert EXPORTED.partition("## ")[2].strip() in old.read(REVISED).content_markdown
    assert "初稿只有这一句。" in Path(old.export(REVISED, "first.md", revision=FIRST).path).read_text(encoding="utf-8")
    post = old.read(POST, include_images=True).content_markdown
    assert "图下的话" in post
    assert "/two/" in post


def test_links_and_pages_seen_before_lead_to_the_same_articles(old):
    assert old.ingest(LINK).article_id == old.ingest(long_link()).article_id == REVISED
    again = old.import_page(article(p("没有链接的一页。"), mid=0, title="无名"))
    assert (again.article_id, len(again.revisions)) == (UNLINKED, 1)


def test_an_image_keeps_its_bytes(old):
    data, media_type = old.image_file(REVISED, "img-1")
    assert (hashlib.sha256(data).hexdigest()[:16], media_type) == ("bd39ff74fa0a055d", "image/png")


def test_a_summary_keeps_its_evidence(old):
    summary = old.stored_summary(REVISED)
    assert (summary.summary, summary.dropped_quotes) == ("一句话的摘要。", 1)
    assert [(each.text, each.has_evidence) for each in summary.key_points] == [
        ("有据的要点", True),
        ("无据的要点", False),
    ]
    assert [(each.quote, each.section_title) for each in summary.evidence] == [("改过的正文，带着加粗的字", "第一节")]


def test_an_export_is_still_known_as_ours_until_it_is_edited(old):
    Path("note.md").write_bytes(EXPORTED.encode() + b"mine")
    with refused("file_exists"):
        old.export(REVISED, "note.md", include_images=True)
    Path("note.md").write_bytes(EXPORTED.encode())
    old.export(REVISED, "note.md", include_images=True)
    assert b"![" in Path("note.md").read_bytes()


def test_the_ledger_keeps_its_rows(old):
    counted = {each.operation: (each.count, each.tokens) for each in old.report().operations}
    assert counted == {"fetch": (2, None), "image": (1, None), "summary": (1, 120)}
