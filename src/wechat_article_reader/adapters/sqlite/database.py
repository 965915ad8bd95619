"""Open the cache file safely, run transactions on it, and name its failures."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy import QueuePool
from sqlalchemy.exc import DBAPIError
from sqlmodel import Session, create_engine

from ...core.domain.errors import StorageError
from ...core.domain.messages import tr
from .migrations import APPLICATION_ID, MIGRATIONS

PATIENCE_SECONDS = 10.0

_DAMAGED = tr("is damaged. It was left as it is: restore it from a backup, or move it away to start afresh")
_UNWRITABLE = tr("cannot be opened for writing. Check that its folder is not read-only, or set RUNTIME_DIR")
_CAUSES = {
    sqlite3.SQLITE_BUSY: tr("is locked by another program. Close that program, then try again"),
    sqlite3.SQLITE_FULL: tr("cannot grow: the disk is full. Free some space, then try again"),
    sqlite3.SQLITE_IOERR: tr("cannot be read or written: the disk is full or failing"),
    sqlite3.SQLITE_READONLY: _UNWRITABLE,
    sqlite3.SQLITE_CANTOPEN: _UNWRITABLE,
    sqlite3.SQLITE_PERM: _UNWRITABLE,
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_NOTADB: tr("is no SQLite database, or {damaged}", damaged=_DAMAGED),
}


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise StorageError(
                tr("{path} cannot be made: {cause}. Set RUNTIME_DIR.", path=path.parent, cause=error.strerror)
            ) from None
        with self._translated(), closing(self._connect()) as connection:
            self._prepare(connection)
        self._engine = create_engine("sqlite://", creator=self._connect, poolclass=QueuePool, max_overflow=-1)

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def reading(self) -> Iterator[Session]:
        with self._translated(), Session(self._engine) as session:
            session.connection().exec_driver_sql("BEGIN")
            yield session

    @contextmanager
    def writing(self, patience: float | None = None) -> Iterator[Session]:
        """The write lock is taken first. A transaction that reads and then writes would fail, or lose an update."""
        with self._translated(), Session(self._engine, expire_on_commit=False) as session:
            session.connection().exec_driver_sql(f"PRAGMA busy_timeout = {(patience or PATIENCE_SECONDS) * 1000:.0f}")
            session.connection().exec_driver_sql("BEGIN IMMEDIATE")
            yield session
            session.commit()

    def damaged(self) -> StorageError:
        return StorageError(tr("The cache {path} {reason}.", path=self.path, reason=_DAMAGED))

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(self.path, timeout=PATIENCE_SECONDS, isolation_level=None, check_same_thread=False)
        connection.execute("PRAGMA foreign_keys = ON")
        return connection

    def _prepare(self, connection: sqlite3.Connection) -> None:
        """Nothing is written until the file is known to be ours, or new."""
        version = self._version(connection)
        if not version:
            connection.execute("PRAGMA auto_vacuum = FULL")  # so that deleting gives the space back
        _enable_wal(connection)
        if version < len(MIGRATIONS):
            with connection:
                connection.execute("BEGIN IMMEDIATE")
                for steps in MIGRATIONS[self._version(connection) :]:  # another process may have been first
                    for step in steps:
                        connection.execute(step) if isinstance(step, str) else step(connection)
                connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
                connection.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")

    def _version(self, connection: sqlite3.Connection) -> int:
        query = "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
        application, version, tables = connection.execute(query).fetchone()
        if application != APPLICATION_ID and (application or version or tables):
            raise StorageError(
                tr("{path} is another program's database. It was left as it is; set RUNTIME_DIR.", path=self.path)
            )
        if version > len(MIGRATIONS):
            raise StorageError(
                tr(
                    "{path} was written by a newer version (format {version}). Upgrade to read it.",
                    path=self.path,
                    version=version,
                )
            )
        return int(version)

    @contextmanager
    def _translated(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, DBAPIError) as error:
            cause = error.orig if isinstance(error, DBAPIError) else error
            reason = _CAUSES.get(getattr(cause, "sqlite_errorcode", 0) & 0xFF, tr("failed, and may be damaged"))
            raise StorageError(
                tr("The cache {path} {reason} ({cause}).", path=self.path, reason=reason, cause=cause)
            ) from error


def _enable_wal(connection: sqlite3.Connection) -> None:
    """This pragma ignores the busy timeout when several processes meet on a new file."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.02)
