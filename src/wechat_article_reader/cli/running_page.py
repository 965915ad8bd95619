"""Let a second start of the web page find the one that already serves the same cache."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

_SECONDS_TO_RECORD = 0.5
"""A page that has just taken the lock writes its port well within this time."""


class RunningPage:
    """The first page holds a lock, which ends with its process. So a port that a crash left behind is never used."""

    def __init__(self, runtime_dir: Path) -> None:
        self._lock = FileLock(runtime_dir / "page.lock")
        self._port_file = runtime_dir / "page.port"

    @contextmanager
    def claim(self) -> Iterator[int | None]:
        """Become the running page for the length of the block, or else give the port of the one that is."""
        port = None
        try:
            self._lock.acquire(timeout=_SECONDS_TO_RECORD)
        except Timeout:
            with suppress(OSError, ValueError):
                port = int(self._port_file.read_bytes())
        try:
            yield port
        finally:
            self._lock.release()

    def record(self, port: int) -> None:
        if self._lock.is_locked:
            self._port_file.write_bytes(b"%d" % port)
