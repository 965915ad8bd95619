"""The one way from sources to files: take each article of a selection, summarise it if asked, and write it."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from typing import Literal

from ..domain.errors import InvalidArgument, ReaderError
from ..domain.messages import tr
from ..domain.port_values import Progress
from ..domain.results import Article, BookExport, Done, Failed, Note, RunResult, Streamed, Summary
from ..ingest.batch import Batch, Chosen
from ..ingest.selection import Selection
from ..read.library import Library, Opened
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
    """One run. With no `target` its articles are only cached."""

    tools: Tools
    batch: Batch
    request: ExportRequest
    target: Target | None
    summaries: Summaries
    progress: Progress
    _done: dict[str, None] = field(default_factory=dict)
    _failures: list[Failed] = field(default_factory=list)
    _lines: int = 0
    _is_book: bool = False
    _archive: Archive | None = None
    _streamed: Streamed | None = None

    def run(self, selection: Selection, report: Listener) -> RunResult:
        """`report` gets each article's line at once, in order."""
        self._is_book = self._makes_book(selection.names_many)
        rest: Iterator[Chosen] = self.batch.select(selection, self._tell)
        first = list(islice(rest, 1))
        many = selection.names_many or any(each.source not in selection.sources for each in first)
        self._is_book, book = self._makes_book(many), None
        with ExitStack() as closers:
            if self.target and self.target.stream and not self._is_book and (many or self.target.archive):
                self._archive = closers.enter_context(self.tools.archiver.archive(self.target.stream))
            for chosen in chain(first, rest):
                report(self._line(chosen))
        notes = self.batch.notes
        if self._archive:
            self._streamed = self._archive.result()
        elif self._is_book and (self._done or not self._failures):
            book = self._book()
            if self._failures:
                words = tr("The book lacks the articles that failed. Export it again once they are cached.")
                notes.append(Note("chapters_missing", words, "export"))
        return RunResult(
            article_ids=list(self._done), failures=self._failures, notes=notes, book=book, streamed=self._streamed
        )

    def _makes_book(self, many: bool) -> bool:
        if not (target := self.target):
            return False
        is_named = bool(self.tools.exporter.format_named(target))
        wanted = target.book or bool(self.request.options.title) or (many and is_named)
        if wanted and not self.request.format.write_book:
            raise InvalidArgument(tr("Many articles need a folder as --output, or one .epub file to become a book."))
        return wanted

    def _line(self, chosen: Chosen) -> Done | Failed:
        line: Done | Failed
        try:
            if isinstance(chosen.found, ReaderError):
                raise chosen.found
            line = self._take(chosen.source, chosen.found)
            self._done[chosen.found.article_id] = None
        except ReaderError as error:
            article = chosen.found if isinstance(chosen.found, Article) else None
            self._failures.append(line := Failed(input=chosen.source, error=error, article=article))
        self._lines += 1
        return line

    def _take(self, source: str, article: Article) -> Done:
        opened = self.tools.library.open(article.article_id, self.request.options.revision)
        line = Done(input=source, article=article)
        try:
            line = replace(line, summary=self._summary(opened))
        except ReaderError as error:
            if self.summaries == "required":
                raise
            line = replace(line, summary_error=error)
        if not self.target or self._is_book:
            return line
        request = replace(self.request, summary=line.summary if self.request.options.summary else None)
        if not self.target.stream:
            return replace(line, export=self.tools.exporter.export(opened, self.target, request, self._tell))
        if not self._archive:
            self._streamed = self.tools.archiver.one(opened, request, self.target.stream, self._tell)
        elif article.article_id not in self._done:
            self._archive.add(opened, request, self._tell)
        return line

    def _summary(self, opened: Opened) -> Summary | None:
        if self.summaries == "wanted":
            return self.tools.summarize(opened, self._tell)
        stored = self.tools.stored_summary(opened) if self.request.options.summary else None
        return stored or (self.tools.summarize(opened, self._tell) if self.summaries == "required" else None)

    def _book(self) -> BookExport | None:
        assert self.target
        albums, options = self.batch.albums.values(), self.request.options
        title = options.title or next((each.title for each in albums if len(albums) == 1), None)
        plan = self.tools.producer.plan(list(self._done), title)
        summary_of: SummaryOf = self.tools.stored_summary if options.summary else lambda _: None
        if self.target.stream:
            self._streamed = self.tools.archiver.book(plan, self.request, summary_of, self.target.stream, self.progress)
            return None
        return self.tools.exporter.export_book(plan, self.target, self.request, summary_of, self.progress)

    def _tell(self, done: int, total: int, message: str) -> None:
        self.progress(*((self._lines, self.batch.total) if self.batch.total > 1 else (done, total)), message)
