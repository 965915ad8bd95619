"""Show a run on the terminal: its notices, a line for each failure as it happens, and the counts at the end."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

import typer

from ..core.domain.messages import chain, tr
from ..core.domain.port_values import Progress
from ..core.domain.results import Failed, RunResult
from .advice import advised
from .output import notice, progress_bar, say, say_json


@dataclass
class Counts:
    as_json: bool
    bar: Progress
    total: int = 0
    done: int = 0
    failures: Counter[str] = field(default_factory=Counter)
    marks: Counter[str] = field(default_factory=Counter)
    """What a refresh found: `new`, `changed`, `unchanged` or `gone`."""
    notices: dict[str, None] = field(default_factory=dict)
    """Each is said once, at the end."""

    def progress(self, done: int, total: int, message: str) -> None:
        self.total = total
        self.bar(done, total, message)

    def add(self, notices: Iterable[str]) -> None:
        self.done += 1
        self.notices |= dict.fromkeys(notices)

    def conclude(self, result: RunResult, wants_images: bool) -> None:
        """Show the book that the run made, if any, and keep its notes and the run's for the end."""
        if book := result.book:
            say_json(book.as_json()) if self.as_json else say(book.path)
        for note in [*(book.content_notes if book else []), *result.notes]:
            if note.code != "images_not_read":
                self.notices[note.message] = None
            elif wants_images:
                self.notices[tr("Images were left out. Add --embed-images to keep them in the file.")] = None

    def fail(self, line: Failed, mark: str = "") -> None:
        line = replace(line, error=advised(line.error))
        self.failures[line.error.code] += 1
        say_json(line.as_json()) if self.as_json else notice(chain(mark, str(line.error), f"[{line.input}]"))


@contextmanager
def counted(as_json: bool) -> Iterator[Counts]:
    """The counts are also given after Ctrl-C. A failure makes the status 1."""
    with progress_bar(1) as bar:
        counts = Counts(as_json, bar)
        try:
            yield counts
        except KeyboardInterrupt:
            _conclude(counts, max(counts.total - counts.done - counts.failures.total(), 0))
            raise
    _conclude(counts, 0)
    if counts.failures:
        raise typer.Exit(1)


def _conclude(counts: Counts, left: int) -> None:
    for line in counts.notices:
        notice(line)
    if counts.marks:
        marks = {name: counts.marks[name] for name in ("new", "changed", "unchanged", "gone")}
        notice(tr("{new} new, {changed} changed, {unchanged} unchanged, {gone} gone.", **marks))
    causes = ", ".join(f"{code} {count}" for code, count in counts.failures.most_common())
    more = chain(
        f" ({causes})" if causes else "", tr(", {count} not reached", count=left) if left else "", separator=""
    )
    notice(tr("{done} done, {failed} failed{more}.", done=counts.done, failed=counts.failures.total(), more=more))
