"""Write an export to disk without ever replacing what the user wrote."""

import hashlib
import posixpath
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO, cast

from ..domain.errors import InvalidArgument, PathNotAllowed
from ..domain.file_format import FileFormat
from ..domain.messages import tr
from ..domain.port_values import Progress, Written
from ..domain.results import BookExport, Export, Format
from ..domain.text import CONTROL, quoted
from ..ports import Files
from ..read.library import Opened
from .assets import Asset, failure_notes
from .names import ASSETS, safe_stem
from .options import ExportOptions, ExportRequest, Formats, chosen_format, format_of
from .ownership import Ownership
from .render import BookPlan, Producer, SummaryOf, Tally
from .target import Target

MAX_PATH_CHARS = 4_000
_KEPT_OPTIONS = ("include_images", "download_images", "embed_images", "summary")


class Exporter:
    def __init__(
        self,
        files: Files,
        formats: Formats,
        ownership: Ownership,
        producer: Producer,
        last_summary: SummaryOf,
        folder: Path,
    ) -> None:
        self._files, self._formats, self._ownership, self._producer = files, formats, ownership, producer
        self._last_summary, self._folder = last_summary, folder

    def format_named(self, target: Target) -> FileFormat | None:
        """Return the format that the target's name ends in. None for a folder, also one that is called `书.epub`."""
        named = format_of(self._formats, target.path or "")
        return None if named and self._files.is_folder(self._place(target)[0]) else named

    def request(self, options: ExportOptions, target: Target) -> ExportRequest:
        """Settle the format, and refuse options that contradict each other."""
        named = self.format_named(target)
        implied: Format | None = "html" if options.images == "embedded" and not named else None
        return ExportRequest(chosen_format(self._formats, options.format or implied, named), options)

    def export(self, opened: Opened, to: Target, request: ExportRequest, progress: Progress) -> Export:
        article_id, (target, allowed), force = opened.record.article_id, self._place(to), to.force
        if not self.format_named(to):
            if (
                to.caller != "user"
                and not self._files.is_folder(target)
                and target != self._files.resolve(self._folder)
            ):
                raise InvalidArgument(
                    tr("{path} is no existing folder. Give one, or a path ending in .md.", path=quoted(str(to.path)))
                )
            target = allowed(self._ownership.default_path(opened, target, request.format.suffix))
        request, tally = self._keeping(opened, target, request, force), Tally()
        with self._files.scratch() as out:
            bundle = self._producer.article(opened, self._assets_of(target), request, out, tally, progress)
            if (
                tally.failures
                and not force
                and len(self._ownership.pictures(target, opened.record.revision)) > tally.saved
            ):
                cause = tr(
                    "{path} shows images that are no longer in the cache, and could not be downloaded.", path=target
                )
                raise self._ownership.refusal(cause, target, article_id, request)
            assets = {allowed(target.parent / each.name): each for each in bundle.assets}
            contents = frozenset(name for name in _KEPT_OPTIONS if getattr(request, name))
            size = self._commit(target, out, assets, Written(article_id, contents), request, force)
        notes = [note for note in bundle.edition.notes if note.scope == "export"] + failure_notes(tally.failures)
        return Export(
            **opened.identity(*notes),
            path=str(target),
            bytes=size,
            images_saved=tally.saved,
            images_failed=len(tally.failures),
        )

    def export_book(
        self, plan: BookPlan, to: Target, request: ExportRequest, summary_of: SummaryOf, progress: Progress
    ) -> BookExport:
        target, tally, force = self._place(to)[0], Tally(), to.force
        if not self.format_named(to):
            target /= safe_stem(self._files, plan.title) + request.format.suffix
        with self._files.scratch() as out:
            self._producer.book(plan, request, summary_of, out, tally, progress)
            written = self._ownership.book_owner(target, plan.title, plan.article_ids)
            size = self._commit(target, out, {}, written, request, force)
        return BookExport(
            title=plan.title,
            article_ids=plan.article_ids,
            content_notes=failure_notes(tally.failures),
            path=str(target),
            bytes=size,
            images_saved=tally.saved,
            images_failed=len(tally.failures),
        )

    def _place(self, to: Target) -> tuple[Path, Callable[[Path], Path]]:
        """Where the path leads, and the check that every file of the export must pass."""
        path, caller = to.path, to.caller
        if len(str(path)) > MAX_PATH_CHARS or CONTROL.search(str(path)):
            raise InvalidArgument(
                tr("{path} is too long for a path, or has control characters.", path=quoted(str(path)))
            )
        given = self._folder if path is None else Path(path)
        if given.parts[:1] == ("~",):  # joined to the export folder, this would make a folder of that name
            given = self._files.resolve(given)
        confined = caller == "remote" or (caller == "agent" and not given.is_absolute())

        def allowed(file: Path) -> Path:
            resolved = self._files.resolve(file)
            if confined and not resolved.is_relative_to(self._files.resolve(self._folder)):
                raise PathNotAllowed(
                    tr("The path leads out of the export folder. Give a relative one, such as article.md.")
                )
            return resolved

        return allowed(given if caller == "user" else self._folder / given), allowed

    def _assets_of(self, target: Path) -> str:
        """The folder that the file's pictures are in now, which `sync` may have chosen, or else one beside it."""
        folders = {posixpath.dirname(link) for link in self._ownership.pictures(target)}
        is_there = len(folders) == 1 and self._files.is_folder(target.parent / min(folders))
        return min(folders) if is_there else target.stem + ASSETS

    def _keeping(self, opened: Opened, target: Path, request: ExportRequest, force: bool) -> ExportRequest:
        """The request, with the images and summary that our export at the target has, unless it says otherwise."""
        held = self._ownership.contents(target, opened.record.article_id)
        if request.options.images not in ("none", "embedded"):
            embed = "embed_images" in held and not request.download_images
            include, download = (name in held or getattr(request, name) for name in _KEPT_OPTIONS[:2])
            request = request.with_options(images=ExportOptions.of(include, download, embed).images)
        if "summary" in held and not (request.summary or request.options.summary is False):
            request = replace(request, summary=self._last_summary(opened))
            if not (request.summary or force):
                cause = tr("{path} holds a summary that the cache no longer has.", path=target)
                raise self._ownership.refusal(cause, target, opened.record.article_id, request)
        return request

    def _commit(
        self,
        target: Path,
        out: BinaryIO,
        assets: dict[Path, Asset],
        written: Written,
        request: ExportRequest,
        force: bool,
    ) -> int:
        """Put the finished file and its assets in their places, and return the file's size."""
        out.seek(0)
        digests = {target: hashlib.file_digest(cast(Any, out), "sha256").hexdigest()}
        digests |= {path: each.digest for path, each in assets.items()}
        changed = self._ownership.to_write(digests, written, request, force)
        for path in filter(changed.__contains__, assets):
            self._files.write(path, assets[path].load())
        if target in changed:  # it goes last, so that it never links to assets that are not there yet
            out.seek(0)
            self._files.write(target, out)
        return out.seek(0, 2)
