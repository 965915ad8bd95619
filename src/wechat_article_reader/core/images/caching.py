"""Fill the image cache: a few pictures at a time, each address once, within an article's limits."""

from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from threading import Event

from ..domain.errors import FetchError, ImageFailed, ReaderError, TooLarge
from ..domain.port_values import ImageInfo, Progress
from ..domain.results import ImageRef
from ..ports import Fetcher, ImageStore, Pixels, UsageStore
from ..usage import counting, measured

AT_ONCE = 4
MAX_IMAGE_BYTES = 10 * 2**20
MAX_ARTICLE_IMAGES = 500
MAX_ARTICLE_BYTES = 300 * 2**20
# WeChat answers a refused request with status 200 and a notice of this size.
PLACEHOLDER_SIDE = 140
_POLL_SECONDS = 0.1

Outcomes = dict[str, ImageInfo | ReaderError]


class _Stopped(Exception):
    """The caller has given up, so a worker makes no further request."""


class ImageCache:
    def __init__(self, store: ImageStore, fetcher: Fetcher, pixels: Pixels, ledger: UsageStore) -> None:
        self._store, self._fetcher, self._pixels, self._ledger = store, fetcher, pixels, ledger

    def info(self, urls: Sequence[str]) -> dict[str, ImageInfo]:
        """Of those that are cached."""
        return self._store.info(urls)

    def data(self, url: str) -> bytes:
        return self._store.data(url)

    def keep(self, article_id: str, url: str, stated_width: int | None, data: bytes) -> ImageInfo:
        if len(data) > MAX_IMAGE_BYTES:
            raise TooLarge(f"The image has more than {MAX_IMAGE_BYTES:,} bytes.")
        info = self._pixels.inspect(data)
        if info.width == info.height == PLACEHOLDER_SIDE != stated_width:
            raise ImageFailed("WeChat sent its hot-link placeholder instead of the image. Try again later.")
        self._store.save(article_id, url, info, data)
        return info

    def download_one(self, article_id: str, image: ImageRef, check: Callable[[], None]) -> ImageInfo:
        with measured(self._ledger, "image") as usage:
            data = self._fetcher.image(image.url, MAX_IMAGE_BYTES, counting(usage, check))
            return self.keep(article_id, image.url, image.width, data)

    def download_all(self, article_id: str, images: Sequence[ImageRef], progress: Progress) -> Outcomes:
        """The outcome for each address. A failed image never stops the others."""
        distinct = list({image.url: image for image in images}.values())
        wanted = distinct[:MAX_ARTICLE_IMAGES]
        outcomes: Outcomes = dict(self._store.info([image.url for image in wanted]))
        missing = [image for image in reversed(wanted) if image.url not in outcomes]
        stopped = Event()

        def check() -> None:
            if stopped.is_set():
                raise _Stopped

        def attempt(image: ImageRef) -> ImageInfo | ReaderError:
            try:
                return self.download_one(article_id, image, check)
            except FetchError as error:
                return error

        running: dict[Future[ImageInfo | ReaderError], str] = {}
        with ThreadPoolExecutor(AT_ONCE) as pool:
            try:
                while running or (missing and _bytes(outcomes) < MAX_ARTICLE_BYTES):
                    progress(len(outcomes), len(wanted), "Downloading images")
                    while missing and len(running) < AT_ONCE and _bytes(outcomes) < MAX_ARTICLE_BYTES:
                        image = missing.pop()
                        running[pool.submit(attempt, image)] = image.url
                    for future in wait(running, _POLL_SECONDS, FIRST_COMPLETED).done:
                        outcomes[running.pop(future)] = future.result()
            finally:
                stopped.set()
        return _within_limits(distinct, outcomes)


def _bytes(outcomes: Outcomes) -> int:
    return sum(outcome.size for outcome in outcomes.values() if isinstance(outcome, ImageInfo))


def _within_limits(images: list[ImageRef], outcomes: Outcomes) -> Outcomes:
    over = TooLarge(f"The article has more than {MAX_ARTICLE_IMAGES} images or {MAX_ARTICLE_BYTES:,} bytes of them.")
    total, result = 0, {}
    for image in images:
        outcome = outcomes.get(image.url, over)
        if isinstance(outcome, ImageInfo) and (total := total + outcome.size) > MAX_ARTICLE_BYTES:
            outcome = over
        result[image.url] = outcome
    return result
