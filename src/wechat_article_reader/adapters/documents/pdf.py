"""An article or a book as PDF: our HTML, printed by the user's browser."""

from base64 import b64encode
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from hashlib import sha256
from itertools import accumulate
from pathlib import Path
from typing import BinaryIO

from pypdf import PdfReader, PdfWriter
from pypdf.errors import PyPdfError

from ...core.domain.document import Image
from ...core.domain.edition import Edition
from ...core.domain.errors import ExportFailed
from ...core.domain.file_format import Book, Check
from ...core.domain.messages import local, tr
from ..html.elements import Markup, image_tag
from ..html.exported import FOOT, head, page
from .front_pages import front_pages
from .packages import resource
from .pdf_join import Section, join, page_count
from .workspace import Workspace

# Paper does not scroll, so whatever is still too wide is made smaller. No other script may run.
_SHRINK = """onload = () => {
  for (const box of [...document.querySelectorAll(".wide, .formula")].reverse())
    for (let zoom = .95; box.scrollWidth > box.clientWidth + 1 && zoom > .02; zoom *= .95)
      box.firstElementChild.style.zoom = zoom;
}"""
_SHRINK_DIGEST = b64encode(sha256(_SHRINK.encode()).digest()).decode()
_POLICY = f"default-src 'none'; style-src 'unsafe-inline'; img-src file:; script-src 'sha256-{_SHRINK_DIGEST}'"
_PAGE_NUMBERS = """@page { @bottom-center {
  content: counter(page) " / " counter(pages); font: 9pt sans-serif; color: #777;
} }"""
# The contents are printed apart from the chapters. Their links lead here until the book is joined.
_CHAPTER_ADDRESS = "https://chapter.invalid/{}"


def write_pdf(edition: Edition, out: BinaryIO, check: Check, workspace: Workspace) -> None:
    pdf = _printed(_page(edition, _PAGE_NUMBERS, check, workspace), check, workspace)
    facts = {
        "/Title": edition.title,
        "/Author": edition.metadata.author or edition.metadata.account,
        "/Subject": edition.byline,
        "/Source": edition.url,
        "/article_id": edition.article_id,
        "/revision": edition.revision,
    }
    with _reading(), pdf.open("rb") as file:
        writer = PdfWriter(PdfReader(file), full=True, keep_initial_header=True)
        # These replace the browser's, with the time of printing, so that the same article gives the same file.
        writer.metadata = {name: value for name, value in facts.items() if value}
        writer.write_stream(out)


def print_chapter(edition: Edition, check: Check, workspace: Workspace) -> Path:
    """Print a chapter without page numbers, which it gets when its place in the book is known."""
    return _printed(_page(edition, "", check, workspace), check, workspace)


def write_pdf_book(book: Book, out: BinaryIO, check: Check, workspace: Workspace) -> None:
    chapters = [print_chapter(edition, check, workspace) for edition in book.chapters]
    in_contents = {_CHAPTER_ADDRESS.format(index): index for index in range(len(chapters))}

    def section_of(address: str) -> int | None:
        chapter = in_contents[address] if address in in_contents else book.chapter_of(address)
        return None if chapter is None else chapter + 1

    with _reading():
        lengths = list(map(page_count, chapters))
        # The numbers in the contents depend on how long the contents are. They have room enough not to change that.
        front = _front(book, [*accumulate(lengths[:-1], initial=3)], check, workspace)
        *starts, end = accumulate(lengths, initial=page_count(front) + 1)
        sections = [Section(_front(book, starts, check, workspace), local(tr("Contents")), 1)]
        sections += map(Section, chapters, book.titles, starts)
        facts = {"/Title": book.title, "/Author": book.author, "/Subject": book.extent}
        join(sections, end - 1, section_of, facts, out, check)


def _front(book: Book, starts: list[int], check: Check, workspace: Workspace) -> Path:
    top = head(book.title, _POLICY, {}, _print_head(resource("book.css")))
    return _printed([top, front_pages(book, _CHAPTER_ADDRESS.format, starts), FOOT], check, workspace)


def _page(edition: Edition, css: str, check: Check, workspace: Workspace) -> Iterator[str]:
    def picture(image: Image) -> str:
        parts = workspace.images.parts(edition.files[image.url], image.share)
        return "".join(
            image_tag(image, path.name, f' width="{width}" height="{height}"') for path, width, height in parts
        )

    def source(image: Image) -> str:
        return workspace.images.whole(edition.files[image.url]).name

    return page(edition, Markup(picture, check), _POLICY, _print_head(css), source)


def _print_head(css: str) -> str:
    return f"<style>{resource('print.css')}{css}</style>\n<script>{_SHRINK}</script>\n"


def _printed(pieces: Iterable[str], check: Check, workspace: Workspace) -> Path:
    """Print the page, unless the workspace has its PDF already."""
    markup = "".join(pieces).encode()
    path = workspace.folder / f"{sha256(markup).hexdigest()[:24]}.html"
    if not (pdf := path.with_suffix(".pdf")).exists():
        path.write_bytes(markup)
        workspace.browser.print(path, unfinished := path.with_suffix(".new.pdf"), check)
        unfinished.replace(pdf)
    return pdf


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except PyPdfError as error:
        raise ExportFailed(tr("The PDF that the browser printed cannot be read: {cause}", cause=error)) from error
