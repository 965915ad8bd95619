"""Hand exports over on a stream instead of writing them to a folder: one file, a ZIP, or a book."""

import shutil
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from time import localtime
from typing import BinaryIO

from ..domain.port_values import Progress
from ..domain.results import Streamed
from ..ports import Files
from ..read.library import Opened
from .names import ASSETS, default_stems, safe_stem
from .options import ExportRequest
from .render import BookPlan, Producer, SummaryOf, Tally


@dataclass(frozen=True, slots=True)
class Archive:
    """A ZIP that is being written."""

    files: Files
    producer: Producer
    zip: zipfile.ZipFile
    _taken: set[str] = field(default_factory=set)
    _tally: Tally = field(default_factory=Tally)

    def add(self, opened: Opened, request: ExportRequest, progress: Progress) -> None:
        stem = next(stem for stem in default_stems(self.files, opened) if stem.casefold() not in self._taken)
        self._taken.add(stem.casefold())
        with self.files.scratch() as file:
            bundle = self.producer.article(opened, stem + ASSETS, request, file, self._tally, progress)
            entry = zipfile.ZipInfo(stem + request.format.suffix, localtime()[:6])
            entry.compress_type, entry.external_attr = zipfile.ZIP_DEFLATED, 0o644 << 16
            entry.file_size = file.seek(0, 2)
            file.seek(0)
            with self.zip.open(entry, "w") as inside:
                shutil.copyfileobj(file, inside)
        for asset in bundle.assets:
            self.zip.writestr(asset.name, asset.load())  # pictures are compressed already

    def result(self, stem: str = "wechat-articles") -> Streamed:
        return _streamed(f"{stem}.zip", "application/zip", self._tally)


@dataclass(frozen=True, slots=True)
class Archiver:
    files: Files
    producer: Producer

    @contextmanager
    def archive(self, out: BinaryIO) -> Iterator[Archive]:
        with zipfile.ZipFile(out, "w") as file:
            yield Archive(self.files, self.producer, file)

    def one(self, opened: Opened, request: ExportRequest, out: BinaryIO, progress: Progress) -> Streamed:
        """Write the file itself, or a ZIP where downloaded images go beside it."""
        stem, tally = default_stems(self.files, opened)[0], Tally()
        if request.download_images and not request.holds_images:
            with self.archive(out) as archive:
                archive.add(opened, request, progress)
            return archive.result(stem)
        self.producer.article(opened, stem + ASSETS, replace(request, alone=True), out, tally, progress)
        return _streamed(stem + request.format.suffix, request.format.media_type, tally)

    def book(
        self, plan: BookPlan, request: ExportRequest, summary_of: SummaryOf, out: BinaryIO, progress: Progress
    ) -> Streamed:
        self.producer.book(plan, request, summary_of, out, tally := Tally(), progress)
        return _streamed(safe_stem(self.files, plan.title) + request.format.suffix, request.format.media_type, tally)


def _streamed(name: str, media_type: str, tally: Tally) -> Streamed:
    return Streamed(name, media_type, tally.saved, len(tally.failures), tally.left_out, [])
