"""The storage formats. Entry n takes a database from `user_version` n to n + 1; a released entry never changes."""

APPLICATION_ID = int.from_bytes(b"WXAR")

MIGRATIONS: tuple[tuple[str, ...], ...] = (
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
)
