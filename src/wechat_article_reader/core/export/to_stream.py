"""Hand exports over on a stream instead of writing them to a folder: one file, a ZIP, or a book."""

import shutil
import zipfile
from collections.abc import Sequence
from dataclasses import replace
from time import localtime
from typing import BinaryIO

from ..domain.errors import InvalidArgument
from ..domain.messages import tr
from ..domain.port_values import Progress
from ..domain.results import Streamed
from ..ports import Files
from ..read.library import Library, Opened
from .names import ASSETS, default_stems, safe_stem
from .options import ExportRequest
from .render import Producer, SummaryOf, Tally

_ZIP = "application/zip"


class Archiver:
    def __init__(self, files: Files, library: Library, producer: Producer) -> None:
        self._files, self._library, self._producer = files, library, producer

    def sorted_out(self, names: Sequence[str]) -> tuple[list[str], list[str]]:
        """The ids of the cached articles, each once, and the names that are no longer any article's."""
        if not names:
            raise InvalidArgument(tr("No article was chosen. Choose at least one."))
        resolved = {name: self._library.resolve(name.strip().lower()) for name in names}
        found = list(dict.fromkeys(filter(None, resolved.values()))) or [names[0]]  # which then fails by name
        return found, [name for name, article_id in resolved.items() if not article_id]

    def one(self, opened: Opened, request: ExportRequest, out: BinaryIO, progress: Progress) -> Streamed:
        """The file itself, or a ZIP where downloaded images go beside it."""
        stem, tally = default_stems(self._files, opened)[0], Tally()
        if request.download_images and not request.holds_images:
            with zipfile.ZipFile(out, "w") as archive:
                self._add(archive, opened, stem, request, tally, progress)
            return _streamed(f"{stem}.zip", _ZIP, tally)
        self._producer.article(opened, stem + ASSETS, replace(request, alone=True), out, tally, progress)
        return _streamed(stem + request.format.suffix, request.format.media_type, tally)

    def many(
        self,
        article_ids: Sequence[str],
        request: ExportRequest,
        summary_of: SummaryOf,
        out: BinaryIO,
        progress: Progress,
    ) -> Streamed:
        taken, tally = set[str](), Tally()

        def report(*_: object) -> None:
            progress(len(taken) - 1, len(article_ids), tr("Writing the archive"))

        with zipfile.ZipFile(out, "w") as archive:
            for opened in map(self._library.open, article_ids):
                stem = next(stem for stem in default_stems(self._files, opened) if stem.casefold() not in taken)
                taken.add(stem.casefold())
                self._add(archive, opened, stem, replace(request, summary=summary_of(opened)), tally, report)
        return _streamed("wechat-articles.zip", _ZIP, tally)

    def book(
        self,
        article_ids: Sequence[str],
        title: str | None,
        request: ExportRequest,
        summary_of: SummaryOf,
        out: BinaryIO,
        progress: Progress,
    ) -> Streamed:
        plan = self._producer.plan(article_ids, title)
        self._producer.book(plan, request, summary_of, out, tally := Tally(), progress)
        return _streamed(safe_stem(self._files, plan.title) + request.format.suffix, request.format.media_type, tally)

    def _add(
        self,
        archive: zipfile.ZipFile,
        opened: Opened,
        stem: str,
        request: ExportRequest,
        tally: Tally,
        progress: Progress,
    ) -> None:
        with self._files.scratch() as file:
            bundle = self._producer.article(opened, stem + ASSETS, request, file, tally, progress)
            entry = zipfile.ZipInfo(stem + request.format.suffix, localtime()[:6])
            entry.compress_type, entry.file_size, entry.external_attr = (
                zipfile.ZIP_DEFLATED,
                file.seek(0, 2),
                0o644 << 16,
            )
            file.seek(0)
            with archive.open(entry, "w") as inside:
                shutil.copyfileobj(file, inside)
        for asset in bundle.assets:
            archive.writestr(asset.name, asset.load())  # pictures are compressed already


def _streamed(name: str, media_type: str, tally: Tally) -> Streamed:
    return Streamed(name, media_type, tally.saved, len(tally.failures), tally.left_out, [])
