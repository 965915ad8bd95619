"""Download an article's audio and video to a destination, a chunk at a time."""

import itertools
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial

from ..domain.errors import (
    FetchError,
    MediaFailed,
    RateLimited,
    ReaderError,
    SourceError,
    TooLarge,
    VerificationRequired,
)
from ..domain.messages import chain, tr
from ..domain.port_values import Progress, Watch
from ..domain.snapshot import Snapshot, Video
from ..domain.text import quoted
from ..ports import Fetcher
from ..read.library import Opened
from ..wechat.body.embeds import MediaCard
from .cards import cards_in
from .destinations import Destination
from .file_types import HEAD_BYTES, suffix_of
from .saved import MediaFile, SavedMedia, file_stem

MAX_MEDIA_BYTES = 2 * 2**30
# Cached articles need no other request, so a run's own stop after refusals never sees these.
MAX_REFUSALS, REST_SECONDS = 3, 600

Refetch = Callable[[str, Progress], Opened]
"""Fetches the article at a link again."""


class MediaSaver:
    def __init__(self, fetcher: Fetcher, refetch: Refetch) -> None:
        self._fetcher, self._refetch = fetcher, refetch
        self._refusals: list[tuple[float, ReaderError]] = []
        """When WeChat refused to give an article again, and how, since it last gave one."""

    def save(self, opened: Opened, to: Destination, progress: Progress, *, download: bool = True) -> SavedMedia:
        """Save each file that is not there yet. Without `download`, only find those that are."""
        cards = cards_in(opened.content.document.nodes)
        files: dict[str, MediaFile] = {}
        failures: list[ReaderError] = []

        def report(message: str) -> None:
            progress(len(files) + len(failures), len(cards), message)

        fresh = cache(partial(self._fresh_snapshot, opened, report))
        for card in cards:
            try:
                name = to.find(file_stem(card))
                if download and not name:
                    job = _Download(self._fetcher, card, to, report)
                    name = job.run(card.url) if card.kind == "audio" else _video(job, opened.content.snapshot, fresh)
                files |= {card.id: MediaFile(card.kind, name)} if name else {}
            except (FetchError, SourceError) as error:
                # A video's card seldom has a title, so its id tells it from the others.
                failures.append(_prefixed(quoted(card.title) + f" ({card.id})" * (card.kind == "video"), error))
        return SavedMedia(files, failures)

    def _fresh_snapshot(self, opened: Opened, report: Callable[[str], None]) -> Snapshot | ReaderError:
        """Fetch the article again, for new signatures. A failure is returned, so that it is cached too."""
        if not opened.record.url:
            return MediaFailed(tr("The saved page has no link from which to get the video's current address."))
        recent = [refusal for at, refusal in self._refusals if time.monotonic() - at < REST_SECONDS]
        if len(recent) >= MAX_REFUSALS:
            return recent[-1]
        try:
            fresh = self._refetch(opened.record.url, lambda _done, _total, message: report(message))
        except (FetchError, SourceError) as error:
            failure = _prefixed(tr("The video needs a new address, and the article could not be fetched"), error)
            if isinstance(error, VerificationRequired | RateLimited):
                failure.retryable = True
                self._refusals.append((time.monotonic(), failure))
            return failure
        self._refusals.clear()
        return fresh.content.snapshot


@dataclass(frozen=True, slots=True)
class _Download:
    fetcher: Fetcher
    card: MediaCard
    to: Destination
    report: Callable[[str], None]

    def run(self, url: str, stated_size: int = 0) -> str:
        """Download the file, and return its name."""
        _require_within_limit(stated_size)
        received, total = 0, stated_size

        def check() -> None:
            megabytes = f"{received / 1e6:.0f}/{total / 1e6:.0f}" if total else f"{received / 1e6:.0f}"
            self.report(tr("Saving {title} ({size} MB)", title=quoted(self.card.title), size=megabytes))

        def counted(chunks: Iterator[bytes], size: int | None) -> Iterator[bytes]:
            nonlocal received, total
            received, total = 0, size or stated_size
            _require_within_limit(total)
            for chunk in chunks:
                _require_within_limit(received := received + len(chunk))
                yield chunk
            if size is None and received < stated_size:  # nothing else shows that such an answer broke off
                raise MediaFailed(tr("The download ended before the file did. Try again."), retryable=True)

        return self.fetcher.media(url, Watch(check, check), lambda chunks, size: self._write(counted(chunks, size)))

    def _write(self, chunks: Iterator[bytes]) -> str:
        head = b""
        while len(head) < HEAD_BYTES and (chunk := next(chunks, b"")):
            head += chunk
        if not (suffix := suffix_of(self.card.kind, head)):
            raise MediaFailed(tr("WeChat sent something that is no audio or video. Try again later."), retryable=True)
        name = f"{file_stem(self.card)}.{suffix}"
        self.to.write(name, itertools.chain([head], chunks))
        return name


def _video(job: _Download, stored: Snapshot, fresh: Callable[[], Snapshot | ReaderError]) -> str:
    """Try the stored address and then, since its signature may have expired, that of the article as it is now."""
    if (video := stored.video(job.card.id)) is not None:
        try:
            return _listed_video(job, video)
        except FetchError as error:
            if isinstance(error, TooLarge) or not video[1]:
                raise
    if isinstance(snapshot := fresh(), ReaderError):
        raise snapshot
    if (video := snapshot.video(job.card.id)) is None:
        raise MediaFailed(tr("The article's page gives no address for this video. Try again later."), retryable=True)
    return _listed_video(job, video)


def _listed_video(job: _Download, video: Video) -> str:
    _, url, size = video
    if not url:
        raise MediaFailed(tr("This video has been deleted or blocked."))
    return job.run(url, size)


def _prefixed(words: str, error: ReaderError) -> ReaderError:
    return type(error)(chain(words, error.message, separator=": "), error.recovery, retryable=error.retryable)


def _require_within_limit(size: int) -> None:
    if size > MAX_MEDIA_BYTES:
        raise TooLarge(tr("The file is larger than {limit} GiB, the most that is saved.", limit=MAX_MEDIA_BYTES >> 30))
