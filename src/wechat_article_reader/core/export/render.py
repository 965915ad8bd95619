"""Write one article, or a book or list of many, to a stream in the format that was asked for."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from functools import partial
from typing import BinaryIO

from ..domain.edition import Edition, ImageFile
from ..domain.errors import FetchError, InvalidArgument, RateLimited, ReaderError
from ..domain.file_format import Book, Check, FileFormat
from ..domain.image_failure import ImageFailure
from ..domain.link import link_or_none
from ..domain.messages import chain, local, tr
from ..domain.port_values import Progress
from ..domain.results import ImageRef, Note, Summary
from ..images.cache import ImageCache, Outcomes
from ..projection.notes import images_note
from ..read.library import Library, Opened
from .assets import Asset, Bundle, build
from .book_list import sheet_of
from .book_plan import BookPlan, Positions, plan_of, require_room
from .options import ExportRequest

SummaryOf = Callable[[Opened], Summary | None]
RequestFor = Callable[[Opened], ExportRequest]
"""Gives the request for one chapter, with that article's summary and media."""


@dataclass(slots=True)
class Tally:
    """Counts the pictures of all that has been written."""

    saved: int = 0
    left_out: int = 0
    failures: list[ReaderError] = field(default_factory=list)
    failed: list[ImageFailure] = field(default_factory=list)
    """The same failures, by article and cause."""
    notes: list[Note] = field(default_factory=list)
    """What a book lacks, and in which chapter."""

    def add(self, bundle: Bundle) -> None:
        self.saved += bundle.saved
        self.left_out += bundle.left_out
        self.failures += bundle.failures
        self.failed += bundle.failed


@dataclass(frozen=True, slots=True)
class _Prepared:
    """The little that is kept in memory of a chapter, until its book is written."""

    revision: str
    outcomes: Outcomes
    lacks: list[str]


@dataclass(slots=True)
class _Session:
    """What the files of one run share."""

    format: FileFormat
    """After its `start`, so with its temporary folder and browser."""
    chapters: dict[str, _Prepared] = field(default_factory=dict)
    covers: dict[str, ImageFile | None] = field(default_factory=dict)


_SESSION: ContextVar[_Session | None] = ContextVar("session", default=None)


