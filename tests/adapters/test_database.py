import sqlite3
from contextlib import closing

import pytest

from tests.support.pages import LINK, article
from tests.support.running import refused
from wechat_article_reader import open_reader
from wechat_article_reader.adapters.sqlite import database, rows
from wechat_article_reader.adapters.sqlite.migrations import APPLICATION_ID, MIGRATIONS


@pytest.fixture
def path(tmp_path):
    with open_reader() as reader:
        reader.import_page(article())
    return tmp_path / "cache" / "articles.sqlite3"


def sql(path, *statements):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return [connection.execute(statement).fetchall() for statement in statements]


def test_the_file_is_marked_as_ours_and_has_the_columns_of_the_models(path):
    marks = sql(path, "PRAGMA application_id", "PRAGMA user_version", "PRAGMA journal_mode")
    assert marks == [[(APPLICATION_ID,)], [(len(MIGRATIONS),)], [("wal",)]]
    for name, table in rows.Row.metadata.tables.items():
        assert [row[1] for row in sql(path, f"PRAGMA table_info({name})")[0]] == list(table.columns.keys())


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda path: sql(path, "PRAGMA user_version = 99"), "newer version"),
        (lambda path: (path.unlink(), sql(path, "CREATE TABLE notes (text)")), "another program"),
        (lambda path: path.write_bytes(b"not a database " * 100), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:20_000]), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:4096].ljust(path.stat().st_size, b"\x07")), "damaged"),
        (lambda path: sql(path, "UPDATE revision SET snapshot = x'00'"), "damaged"),
    ],
)
def test_a_newer_foreign_or_damaged_file_is_refused_and_left_untouched(path, spoil, words):
    spoil(path)
    before = path.read_bytes()
    with refused("storage_error", words), open_reader() as reader:
        reader.read(reader.articles().items[0].article_id)
    assert path.read_bytes() == before


def test_a_migration_runs_whole_or_not_at_all(path, monkeypatch):
    added = "CREATE TABLE added (x)"
    state = ("PRAGMA user_version", "SELECT count(*) FROM sqlite_master WHERE name = 'added'")
    monkeypatch.setattr(database, "MIGRATIONS", (*MIGRATIONS, (added, "not SQL")))
    with refused("storage_error"), open_reader():
        pass
    assert sql(path, *state) == [[(len(MIGRATIONS),)], [(0,)]]
    monkeypatch.setattr(database, "MIGRATIONS", (*MIGRATIONS, (added,)))
    with open_reader() as reader:
        assert reader.articles().total == 1
    assert sql(path, *state) == [[(len(MIGRATIONS) + 1,)], [(1,)]]


def test_a_failure_to_record_never_fails_the_work(path, wechat):
    sql(path, "DROP TABLE usage")
    wechat.serve(LINK, article(mid=2))
    with open_reader() as reader:
        assert reader.ingest(LINK).title == "示例标题"


def test_the_ledger_holds_metadata_only_and_old_rows_expire(path, wechat):
    sql(path, "INSERT INTO usage VALUES (1, 0, 'fetch', 'ok', 1, 1, 0, NULL)")
    wechat.serve(LINK, article())
    with open_reader() as reader:
        reader.ingest(LINK)
        reader.ingest(LINK)
        with refused("article_unavailable"):
            reader.ingest(LINK + "x")
        fetch, image, _ = reader.report().operations
    assert sql(path, "SELECT operation, outcome, attempts, cache_hit, tokens FROM usage")[0] == [
        ("fetch", "ok", 1, 0, None),
        ("fetch", "ok", 0, 1, None),
        ("fetch", "article_unavailable", 1, 0, None),
    ]
    assert (fetch.count, fetch.cache_hits, fetch.failures, fetch.tokens) == (3, 1, {"article_unavailable": 1}, None)
    assert fetch.p50_ms <= fetch.p95_ms
    assert (image.count, image.p50_ms) == (0, None)
