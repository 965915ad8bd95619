"""A cache of storage format 3 opens whole, and a record of format 1 verifies. Every later version must pass this."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from wechat_article_reader import open_reader

DATA = Path(__file__).parent / "data"
REVISED = "0ed2c23a-b59e-55bc-baab-c9b1c385786e"
SAVED, FIRST, SECOND = "5c193363a5fae933", "6e87b5ad01b5a06e", "050add8faef806bf"


@pytest.fixture
def old(environment):
    Path("cache").mkdir()
    with closing(sqlite3.connect(shutil.copyfile(DATA / "format-3.sqlite3", "cache/articles.sqlite3"))) as database:
        assert database.execute("PRAGMA user_version").fetchone() == (3,)
    with open_reader() as reader:
        yield reader


def test_the_history_keeps_its_times_origins_and_hashes(old):
    assert [
        (each.at[:13], each.event, each.origin, each.revision or each.code, each.sha256[:8])
        for each in old.history(REVISED).history
    ] == [
        ("2026-12-26T05", "copy", "imported", SAVED, "cb9f64d9"),
        ("2026-12-27T01", "first", "fetched", FIRST, "ae51659f"),
        ("2026-12-27T03", "changed", "fetched", SECOND, "a732e7dd"),
        ("2026-12-27T04", "returned", "fetched", FIRST, "ae51659f"),
        ("2026-12-27T05", "gone", "fetched", "article_deleted", "c7f15b41"),
    ]


def test_the_revisions_keep_their_order_their_difference_and_their_album(old):
    assert [each.revision for each in old.article(REVISED).revisions] == [FIRST, SECOND, SAVED]
    assert [change.before for change in old.diff(REVISED).changes] == ["全年只要 79 元，包邮到家。"]
    assert [(each.title, each.articles) for each in old.albums()] == [("江湖夜雨", 1)]


def test_its_originals_and_its_picture_still_make_a_record(old):
    kept = [(each.original.at[:13], each.original.sha256[:8]) for each in old.history(REVISED).history if each.original]
    assert kept == [("2026-12-27T02", "8a701044"), ("2026-12-27T04", "ae51659f"), ("2026-12-27T05", "c7f15b41")]
    assert old.record(REVISED, "record.zip").images_saved == 1
    assert old.verify("record.zip").originals == 3


def test_a_record_that_was_handed_over_still_verifies(reader):
    checked = reader.verify(DATA / "record-1.zip")
    assert checked.sha256 == "2338d3e692d112e18d7b21b2b65d008bac004df26b400fdab1b35e819a313268"
    assert (checked.originals, [note.code for note in checked.notes]) == (3, ["body_only"] * 2)
