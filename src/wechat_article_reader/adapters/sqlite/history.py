"""Read and write an article's history and its originals, inside the caller's transaction."""

from __future__ import annotations

import hashlib
import json
import zlib
from typing import cast

from sqlmodel import Session, col, exists, select

from ...core.domain import results
from ...core.domain.history import Original, Sighting, oldest_first
from ...core.domain.metadata import timestamp
from ...core.domain.results import Origin
from .rows import HistoryRow, OriginalRow


def sightings(session: Session, article_id: str) -> list[Sighting]:
    query = (
        select(HistoryRow, OriginalRow.at, OriginalRow.sha256)
        .outerjoin(OriginalRow, col(OriginalRow.history_id) == HistoryRow.id)
        .where(HistoryRow.article_id == article_id)
        .order_by(col(HistoryRow.id))
    )
    return oldest_first(
        _sighting(row, results.KeptPage(timestamp(at), sha256) if sha256 else None)
        for row, at, sha256 in session.exec(query)
    )


def add_entry(session: Session, article_id: str, sighting: Sighting) -> None:
    values = {name: getattr(sighting, name) for name in ("at", "origin", "revision", "code", "sha256", "late")}
    session.add(HistoryRow(article_id=article_id, **values))


def keep_original(session: Session, article_id: str, sighting: Sighting, original: Original) -> None:
    """Give it to the newest entry with the same text or notice, unless that has an original."""
    entry, taken = session.exec(
        select(HistoryRow.id, exists().where(col(OriginalRow.history_id) == HistoryRow.id))
        .filter_by(article_id=article_id, revision=sighting.revision, code=sighting.code)
        .order_by(col(HistoryRow.late), col(HistoryRow.id).desc())
    ).first() or (None, False)
    if entry is not None and not taken:
        values = {name: getattr(original, name) for name in ("at", "url", "status", "sha256")}
        headers, body = json.dumps(original.headers), zlib.compress(original.body)
        session.add(OriginalRow(history_id=entry, **values, headers=headers, body=body))


def unpack_original(row: OriginalRow) -> Original | None:
    """None if it is damaged."""
    try:
        headers, body = tuple(map(tuple, json.loads(row.headers))), zlib.decompress(row.body)
    except (zlib.error, ValueError, TypeError):
        return None
    whole = hashlib.sha256(body).hexdigest() == row.sha256
    return Original(row.at, row.url, row.status, headers, body, row.sha256) if whole else None


def _sighting(row: HistoryRow, original: results.KeptPage | None) -> Sighting:
    origin = cast(Origin, row.origin)
    return Sighting(row.at, origin, row.revision, row.code, row.sha256, row.late, original, row.id or 0)
