"""A Word file's ZIP. Pictures go into it at once and the text waits in a temporary file, so memory stays flat."""

import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, BinaryIO
from zipfile import ZipFile

from ..html.elements import escape
from .packages import DECLARATION, add, entry, resource
from .word_body import TEXT_WIDTH, paragraph, text_run

_OPEN_XML = "http://schemas.openxmlformats.org"
_RELATION = f"{_OPEN_XML}/officeDocument/2006/relationships"
_NAMESPACES = (
    f'xmlns:w="{_OPEN_XML}/wordprocessingml/2006/main" xmlns:r="{_RELATION}" '
    f'xmlns:m="{_OPEN_XML}/officeDocument/2006/math" xmlns:wp="{_OPEN_XML}/drawingml/2006/wordprocessingDrawing" '
    f'xmlns:a="{_OPEN_XML}/drawingml/2006/main" xmlns:pic="{_OPEN_XML}/drawingml/2006/picture"'
)
_PROPERTY_NAMESPACES = (
    f'xmlns:cp="{_OPEN_XML}/package/2006/metadata/core-properties" xmlns:dc="http://purl.org/dc/elements/1.1/" '
    'xmlns:dcterms="http://purl.org/dc/terms/" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"'
)
_PARTS = ("styles", "numbering", "settings", "footer")
_WORD_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml"
_PACKAGE_TYPE = "application/vnd.openxmlformats-package"
_TYPES = (
    f'{DECLARATION}<Types xmlns="{_OPEN_XML}/package/2006/content-types">'
    f'<Default Extension="rels" ContentType="{_PACKAGE_TYPE}.relationships+xml"/>'
    '<Default Extension="xml" ContentType="application/xml"/>'
    '<Default Extension="png" ContentType="image/png"/><Default Extension="jpeg" ContentType="image/jpeg"/>'
    f'<Override PartName="/docProps/core.xml" ContentType="{_PACKAGE_TYPE}.core-properties+xml"/>'
    f'<Override PartName="/word/document.xml" ContentType="{_WORD_TYPE}.document.main+xml"/>'
    + "".join(f'<Override PartName="/word/{name}.xml" ContentType="{_WORD_TYPE}.{name}+xml"/>' for name in _PARTS)
    + "</Types>"
)
_ROOTS = (
    f'<Relationship Id="document" Type="{_RELATION}/officeDocument" Target="word/document.xml"/>',
    f'<Relationship Id="properties" Type="{_OPEN_XML}/package/2006/relationships/metadata/core-properties" '
    'Target="docProps/core.xml"/>',
)
_SETTINGS = (
    '<w:defaultTabStop w:val="420"/><w:characterSpacingControl w:val="compressPunctuation"/><w:compat>'
    '<w:compatSetting w:name="compatibilityMode" w:uri="http://schemas.microsoft.com/office/word" w:val="15"/>'
    '</w:compat><m:mathPr><m:mathFont m:val="Cambria Math"/></m:mathPr>'
    '<w:themeFontLang w:val="en-US" w:eastAsia="zh-CN"/>'
)
_PAGE_NUMBER = paragraph(f'<w:fldSimple w:instr="PAGE">{text_run("1")}</w:fldSimple>', "Footer")
_A4_WIDTH, _A4_HEIGHT = 11_906, 16_838
_MARGIN = (_A4_WIDTH - TEXT_WIDTH) // 2
_EMU_IN_A_TWIP = 635


