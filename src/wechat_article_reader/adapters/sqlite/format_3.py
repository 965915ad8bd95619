"""The part of the migration to storage format 3 that SQL cannot do. It uses none of today's code, and never changes."""

import json
import sqlite3
import zlib
from contextlib import suppress
from itertools import groupby

# Format 2 knew when each revision was first and last stored. At equal times the current revision goes last.
_TIMES = """
    WITH times (article_id, revision, at, place) AS (
        SELECT article_id, revision, first_seen_at, rowid FROM revision
        UNION SELECT article_id, revision, fetched_at, rowid FROM revision)
    SELECT article_id, times.revision, at FROM times JOIN article ON id = article_id
    ORDER BY article_id, at, times.revision = article.revision, place"""


def copy_albums(connection: sqlite3.Connection) -> None:
    """Copy each revision's album from its Snapshot into the columns that lists use."""
    albums = []
    for row, blob in connection.execute("SELECT rowid, snapshot FROM revision"):
        with suppress(zlib.error, ValueError, TypeError, KeyError):  # it has no album, or is damaged
            album = json.loads(zlib.decompress(blob))["metadata"]["album"]
            albums.append((album["id"], album["title"], album["url"], row))
    connection.executemany("UPDATE revision SET album_id = ?, album_title = ?, album_url = ? WHERE rowid = ?", albums)


def derive_history(connection: sqlite3.Connection) -> None:
    """Make an entry of each stored time that shows another text than the one before, and of each article's going.

    Only an import could store a text after the article was gone, since a fetch would have cleared that mark.
    """
    gone = {row[0]: row[1:] for row in connection.execute("SELECT id, gone_code, gone_since FROM article") if row[1]}
    entries = [(since or 0, article_id, None, code, False) for article_id, (code, since) in gone.items()]
    for (article_id, revision), times in groupby(connection.execute(_TIMES), lambda row: row[:2]):
        at = next(times)[2]
        entries.append((at, article_id, revision, None, article_id in gone and at > (gone[article_id][1] or at)))
    connection.executemany(
        "INSERT INTO history (at, article_id, revision, code, late, origin) VALUES (?, ?, ?, ?, ?, 'unknown')",
        sorted(entries, key=lambda entry: (entry[0], entry[2] is None)),
    )
