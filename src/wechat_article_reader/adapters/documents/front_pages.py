"""The markup of a book's first pages: its title, its contents, and what it lacks."""

from collections.abc import Callable, Sequence

from ...core.domain.file_format import Book
from ...core.domain.messages import local, tr
from ..html.elements import escape


def front_pages(book: Book, address_of: Callable[[int], str], pages: Sequence[int] = ()) -> str:
    """Return their markup. `address_of` takes a chapter's index, and `pages` has each chapter's first page."""
    lines = "".join(f"<p>{escape(line)}</p>" for line in (book.author, book.extent) if line)
    numbers = [f'<span class="page">{page}</span>' for page in pages] or [""] * len(book.titles)
    entries = "".join(
        f'<li><a href="{address_of(index)}"><span>{escape(title)}</span>{number}</a></li>\n'
        for index, (title, number) in enumerate(zip(book.titles, numbers, strict=True))
    )
    return (
        f'<div class="prose exported front">\n'
        f'<header class="title-page"><h1>{escape(book.title)}</h1>{lines}</header>\n'
        f'<nav id="contents"><h2>{local(tr("Contents"))}</h2>\n<ol>\n{entries}</ol></nav>\n{gaps_of(book)}</div>\n'
    )


def gaps_of(book: Book) -> str:
    lines = "".join(f"<p>{escape(gap)}</p>\n" for gap in book.gaps)
    return lines and f'<div class="closing gaps"><p><strong>{gaps_title()}</strong></p>\n{lines}</div>\n'


def gaps_title() -> str:
    return local(tr("What this book lacks"))
