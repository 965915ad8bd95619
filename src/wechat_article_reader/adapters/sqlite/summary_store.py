"""Stored summaries, and the count of each day's calls."""

from dataclasses import asdict
from datetime import UTC, datetime

from sqlmodel import col, delete, select

from ...core.domain.port_values import StoredSummary, SummaryKey
from .database import Database
from .rows import SummaryCallsRow, SummaryRow
from .saving import find


class Summaries:
    def __init__(self, database: Database) -> None:
        self._database = database

    def find(self, article_id: str, key: SummaryKey) -> StoredSummary | None:
        return self._newest(article_id=article_id, **asdict(key))

    def newest(self, article_id: str, input_hash: str) -> StoredSummary | None:
        return self._newest(article_id=article_id, input_hash=input_hash)

    def save(self, article_id: str, summary: StoredSummary) -> None:
        at = summary.generated_at.timestamp()
        with self._database.writing() as session:
            if article := find(session, article_id):  # it may have been deleted while the model was writing
                session.merge(
                    SummaryRow(article_id=article.id, **asdict(summary.key), generated_at=at, reply=summary.reply)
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

    def _newest(self, **values: object) -> StoredSummary | None:
        query = select(SummaryRow).filter_by(**values).order_by(col(SummaryRow.generated_at).desc())
        with self._database.reading() as session:
            if (row := session.exec(query).first()) is None:
                return None
            key = SummaryKey(row.input_hash, row.endpoint, row.model, row.prompt_version, row.max_length)
            return StoredSummary(key, row.reply, datetime.fromtimestamp(row.generated_at, UTC))
