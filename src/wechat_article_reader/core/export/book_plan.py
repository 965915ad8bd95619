"""What a book or a list is made of: its articles in order, its title, and the articles that it lacks."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from ..domain.errors import InvalidArgument
from ..domain.file_format import FileFormat
from ..domain.link import derive_id
from ..domain.messages import chain, local, tr, tr_n
from ..domain.results import Note
from ..domain.text import one_line
from ..projection.export_text import UNTITLED
from ..read.library import Opened

MAX_AUTHORS = 3
Positions = Mapping[str, tuple[int, str | None]]
"""By article id: its position in an album, and that album's title."""


@dataclass(frozen=True, slots=True)
class BookPlan:
    title: str
    author: str
    article_ids: list[str]
    titles: list[str]
    dates: list[str]
    cover: tuple[str, str] | None
    """The first article that states a cover, and its address."""
    positions: Positions
    failed: Sequence[tuple[str, str]]
    """The title or link of each article that was chosen and could not be had, and the cause."""

    @property
    def identifier(self) -> str:
        return derive_id(f"book:{' '.join(self.article_ids)}") if self.article_ids[1:] else self.article_ids[0]

    @property
    def extent(self) -> str:
        """Such as `12 articles · 2025-01-05 – 2025-03-01`."""
        count = local(tr_n("{count} article", "{count} articles", len(self.article_ids)))
        return f"{count} · {' – '.join(sorted({min(self.dates), max(self.dates)}))}" if self.dates else count

    @property
    def missing_lines(self) -> list[str]:
        """For the book's reader, who cannot act on the advice that comes with a cause."""
        return [local(_missing(name)) for name, _ in self.failed]

    @property
    def missing_notes(self) -> list[Note]:
        return [Note("chapters_missing", chain(_missing(name), cause), "export") for name, cause in self.failed]


def plan_of(
    articles: Iterable[Opened],
    title: str | None = None,
    positions: Positions | None = None,
    failed: Sequence[tuple[str, str]] = (),
) -> BookPlan:
    """Without a `title`, the book is named after its one article, its album, or its first article and their number."""
    stated = {opened.record.article_id: opened.metadata for opened in articles}
    if not stated:
        raise InvalidArgument(tr("There is no article to put into the book. Choose at least one."))
    first, *others = stated.values()
    name = first.title or UNTITLED
    if others and first.album and first.album.title and all(each.album in (None, first.album) for each in others):
        name = first.album.title
    elif others:
        name = local(
            tr_n("{title} and {count} more article", "{title} and {count} more articles", len(others), title=name)
        )
    authors = dict.fromkeys(filter(None, (each.author or each.account for each in stated.values())))
    return BookPlan(
        title=one_line(title or "") or name,
        author="、".join([*authors][:MAX_AUTHORS]),
        article_ids=list(stated),
        titles=[each.title or UNTITLED for each in stated.values()],
        dates=[each.date for each in stated.values() if each.date],
        cover=next(((article_id, each.cover) for article_id, each in stated.items() if each.cover), None),
        positions=positions or {},
        failed=failed,
    )


def require_room(file_format: FileFormat, count: int) -> None:
    """Refuse a book of more chapters than its format takes."""
    if file_format.max_chapters and count > file_format.max_chapters:
        message = tr(
            "A {name} book holds at most {limit} articles. Choose fewer, or make an EPUB.",
            name=file_format.name,
            limit=file_format.max_chapters,
        )
        raise InvalidArgument(message)


def _missing(name: str) -> str:
    return tr("“{title}” could not be fetched, and is not included.", title=one_line(name))
