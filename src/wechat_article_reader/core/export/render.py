"""Write one article, or a book of many, to a stream in the format that was asked for."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import BinaryIO

from ..domain.edition import Edition, ImageFile
from ..domain.errors import FetchError, InvalidArgument, RateLimited, ReaderError
from ..domain.file_format import Book, FileFormat
from ..domain.link import derive_id, link_or_none
from ..domain.messages import local, tr, tr_n
from ..domain.port_values import Progress
from ..domain.results import ImageRef, Note, Summary
from ..domain.text import one_line
from ..images.cache import ImageCache
from ..projection.export_text import UNTITLED
from ..read.library import Library, Opened
from .assets import Bundle, build
from .options import ExportRequest

SummaryOf = Callable[[Opened], Summary | None]
MAX_AUTHORS = 3


@dataclass(slots=True)
class Tally:
    """What became of the pictures of all that has been written."""

    saved: int = 0
    left_out: int = 0
    failures: list[ReaderError] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    """What a book lacks, and in which chapter."""


@dataclass(frozen=True, slots=True)
class BookPlan:
    title: str
    author: str
    article_ids: list[str]
    cover: tuple[str, str] | None
    """The first article that states a cover, and its address."""


class Producer:
    def __init__(self, library: Library, images: ImageCache) -> None:
        self._library, self._images = library, images

    @contextmanager
    def session(self, request: ExportRequest) -> Iterator[None]:
        yield

    def prepare(self, opened: Opened, request: ExportRequest, progress: Progress) -> None:
        self._bundle(opened, "", request, Tally(), progress)

    def article(
        self, opened: Opened, assets: str, request: ExportRequest, out: BinaryIO, tally: Tally, progress: Progress
    ) -> Bundle:
        """`assets` is the path from the file to the folder in which the bundle's assets are to go."""
        bundle = self._bundle(opened, assets, request, tally, progress)
        done = len(opened.content.images)
        check = partial(progress, done, done, tr("Writing the export"))
        check()
        if request.format.write:
            request.format.write(bundle.edition, out, check)
        else:
            self._write_book(_plan([opened], None), request, iter([bundle.edition]), out, check)
        return bundle

    def plan(
        self,
        names: Sequence[str],
        title: str | None,
        *,
        positions: Mapping[str, tuple[int, str | None]] | None = None,
        failed: Sequence[tuple[str, str]] = (),
    ) -> BookPlan:
        if not names:
            raise InvalidArgument(tr("There is no article to put into the book. Choose at least one."))
        return _plan(map(self._library.open, names), title)

    def book(
        self,
        plan: BookPlan,
        request: ExportRequest,
        summary_of: SummaryOf,
        out: BinaryIO,
        tally: Tally,
        progress: Progress,
    ) -> None:
        """Each chapter is opened, and its pictures are fetched, only when its turn comes."""
        done = 0

        def check(*_: object) -> None:
            progress(done, len(plan.article_ids), tr("Writing the book"))

        def chapters() -> Iterator[Edition]:
            nonlocal done
            for opened in map(self._library.open, plan.article_ids):
                yield self._bundle(opened, "", replace(request, summary=summary_of(opened)), tally, check).edition
                done += 1

        self._write_book(plan, request, chapters(), out, check)

    def _bundle(self, opened: Opened, assets: str, request: ExportRequest, tally: Tally, progress: Progress) -> Bundle:
        bundle = build(self._images, opened, assets, request, progress)
        tally.saved += bundle.saved
        tally.failures += bundle.failures
        tally.left_out += 0 if request.shows_images else len(opened.content.images)
        return bundle

    def _write_book(
        self,
        plan: BookPlan,
        request: ExportRequest,
        chapters: Iterator[Edition],
        out: BinaryIO,
        check: Callable[[], None],
    ) -> None:
        if not request.format.write_book:
            raise InvalidArgument(
                tr("Only an EPUB can be a book. Choose that format, or export a file for each article.")
            )
        places = {article_id: index for index, article_id in enumerate(plan.article_ids)}

        def chapter_of(address: str) -> int | None:
            link = link_or_none(address)
            return places.get(self._library.resolve(link.key) or "") if link else None

        identifier = derive_id(f"book:{' '.join(places)}") if len(places) > 1 else plan.article_ids[0]
        cover = self._cover(*plan.cover, request, check) if plan.cover and request.holds_images else None
        request.format.write_book(Book(plan.title, plan.author, identifier, cover, chapters, chapter_of), out, check)

    def _cover(self, article_id: str, url: str, request: ExportRequest, check: Callable[[], None]) -> ImageFile | None:
        info = self._images.info([url]).get(url)
        if info is None and not request.cached_only:
            with suppress(FetchError, RateLimited):  # the writer then makes a plain cover
                info = self._images.download_one(article_id, ImageRef("cover", 0, url, None, None, None), check)
        return ImageFile(info, partial(self._images.data, url)) if info else None


def _plan(articles: Iterable[Opened], title: str | None) -> BookPlan:
    """Without a `title`, the book is named after its one article, its album, or its first article and their number."""
    stated = {opened.record.article_id: opened.metadata for opened in articles}
    first, *others = stated.values()
    name = first.title or UNTITLED
    if others and first.album and first.album.title and all(each.album in (None, first.album) for each in others):
        name = first.album.title
    elif others:
        name = local(
            tr_n("{title} and {count} more article", "{title} and {count} more articles", len(others), title=name)
        )
    authors = dict.fromkeys(filter(None, (each.author or each.account for each in stated.values())))
    cover = next(((article_id, each.cover) for article_id, each in stated.items() if each.cover), None)
    return BookPlan(one_line(title or "") or name, "、".join([*authors][:MAX_AUTHORS]), list(stated), cover)


def require_room(file_format: FileFormat, count: int) -> None:
    """Refuse a book of more chapters than its format takes."""
    if file_format.max_chapters and count > file_format.max_chapters:
        message = tr(
            "A {name} book holds at most {limit} articles. Choose fewer, or make an EPUB.",
            name=file_format.name,
            limit=file_format.max_chapters,
        )
        raise InvalidArgument(message)
