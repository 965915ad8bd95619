"""What the migrations must work out, beyond what the tests of each storage format show."""

import json
import shutil
import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

import pytest

from tests.archive import test_format_2 as two
from tests.archive.test_format_1 import FIRST, POST, REVISED, SECOND, UNLINKED
from tests.support.pages import image_url
from tests.support.running import refused
from wechat_article_reader import open_reader


@pytest.fixture
def format_1():
    """A connection to a copy, for a test to prepare before it is migrated."""
    Path("cache").mkdir()
    copy = shutil.copyfile(Path(__file__).parent / "data" / "format-1.sqlite3", "cache/articles.sqlite3")
    with closing(sqlite3.connect(copy, isolation_level=None)) as database:
        yield database


def test_covers_descriptions_and_what_only_the_columns_had_now_show(format_1):
    (blob,) = format_1.execute("SELECT snapshot FROM revision WHERE revision = ?", [SECOND]).fetchone()
    stored = json.loads(zlib.decompress(blob)) | {"cover": image_url("cover"), "digest": "一句简介"}
    values = [zlib.compress(json.dumps(stored).encode()), "https://example.com/more", SECOND]
    format_1.execute("UPDATE revision SET snapshot = ?, read_more_url = ? WHERE revision = ?", values)
    with open_reader() as reader:
        found = reader.article(REVISED)
    assert (found.cover, found.description, found.read_more_url) == (image_url("cover"), "一句简介", values[1])
    assert found.revisions[-1].first_seen_at == found.first_cached_at


def test_a_summary_finds_its_revision_although_the_converter_now_words_it_otherwise(format_1):
    format_1.execute("UPDATE summary SET input_hash = 'of an earlier converter', generated_at = 0")
    with open_reader() as reader:
        assert reader.stored_summary(REVISED, revision=SECOND).evidence[0].section_title == "第一节"
        assert reader.stored_summary(REVISED, revision=FIRST) is None


def test_one_damaged_article_does_not_lock_the_others_away(format_1):
    format_1.execute("UPDATE revision SET snapshot = x'00' WHERE article_id = ?", [POST])
    with open_reader() as reader:
        assert (reader.articles(filter="示例").total, reader.article(UNLINKED).title) == (3, "无名")
        with refused("storage_error", "damaged"):
            reader.article(POST)


def test_an_empty_article_that_format_1_accepted_can_still_be_read_and_exported(format_1):
    (blob,) = format_1.execute("SELECT snapshot FROM revision WHERE article_id = ?", [UNLINKED]).fetchone()
    emptied = zlib.compress(json.dumps(json.loads(zlib.decompress(blob)) | {"html": ""}).encode())
    format_1.execute("UPDATE revision SET snapshot = ? WHERE article_id = ?", [emptied, UNLINKED])
    with open_reader() as reader:
        assert (reader.read(UNLINKED).block_count, reader.open(UNLINKED).next) == (0, None)
        assert reader.download(UNLINKED).data.decode().endswith("# 无名\n")


@pytest.fixture
def format_2():
    Path("cache").mkdir()
    copy = shutil.copyfile(Path(__file__).parent / "data" / "format-2.sqlite3", "cache/articles.sqlite3")
    with closing(sqlite3.connect(copy, isolation_level=None)) as database:
        yield database


def migrated_history():
    with open_reader() as reader:
        history = reader.history(REVISED).history
    assert {(each.origin, each.sha256, each.original) for each in history} == {("unknown", None, None)}
    return [(each.event, each.revision or each.code, each.at) for each in history]


def test_format_1_gives_an_entry_for_each_revision_and_no_origin(format_1):
    assert [each[:2] for each in migrated_history()] == [("first", FIRST), ("changed", SECOND)]


def test_format_2_gives_its_revisions_its_deletion_and_its_album(format_2):
    assert migrated_history() == [
        ("first", two.FIRST, "2026-12-26T19:25:31+08:00"),
        ("changed", two.SECOND, "2026-12-26T19:25:33+08:00"),
        ("gone", "article_deleted", "2026-12-26T19:25:33+08:00"),
    ]
    with open_reader() as reader:
        (album,) = reader.albums()
        assert (album.title, reader.articles(album=album.id).items[0].article_id) == ("江湖夜雨", REVISED)


@pytest.mark.parametrize(
    ("gone_code", "events"),
    [(None, ["first", "changed", "returned"]), ("article_deleted", ["first", "changed", "gone", "copy"])],
)
def test_a_later_time_of_the_first_revision_is_a_return_or_if_it_was_gone_an_import(format_2, gone_code, events):
    format_2.execute("UPDATE revision SET fetched_at = fetched_at + 3600 WHERE revision = ?", [two.FIRST])
    format_2.execute("UPDATE article SET revision = ?, gone_code = ? WHERE id = ?", [two.FIRST, gone_code, REVISED])
    format_2.execute("UPDATE article SET gone_since = NULL WHERE gone_code IS NULL")
    history = migrated_history()
    assert ([each[0] for each in history], history[-1][1:]) == (events, (two.FIRST, "2026-12-26T20:25:31+08:00"))
    with open_reader() as reader:
        assert reader.article(REVISED).revisions[0].last_seen_at[11:19] == ("19:25:31" if gone_code else "20:25:31")
