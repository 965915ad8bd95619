"""One piece of the server's work: a link to fetch, a file that was dropped, or an export."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from threading import Lock
from typing import Any, BinaryIO, Literal

from ..core.domain.errors import NotAttempted, RateLimited, ReaderError, VerificationRequired
from ..core.domain.messages import chain, tr
from ..core.domain.results import Article

State = Literal["waiting", "running", "done", "failed", "cancelled", "saved"]
"""`saved` is an export that the browser has taken. It is no longer shown."""

ARRIVALS = {
    "new": tr("Added to the library."),
    "changed": tr("The author has changed this article. The earlier revision is kept."),
    "unchanged": tr("Already in the library, and unchanged."),
    "cached": tr("Already in the library."),
}
_CHUNK_BYTES = 2**20
_REFUSALS = (VerificationRequired.code, RateLimited.code, NotAttempted.code)


class _Cancelled(Exception):
    """Raised through the progress callback, which is how work in the core is stopped."""


class MadeFile:
    """A finished export in a temporary file. A download manager reads it again, or twice at once."""

    def __init__(self, file: BinaryIO) -> None:
        self._file, self._lock = file, Lock()
        self.size = file.seek(0, os.SEEK_END)

    def __del__(self) -> None:
        self._file.close()

    def chunks(self) -> Iterator[bytes]:
        for start in range(0, self.size, _CHUNK_BYTES):
            with self._lock:
                self._file.seek(start)
                chunk = self._file.read(_CHUNK_BYTES)
            yield chunk


@dataclass(eq=False)
class Job:
    label: str
    url: str | None = None
    """The link of an article or an album."""
    state: State = "waiting"
    message: str = ""
    """How far the work is, or how it ended."""
    code: str = ""
    article_id: str | None = None
    status: str = ""
    file: MadeFile | None = None
    missing: list[str] = field(default_factory=list)
    incomplete: bool = False
    id: int = field(default_factory=count(1).__next__)

    @property
    def is_open(self) -> bool:
        return self.state in ("waiting", "running")

    @property
    def can_retry(self) -> bool:
        return self.url is not None and self.state in ("failed", "cancelled")

    @property
    def refused(self) -> bool:
        """Whether the user's own browser may get what WeChat would not give to us."""
        return self.url is not None and self.code in _REFUSALS

    def progress(self, done: int, total: int, message: str) -> None:
        if self.state == "cancelled":
            raise _Cancelled
        self.message = chain(message, f"({done}/{total})" if done < total > 1 else "")

    def arrive(self, article: Article) -> None:
        self.label, self.article_id, self.status = article.title or "", article.article_id, article.status
        self.finish(ARRIVALS[article.status])

    def finish(self, message: str) -> None:
        self.message, self.code, self.state = message, "", "done"

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Whatever goes wrong inside ends this job and no other."""
        try:
            yield
        except _Cancelled:
            pass
        except ReaderError as error:
            self.message, self.code, self.state = error.message, error.code, "failed"
        except Exception as error:
            logging.getLogger(__name__).exception("A job failed")
            self.message, self.state = tr("The reader met a fault of its own: {cause}", cause=repr(error)), "failed"

    def as_json(self) -> dict[str, Any]:
        names = "id label state message code article_id status missing incomplete"
        return {name: getattr(self, name) for name in names.split()}
