"""The facade that the CLI, the web page, the MCP server and other programs all call."""

from __future__ import annotations

import io
from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields, replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from . import usage
from .domain import results
from .domain.errors import GONE, InvalidArgument, InvalidUrl, require_range
from .domain.filters import Filters
from .domain.link import album_link, find_links, link_or_none
from .domain.messages import tr
from .domain.port_values import Progress, no_progress
from .domain.results import Article, CropRegion, Format, Look, Status, Summary
from .domain.text import visible
from .export.options import ExportOptions
from .export.target import Caller, Target
from .images.cache import ImageCache
from .ingest.arrival import PageLimits
from .ingest.batch import Batch
from .ingest.pipeline import Pipeline
from .ingest.selection import Selection, album_notes
from .parts import ExportParts
from .ports import Ports
from .projection.blocks import reading_revision
from .read import agent_page, handles, json_page, search
from .read.json_page import DEFAULT_LISTED, MAX_PAGE_CHARS, Lists, Reading
from .read.library import Library, Opened, looks_like_id
from .summary import service as summaries
from .summary.service import DEFAULT_LENGTH, Summarizer, SummaryService
from .wechat.converter import explain_outline
from .wechat.page.saved import Beside

if TYPE_CHECKING:  # what few commands need is imported by the method that uses it
    from .export.runner import Listener, Summaries
    from .images.gallery import Gallery
    from .sync.syncer import SyncReport

LISTED_REVISIONS = 20
MAX_FILTER_WORDS = 20