class Producer:
    def __init__(self, library: Library, images: ImageCache) -> None:
        self._library, self._images = library, images

    @contextmanager
    def session(self, request: ExportRequest) -> Iterator[_Session]:
        """Let all that this thread writes in the request's format share one browser and the prepared chapters."""
        if (current := _SESSION.get()) and current.format.name == request.format.name:
            yield current
            return
        with request.format.start(request.format) as started:
            token = _SESSION.set(session := _Session(started))
            try:
                yield session
            finally:
                _SESSION.reset(token)

    def article(
        self, opened: Opened, assets: str, request: ExportRequest, out: BinaryIO, tally: Tally, progress: Progress
    ) -> Bundle:
        """Write one article. `assets` is the path from the file to the folder for the bundle's assets."""
        done = len(opened.content.images)
        check = partial(progress, done, done, tr("Writing the export"))
        with self.session(request) as session:
            if write_list := session.format.write_list:
                sheet = sheet_of(plan_of([opened]), [(opened, request.summary)], _has_summaries(request))
                write_list(sheet, out, check)
                edition = self._bundle(session, opened, "", request.with_options(images="none"), progress).edition
                return Bundle(replace(edition, notes=[]), [], 0, 0, [], {})
            tally.add(bundle := self._bundle(session, opened, assets, request, progress))
            check()
            if session.format.write:
                session.format.write(bundle.edition, out, check)
            else:
                self._write_book(session, plan_of([opened]), request, [bundle.edition], [], out, check)
        return bundle

    def prepare(self, opened: Opened, request: ExportRequest, progress: Progress) -> None:
        """Download a chapter's pictures and do the slow part of writing it, for the book that this session writes."""
        if request.format.write_list:
            return
        article_id, cover = opened.record.article_id, opened.metadata.cover
        check = partial(progress, 0, 1, tr("Writing the book"))
        with self.session(request) as session:
            require_room(request.format, len(session.chapters.keys() | {article_id}))
            bundle = self._bundle(session, opened, "", request, progress)
            unwanted = [note.message for note in bundle.edition.notes if note.code == "images_not_read"]
            lacks = [words for words in bundle.edition.lacks if words not in unwanted]
            session.chapters[article_id] = _Prepared(opened.record.revision, bundle.outcomes, lacks)
            if cover and not session.covers:
                self._cover(session, article_id, cover, request, check)
            if session.format.prepare_chapter:
                session.format.prepare_chapter(bundle.edition, check)

    def plan(
        self,
        names: Sequence[str],
        title: str | None,
        *,
        positions: Positions | None = None,
        failed: Sequence[tuple[str, str]] = (),
    ) -> BookPlan:
        return plan_of(map(self._library.open, names), title, positions, failed)

    def book(
        self,
        plan: BookPlan,
        request: ExportRequest,
        request_for: RequestFor,
        out: BinaryIO,
        tally: Tally,
        progress: Progress,
        assets: str = "",
    ) -> list[Asset]:
        """Write a book or a list, with one article in memory at a time. Return the files to put beside it.

        `assets` is the path to the folder for those, in which each chapter has one of its own.
        """
        require_room(request.format, len(plan.article_ids))
        done, beside = 0, list[Asset]()

        def check(*_: object) -> None:
            progress(done, len(plan.article_ids), tr("Writing the book"))

        def articles(article_ids: Iterable[str]) -> Iterator[tuple[Opened, ExportRequest]]:
            nonlocal done
            done = 0
            for opened in map(self._library.open, article_ids):
                yield opened, request_for(opened)
                done += 1

        def chapters(session: _Session) -> Iterator[Edition]:
            for opened, own in articles(plan.article_ids):
                bundle = self._bundle(session, opened, chapter_folder(assets, opened), own, check)
                tally.add(bundle)
                beside.extend(bundle.assets)
                yield bundle.edition

        tally.notes += plan.missing_notes
        with self.session(request) as session:
            if write_list := session.format.write_list:
                rows = ((opened, own.summary) for opened, own in articles(plan.article_ids))
                write_list(sheet_of(plan, rows, _has_summaries(request)), out, check)
                return []
            if request.alone and not request.holds_images:  # the chapters were prepared with a folder in view
                session.chapters.clear()
            # What the book lacks stands at its front, so it must be known first. Saved media change that.
            due = [each for each in plan.article_ids if each not in session.chapters or request.options.media]
            for opened, own in articles(due):
                self.prepare(opened, own, check)
            incomplete = _incomplete(plan, session)
            gaps = plan.missing_lines + [local(note.message) for note in incomplete]
            self._write_book(session, plan, request, chapters(session), gaps, out, check)
            session.chapters.clear()
        tally.notes += incomplete + images_note(tally.left_out, shown=False, scope="export")
        return beside

    def _bundle(
        self, session: _Session, opened: Opened, assets: str, request: ExportRequest, progress: Progress
    ) -> Bundle:
        """Build the article. A picture that failed when its chapter was prepared is not asked for again."""
        prepared = session.chapters.get(opened.record.article_id)
        outcomes = prepared.outcomes if prepared and prepared.revision == opened.record.revision else None
        request = replace(request, format=session.format)
        return build(self._images, opened, assets, request, progress, outcomes, notice=True)

    def _write_book(
        self,
        session: _Session,
        plan: BookPlan,
        request: ExportRequest,
        chapters: Iterable[Edition],
        gaps: list[str],
        out: BinaryIO,
        check: Check,
    ) -> None:
        if not session.format.write_book:
            raise InvalidArgument(
                tr("A Markdown file holds one article. Choose another format, or export a file for each article.")
            )
        indexes = {article_id: index for index, article_id in enumerate(plan.article_ids)}

        def chapter_of(address: str) -> int | None:
            link = link_or_none(address)
            return indexes.get(self._library.resolve(link.key) or "") if link else None

        cover = self._cover(session, *plan.cover, request, check) if plan.cover else None
        book = Book(
            plan.title, plan.author, plan.identifier, cover, chapters, chapter_of, plan.titles, plan.extent, gaps
        )
        session.format.write_book(book, out, check)

    def _cover(
        self, session: _Session, article_id: str, url: str, request: ExportRequest, check: Check
    ) -> ImageFile | None:
        if url not in session.covers and request.format.has_cover and request.holds_images:
            info = self._images.info([url]).get(url)
            if info is None and not request.cached_only:
                with suppress(FetchError, RateLimited):  # the writer then makes a plain cover
                    info = self._images.download_one(article_id, ImageRef("cover", 0, url, None, None, None), check)
            session.covers[url] = ImageFile(info, partial(self._images.data, url)) if info else None
        return session.covers.get(url)


def chapter_folder(assets: str, opened: Opened) -> str:
    """Return the folder for a chapter's files. It is named by the article, since the chapter's number can change."""
    return f"{assets}/{opened.record.article_id[:8]}"


def _has_summaries(request: ExportRequest) -> bool:
    return bool(request.summary or request.options.summary)


def _incomplete(plan: BookPlan, session: _Session) -> list[Note]:
    """Return a note for each chapter that lacks something."""
    notes = []
    for number, (article_id, title) in enumerate(zip(plan.article_ids, plan.titles, strict=True), 1):
        if lacks := session.chapters[article_id].lacks:
            words = tr("Chapter {number}, “{title}”: {lacks}", number=number, title=title, lacks=chain(*lacks))
            notes.append(Note("chapter_incomplete", words, "export"))
    return notes
