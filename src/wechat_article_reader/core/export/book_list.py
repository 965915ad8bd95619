"""The columns and rows of a list of articles."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date

from ..domain.file_format import Column, Sheet
from ..domain.messages import local, tr
from ..domain.results import Summary
from ..domain.text import visible
from ..projection.export_text import UNTITLED, outdated_notes
from ..read.library import Opened
from .book_plan import BookPlan

COLUMNS = (
    Column(tr("Position"), 10),
    Column(tr("Title"), 56),
    Column(tr("Account"), 20),
    Column(tr("Author"), 16),
    Column(tr("Date"), 12),
    Column(tr("Link"), 32, holds_links=True),
    Column(tr("Words"), 10),
    Column(tr("Pictures"), 11),
    Column(tr("Album"), 24),
    Column(tr("Gone"), 10),
)
_SUMMARY = Column(tr("AI summary"), 80)


def sheet_of(plan: BookPlan, articles: Iterable[tuple[Opened, Summary | None]], with_summaries: bool) -> Sheet:
    """Rows are made as they are asked for. Where no article comes from an album, their positions count the rows."""
    columns = [replace(each, name=local(each.name)) for each in (*COLUMNS, *[_SUMMARY] * with_summaries)]

    def rows() -> Iterator[list[str | int | date | None]]:
        for number, (opened, summary) in enumerate(articles, 1):
            stated, record = opened.metadata, opened.record
            position, album = plan.positions.get(record.article_id) or (None if plan.positions else number, None)
            yield [
                position,
                stated.title or UNTITLED,
                stated.account,
                stated.author,
                date.fromisoformat(stated.date) if stated.date else None,
                record.url,
                opened.content.projection.words,
                len(opened.content.images),
                album or (stated.album.title if stated.album else None),
                local(tr("Yes") if record.gone else tr("No")),
                *[_summary_text(summary) if summary else None] * with_summaries,
            ]

    return Sheet(plan.title, columns, rows())


def _summary_text(summary: Summary) -> str:
    return visible("\n".join([*(local(note.message) for note in outdated_notes(summary)), summary.summary]))
