"""The record of what was exported where. It outlives its articles, as the files do."""

from collections.abc import Sequence
from pathlib import Path

from sqlmodel import Session, select

from ...core.domain.port_values import Written
from .database import Database
from .filing import find
from .rows import ExportRow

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

    def written(self, path: Path, digest: str) -> Written | None:
        with self._database.reading() as session:
            if digest == _CLAIM or (row := session.get(ExportRow, (_key(path), digest))) is None:
                return None
            article = find(session, row.article_id)
            contents = None if row.contents is None else frozenset(row.contents.split())
            return Written(article.id if article else row.article_id, contents)

    def digests(self, article_id: str) -> set[str]:
        with self._database.reading() as session:
            return set(session.exec(select(ExportRow.digest).filter_by(article_id=article_id))) - {_CLAIM}

    def names_in(self, folder: Path, article_id: str) -> set[str]:
        with self._database.reading() as session:
            paths = map(Path, session.exec(select(ExportRow.path).filter_by(article_id=article_id, digest=_CLAIM)))
            return {path.name for path in paths if str(path.parent) == _key(folder)}

    def remember(self, written: Written, digests: dict[Path, str]) -> None:
        contents = None if written.contents is None else " ".join(sorted(written.contents))
        with self._database.writing() as session:
            for path, digest in digests.items():
                session.merge(ExportRow(path=_key(path), digest=digest, article_id=written.owner, contents=contents))


def _owner(session: Session, path: Path) -> str | None:
    row = session.get(ExportRow, (_key(path), _CLAIM))
    article = find(session, row.article_id) if row else None
    return article.id if article else None


def _key(path: Path) -> str:
    """Windows and macOS take two names that differ only in case for one."""
    return str(path).casefold().encode(errors="backslashreplace").decode()
