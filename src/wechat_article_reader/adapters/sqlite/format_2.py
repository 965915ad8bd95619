"""The part of the migration to storage format 2 that SQL cannot do. It uses none of today's code, and never changes."""

import json
import sqlite3
import unicodedata
import zlib
from contextlib import suppress

# Format 1 overwrote a revision's only time, but the first revision is as old as its article.
_REVISIONS = """
    SELECT article_id, old.revision,
        CASE WHEN old.rowid = (SELECT min(rowid) FROM revision_1 WHERE article_id = old.article_id)
            THEN first_cached_at ELSE old.fetched_at END,
        old.fetched_at, title, account, author, published, kind, read_more_url, snapshot
    FROM revision_1 AS old JOIN article ON id = article_id ORDER BY old.rowid"""


def copy_revisions(connection: sqlite3.Connection) -> None:
    """Move each revision's metadata into one value in its Snapshot, and make the text that filters search."""
    for *columns, read_more_url, blob in connection.execute(_REVISIONS):
        title, account, author, published, _ = columns[4:]
        with suppress(zlib.error, ValueError, TypeError, KeyError):  # a damaged one must not lock the others away
            snapshot = json.loads(zlib.decompress(blob))
            metadata = {name: snapshot.pop(name) for name in ("title", "account", "author", "kind", "cover")}
            # A fuller copy had updated these two in their columns only.
            metadata |= {"published": published, "read_more_url": read_more_url, "description": snapshot.pop("digest")}
            del snapshot["published"], snapshot["read_more_url"]
            blob = zlib.compress(
                json.dumps(snapshot | {"version": 2, "metadata": metadata}, ensure_ascii=False).encode()
            )
        search = unicodedata.normalize("NFKC", "\n".join(filter(None, (title, account, author)))).casefold()
        connection.execute("INSERT INTO revision VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", [*columns, search, blob])
