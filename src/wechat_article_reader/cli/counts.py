"""Follow a batch on the terminal: a line for each failure as it happens, and the counts at the end."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import typer

from ..core.domain.errors import ReaderError
from ..core.domain.messages import chain, tr
from ..core.domain.results import Failed
from ..core.ingest.batch import Batch
from .output import notice, say_json
from .views import album_notices


@dataclass
class Counts:
    as_json: bool
    done: int = 0
    failures: Counter[str] = field(default_factory=Counter)
    marks: Counter[str] = field(default_factory=Counter)
    """What a refresh found: `new`, `changed`, `unchanged` or `gone`."""
    notices: dict[str, None] = field(default_factory=dict)
    """Each is said once, at the end."""

    def fail(self, source: str, error: ReaderError, mark: str = "") -> None:
        self.failures[error.code] += 1
        if self.as_json:
            say_json(Failed(input=source, error=error).as_json())
        else:
            notice(chain(mark, str(error), f"[{source}]"))


@contextmanager
def counted(batch: Batch, as_json: bool) -> Iterator[Counts]:
    """The counts are also given after Ctrl-C. A failure makes the status 1."""
    counts = Counts(as_json)
    try:
        yield counts
    finally:
        for line in (*counts.notices, *album_notices(batch)):
            notice(line)
        if counts.marks:
            marks = {name: counts.marks[name] for name in ("new", "changed", "unchanged", "gone")}
            notice(tr("{new} new, {changed} changed, {unchanged} unchanged, {gone} gone.", **marks))
        causes = ", ".join(f"{code} {count}" for code, count in counts.failures.most_common())
        failed, left = counts.failures.total(), batch.total - counts.done - counts.failures.total()
        parts = (f" ({causes})" if causes else "", tr(", {count} not reached", count=left) if left > 0 else "")
        notice(
            tr("{done} done, {failed} failed{more}.", done=counts.done, failed=failed, more=chain(*parts, separator=""))
        )
    if counts.failures:
        raise typer.Exit(1)
