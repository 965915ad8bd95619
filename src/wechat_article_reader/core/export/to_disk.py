"""Write an export to disk without ever replacing what the user wrote."""

import hashlib
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, BinaryIO, cast

from ..domain.errors import InvalidArgument, PathNotAllowed
from ..domain.file_format import FileFormat
from ..domain.messages import tr
from ..domain.port_values import Progress, Written
from ..domain.results import BookExport, Export, Format, Note
from ..domain.text import CONTROL, quoted
from ..media.destinations import InFolder
from ..media.saver import MediaSaver
from ..ports import Files
from ..read.library import Opened
from .assets import Asset
from .attachments import Attachments
from .book_plan import BookPlan
from .names import ASSETS, safe_stem
from .options import ExportOptions, ExportRequest, Formats, chosen_format, format_of
from .ownership import Ownership
from .render import Producer, SummaryOf
from .replaced import keep_copy
from .seen_at import carry_seen_at
from .target import Target

MAX_PATH_CHARS = 4_000
_FRONT_MATTER_BYTES = 64_000
_EXTENSION = re.compile(r"\.[A-Za-z]{2,5}")
_KEPT_OPTIONS = ("include_images", "download_images", "embed_images", "summary")


@dataclass(frozen=True, slots=True)
class Exporter:
    _files: Files
    _formats: Formats
    _ownership: Ownership
    _producer: Producer
    _media: MediaSaver
    _last_summary: SummaryOf
    _folder: Path

    def format_named(self, target: Target) -> FileFormat | None:
        """Return the format that the target's name ends in. None for a folder, also one that is called `书.epub`."""
        named = format_of(self._formats, target.path or "")
        return None if named and self._files.is_folder(self._place(target)[0]) else named

    def request(self, options: ExportOptions, target: Target) -> ExportRequest:
        """Settle the format, and refuse options that contradict each other."""
        named = self.format_named(target)
        implied: Format | None = "html" if options.images == "embedded" and not named else None
        return ExportRequest(chosen_format(self._formats, options.format or implied, named), options)

    def require_usable(self, to: Target) -> None:
        """Refuse a place that the caller may not write to. An agent's folder must exist, unless it is ours."""
        place = self._place(to)[0]
        may_write = to.caller == "user" or self.format_named(to) or self._files.is_folder(place)
        if not (
            may_write or (to.new_folder and not _EXTENSION.fullmatch(place.suffix))
        ) and place != self._files.resolve(self._folder):
            raise InvalidArgument(
                tr(
                    "{path} is no existing folder. Give one, or a file such as article.md or book.docx.",
                    path=quoted(str(to.path)),
                )
            )

    def export(self, opened: Opened, to: Target, request: ExportRequest, progress: Progress) -> Export:
        self.require_usable(to)
        article_id, (target, allowed) = opened.record.article_id, self._place(to)
        if not self.format_named(to):
            target = allowed(self._ownership.default_path(opened, target, request.format.suffix))
        request = self._keeping(opened, target, request, to.force)
        written, folder, attachments = (
            Written(article_id, _contents(request)),
            self._assets_of(target),
            self._attachments(target, to),
        )
        if request.options.media and not to.force:  # before a long download
            self._ownership.require_replaceable(target, target, written, request)
        request, tally = attachments.with_media(opened, request, folder, progress), attachments.images
        with self._files.scratch() as out:
            bundle = self._producer.article(opened, folder, request, out, tally, progress)
            had = len(self._ownership.pictures(target, opened.record.revision)) if tally.failures else 0
            if had > tally.saved and not to.force:
                cause = tr(
                    "{path} shows images that are no longer in the cache, and could not be downloaded.", path=target
                )
                raise self._ownership.refusal(cause, target, article_id, request)
            if request.format.name == "markdown" and (old := self._files.head(target, _FRONT_MATTER_BYTES)):
                out.seek(0)
                text = carry_seen_at(old, out.read(), opened.record)
                out.seek(0)
                out.write(text)
            size, copies = self._commit(target, out, bundle.assets, written, request, to)
        about: dict[str, Any] = opened.identity() | {"content_notes": bundle.edition.notes + attachments.notes + copies}
        return Export(**about, path=str(target), bytes=size, **attachments.counts)

    def book_request(self, to: Target, request: ExportRequest) -> ExportRequest:
        """Refuse a file that no book may replace, and return the request with the options of our book there."""
        if to.stream or not self.format_named(to):
            return request
        held = self._ownership.book_contents(target := self._place(to)[0])
        if held is None and not to.force:
            self._ownership.require_replaceable(target, target, Written("", None), request)
        request = _kept(request, held or frozenset())
        return (
            request.with_options(summary=True)
            if "summary" in (held or ()) and request.options.summary is None
            else request
        )

    def export_book(
        self, plan: BookPlan, to: Target, request: ExportRequest, summary_of: SummaryOf, progress: Progress
    ) -> BookExport:
        target = self._place(to)[0]
        if not self.format_named(to):
            target /= safe_stem(self._files, plan.title) + request.format.suffix
        folder, attachments = target.stem + ASSETS, self._attachments(target, to)
        request_for = attachments.for_chapters(request, summary_of, folder, progress)
        with self._files.scratch() as out:
            assets = self._producer.book(plan, request, request_for, out, attachments.images, progress, folder)
            written = self._ownership.book_owner(target, plan.title, plan.article_ids, _contents(request, is_book=True))
            size, copies = self._commit(target, out, assets, written, request, to)
        return BookExport(
            title=plan.title,
            article_ids=plan.article_ids,
            content_notes=attachments.notes + copies,
            path=str(target),
            bytes=size,
            **attachments.counts,
        )

    def _attachments(self, target: Path, to: Target) -> Attachments:
        allowed = self._place(to)[1]
        return Attachments(self._media, lambda folder: InFolder(self._files, allowed(target.parent / folder)))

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
        folders = self._ownership.asset_folders(target)
        is_there = len(folders) == 1 and self._files.is_folder(target.parent / min(folders))
        return min(folders) if is_there else target.stem + ASSETS

    def _keeping(self, opened: Opened, target: Path, request: ExportRequest, force: bool) -> ExportRequest:
        """Return the request with the options of our export at the target, wherever it does not say otherwise."""
        held = self._ownership.contents(target, opened.record.article_id)
        request = _kept(request, held)
        if "summary" in held and not (request.summary or request.options.summary is False):
            request = replace(request, summary=self._last_summary(opened))
            if not (request.summary or force):
                cause = tr("{path} holds a summary that the cache no longer has.", path=target)
                raise self._ownership.refusal(cause, target, opened.record.article_id, request)
        return request

    def _commit(
        self, target: Path, out: BinaryIO, beside: list[Asset], written: Written, request: ExportRequest, to: Target
    ) -> tuple[int, list[Note]]:
        """Put the finished file and its assets in their places. Return its size, and where replaced work was kept."""
        allowed = self._place(to)[1]
        assets = {allowed(target.parent / each.name): each for each in beside}
        out.seek(0)
        digests = {target: hashlib.file_digest(cast(Any, out), "sha256").hexdigest()}
        digests |= {path: each.digest for path, each in assets.items()}
        changed, foreign = self._ownership.to_write(digests, written, request, to.force)
        copies = {path: keep_copy(self._files, path, self._files.head(path, -1)) for path in foreign}
        for path in filter(changed.__contains__, assets):
            self._files.write(path, assets[path].load())
        if target in changed:  # it goes last, so that it never links to assets that are not there yet
            out.seek(0)
            self._files.write(target, out)
        kept = (tr("What {name} held is kept in {copy}.", name=path.name, copy=copy) for path, copy in copies.items())
        return out.seek(0, 2), [Note("copy_kept", words, "export") for words in kept]


def _contents(request: ExportRequest, *, is_book: bool = False) -> frozenset[str]:
    """Name the options that the cache records with a file, so that the next export to it keeps them."""
    look = {f"look:{request.look}": request.look != request.format.looks[0], "media": request.options.media}
    found = {name: getattr(request, name) for name in _KEPT_OPTIONS} | look
    found["summary"] = found["summary"] or (is_book and request.options.summary)
    return frozenset(filter(found.get, found))


def _kept(request: ExportRequest, held: frozenset[str]) -> ExportRequest:
    """Return the request with the recorded images, look and media, wherever it does not say otherwise."""
    if request.options.images not in ("none", "embedded"):
        embed = "embed_images" in held and not request.download_images
        include, download = (name in held or getattr(request, name) for name in _KEPT_OPTIONS[:2])
        request = request.with_options(images=ExportOptions.of(include, download, embed).images)
    look = next((look for look in request.format.looks if f"look:{look}" in held), None)
    media = "media" in held if request.options.media is None else request.options.media
    request = request.with_options(look=request.options.look or look, media=media)
    return request
