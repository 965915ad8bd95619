"""An article, or a book of articles, as a Word file. The styles are in word_styles.xml."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import UTC, datetime
from typing import BinaryIO

from ...core.domain.document import Image
from ...core.domain.edition import Edition
from ...core.domain.file_format import Book, Check
from ...core.domain.messages import local, tr
from ...core.domain.text import shortened
from .front_pages import gaps_title
from .page_images import COLUMN, PageImages
from .word_body import TEXT_WIDTH, Body, Placement, list_marker, paragraph, text_run
from .word_package import Package, word_package
from .workspace import Workspace

_TWIPS_IN_A_PIXEL = TEXT_WIDTH // COLUMN
_MAX_PROPERTY_CHARS = 255
_NEW_PAGE = "<w:pageBreakBefore/>"
# The contents are a field, so that updating it in Word adds the page numbers, which only Word can know.
_FIELD_START = (
    '<w:r><w:fldChar w:fldCharType="begin"/></w:r>'
    '<w:r><w:instrText xml:space="preserve"> TOC \\o "1-1" \\h \\z </w:instrText></w:r>'
    '<w:r><w:fldChar w:fldCharType="separate"/></w:r>'
)
_FIELD_END = '<w:r><w:fldChar w:fldCharType="end"/></w:r>'


def write_docx(edition: Edition, out: BinaryIO, check: Check, workspace: Workspace) -> None:
    metadata = edition.metadata
    published = datetime.fromisoformat(metadata.published).astimezone(UTC) if metadata.published else None
    more = {
        "dc:description": edition.url,
        "cp:version": edition.revision,
        "dcterms:created": f"{published:%Y-%m-%dT%H:%M:%SZ}" if published else None,
    }
    facts = _properties(edition.title, metadata.author or metadata.account, edition.byline, edition.article_id, more)
    with word_package(out, facts, title_page=False) as package:
        package.write([paragraph(text_run(edition.title), "Title")])
        package.write(_article(edition, package, workspace.images, check))


def write_docx_book(book: Book, out: BinaryIO, check: Check, workspace: Workspace) -> None:
    facts = _properties(book.title, book.author, book.extent, book.identifier, {})
    with word_package(out, facts, title_page=True) as package:
        package.write(_front_pages(book, package))
        for index, edition in enumerate(book.chapters):
            start = f'<w:bookmarkStart w:id="{index}" w:name="{_bookmark(index)}"/>'
            title = f'{start}{text_run(edition.title)}<w:bookmarkEnd w:id="{index}"/>'
            package.write([_paragraph_with(_NEW_PAGE, title, "Heading1")])
            package.write(_article(edition, package, workspace.images, check, book.chapter_of))


def _front_pages(book: Book, package: Package) -> Iterator[str]:
    yield _paragraph_with(
        '<w:spacing w:before="4000" w:after="400"/><w:jc w:val="center"/>', text_run(book.title), "Title"
    )
    yield from (paragraph(text_run(line), "Subtitle") for line in (book.author, book.extent) if line)
    yield _paragraph_with(_NEW_PAGE, text_run(local(tr("Contents"))), "TOCHeading")
    number = list_marker(package.numbering, 1, 0, 0)  # what the book lacks is named by these numbers
    for index, title in enumerate(book.titles):
        link = f'<w:hyperlink w:anchor="{_bookmark(index)}">{text_run(title)}</w:hyperlink>'
        yield paragraph(_FIELD_START * (index == 0) + link, "TOC1", number=number)
    yield paragraph(_FIELD_END, "BodyText")
    if book.gaps:
        yield paragraph(text_run(gaps_title(), "<w:b/>"), "Closing", keep=True)
        yield from (paragraph(text_run(gap), "Closing") for gap in book.gaps)


def _article(
    edition: Edition,
    package: Package,
    images: PageImages,
    check: Check,
    chapter_of: Callable[[str], int | None] | None = None,
) -> Iterator[str]:
    """Yield all that follows the title."""

    def picture(image: Image, room: int) -> str:
        runs = ""
        for part in images.parts(edition.files[image.url], image.share and min(image.share, room / TEXT_WIDTH)):
            zoom = min(_TWIPS_IN_A_PIXEL, room / part.width)
            runs += package.picture(part.path, part.width * zoom, part.height * zoom, image.alt or image.caption)
        return runs

    def outward(url: str) -> str:
        return f'r:id="{package.link(url)}"'

    def link(url: str) -> str:
        chapter = chapter_of(url) if chapter_of else None
        return outward(url) if chapter is None else f'w:anchor="{_bookmark(chapter)}"'

    body = Body(picture, link, package.numbering, check, top_heading=2 if chapter_of else 1)
    yield paragraph(text_run(edition.byline), "Byline") if edition.byline else ""
    yield from body.blocks(edition.summary + edition.body, Placement())
    yield from replace(body, link=outward).blocks(edition.closing, Placement("Closing"))  # its source is at WeChat


def _bookmark(index: int) -> str:
    """Return a chapter's bookmark. It is not named `_Toc…`, since Word deletes those when it updates the contents."""
    return f"chapter_{index + 1}"


def _paragraph_with(properties: str, runs: str, style: str) -> str:
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/>{properties}</w:pPr>{runs}</w:p>'


def _properties(
    title: str, author: str | None, subject: str, identifier: str, more: dict[str, str | None]
) -> dict[str, str]:
    facts = {"dc:title": title, "dc:creator": author, "dc:subject": subject, "dc:identifier": identifier, **more}
    return {name: shortened(value or "", _MAX_PROPERTY_CHARS) for name, value in facts.items()} | {
        "dc:language": "zh-CN"
    }
