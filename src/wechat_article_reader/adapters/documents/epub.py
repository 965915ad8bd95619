"""A book as EPUB 3. Each chapter and picture goes into the file as soon as it is made."""

from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO
from zipfile import ZipFile

from ...core.domain.document import Image, plain
from ...core.domain.edition import Edition
from ...core.domain.file_format import Book, Check
from ...core.domain.messages import local, tr
from ...core.domain.metadata import Metadata
from ...core.domain.text import one_line
from ..html.elements import Markup, address, escape, image_tag
from ..html.exported import stylesheet
from .cover import cover_of
from .front_pages import gaps_of
from .packages import DECLARATION, add, resource
from .page_images import PageImages
from .workspace import Workspace

_CONTAINER = (
    f'{DECLARATION}<container version="1.0" xmlns="urn:oasis:names:tc:opendocument:xmlns:container"><rootfiles>'
    '<rootfile full-path="book/package.opf" media-type="application/oebps-package+xml"/></rootfiles></container>'
)
_MEDIA_TYPES = {
    "xhtml": "application/xhtml+xml",
    "ncx": "application/x-dtbncx+xml",
    "css": "text/css",
    "png": "image/png",
    "jpeg": "image/jpeg",
}


@dataclass(frozen=True, slots=True)
class _Chapter:
    name: str
    title: str
    sections: dict[str, str]
    """The titles of its highest headings, by their addresses."""
    url: str | None
    metadata: Metadata


class _Contents:
    """The book's files, and the manifest that lists them."""

    def __init__(self, package: ZipFile, images: PageImages) -> None:
        self._package, self._images = package, images
        self._pictures: dict[Path, str] = {}
        self.manifest: list[str] = []

    def add(self, name: str, content: str | bytes, properties: str = "") -> None:
        add(self._package, f"book/{name}", content)
        stem, suffix = name.split(".")
        more = f' properties="{properties}"' if properties else ""
        self.manifest.append(f'<item id="{stem}" href="{name}" media-type="{_MEDIA_TYPES[suffix]}"{more}/>')

    def picture(self, edition: Edition, image: Image) -> str:
        """Store the picture, unless an earlier chapter has it too, and return its markup."""
        parts = self._images.parts(edition.files[image.url], image.share)
        for part in parts:
            if part.path not in self._pictures:
                self._pictures[part.path] = f"picture-{len(self.manifest)}{part.path.suffix}"
                self.add(self._pictures[part.path], part.path.read_bytes())
        return "".join(image_tag(image, self._pictures[part.path], f' width="{part.width}"') for part in parts)


def write_epub(book: Book, out: BinaryIO, check: Check, workspace: Workspace) -> None:
    with ZipFile(out, "w") as package:
        add(package, "mimetype", "application/epub+zip")
        add(package, "META-INF/container.xml", _CONTAINER)
        contents = _Contents(package, workspace.images)
        contents.add("style.css", resource("epub.css") + stylesheet(("formulas.css", "styled.css")))
        contents.add("cover-picture.jpeg", cover_of(book), "cover-image")
        cover = f'<p class="cover"><img src="cover-picture.jpeg" alt="{escape(book.title)}"/></p>'
        contents.add("cover.xhtml", _page(book.title, cover))
        chapters = [_chapter(book, index, edition, contents, check) for index, edition in enumerate(book.chapters)]
        contents.add("contents.xhtml", _navigation(book, chapters), "nav")
        contents.add("ncx.ncx", _older_navigation(book, chapters))
        add(package, "book/package.opf", _package(book, chapters, contents.manifest))


def _chapter_name(index: int) -> str:
    return f"chapter-{index + 1}.xhtml"


def _chapter(book: Book, index: int, edition: Edition, contents: _Contents, check: Check) -> _Chapter:
    def link(url: str) -> str | None:
        return address(url) if (target := book.chapter_of(url)) is None else _chapter_name(target)

    name = _chapter_name(index)
    markup = Markup(lambda image: contents.picture(edition, image), check, link, formula_fallback=True)
    body = "".join(markup.article(edition))
    head = f'<meta name="article_id" content="{edition.article_id}"/>'
    contents.add(name, _page(edition.title, body, head), "mathml" if "<math " in body else "")
    highest = min((heading.level for heading in markup.headings), default=0)
    sections = {
        f"{name}#section-{number}": words
        for number, heading in enumerate(markup.headings, 1)
        if heading.level == highest and (words := one_line(plain(heading)))
    }
    return _Chapter(name, edition.title, sections, edition.url, edition.metadata)


