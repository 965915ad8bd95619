"""A book as one HTML page."""

from typing import BinaryIO

from ...core.domain.file_format import Book, Check
from ..html.elements import Markup, address
from ..html.exported import FOOT, POLICY, article, head, picture_of
from .front_pages import front_pages
from .packages import resource


def write_html_book(book: Book, out: BinaryIO, check: Check) -> None:
    def link(url: str) -> str | None:
        return address(url) if (chapter := book.chapter_of(url)) is None else f"#{_id_of(chapter)}"

    policy = f"{POLICY}; media-src 'self' file:"  # for a chapter's audio and video
    out.write(head(book.title, policy, {"author": book.author}, f"<style>\n{resource('book.css')}</style>\n").encode())
    out.write(front_pages(book, lambda index: f"#{_id_of(index)}").encode())
    for index, edition in enumerate(book.chapters):
        out.write(f'<div class="chapter" id="{_id_of(index)}" data-article="{edition.article_id}">\n'.encode())
        for piece in article(edition, Markup(picture_of(edition), check, link, id_prefix=f"{_id_of(index)}-")):
            out.write(piece.encode())
        out.write(b"</div>\n")
    out.write(FOOT.encode())


def _id_of(index: int) -> str:
    return f"chapter-{index + 1}"
