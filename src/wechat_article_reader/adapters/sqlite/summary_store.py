"""Stored summaries, and the count of each day's calls."""

from dataclasses import asdict
from datetime import UTC, datetime

from sqlmodel import col, delete, select

from ...core.domain.port_values import StoredSummary, SummaryKey
from .database import Database
from .filing import find
from .rows import SummaryCallsRow, SummaryRow


class Summaries:
    def __init__(self, database: Database) -> None:
        self._database = database

    def of(self, article_id: str) -> list[StoredSummary]:
        query = select(SummaryRow).filter_by(article_id=article_id).order_by(col(SummaryRow.generated_at).desc())
        with self._database.reading() as session:
            return [_stored(row) for row in session.exec(query)]

    def save(self, article_id: str, summary: StoredSummary) -> None:
        at = summary.generated_at.timestamp()
        with self._database.writing() as session:
            if article := find(session, article_id):  # it may have been deleted while the model was writing
                session.merge(
                    SummaryRow(
                        article_id=article.id,
                        **asdict(summary.key),
                        generated_at=at,
                        reply=summary.reply,
                        revision=summary.revision,
                    )
                )

    def spend_call(self, day: str, limit: int) -> bool:
        with self._database.writing() as session:
            session.exec(delete(SummaryCallsRow).where(col(SummaryCallsRow.day) < day))
            row = session.get(SummaryCallsRow, day) or SummaryCallsRow(day=day)
            if row.calls >= limit:
                return False
            row.calls += 1
            session.add(row)
            return True


def _stored(row: SummaryRow) -> StoredSummary:
    key = SummaryKey(row.input_hash, row.endpoint, row.model, row.prompt_version, row.max_length)
    return StoredSummary(key, row.reply, datetime.fromtimestamp(row.generated_at, UTC), row.revision)
