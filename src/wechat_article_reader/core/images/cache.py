"""Fill the image cache: a few pictures at a time, each address once, within an article's limits."""

from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from threading import Event

from ..domain.errors import FetchError, ImageFailed, RateLimited, ReaderError, TooLarge
from ..domain.image_address import SAVED
from ..domain.in_flight import InFlight
from ..domain.messages import tr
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
        self._in_flight = InFlight[ImageInfo]()

    def info(self, urls: Sequence[str]) -> dict[str, ImageInfo]:
        """Of those that are cached."""
        return self._store.info(urls)

    def data(self, url: str) -> bytes:
        return self._store.data(url)

    def keep(self, article_id: str, url: str, stated_width: int | None, data: bytes) -> ImageInfo:
        from . import svg

        if len(data) > MAX_IMAGE_BYTES:
            raise TooLarge(tr("The image has more than {limit:,} bytes.", limit=MAX_IMAGE_BYTES))
        info = self._pixels.inspect(data := svg.harmless(data))
        if info.width == info.height == PLACEHOLDER_SIDE != stated_width and info.media_type != svg.MEDIA_TYPE:
            raise ImageFailed(tr("WeChat sent its placeholder instead of the image. Open the article in WeChat."))
        self._store.save(article_id, url, info, data)
        return info

    def download_one(self, article_id: str, image: ImageRef, check: Callable[[], None]) -> ImageInfo:
        """The cached image, downloaded first if need be. Callers who want the same one at once share a request."""

        def download() -> ImageInfo:
            if cached := self._store.info([image.url]):
                return cached[image.url]
            if image.url.startswith(SAVED):
                raise ImageFailed(tr("The image came with a saved page, which held no usable copy of it."))
            with measured(self._ledger, "image") as usage:
                data = self._fetcher.image(image.url, MAX_IMAGE_BYTES, counting(usage, check))
                return self.keep(article_id, image.url, image.width, data)

        return self._in_flight.once(image.url, download, check)

    def download_all(
        self,
        article_id: str,
        images: Sequence[ImageRef],
        progress: Progress,
        meanwhile: Callable[[str, ImageInfo], None] = lambda *_: None,
    ) -> Outcomes:
        """Return the outcome for each address. A failed image stops the others only when its host asks for a pause.

        `meanwhile` is given those that have arrived, on the caller's thread, for as long as others are on their way.
        """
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
            except (FetchError, RateLimited) as error:
                return error

        running: dict[Future[ImageInfo | ReaderError], str] = {}
        arrived: list[tuple[str, ImageInfo]] = []
        with ThreadPoolExecutor(AT_ONCE) as pool:
            try:
                while running or (missing and _bytes(outcomes) < MAX_ARTICLE_BYTES):
                    _report(outcomes, len(wanted), progress)
                    while missing and len(running) < AT_ONCE and _bytes(outcomes) < MAX_ARTICLE_BYTES:
                        image = missing.pop()
                        running[pool.submit(attempt, image)] = image.url
                    if arrived:
                        meanwhile(*arrived.pop())
                    for future in wait(running, 0 if arrived else _POLL_SECONDS, FIRST_COMPLETED).done:
                        url = running.pop(future)
                        outcome = outcomes[url] = future.result()
                        arrived += [(url, outcome)] if isinstance(outcome, ImageInfo) else []
                        while missing and isinstance(outcome, RateLimited):
                            outcomes[missing.pop().url] = outcome
            finally:
                stopped.set()
        return _within_limits(distinct, outcomes)


def _report(outcomes: Outcomes, total: int, progress: Progress) -> None:
    """Count only the pictures that have arrived, so that a host which hangs does not seem to deliver."""
    failed = sum(isinstance(outcome, ReaderError) for outcome in outcomes.values())
    message = tr("Downloading images ({failed} failed)", failed=failed) if failed else tr("Downloading images")
    progress(len(outcomes) - failed, total, message)


def _bytes(outcomes: Outcomes) -> int:
    return sum(outcome.size for outcome in outcomes.values() if isinstance(outcome, ImageInfo))


def _within_limits(images: list[ImageRef], outcomes: Outcomes) -> Outcomes:
    message = tr(
        "The article has more than {images} images or {size:,} bytes of them.",
        images=MAX_ARTICLE_IMAGES,
        size=MAX_ARTICLE_BYTES,
    )
    over = TooLarge(message)
    total, result = 0, {}
    for image in images:
        outcome = outcomes.get(image.url, over)
        if isinstance(outcome, ImageInfo) and (total := total + outcome.size) > MAX_ARTICLE_BYTES:
            outcome = over
        result[image.url] = outcome
    return result
