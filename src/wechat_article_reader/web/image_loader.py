"""Download the images that a tab is about to show, without keeping any of its requests waiting."""

from concurrent.futures import Future, wait
from threading import Event, Lock, Thread

from ..core.domain.errors import ReaderError
from ..core.reader import Reader

AT_ONCE = 6
# An outcome that no tab has collected by then is forgotten, so that a later visit tries again.
_KEPT_SECONDS = 10
_MOMENT_SECONDS = 0.1
_CLOSING_SECONDS = 2


class _Closed(Exception):
    """Raised through the progress callback, to stop a download."""


class ImageLoader:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._loads: dict[tuple[str, str, str], Future[str]] = {}
        self._lock, self._closed = Lock(), Event()

    def ask(self, article_id: str, revision: str, image_ids: list[str]) -> dict[str, str]:
        """Start on the first few. Each that has ended is named once: with "" if it is now cached, else the cause."""
        keys = [(article_id, revision, image_id) for image_id in dict.fromkeys(image_ids)][:AT_ONCE]
        with self._lock:
            for key in keys:
                if key not in self._loads:
                    self._loads[key] = Future()
                    # Not a pool: one tab's hanging images must not hold up another's.
                    Thread(target=self._load, args=(self._loads[key], key), daemon=True).start()
            loads = {self._loads[key]: key for key in keys}
        ended = wait(loads, _MOMENT_SECONDS).done
        with self._lock:
            for load in ended:
                self._loads.pop(loads[load], None)
        return {loads[load][2]: load.result() for load in ended}

    def close(self) -> None:
        self._closed.set()
        with self._lock:
            loads = list(self._loads.values())
        wait(loads, _CLOSING_SECONDS)

    def _check(self, *_: object) -> None:
        if self._closed.is_set():
            raise _Closed

    def _load(self, load: Future[str], key: tuple[str, str, str]) -> None:
        article_id, revision, image_id = key
        cause = ""  # after a bug too, which the request for the image itself then brings to light
        try:
            self._reader.image_file(article_id, image_id, revision=revision, progress=self._check)
        except _Closed:
            pass
        except ReaderError as error:
            cause = error.message
        finally:
            load.set_result(cause)
        self._closed.wait(_KEPT_SECONDS)
        with self._lock:
            if self._loads.get(key) is load:
                del self._loads[key]
