"""The usage ledger's table."""

import time
from dataclasses import asdict
from datetime import datetime

from sqlmodel import col, delete, select

from ...core.domain.port_values import Usage
from .database import Database
from .rows import UsageRow

KEPT_DAYS = 90
# A row of the ledger is not worth a long wait for the lock.
PATIENCE_SECONDS = 2.0


class UsageLog:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, usage: Usage) -> None:
        now = time.time()
        with self._database.writing(PATIENCE_SECONDS) as session:
            session.exec(delete(UsageRow).where(col(UsageRow.at) < now - KEPT_DAYS * 86_400))
            session.add(UsageRow(at=now, **asdict(usage)))

    def since(self, moment: datetime) -> list[Usage]:
        with self._database.reading() as session:
            rows = session.exec(select(UsageRow).where(UsageRow.at >= moment.timestamp()))
            return [
                Usage(row.operation, row.outcome, row.elapsed_ms, row.attempts, row.cache_hit, row.tokens)
                for row in rows
            ]
