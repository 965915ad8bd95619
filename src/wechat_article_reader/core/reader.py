"""The facade that the CLI, the web page, the MCP server and other programs all call."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

from . import usage
from .domain import results
from .domain.article import timestamp
from .domain.errors import InvalidArgument, InvalidUrl, require_range
from .domain.port_values import Progress, no_progress
from .domain.results import Article, CropRegion, Format, Summary
from .domain.text import visible
from .export import downloads
from .export.bundle import Options
from .export.writing import Caller, Exporter, format_for
from .images import showing
from .ingest import pipeline
from .ports import Outside
from .projection.blocks import reading_revision
from .read import viewing
from .read.library import Library, Opened
from .read.viewing import DEFAULT_LISTED, MAX_PAGE_CHARS, Lists, Reading
from .summary import service
from .summary.service import DEFAULT_LENGTH, SummaryService

LISTED_REVISIONS = 20
MAX_FILTER_WORDS = 20


class Reader:
    """Safe to share between threads. Wherever an `article_id` is taken, a unique prefix of one will do."""

    def __init__(
        self, outside: Outside, limits: pipeline.PageLimits, service: SummaryService, export_folder: Path
    ) -> None:
        self.summary_service = service
        self._outside, self._limits = outside, limits
        self._library = Library(outside.articles)
        self._exporter = Exporter(outside, export_folder)

    def ingest(
        self,
        url: str,
        *,
        refresh: bool = False,
        toc_level: int = 2,
        sections_limit: int = DEFAULT_LISTED,
        images_limit: int = DEFAULT_LISTED,
        progress: Progress | None = None,
    ) -> Article:
        """Cache the article at a link. A link seen before needs no network, unless `refresh`."""
        lists = Lists(toc_level, None, None, sections_limit, images_limit)
        opened = pipeline.ingest_link(self._outside, self._library, self._limits, url, refresh, progress or no_progress)
        return self._describe(opened, lists)

    def import_page(self, page: bytes) -> Article:
        """Cache the article in a saved HTML or MHTML page."""
        return self.article(pipeline.import_page(self._outside, self._limits, page))

    def link(self, article_id: str) -> str:
        """The link with which to refresh a cached article."""
        if url := self._library.record(article_id).url:
            return url
        raise InvalidUrl("This article came from a saved page that states no link. Fetch its link, or import it again.")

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
        viewing.require_unchanged(opened, expected_reading_revision)
        return self._describe(opened, Lists(toc_level, sections_cursor, images_cursor, sections_limit, images_limit))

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
        shrink: int = 1,
    ) -> results.Page:
        """One page of Markdown. `read(**page.next_read)` gives the next. `shrink` divides this page's size."""
        require_range("shrink", shrink, 1)
        wanted = Reading(cursor, max_chars, include_images, section, section_start_cursor)
        return viewing.read(self._library.open(article_id), expected_reading_revision, wanted, shrink)

    def export(
        self,
        article_id: str,
        path: str | Path | None = None,
        *,
        format: Format | None = None,
        include_images: bool = False,
        download_images: bool = False,
        revision: str | None = None,
        summary: Summary | None = None,
        force: bool = False,
        caller: Caller = "user",
        progress: Progress | None = None,
    ) -> results.Export:
        """Write the article to a `.md` or `.html` file, or under its default name into a folder."""
        options = Options(format_for(path, format), include_images, download_images, summary)
        opened = self._library.open(article_id, revision)
        return self._exporter.export(opened, path, options, caller, force, progress or no_progress)

    def download(
        self,
        article_id: str,
        *,
        format: Format = "markdown",
        include_images: bool = False,
        download_images: bool = False,
        revision: str | None = None,
        expected_revision: str | None = None,
        summary: Summary | None = None,
        progress: Progress | None = None,
    ) -> results.Download:
        """An export's bytes without writing them: the file, or a ZIP with its images."""
        options = Options(format, include_images, download_images, summary)
        opened = self._open(article_id, revision, expected_revision)
        return downloads.download(self._outside, [opened], options, progress or no_progress, many=False)

    def download_many(
        self,
        article_ids: Sequence[str],
        *,
        format: Format = "markdown",
        include_images: bool = False,
        download_images: bool = False,
        progress: Progress | None = None,
    ) -> results.Download:
        """The exports of several articles in one ZIP."""
        if not article_ids:
            raise InvalidArgument("article_ids is empty. Choose at least one article.")
        options = Options(format, include_images, download_images)
        opened = map(self._library.open, article_ids)
        return downloads.download(self._outside, opened, options, progress or no_progress, many=True)

    def passages(
        self, article_id: str, *, image_address: Callable[[str], str], revision: str | None = None
    ) -> list[results.Passage]:
        """The body as sanitised HTML, with each image in `data-src` at the address given for its id."""
        return downloads.passages(self._outside, self._library.open(article_id, revision), image_address)

    def stylesheet(self) -> str:
        """The CSS that `passages` are meant for, inside an element of class `prose`."""
        return self._outside.html.stylesheet()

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
        opened = self._library.open(article_id)
        viewing.require_unchanged(opened, expected_reading_revision)
        crop = CropRegion(**crop_region) if isinstance(crop_region, Mapping) else crop_region
        return showing.picture(
            self._outside, opened, image_id, download_image, send_to_model, crop, progress or no_progress
        )

    def image_file(self, article_id: str, image_id: str, *, revision: str | None = None) -> tuple[bytes, str]:
        """An image's own bytes and media type, downloaded if the cache lacks them."""
        return showing.original(self._outside, self._library.open(article_id, revision), image_id, no_progress)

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
        return service.summarize(self._outside, self.summary_service, opened, max_length, progress or no_progress)

    def summary_request(self, article_id: str, *, max_length: int = DEFAULT_LENGTH) -> results.SummaryRequest:
        """What `summarize` would send. Nothing is sent."""
        return service.request(self.summary_service, self._library.open(article_id), max_length)

    def stored_summary(self, article_id: str, *, revision: str | None = None) -> Summary | None:
        """The newest stored summary of exactly this text."""
        return service.newest(self._outside, self._library.open(article_id, revision))

    def articles(self, *, filter: str = "", limit: int = 50, offset: int = 0) -> results.Listing:
        """The cache, newest first. Each word of `filter` must be in the title, account or author."""
        require_range("limit", limit, 1)
        require_range("offset", offset, 0)
        require_range("the number of words in filter", len(words := visible(filter).split()), 0, MAX_FILTER_WORDS)
        records, total = self._outside.articles.listing(words, limit, offset)
        items = [
            results.Listed(
                record.article_id, record.url, **asdict(record.byline), fetched_at=timestamp(record.fetched_at)
            )
            for record in records
        ]
        return results.Listing(items=items, total=total)

    def delete(self, article_id: str, *, dry_run: bool = False) -> results.Deletion:
        """Remove an article with its revisions, aliases, summaries and unshared images. Exported files stay."""
        return self._outside.articles.delete(self._library.record(article_id), dry_run=dry_run)

    def report(self, *, days: int = 30) -> results.Report:
        """The cache's size, and what ran in the last days."""
        return usage.report(self._outside, days)

    def _open(self, article_id: str, revision: str | None, expected_revision: str | None) -> Opened:
        opened = self._library.open(article_id, revision)
        viewing.require_unchanged(opened, None if expected_revision is None else reading_revision(expected_revision))
        return opened

    def _describe(self, opened: Opened, lists: Lists) -> Article:
        return viewing.describe(
            opened, self._outside.articles.revisions(opened.record.article_id, LISTED_REVISIONS), lists
        )
