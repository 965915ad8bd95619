"""An article as a Word file. python-docx keeps the package and its parts; the styles are in word_styles.xml."""

import io
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import cache
from itertools import count
from tempfile import TemporaryFile
from typing import Any, BinaryIO
from zipfile import ZipFile

import docx
from docx.opc.constants import RELATIONSHIP_TYPE as RELATION
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.oxml.shape import CT_Inline
from docx.shared import Mm, Twips

from ...core.domain.document import Image
from ...core.domain.edition import Edition
from ...core.domain.file_format import Check
from ...core.domain.text import shortened
from .packages import add, resource
from .page_images import parts_of
from .word_body import TEXT_WIDTH, Body, Setting, paragraph, text_run

_TWIPS_IN_A_PIXEL = 15
_MAX_PROPERTY_CHARS = 255
_KEPT_PARTS = {
    RELATION.OFFICE_DOCUMENT,
    RELATION.CORE_PROPERTIES,
    RELATION.STYLES,
    RELATION.NUMBERING,
    RELATION.SETTINGS,
    RELATION.THEME,
    RELATION.FONT_TABLE,
}
_SETTINGS = (
    '<w:defaultTabStop w:val="420"/><w:characterSpacingControl w:val="compressPunctuation"/><w:compat>'
    '<w:compatSetting w:name="compatibilityMode" w:uri="http://schemas.microsoft.com/office/word" w:val="15"/>'
    '</w:compat><m:mathPr><m:mathFont m:val="Cambria Math"/></m:mathPr>'
    '<w:themeFontLang w:val="en-US" w:eastAsia="zh-CN"/>'
)
_PAGE_NUMBER = paragraph(f'<w:fldSimple w:instr="PAGE">{text_run("1")}</w:fldSimple>', "Footer")


def write_docx(edition: Edition, out: BinaryIO, check: Check) -> None:
    document = _blank()
    part, numbers = document.part, count(1)

    def picture(image: Image, room: int) -> Iterator[str]:
        for piece in parts_of(edition.files[image.url]):
            zoom = min(_TWIPS_IN_A_PIXEL, room / piece.width)
            size = (Twips(max(round(side * zoom), 1)) for side in (piece.width, piece.height))
            relation, _ = part.get_or_add_image(io.BytesIO(piece.data))
            inline = CT_Inline.new_pic_inline(next(numbers), relation, f"picture.{piece.kind}", *size)
            inline.attrib.update(
                dict.fromkeys(("distT", "distB", "distL", "distR"), "0")
            )  # or LibreOffice adds margins
            inline.docPr.set("descr", image.alt or image.caption)
            yield f"<w:r><w:drawing>{inline.xml}</w:drawing></w:r>"

    @cache  # `part.relate_to` would search all the earlier links for each
    def link(url: str) -> str:
        part.rels.add_relationship(RELATION.HYPERLINK, url, name := f"link{next(numbers)}", is_external=True)
        return name

    body = Body(picture, link, check)
    blocks = (
        paragraph(text_run(edition.title), "Title"),
        paragraph(text_run(edition.byline), "Byline") if edition.byline else "",
        *body.blocks(edition.summary + edition.body, Setting()),
        *body.blocks(edition.closing, Setting("Closing")),
    )
    document.element.body[:0] = _elements("".join(blocks))
    lists = [f'<w:abstractNum w:abstractNumId="{n}">{levels}</w:abstractNum>' for n, levels in enumerate(body.lists, 1)]
    lists += [f'<w:num w:numId="{n}"><w:abstractNumId w:val="{n}"/></w:num>' for n in range(1, len(lists) + 1)]
    part.numbering_part.element[:] = _elements("".join(lists))
    _describe(document.core_properties, edition)
    with TemporaryFile() as dated:  # python-docx stamps each entry with the time
        document.save(dated)
        with ZipFile(dated) as source, ZipFile(out, "w") as package:
            for name in source.namelist():
                check()
                add(package, name, source.read(name))


def _blank() -> Any:
    """python-docx's template is an American letter from Word 2011, with a thumbnail. Only its skeleton is kept."""
    document = docx.Document()
    for relations in (document.part.package.rels, document.part.rels):
        for key in [key for key, relation in relations.items() if relation.reltype not in _KEPT_PARTS]:
            del relations[key]
    document.styles.element[:] = list(parse_xml(resource("word_styles.xml")))
    document.settings.element[:] = _elements(_SETTINGS)
    section = document.sections[0]
    section.page_width, section.page_height = Mm(210), Mm(297)
    section.left_margin = section.right_margin = Twips((Mm(210).twips - TEXT_WIDTH) // 2)
    section.footer.part.element[:] = _elements(_PAGE_NUMBER)
    return document


def _elements(markup: str) -> list[Any]:
    return list(parse_xml(f"<w:body {nsdecls('w', 'r', 'm')}>{markup}</w:body>"))


def _describe(properties: Any, edition: Edition) -> None:
    metadata = edition.metadata
    facts = {
        "title": edition.title,
        "author": metadata.author or metadata.account,
        "subject": edition.byline,
        "comments": edition.url,
        "identifier": edition.article_id,
        "version": edition.revision,
        "language": "zh-CN",
    }
    properties._element[:] = []  # the template's own author and dates
    for name, value in facts.items():
        setattr(properties, name, shortened(value or "", _MAX_PROPERTY_CHARS))
    if metadata.published:
        properties.created = datetime.fromisoformat(metadata.published).astimezone(UTC)
