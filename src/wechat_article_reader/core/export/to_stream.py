"""Hand exports over on a stream instead of writing them to a folder: one file, a ZIP, or a book."""

import shutil
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from time import localtime
from typing import BinaryIO

from ..domain.port_values import Progress
from ..domain.results import Streamed
from ..media.cards import cards_in
from ..media.destinations import InArchive
from ..media.saver import MediaSaver
from ..ports import Files
from ..read.library import Opened
from .assets import Asset
from .attachments import Attachments
from .book_plan import BookPlan
from .names import ASSETS, default_stems, safe_stem
from .options import ExportRequest
from .render import Producer, SummaryOf, Tally


@dataclass(frozen=True, slots=True)
class Archive:
    """A ZIP that is being written."""

    files: Files
    producer: Producer
    zip: zipfile.ZipFile
    attachments: Attachments
    _taken: set[str] = field(default_factory=set)

    def add(self, opened: Opened, request: ExportRequest, progress: Progress) -> None:
        stem = next(stem for stem in default_stems(self.files, opened) if stem.casefold() not in self._taken)
        self._taken.add(stem.casefold())
        own, tally = self.attachments.with_media(opened, request, stem + ASSETS, progress), self.attachments.images
        self.put(
            stem + own.format.suffix,
            lambda out: self.producer.article(opened, stem + ASSETS, own, out, tally, progress).assets,
        )

    def put(self, name: str, write: Callable[[BinaryIO], list[Asset]]) -> None:
        with self.files.scratch() as file:
            assets = write(file)
            entry = zipfile.ZipInfo(name, localtime()[:6])
            entry.compress_type, entry.external_attr = zipfile.ZIP_DEFLATED, 0o644 << 16
            entry.file_size = file.seek(0, 2)
            file.seek(0)
            with self.zip.open(entry, "w") as inside:
                shutil.copyfileobj(file, inside)
        for asset in assets:
            self.zip.writestr(asset.name, asset.load())  # pictures are compressed already

    def result(self, stem: str = "wechat-articles") -> Streamed:
        return _streamed(f"{stem}.zip", "application/zip", self.attachments)


@dataclass(frozen=True, slots=True)
class Archiver:
    files: Files
    producer: Producer
    media: MediaSaver

    @contextmanager
    def archive(self, out: BinaryIO) -> Iterator[Archive]:
        with zipfile.ZipFile(out, "w") as file:
            yield Archive(
                self.files, self.producer, file, Attachments(self.media, partial(InArchive, self.files, file))
            )

    def one(self, opened: Opened, request: ExportRequest, out: BinaryIO, progress: Progress) -> Streamed:
        """Write the file itself, or a ZIP where pictures or media go beside it."""
        stem = default_stems(self.files, opened)[0]
        if request.has_image_files or (request.options.media and cards_in(opened.content.document.nodes)):
            with self.archive(out) as archive:
                archive.add(opened, request, progress)
            return archive.result(stem)
        self.producer.article(opened, stem + ASSETS, replace(request, alone=True), out, tally := Tally(), progress)
        return _streamed(stem + request.format.suffix, request.format.media_type, Attachments(self.media, None, tally))

    def book(
        self, plan: BookPlan, request: ExportRequest, summary_of: SummaryOf, out: BinaryIO, progress: Progress
    ) -> Streamed:
        """Write the book itself, or a ZIP where pictures or media go beside it."""
        stem = safe_stem(self.files, plan.title)

        def write(own: ExportRequest, attachments: Attachments, file: BinaryIO) -> list[Asset]:
            request_for = attachments.for_chapters(own, summary_of, stem + ASSETS, progress)
            return self.producer.book(plan, own, request_for, file, attachments.images, progress, stem + ASSETS)

        if request.has_image_files or request.options.media:
            with self.archive(out) as archive:
                archive.put(stem + request.format.suffix, partial(write, request, archive.attachments))
            return archive.result(stem)
        write(replace(request, alone=True), attachments := Attachments(self.media, None), out)
        return _streamed(stem + request.format.suffix, request.format.media_type, attachments)


def _streamed(name: str, media_type: str, attachments: Attachments) -> Streamed:
    left_out = attachments.images.left_out
    return Streamed(
        name, media_type, images_left_out=left_out, missing=[], notes=attachments.notes, **attachments.counts
    )
