"""The one way from sources to files: take each article of a selection, summarise it if asked, and write it."""

import itertools
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import dataclass, field, replace
from pathlib import PureWindowsPath
from typing import Literal

from ..domain.errors import ArticleNotFound, InvalidArgument, MachineError, ReaderError
from ..domain.filters import Filters
from ..domain.link import find_links, without_secrets
from ..domain.messages import chain, tr
from ..domain.port_values import Progress
from ..domain.results import Article, BookExport, Done, Failed, RunResult, Streamed, Summary
from ..ingest.batch import Batch
from ..ingest.selection import Chosen, Selection
from ..read.library import Library, Opened
from .book_plan import require_room
from .options import ExportRequest
from .render import Producer, SummaryOf
from .target import Target
from .to_disk import Exporter
from .to_stream import Archive, Archiver

Listener = Callable[[Done | Failed], None]
Summaries = Literal["stored", "wanted", "required"]
"""Send nothing to the model; ask it, and go on if that fails; or ask it unless one is stored, and else fail."""


@dataclass(frozen=True, slots=True)
class Tools:
    library: Library
    producer: Producer
    exporter: Exporter
    archiver: Archiver
    stored_summary: SummaryOf
    summarize: Callable[[Opened, Progress], Summary]


@dataclass
class Runner:
    """One run. With no `target` its articles are only cached. `report` gets each article's line at once, in order."""

    tools: Tools
    batch: Batch
    selection: Selection
    request: ExportRequest
    target: Target | None
    summaries: Summaries
    report: Listener
    progress: Progress
    _done: dict[str, Chosen] = field(default_factory=dict)
    _failures: list[Failed] = field(default_factory=list)
    _lines: int = 0
    _is_book: bool = False
    _archive: Archive | None = None
    _streamed: Streamed | None = None

    def run(self) -> RunResult:
        target, many = self.target, self.selection.names_many
        self._settle(many)  # what cannot be written is refused before anything is fetched
        with ExitStack() as closers:
            if target:
                self.tools.exporter.require_usable(target)
                closers.enter_context(self.tools.producer.session(self.request))
            has_work = bool(target) or self.summaries != "stored"
            rest = closers.enter_context(closing(self.batch.select(self.selection, self._tell, ahead=has_work)))
            first = list(itertools.islice(rest, 1))
            many = many or any(each.source not in self.selection.sources for each in first)
            self._settle(many)
            if target and target.stream and not self._is_book and (many or target.archive):
                self._archive = closers.enter_context(self.tools.archiver.archive(target.stream))
            for chosen in itertools.chain(first, rest):
                self._take(chosen)
            book = self._book(target) if target and self._is_book else None
        streamed = self._archive.result() if self._archive else self._streamed
        return RunResult(
            article_ids=list(self._done), failures=self._failures, notes=self.batch.notes, book=book, streamed=streamed
        )

    def _settle(self, many: bool) -> None:
        """Decide whether all goes into one file, a book or a list, and refuse what cannot."""
        if self._is_book or not (target := self.target):
            return
        options, file_format = self.request.options, self.request.format
        is_named = bool(self.tools.exporter.format_named(target))
        wanted = target.book or bool(options.title or file_format.write_list) or (many and is_named)
        if options.revision and (many or wanted):
            raise InvalidArgument(tr("An earlier revision is exported alone, and not among many or in a book."))
        if wanted and not file_format.holds_many:
            raise InvalidArgument(
                tr("Many articles need a folder, or one .docx, .epub, .pdf, .html, .xlsx or .csv file.")
            )
        if wanted:
            self._is_book, self.request = True, self.tools.exporter.book_request(target, self.request)

    def _take(self, chosen: Chosen) -> None:
        may_shrink = not chosen.album and self.selection.filters != Filters()  # a link shows its date once fetched
        if self._is_book and not may_shrink:
            require_room(self.request.format, self.batch.total - len(self._failures))
        try:
            if not chosen.article:
                raise chosen.error or AssertionError("nothing is skipped here")
            line = self._write(chosen, chosen.article)
        except ReaderError as error:
            # What stops a chapter from being prepared, such as a missing browser, stops its book.
            if self._is_book and isinstance(error, MachineError) and chosen.article:
                raise
            self._fail(chosen, error)
        else:
            if not (earlier := self._done.get(chosen.article.article_id)) or not earlier.album:
                self._done[chosen.article.article_id] = replace(chosen, title=chosen.article.title, article=None)
            self.report(line)
        self._lines += 1

    def _fail(self, chosen: Chosen, error: ReaderError) -> None:
        title = chosen.article.title if chosen.article else chosen.title
        line = Failed(input=chosen.source, error=error, title=title, position=chosen.position)
        self._failures.append(line)
        self.report(replace(line, article=chosen.article))

    def _write(self, chosen: Chosen, article: Article) -> Done:
        opened = self.tools.library.open(article.article_id, self.request.options.revision)
        line = Done(input=chosen.source, article=article, position=chosen.position)
        try:
            line = replace(line, summary=self._summary(opened))
        except ReaderError as error:
            if self.summaries == "required":
                raise
            line = replace(line, summary_error=error)
        request = replace(self.request, summary=line.summary if self.request.options.summary else None)
        if self._is_book:
            self.tools.producer.prepare(opened, request, self._tell)
        elif self._archive:
            if article.article_id not in self._done:
                self._archive.add(opened, request, self._tell)
        elif self.target and self.target.stream:
            self._streamed = self.tools.archiver.one(opened, request, self.target.stream, self._tell)
        elif self.target:
            return replace(line, export=self.tools.exporter.export(opened, self.target, request, self._tell))
        return line

    def _summary(self, opened: Opened) -> Summary | None:
        if self.summaries == "wanted":
            return self.tools.summarize(opened, self._tell)
        stored = self.tools.stored_summary(opened) if self.request.options.summary else None
        return stored or (self.tools.summarize(opened, self._tell) if self.summaries == "required" else None)

    def _book(self, target: Target) -> BookExport | None:
        """Write the book, and start again without any chapter that is deleted from the cache meanwhile."""
        if not (self._done or self._failures) and (notes := self.batch.notes):
            raise InvalidArgument(
                chain(tr("There is no article to put into the book."), *(note.message for note in notes))
            )
        start = target.stream.tell() if target.stream else 0
        while self._done or not self._failures:
            try:
                return self._write_book(target)
            except ReaderError:
                if not (deleted := [each for each in self._done if not self.tools.library.resolve(each)]):
                    raise
            for article_id in deleted:
                self._fail(self._done.pop(article_id), ArticleNotFound(tr("It was deleted from the cache meanwhile.")))
            if target.stream:
                target.stream.truncate(target.stream.seek(start))
        return None

    def _write_book(self, target: Target) -> BookExport | None:
        albums, options, chapters = self.batch.albums.values(), self.request.options, self._done.items()
        plan = self.tools.producer.plan(
            list(self._done),
            options.title or next((each.title for each in albums if len(albums) == 1), None),
            positions={
                key: (each.position, each.album.title) for key, each in chapters if each.album and each.position
            },
            failed=[(each.title or _public_name(each.input), each.error.message) for each in self._failures],
        )
        summary_of: SummaryOf = self.tools.stored_summary if options.summary else lambda _: None
        if target.stream:
            self._streamed = self.tools.archiver.book(plan, self.request, summary_of, target.stream, self.progress)
            return None
        return self.tools.exporter.export_book(plan, target, self.request, summary_of, self.progress)

    def _tell(self, done: int, total: int, message: str) -> None:
        self.progress(*((done, total) if self.selection.single else (self._lines, self.batch.total)), message)


def _public_name(source: str) -> str:
    """Return a source without its login or its folders, for a book that is handed on."""
    return without_secrets(source) if find_links(source) else PureWindowsPath(source).name  # it splits at / too