class Reader:
    """Safe to share between threads. Wherever an `article_id` is taken, a unique prefix of one will do."""

    def __init__(self, ports: Ports, limits: PageLimits, service: SummaryService, export_folder: Path) -> None:
        self.summary_service = service
        self.runtime_dir = Path()
        """Where the cache is, and where a front may keep state of its own."""
        self.formats = ports.formats
        self._ports = ports
        self._paged_album: results.Album | None = None
        self._library = library = Library(ports.articles)
        self._images = images = ImageCache(ports.images, ports.fetcher, ports.pixels, ports.usage)
        self._pipeline = Pipeline(ports.articles, ports.fetcher, ports.usage, library, images, limits)
        self._summarizer = Summarizer(ports.summaries, ports.usage, library)
        last_summary = partial(self._summarizer.newest, of_any_revision=True)
        places = ports.files, ports.vault, ports.yaml, ports.formats, export_folder
        stores = ports.articles, ports.exports, ports.images
        self._exports = ExportParts(*places, *stores, library, images, last_summary, ports.fetcher, self._refetch)

    @property
    def keep_originals(self) -> bool:
        """Whether every fetch keeps the whole answer and the pictures."""
        return self._pipeline.keep_originals

    @keep_originals.setter
    def keep_originals(self, keep: bool) -> None:
        self._pipeline.keep_originals = keep

    def ingest(
        self,
        url: str,
        *,
        refresh: bool = False,
        keep_original: bool = False,
        toc_level: int = 2,
        sections_limit: int = DEFAULT_LISTED,
        images_limit: int = DEFAULT_LISTED,
        progress: Progress | None = None,
    ) -> Article:
        """Cache the article at a link. A link seen before needs no network, unless `refresh`."""
        lists = Lists(toc_level, None, None, sections_limit, images_limit)
        return self._describe(*self._pipeline.from_link(url, refresh, progress or no_progress, keep_original), lists)

    def import_page(
        self, page: bytes, *, beside: Beside | None = None, saved_at: datetime | float | None = None
    ) -> Article:
        """Cache the article in a saved HTML or MHTML page. `beside` gives the files that were saved with it."""
        return self._describe(*self._pipeline.from_file(page, beside, saved_at), Lists())

    def import_file(self, source: str) -> Article | None:
        """Import the saved page at a path. None if the source is a link or an id instead."""
        found = self._ports.saved_files.page(source)
        return self.import_page(found[0], beside=found[1], saved_at=found[2]) if found else None

    def identify(self, source: str, *, progress: Progress | None = None) -> str:
        """The id by which to ask for a source's article. A link or a saved page is cached first."""
        if imported := self.import_file(source):
            return imported.article_id
        return self.ingest(source, progress=progress).article_id if "/" in source or find_links(source) else source

    def pages_in(self, source: str, passed_over: Callable[[str], None] | None = None) -> list[str]:
        """The saved pages in a folder and below it. `passed_over` is told what could not be listed."""
        return self._ports.saved_files.pages_in(source, passed_over or (lambda _: None))

    def album(self, source: str | bytes, *, progress: Progress | None = None, **filters: str | None) -> results.Album:
        """List the album at a link or of a saved page. `since`, `until`, `match` and `items` narrow the list."""
        return Filters.parse(**filters).narrow(self._pipeline.album(source, progress or no_progress))

    def cached_id(self, source: str) -> str | None:
        """The id of the cached article that a link or a whole id names. This converts nothing, and asks no network."""
        return self._ports.articles.resolve(link.key if (link := link_or_none(source)) else source)

    def link(self, article_id: str) -> str:
        """The link with which to refresh a cached article."""
        if url := self._library.record(article_id).url:
            return url
        raise InvalidUrl(
            tr("This article came from a saved page that states no link. Fetch its link, or import it again.")
        )

    def article(
        self,
        article_id: str,
        *,
        toc_level: int = 2,
        sections_cursor: int | None = None,
        images_cursor: int | None = None,
        expected_reading_revision: str | None = None,
        sections_limit: int = DEFAULT_LISTED,
        images_limit: int = DEFAULT_LISTED,
        revision: str | None = None,
    ) -> Article:
        """The byline, outline, images and revisions of a cached article."""
        opened = self._library.open(article_id, revision)
        json_page.require_unchanged(opened, expected_reading_revision)
        return self._describe(
            opened, "cached", Lists(toc_level, sections_cursor, images_cursor, sections_limit, images_limit)
        )

    def read(
        self,
        article_id: str,
        *,
        expected_reading_revision: str | None = None,
        cursor: int = 0,
        max_chars: int = MAX_PAGE_CHARS,
        include_images: bool = False,
        section: str | None = None,
        section_start_cursor: int | None = None,
        shrink: float = 1,
        revision: str | None = None,
    ) -> results.Page:
        """One page of Markdown. `read(**page.next_read)` gives the next. `shrink` divides this page's size."""
        require_range("shrink", int(shrink), 1)
        wanted = Reading(cursor, max_chars, include_images, section, section_start_cursor)
        page = json_page.read(self._library.open(article_id, revision), expected_reading_revision, wanted, shrink)
        return replace(page, next_read=page.next_read | {"revision": revision}) if revision and page.next_read else page

    def open(
        self,
        source: str,
        *,
        section: str | None = None,
        resume: str | None = None,
        refresh: bool = False,
        revision: str | None = None,
        max_bytes: int = agent_page.DEFAULT_PAGE_BYTES,
        progress: Progress | None = None,
    ) -> agent_page.AgentPage:
        """A page of plain text for an agent, of an article or an album's list. `open(**page.next)` gives the next."""
        if link := album_link(source):
            from .read.album_page import album_page

            album = self._paged_album
            if not (resume and album and album.id == link.id):
                album = self._paged_album = self.album(source, progress=progress)
            return album_page(album, album_notes(album), resume, max_bytes)
        try:
            opened, status = self._from_source(source, refresh, progress)
            found: str = status if status in ("changed", "unchanged") else ""
        except GONE:
            if not (looks_like_id(source) or self.cached_id(source)):
                raise
            opened, found = handles.cached(self._library, source), "gone"
        if revision:
            opened = self._library.open(opened.record.article_id, revision)
        return agent_page.open_page(opened, self.short_id(opened.record.article_id), section, resume, max_bytes, found)

    def find(
        self, source: str, text: str, *, limit: int = search.DEFAULT_HITS, revision: str | None = None
    ) -> search.Found:
        """Where the text stands in the cached article that has this id or link."""
        return search.find(handles.cached(self._library, source, revision), text, limit)

    def view_images(
        self, source: str, numbers: Sequence[int], *, part: int = 1, progress: Progress | None = None
    ) -> Gallery:
        """The pictures that `open` marks with these numbers, for a model. `next` asks for the rest."""
        from .images import gallery

        opened, _ = self._from_source(source, False, progress)
        name = self.short_id(opened.record.article_id)
        return gallery.view(self._images, self._ports.pixels, opened, name, numbers, part, progress or no_progress)

    def short_id(self, article_id: str) -> str:
        """The start of a whole id, enough to name the article."""
        return handles.short_id(self._library, article_id)

    def diff(
        self, article_id: str, *, from_revision: str | None = None, to_revision: str | None = None
    ) -> results.Diff:
        """What the author changed: by default, from the previous revision to the current one."""
        from .read import diff

        return diff.diff(self._library, article_id, from_revision, to_revision)

    def diff_html(
        self,
        article_id: str,
        *,
        image_address: Callable[[str, str], str],
        from_revision: str | None = None,
        to_revision: str | None = None,
    ) -> results.HtmlDiff:
        """The same as the reader shows an article. `image_address` is given a revision and an image's id."""
        from .read.diff_html import diff_html

        return diff_html(self._library, self._ports.html, article_id, from_revision, to_revision, image_address)

    def history(self, source: str) -> results.History:
        """Each time that the cached article with this id or link was first met, changed, gone or back again."""
        return self._library.history(handles.cached_name(self._library, source))

    def record(
        self,
        source: str,
        output: str | Path | BinaryIO | None = None,
        *,
        force: bool = False,
        progress: Progress | None = None,
    ) -> results.Recorded:
        """Refresh the article, and write its history with the kept answers to a ZIP that anyone can check."""
        from .record.recorder import Recorder

        ports, folder = self._ports, self._exports.folder
        parts = self._pipeline, self._library, self._images, ports.articles, ports.files, ports.html
        return Recorder(*parts, ports.formats["html"], folder).record(source, output, force, progress or no_progress)

    def verify(self, file: str | Path | BinaryIO) -> results.Verified:
        """Check a record, and raise `RecordDamaged` with the name of any file that is not as it was."""
        from .record.verify import verify

        return verify(file)

    def explain_outline(self, article_id: str) -> list[results.OutlineLine]:
        """Each line that could have been a heading, with the rule that took or refused it."""
        return explain_outline(self._library.open(article_id).content.snapshot)

    def file_format(self, path: str | Path, *, caller: Caller = "user") -> Format | None:
        """The format of the file that an export to this path would be. None where the path means a folder."""
        return named.name if (named := self._exports.exporter.format_named(Target(path, caller=caller))) else None

    def export_format(self, path: str | Path | None = None, *, format: Format | None = None, **images: Any) -> Format:
        """The format that `export` would write with these options. It refuses those that contradict each other."""
        return self._exports.exporter.request(ExportOptions.of(format=format, **images), Target(path)).format.name

    def run(
        self,
        selection: Selection,
        options: ExportOptions | None = None,
        target: Target | None = None,
        *,
        summaries: Summaries = "stored",
        report: Listener | None = None,
        progress: Progress | None = None,
    ) -> results.RunResult:
        """Cache the selection's articles and write them to the target, if any. `report` gets each line at once."""
        from .export.runner import Runner, Tools

        def summarize(opened: Opened, progress: Progress) -> Summary:
            return self._summarizer.summarize(self.summary_service, opened, DEFAULT_LENGTH, progress)

        parts = self._exports
        tools = Tools(self._library, parts.producer, parts.exporter, parts.archiver, self._summarizer.newest, summarize)
        request = parts.exporter.request(options or ExportOptions(), target or Target())
        listeners = report or (lambda _: None), progress or no_progress
        return Runner(tools, Batch(self), selection, request, target, summaries, *listeners).run()

    def export(
        self,
        article_id: str,
        path: str | Path | None = None,
        *,
        format: Format | None = None,
        include_images: bool = False,
        download_images: bool = False,
        embed_images: bool = False,
        no_images: bool = False,
        revision: str | None = None,
        summary: Summary | None = None,
        no_summary: bool = False,
        force: bool = False,
        caller: Caller = "user",
        progress: Progress | None = None,
        **options: Any,
    ) -> results.Export:
        """Write the article to a file whose suffix names a format, or under its default name into a folder."""
        images = include_images, download_images, embed_images, no_images
        opened, target = self._library.open(article_id, revision), Target(path, force=force, caller=caller)
        chosen = ExportOptions.of(*images, format=format, summary=False if no_summary else None, **options)
        request = self._exports.exporter.request(chosen, target)
        request = replace(request, summary=summary, cached_only=caller != "user" and not download_images)
        return self._exports.exporter.export(opened, target, request, progress or no_progress)

    def export_book(
        self,
        article_ids: Sequence[str],
        path: str | Path | None = None,
        *,
        title: str | None = None,
        no_images: bool = False,
        with_summaries: bool = False,
        force: bool = False,
        progress: Progress | None = None,
        **options: Any,
    ) -> results.BookExport:
        """Write the articles as the chapters of one book, in this order. `with_summaries` adds the stored ones."""
        options.setdefault("format", self.file_format(path or "") or "epub")
        chosen = ExportOptions.of(no_images=no_images, title=title, summary=with_summaries or None, **options)
        target = Target(path, book=True, force=force)
        book = self.run(self._cached(article_ids), chosen, target, report=_raise_failure, progress=progress).book
        assert book
        return book

    def sync(
        self,
        folder: str | Path,
        sources: Sequence[str] = (),
        *,
        all: bool = False,
        filter: str = "",
        album: bool = False,
        refresh: bool = False,
        name: str | None = None,
        attachments: str | None = None,
        tags: Sequence[str] | None = None,
        force: bool = False,
        dry_run: bool = False,
        batch: Batch | None = None,
        report: SyncReport | None = None,
        progress: Progress | None = None,
        **options: Any,
    ) -> list[results.Synced | results.Failed]:
        """Add a note for each source, and update those in the folder. `report` gets each line at once.

        `options` are the other fields of `Selection` and `SyncOptions`, such as `since`, `merge` and `index`.
        """
        from .sync.options import SyncOptions

        narrowing = {each.name: options.pop(each.name) for each in fields(Selection) if each.name in options}
        selection = Selection(sources, all=all, filter=filter, album=album, refresh=refresh, **narrowing)
        chosen = SyncOptions(name=name, attachments=attachments, tags=tags, force=force, dry_run=dry_run, **options)
        return self._exports.syncer.sync(
            folder, selection, chosen, batch or Batch(self), report or (lambda _: None), progress or no_progress
        )

    def folder(self, path: str | Path) -> results.SyncedFolder:
        """Return the options and the albums that a folder remembers. This writes nothing, and asks no network."""
        return self._exports.syncer.describe(path)

    def follow(self, path: str | Path, album: results.Album, **filters: Any) -> results.SyncedFolder:
        """Let the folder's next sync take this album, narrowed by `since`, `until`, `match` and `items`."""
        return self._exports.syncer.follow(path, album, Selection(**filters))

    def unfollow(self, path: str | Path, album: str) -> results.SyncedFolder:
        """Stop following the album that has this link, id or title. Its notes stay."""
        return self._exports.syncer.unfollow(path, album)

    def download(
        self,
        article_id: str,
        *,
        format: Format = "markdown",
        include_images: bool = False,
        download_images: bool = False,
        embed_images: bool = False,
        no_images: bool = False,
        revision: str | None = None,
        expected_revision: str | None = None,
        summary: Summary | None = None,
        progress: Progress | None = None,
        **options: Any,
    ) -> results.Download:
        """An export's bytes without writing them: the file, or a ZIP with its images."""
        images = include_images, download_images, embed_images, no_images
        request = self._exports.exporter.request(ExportOptions.of(*images, format=format, **options), Target())
        opened, out = self._open(article_id, revision, expected_revision), io.BytesIO()
        return _download(
            self._exports.archiver.one(opened, replace(request, summary=summary), out, progress or no_progress), out
        )

    def download_many(
        self,
        article_ids: Sequence[str],
        *,
        format: Format = "markdown",
        include_images: bool = False,
        download_images: bool = False,
        progress: Progress | None = None,
        **options: Any,
    ) -> results.Download:
        """The exports of several articles in one ZIP, in memory. `download_to` does it on a stream."""
        options |= {"format": format, "include_images": include_images, "download_images": download_images}
        found, out = [self._library.record(name).article_id for name in article_ids], io.BytesIO()
        return _download(self.download_to(out, found, archive=True, progress=progress, **options), out)

    def download_to(
        self,
        out: BinaryIO,
        article_ids: Sequence[str],
        *,
        format: Format = "markdown",
        include_images: bool = False,
        download_images: bool = False,
        embed_images: bool = False,
        no_images: bool = False,
        with_summaries: bool = False,
        revision: str | None = None,
        archive: bool = False,
        book: bool = False,
        title: str | None = None,
        progress: Progress | None = None,
        **options: Any,
    ) -> results.Streamed:
        """Write to a seekable stream: one article as `download` gives it, a ZIP (several, or `archive`) or a `book`.

        Ids that name no cached article are passed over and reported, unless none is left.
        """
        images = include_images, download_images, embed_images, no_images
        missing = [name for name in dict.fromkeys(article_ids) if not self._library.resolve(name.strip().lower())]
        selection = self._cached([name for name in article_ids if name not in missing] or missing)
        many = archive or len(article_ids) > 1
        options |= {"title": title if book else None, "revision": None if many or book else revision}
        chosen = ExportOptions.of(*images, format=format, summary=with_summaries, **options)
        selection, target = replace(selection, single=not (many or book)), Target(stream=out, book=book, archive=many)
        result = self.run(selection, chosen, target, report=_raise_failure, progress=progress)
        assert result.streamed
        return replace(result.streamed, missing=missing)

    def passages(
        self, article_id: str, *, image_address: Callable[[str], str], revision: str | None = None, look: Look = "plain"
    ) -> list[results.Passage]:
        """The body as sanitised HTML, with each image in `data-src` at the address given for its id."""
        from .export.passages import passages

        return passages(
            self._ports.html, self._ports.images, self._library.open(article_id, revision), image_address, look
        )

    def stylesheet(self) -> str:
        """The CSS that `passages` are meant for, inside an element of class `prose`."""
        return self._ports.html.stylesheet()

    def image(
        self,
        article_id: str,
        image_id: str,
        *,
        expected_reading_revision: str | None = None,
        download_image: bool = False,
        send_to_model: bool = False,
        crop_region: CropRegion | Mapping[str, float] | None = None,
        progress: Progress | None = None,
    ) -> results.Picture:
        """An image's metadata and, with `send_to_model`, pixels of a size that a model accepts."""
        from .images import picture

        opened = self._library.open(article_id)
        json_page.require_unchanged(opened, expected_reading_revision)
        crop = CropRegion(**crop_region) if isinstance(crop_region, Mapping) else crop_region
        return picture.picture(
            self._images,
            self._ports.pixels,
            opened,
            image_id,
            download_image,
            send_to_model,
            crop,
            progress or no_progress,
        )

    def image_file(
        self, article_id: str, image_id: str, *, revision: str | None = None, progress: Progress | None = None
    ) -> tuple[bytes, str]:
        """An image's own bytes and media type, downloaded if the cache lacks them."""
        from .images import picture

        return picture.original(
            self._images, self._library.open(article_id, revision), image_id, progress or no_progress
        )

    def summarize(
        self,
        article_id: str,
        *,
        max_length: int = DEFAULT_LENGTH,
        revision: str | None = None,
        expected_revision: str | None = None,
        progress: Progress | None = None,
    ) -> Summary:
        """A summary with checked quotes. This sends the article's text to the model, unless one is stored."""
        opened = self._open(article_id, revision, expected_revision)
        return self._summarizer.summarize(self.summary_service, opened, max_length, progress or no_progress)

    def summary_request(self, article_id: str, *, max_length: int = DEFAULT_LENGTH) -> results.SummaryRequest:
        """What `summarize` would send. Nothing is sent."""
        return summaries.request(self.summary_service, self._library.open(article_id), max_length)

    def stored_summary(self, article_id: str, *, revision: str | None = None) -> Summary | None:
        """The newest stored summary of this revision."""
        return self._summarizer.newest(self._library.open(article_id, revision))

    def articles(
        self,
        *,
        filter: str = "",
        limit: int = 50,
        offset: int = 0,
        since: str | None = None,
        until: str | None = None,
        account: str | None = None,
        album: str | None = None,
    ) -> results.Listing:
        """The cache, newest first. Each word of `filter` must be in the title, account or author."""
        require_range("limit", limit, 1)
        require_range("offset", offset, 0)
        require_range(tr("the number of words in filter"), len(words := visible(filter).split()), 0, MAX_FILTER_WORDS)
        days = Filters.parse(since, until)
        return self._ports.articles.listing(
            words, limit, offset, since=days.first_day, until=days.last_day, account=account, album=album
        )

    def accounts(self) -> list[results.CachedAccount]:
        return self._ports.articles.accounts()

    def albums(self) -> list[results.CachedAlbum]:
        """Those that cached articles name."""
        return self._ports.articles.albums()

    def delete(self, article_id: str, *, dry_run: bool = False) -> results.Deletion:
        """Remove an article with its revisions, aliases, summaries and unshared images. Exported files stay."""
        return self._ports.articles.delete(self._library.record(article_id).article_id, dry_run=dry_run)

    def report(self, *, days: int = 30) -> results.Report:
        """The cache's size, and what ran in the last days."""
        return usage.report(self._ports.usage, self._ports.articles.size(), days)

    def _refetch(self, link: str, progress: Progress) -> Opened:
        return self._from_source(link, True, progress)[0]

    def _from_source(self, source: str, refresh: bool, progress: Progress | None) -> tuple[Opened, Status]:
        if looks_like_id(source) and not refresh:
            return self._library.open(source), "cached"
        link = self.link(source) if looks_like_id(source) else source
        return self._pipeline.from_link(link, refresh, progress or no_progress)

    def _open(self, article_id: str, revision: str | None, expected_revision: str | None) -> Opened:
        opened = self._library.open(article_id, revision)
        json_page.require_unchanged(opened, None if expected_revision is None else reading_revision(expected_revision))
        return opened

    def _describe(self, opened: Opened, status: Status, lists: Lists) -> Article:
        revisions = self._library.revisions(opened.record.article_id, LISTED_REVISIONS)
        return replace(json_page.describe(opened, revisions, lists), status=status)

    def _cached(self, article_ids: Sequence[str]) -> Selection:
        if not article_ids:
            raise InvalidArgument(tr("No article was chosen. Choose at least one."))
        return Selection([self._library.record(name).article_id for name in article_ids], local_files=False)


def _raise_failure(line: results.Done | results.Failed) -> None:
    if isinstance(line, results.Failed):
        raise line.error


def _download(streamed: results.Streamed, out: io.BytesIO) -> results.Download:
    counts = streamed.images_saved, streamed.images_failed, streamed.images_left_out
    attached = {each.name: getattr(streamed, each.name) for each in fields(results.Attached)}
    return results.Download(streamed.name, streamed.media_type, out.getvalue(), *counts, **attached)