def _page(title: str, body: str, head: str = "") -> str:
    return (
        f'{DECLARATION}<!DOCTYPE html>\n<html xmlns="http://www.w3.org/1999/xhtml" '
        'xmlns:epub="http://www.idpf.org/2007/ops" lang="zh-CN" xml:lang="zh-CN">\n'
        f'<head><title>{escape(title)}</title>{head}<link rel="stylesheet" href="style.css"/></head>\n'
        f"<body>\n{body}</body>\n</html>\n"
    )


def _navigation(book: Book, chapters: list[_Chapter]) -> str:
    def entry(target: str, title: str, inner: str = "") -> str:
        return f'<li><a href="{target}">{escape(title)}</a>{inner and f"<ol>{inner}</ol>"}</li>\n'

    entries = (
        entry(each.name, each.title, "".join(map(entry, each.sections, each.sections.values()))) for each in chapters
    )
    title = local(tr("Contents"))
    return _page(title, f'<nav epub:type="toc"><h1>{title}</h1><ol>\n{"".join(entries)}</ol></nav>\n{gaps_of(book)}')


def _older_navigation(book: Book, chapters: list[_Chapter]) -> str:
    """Return EPUB 2's table of contents, which many e-readers still use."""

    def point(target: str, title: str, inner: str = "") -> str:
        label = f"<navLabel><text>{escape(title)}</text></navLabel>"
        return f'<navPoint id="{target.replace("#", "-")}">{label}<content src="{target}"/>{inner}</navPoint>\n'

    points = (
        point(each.name, each.title, "".join(map(point, each.sections, each.sections.values()))) for each in chapters
    )
    return (
        f'{DECLARATION}<ncx xmlns="http://www.daisy.org/z3986/2005/ncx/" version="2005-1">'
        f'<head><meta name="dtb:uid" content="urn:uuid:{book.identifier}"/></head>'
        f"<docTitle><text>{escape(book.title)}</text></docTitle><navMap>\n{''.join(points)}</navMap></ncx>"
    )


def _package(book: Book, chapters: list[_Chapter], manifest: list[str]) -> str:
    first, alone = chapters[0], len(chapters) == 1
    dates = [date for chapter in chapters if (date := chapter.metadata.date)]
    facts = {
        "title": book.title,
        "language": "zh-CN",
        "creator": book.author,
        "publisher": first.metadata.account if len({each.metadata.account for each in chapters}) == 1 else None,
        "date": max(dates, default=None),
        "source": first.url if alone else None,
        "description": first.metadata.description if alone else None,
    }
    stated = "".join(f"<dc:{name}>{escape(value)}</dc:{name}>\n" for name, value in facts.items() if value)
    # The newest article's date, and not the clock's, so that the same articles give the same file.
    modified = max(dates, default="2000-01-01")
    pages = [
        "cover",
        *["contents"] * (not alone or bool(book.gaps)),
        *(chapter.name.removesuffix(".xhtml") for chapter in chapters),
    ]
    spine = "".join(f'<itemref idref="{page}"/>' for page in pages)
    items = "\n".join(manifest)
    return (
        f'{DECLARATION}<package xmlns="http://www.idpf.org/2007/opf" version="3.0" unique-identifier="id">\n'
        '<metadata xmlns:dc="http://purl.org/dc/elements/1.1/">\n'
        f'<dc:identifier id="id">urn:uuid:{book.identifier}</dc:identifier>\n{stated}'
        f'<meta property="dcterms:modified">{modified}T00:00:00Z</meta>\n<meta name="cover" content="cover-picture"/>\n'
        f'</metadata>\n<manifest>\n{items}\n</manifest>\n<spine toc="ncx">{spine}</spine>\n</package>\n'
    )
