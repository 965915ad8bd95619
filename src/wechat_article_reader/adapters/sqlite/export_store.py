"""The record of what was exported where. It outlives its articles, as the files do."""

from collections.abc import Sequence
from pathlib import Path

from sqlmodel import Session

from .database import Database
from .rows import ExportRow
from .saving import find

_CLAIM = ""  # the digest of a row that only reserves a default name


class Exports:
    def __init__(self, database: Database) -> None:
        self._database = database

    def claim(self, article_id: str, paths: Sequence[Path]) -> Path:
        with self._database.writing() as session:
            owners = {path: _owner(session, path) for path in paths}
            own = [path for path in paths if owners[path] == article_id]
            chosen = (own or [path for path in paths if owners[path] is None] or [paths[-1]])[0]
            session.merge(ExportRow(path=_key(chosen), digest=_CLAIM, article_id=article_id))
            return chosen

    def wrote(self, path: Path, digest: str) -> bool:
        with self._database.reading() as session:
            return digest != _CLAIM and session.get(ExportRow, (_key(path), digest)) is not None

    def remember(self, article_id: str, digests: dict[Path, str]) -> None:
        with self._database.writing() as session:
            for path, digest in digests.items():
                session.merge(ExportRow(path=_key(path), digest=digest, article_id=article_id))


def _owner(session: Session, path: Path) -> str | None:
    row = session.get(ExportRow, (_key(path), _CLAIM))
    article = find(session, row.article_id) if row else None
    return article.id if article else None


def _key(path: Path) -> str:
    """Windows and macOS take two names that differ only in case for one."""
    return str(path).casefold().encode(errors="backslashreplace").decode()
