"""The storage formats. Entry n takes a database from `user_version` n to n + 1; a released entry never changes."""

import sqlite3
from collections.abc import Callable

from .format_2 import copy_revisions
from .format_3 import copy_albums, derive_history

APPLICATION_ID = int.from_bytes(b"WXAR")

Step = str | Callable[[sqlite3.Connection], None]

MIGRATIONS: tuple[tuple[Step, ...], ...] = (
    (
        """CREATE TABLE article (
            id TEXT PRIMARY KEY, provisional BOOLEAN NOT NULL, url TEXT, url_rank INTEGER NOT NULL,
            revision TEXT NOT NULL, first_cached_at FLOAT NOT NULL, fetched_at FLOAT NOT NULL)""",
        "CREATE INDEX article_by_time ON article (fetched_at)",
        """CREATE TABLE revision (
            article_id TEXT NOT NULL REFERENCES article ON DELETE CASCADE, revision TEXT NOT NULL,
            fetched_at FLOAT NOT NULL, title TEXT, account TEXT, author TEXT, published TEXT, kind TEXT NOT NULL,
            read_more_url TEXT, paid_preview BOOLEAN NOT NULL, snapshot BLOB NOT NULL,
            PRIMARY KEY (article_id, revision))""",
        "CREATE TABLE alias (id TEXT PRIMARY KEY, article_id TEXT NOT NULL REFERENCES article ON DELETE CASCADE)",
        "CREATE INDEX alias_by_article ON alias (article_id)",
        """CREATE TABLE image_use (
            article_id TEXT NOT NULL REFERENCES article ON DELETE CASCADE, url TEXT NOT NULL,
            PRIMARY KEY (article_id, url)) WITHOUT ROWID""",
        "CREATE INDEX image_use_by_url ON image_use (url)",
        """CREATE TABLE image (
            url TEXT PRIMARY KEY, media_type TEXT NOT NULL, width INTEGER NOT NULL, height INTEGER NOT NULL,
            animated BOOLEAN NOT NULL, size INTEGER NOT NULL, digest TEXT NOT NULL, data BLOB NOT NULL)""",
        """CREATE TABLE summary (
            article_id TEXT NOT NULL REFERENCES article ON DELETE CASCADE, input_hash TEXT NOT NULL,
            endpoint TEXT NOT NULL, model TEXT NOT NULL, prompt_version INTEGER NOT NULL, max_length INTEGER NOT NULL,
            generated_at FLOAT NOT NULL, reply TEXT NOT NULL,
            PRIMARY KEY (article_id, input_hash, endpoint, model, prompt_version, max_length))""",
        "CREATE TABLE summary_calls (day TEXT PRIMARY KEY, calls INTEGER NOT NULL)",
        """CREATE TABLE export (
            path TEXT NOT NULL, digest TEXT NOT NULL, article_id TEXT NOT NULL,
            PRIMARY KEY (path, digest)) WITHOUT ROWID""",
        """CREATE TABLE usage (
            id INTEGER PRIMARY KEY, at FLOAT NOT NULL, operation TEXT NOT NULL, outcome TEXT NOT NULL,
            elapsed_ms INTEGER NOT NULL, attempts INTEGER NOT NULL, cache_hit BOOLEAN NOT NULL, tokens INTEGER)""",
        "CREATE INDEX usage_by_time ON usage (at)",
    ),
    (
        "ALTER TABLE article ADD COLUMN gone_code TEXT",
        "ALTER TABLE article ADD COLUMN gone_since FLOAT",
        "CREATE INDEX article_provisional ON article (provisional)",
        "ALTER TABLE revision RENAME TO revision_1",
        """CREATE TABLE revision (
            article_id TEXT NOT NULL REFERENCES article ON DELETE CASCADE, revision TEXT NOT NULL,
            first_seen_at FLOAT NOT NULL, fetched_at FLOAT NOT NULL, title TEXT, account TEXT, author TEXT,
            published TEXT, kind TEXT NOT NULL, search TEXT NOT NULL, snapshot BLOB NOT NULL,
            PRIMARY KEY (article_id, revision))""",
        copy_revisions,
        "DROP TABLE revision_1",
        "CREATE INDEX revision_by_title ON revision (title)",
        "ALTER TABLE summary ADD COLUMN revision TEXT",
        """UPDATE summary SET revision = (
            SELECT CASE count(*) WHEN 1 THEN min(revision.revision) END
            FROM revision WHERE revision.article_id = summary.article_id)""",
        "ALTER TABLE export ADD COLUMN contents TEXT",
        """UPDATE export SET article_id = coalesce(
            (SELECT alias.article_id FROM alias WHERE alias.id = export.article_id), article_id)""",
        "CREATE INDEX export_by_article ON export (article_id)",
    ),
    (
        """CREATE TABLE history (
            id INTEGER PRIMARY KEY, article_id TEXT NOT NULL REFERENCES article ON DELETE CASCADE, at FLOAT NOT NULL,
            origin TEXT NOT NULL, revision TEXT, code TEXT, sha256 TEXT, late BOOLEAN NOT NULL)""",
        "CREATE INDEX history_by_article ON history (article_id)",
        """CREATE TABLE original (
            history_id INTEGER PRIMARY KEY REFERENCES history ON DELETE CASCADE, at FLOAT NOT NULL, url TEXT NOT NULL,
            status INTEGER NOT NULL, headers TEXT NOT NULL, sha256 TEXT NOT NULL, body BLOB NOT NULL)""",
        "ALTER TABLE revision RENAME TO revision_2",
        # The Snapshot stays the last column, so that a list reads none of it.
        """CREATE TABLE revision (
            article_id TEXT NOT NULL REFERENCES article ON DELETE CASCADE, revision TEXT NOT NULL,
            first_seen_at FLOAT NOT NULL, seen_at FLOAT NOT NULL, fetched_at FLOAT NOT NULL, origin TEXT NOT NULL,
            title TEXT, account TEXT, author TEXT, published TEXT, kind TEXT NOT NULL, album_id TEXT, album_title TEXT,
            album_url TEXT, search TEXT NOT NULL, snapshot BLOB NOT NULL, PRIMARY KEY (article_id, revision))""",
        """INSERT INTO revision SELECT article_id, revision, first_seen_at, fetched_at, fetched_at, 'unknown',
            title, account, author, published, kind, NULL, NULL, NULL, search, snapshot
            FROM revision_2 ORDER BY rowid""",
        "DROP TABLE revision_2",
        # What was stored after the article had gone was imported, and so was not seen at WeChat at that time.
        """UPDATE revision SET seen_at = first_seen_at
            WHERE fetched_at > (SELECT gone_since FROM article WHERE id = article_id)""",
        "CREATE INDEX revision_by_title ON revision (title)",
        "ALTER TABLE article ADD COLUMN seen_at FLOAT NOT NULL DEFAULT 0",
        "UPDATE article SET seen_at = fetched_at",
        copy_albums,
        derive_history,
    ),
)