class Package:
    """The text refers to pictures, links and lists by the ids that these methods give."""

    def __init__(self, archive: ZipFile, text: IO[bytes]) -> None:
        self._archive, self._text, self._drawings = archive, text, count(1)
        self._relations = {(name, f"{name}.xml"): name for name in _PARTS}
        self._lists: list[str] = []

    def write(self, blocks: Iterable[str]) -> None:
        self._text.writelines(block.encode() for block in blocks)

    def link(self, url: str) -> str:
        return self._relations.setdefault(("hyperlink", url), f"rId{len(self._relations)}")

    def numbering(self, levels: str) -> int:
        self._lists.append(levels)
        return len(self._lists)

    def picture(self, path: Path, width: float, height: float, description: str) -> str:
        """Store the picture, unless it is there already, and return its run. Sizes are in twips."""
        if (key := ("image", f"media/{path.name}")) not in self._relations:
            self._relations[key] = f"rId{len(self._relations)}"
            add(self._archive, f"word/{key[1]}", path.read_bytes())
        across, down = (round(max(side, 1) * _EMU_IN_A_TWIP) for side in (width, height))
        name = f'id="{next(self._drawings)}" name="picture{path.suffix}"'
        return (
            '<w:r><w:drawing><wp:inline distT="0" distB="0" distL="0" distR="0">'  # or LibreOffice adds margins
            f'<wp:extent cx="{across}" cy="{down}"/><wp:docPr {name} descr="{escape(description)}"/>'
            '<wp:cNvGraphicFramePr><a:graphicFrameLocks noChangeAspect="1"/></wp:cNvGraphicFramePr>'
            f'<a:graphic><a:graphicData uri="{_OPEN_XML}/drawingml/2006/picture"><pic:pic>'
            f"<pic:nvPicPr><pic:cNvPr {name}/><pic:cNvPicPr/></pic:nvPicPr>"
            f'<pic:blipFill><a:blip r:embed="{self._relations[key]}"/><a:stretch><a:fillRect/></a:stretch>'
            f'</pic:blipFill><pic:spPr><a:xfrm><a:off x="0" y="0"/><a:ext cx="{across}" cy="{down}"/></a:xfrm>'
            '<a:prstGeom prst="rect"/></pic:spPr></pic:pic></a:graphicData></a:graphic></wp:inline></w:drawing></w:r>'
        )

    def finish(self) -> None:
        self._text.seek(0)
        with self._archive.open(entry("word/document.xml"), "w") as document:
            shutil.copyfileobj(self._text, document)
        lists = [
            f'<w:abstractNum w:abstractNumId="{n}">{each}</w:abstractNum>' for n, each in enumerate(self._lists, 1)
        ]
        lists += [f'<w:num w:numId="{n}"><w:abstractNumId w:val="{n}"/></w:num>' for n in range(1, len(lists) + 1)]
        relations = (
            f'<Relationship Id="{name}" Type="{_RELATION}/{kind}" Target="{escape(target)}"'
            + (' TargetMode="External"/>' if kind == "hyperlink" else "/>")
            for (kind, target), name in self._relations.items()
        )
        add(self._archive, "word/numbering.xml", _part("numbering", "".join(lists)))
        add(self._archive, "word/_rels/document.xml.rels", _relations(relations))


@contextmanager
def word_package(out: BinaryIO, properties: Mapping[str, str | None], *, title_page: bool) -> Iterator[Package]:
    """`properties` has the document's properties by the names of their elements. A title page has no number."""
    stated = "".join(
        f"<{name}" + ' xsi:type="dcterms:W3CDTF"' * name.startswith("dcterms:") + f">{escape(value)}</{name}>"
        for name, value in properties.items()
        if value
    )
    fixed = {
        "[Content_Types].xml": _TYPES,
        "_rels/.rels": _relations(_ROOTS),
        "docProps/core.xml": f"{DECLARATION}<cp:coreProperties {_PROPERTY_NAMESPACES}>{stated}</cp:coreProperties>",
        "word/styles.xml": DECLARATION + resource("word_styles.xml"),
        "word/settings.xml": _part("settings", _SETTINGS),
        "word/footer.xml": _part("ftr", _PAGE_NUMBER),
    }
    section = (
        f'<w:sectPr><w:footerReference w:type="default" r:id="footer"/><w:pgSz w:w="{_A4_WIDTH}" w:h="{_A4_HEIGHT}"/>'
        f'<w:pgMar w:top="1440" w:right="{_MARGIN}" w:bottom="1440" w:left="{_MARGIN}" w:header="720" w:footer="720" '
        f'w:gutter="0"/>{"<w:titlePg/>" * title_page}</w:sectPr>'
    )
    with ZipFile(out, "w") as archive, TemporaryFile() as text:
        for name, content in fixed.items():
            add(archive, name, content)
        package = Package(archive, text)
        package.write([f"{DECLARATION}<w:document {_NAMESPACES}><w:body>"])
        yield package
        package.write([section, "</w:body></w:document>"])
        package.finish()


def _part(root: str, content: str) -> str:
    return f"{DECLARATION}<w:{root} {_NAMESPACES}>{content}</w:{root}>"


def _relations(relations: Iterable[str]) -> str:
    namespace = f"{_OPEN_XML}/package/2006/relationships"
    return f'{DECLARATION}<Relationships xmlns="{namespace}">{"".join(relations)}</Relationships>'
