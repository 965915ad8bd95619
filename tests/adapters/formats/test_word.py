"""Word files, as pandoc and python-docx read them."""

from pathlib import Path
from zipfile import ZipFile

import docx
import pytest
from selectolax.lexbor import LexborHTMLParser

from tests.support.pages import article, image_url, img, picture
from tests.support.running import ROOT
from tests.support.showcase import CODE, FORMULAS, TITLE, assert_in_order, showcase
from wechat_article_reader.core.domain.port_values import ImageInfo

# The children that we write, in the order that ECMA-376 gives them.
ORDER = {
    "pPr": "pStyle keepNext keepLines pageBreakBefore widowControl numPr pBdr shd tabs autoSpaceDE autoSpaceDN "
    "snapToGrid spacing ind jc outlineLvl",
    "rPr": "nor sty rStyle rFonts b i strike noProof color spacing sz u shd vertAlign lang",
    "tblPr": "tblStyle tblW tblInd tblBorders tblLayout tblCellMar",
    "tcPr": "tcW gridSpan vMerge shd vAlign",
    "tbl": "tblPr tblGrid tr",
    "style": "name basedOn next qFormat pPr rPr tblPr",
    "numbering": "abstractNum num",
    "lvl": "start numFmt lvlText lvlJc pPr",
    "naryPr": "chr limLoc subHide supHide",
}


def name_of(element):
    return element.tag.rpartition("}")[2]


@pytest.fixture
def path(reader, wechat):
    return reader.export(showcase(reader, wechat), "a.docx").path


@pytest.fixture
def styled(reader):
    return reader.import_page((ROOT / "examples" / "styled.html").read_bytes()).article_id


def test_the_styled_look_keeps_colour_highlight_underline_and_alignment(reader, styled):
    paragraphs = docx.Document(reader.export(styled, "a.docx").path).paragraphs
    runs = {run.text: run for each in paragraphs for run in each.runs}
    assert (str(runs["当天倒掉"].font.color.rgb), runs["当天倒掉"].bold) == ("C0392B", True)
    assert runs["看土，不看日历"]._r.xpath(".//w:shd/@w:fill") == ["FFF1A8"]
    assert [text for text, run in runs.items() if run.underline] == ["摸着是干的才浇"]
    aligned = {each.text: each.alignment.name for each in paragraphs if each.alignment}
    assert (aligned["写给总把植物养死的人"], aligned["下一篇，聊聊换盆"]) == ("CENTER", "RIGHT")


def test_a_row_of_pictures_fits_one_line_and_an_icon_is_small(reader, styled):
    document = docx.Document(reader.export(styled, "a.docx").path)
    *row, icon = document.inline_shapes
    assert [len(each._p.xpath(".//w:drawing")) for each in document.paragraphs].count(3) == 1
    assert 14.5 < sum(each.width.cm for each in row) < 15.7
    assert 0.5 < icon.width.cm < 0.7


def test_the_plain_look_has_none_of_that(reader, styled):
    document = docx.Document(reader.export(styled, "a.docx", look="plain").path)
    assert not document.element.xpath(".//w:color | .//w:shd | .//w:u | .//w:jc")
    assert [round(each.width.cm, 1) for each in document.inline_shapes] == [8.5, 8.5, 8.5, 1.3]


def test_pandoc_reads_back_the_text_and_its_structure(path, tool):
    page = LexborHTMLParser(tool("pandoc", "--to=html", "--mathjax", "--wrap=none", "--preserve-tabs", path))
    assert_in_order(page.body.text())
    wanted = {
        "h1": ["第一章", "第二章", "第三章"],
        "h2": ["小节"],
        'ol[start="3"] ul li': ["内层"],
        "blockquote p": ["引文"],
        "pre": [CODE, FORMULAS[-1]],
        '[colspan="2"]': ["横跨两列"],
        '[rowspan="2"]': ["纵跨两行"],
        'a[href^="https://example.com/"]': ["外部链接"],
    }
    assert {selector: [each.text().strip() for each in page.css(selector)] for selector in wanted} == wanted
    assert len(page.css(".math.display")) == len(FORMULAS) - 1
    assert "a^{2}" in page.css_first("td .math").text()


def test_pictures_fit_the_page_and_the_properties_name_the_article(path, reader):
    document, stated = docx.Document(path), reader.articles().items[0]
    section, facts = document.sections[0], document.core_properties
    photo, *tall = document.inline_shapes
    assert photo.width == 2 * photo.height <= section.page_width - section.left_margin - section.right_margin
    assert sum(part.height for part in tall) == 7 * tall[0].width
    assert max(part.height for part in tall) < section.page_height - section.top_margin - section.bottom_margin
    assert [each.text for each in document.paragraphs if each.style.name == "Caption"] == ["图一：说明"]
    assert any("图片未下载" in each.text for each in document.paragraphs)
    assert (facts.title, facts.author, facts.identifier) == (TITLE, "示例作者", stated.article_id)
    assert facts.comments.startswith("https://mp.weixin.qq.com/")


def test_elements_keep_to_the_order_of_the_schema_and_every_style_exists(reader, wechat, styled):
    path = reader.export_book([showcase(reader, wechat), styled], "a.docx").path
    with ZipFile(path) as package:
        roots = [docx.oxml.parse_xml(package.read(f"word/{name}.xml")) for name in ("document", "styles", "numbering")]
    elements = [element for root in roots for element in root.iter()]
    for element in elements:
        if order := ORDER.get(name_of(element)):
            names = list(map(name_of, element))
            assert names == sorted(names, key=order.split().index)
    used = {each.values()[0] for each in elements if name_of(each) in ("pStyle", "rStyle", "tblStyle", "basedOn")}
    assert used <= {style.style_id for style in docx.Document(path).styles}


@pytest.mark.parametrize(
    ("rows", "grid"),
    [
        ("<td colspan=100>a|<td>b<td>c", ["aa", "bc"]),
        ("<td>a<td>b<td rowspan=9>c|<td>d", ["abc", "d-c"]),
        ("<td>a<td rowspan=2>b<td>c|<td colspan=3>d<td>e", ["abc", "dbe"]),
        ("<td rowspan=2 colspan=2>a<td>b|<td>c|<td>d<td>e<td>f", ["aab", "aac", "def"]),
    ],
)
def test_an_uneven_table_fills_the_grid(reader, rows, grid):
    name = reader.import_page(article(f"<table><tr>{rows.replace('|', '<tr>')}</table>")).article_id
    (table,) = docx.Document(reader.export(name, "a.docx").path).tables
    assert ["".join(cell.text or "-" for cell in row.cells) for row in table.rows] == grid


@pytest.mark.parametrize("suffix", ["docx", "epub", "html"])
def test_an_address_in_the_text_is_a_link_but_not_in_code(reader, tool, suffix):
    name = reader.import_page(article("<p>见https://e.com/a_b。<code>https://e.com/code</code></p>")).article_id
    page = LexborHTMLParser(tool("pandoc", "--to=html", reader.export(name, f"a.{suffix}").path))
    links = [(each.text(), each.attributes["href"]) for each in page.css('a[href*="//e.com"]')]
    assert links == [("https://e.com/a_b", "https://e.com/a_b")]


def test_a_table_with_more_columns_than_word_allows_keeps_its_text(reader):
    cells = [f"格{number}" for number in range(70)]
    name = reader.import_page(article(f"<table>{('<tr><td>' + '<td>'.join(cells)) * 2}</table>")).article_id
    document = docx.Document(reader.export(name, "a.docx").path)
    assert not document.tables
    assert_in_order("".join(each.text for each in document.paragraphs), cells * 2)


@pytest.mark.parametrize("suffix", ["docx", "epub"])
def test_a_file_that_was_moved_is_known_again_by_its_bytes(reader, suffix):
    name = reader.import_page(article()).article_id
    moved = Path(reader.export(name, f"a.{suffix}").path).rename(f"b.{suffix}")
    with ZipFile(reader.export(name, moved).path) as package:
        assert {entry.date_time[0] for entry in package.infolist()} == {1980}


@pytest.mark.parametrize(("suffix", "part"), [("docx", "word/document.xml"), ("epub", "book/chapter-1.xhtml")])
def test_a_cached_picture_that_cannot_be_drawn_leaves_a_marked_place(reader, suffix, part):
    name = reader.import_page(article(f"<p>前</p>{img('a')}<p>后</p>")).article_id
    reader._ports.images.save(name, image_url("a"), ImageInfo("image/png", 60, 40, False, 30, "0" * 64), picture()[:30])
    with ZipFile(reader.export(name, f"a.{suffix}").path) as package:
        assert_in_order(package.read(part).decode(), ["前", "【图片无法显示】", "后"])


@pytest.mark.parametrize(("suffix", "failed"), [("docx", 1), ("epub", 1), ("html", 0)])
def test_an_svg_that_cannot_be_drawn_is_counted_where_it_has_to_be_drawn(reader, wechat, suffix, failed):
    circular = '<g id="a"><use href="#b"/></g><g id="b"><use href="#a"/></g>'
    for name, inside in (("a", circular), ("b", '<rect width="9" height="9"/>')):
        drawing = f'<svg xmlns="http://www.w3.org/2000/svg" width="60" height="40">{inside}</svg>'
        wechat.serve(image_url(name), drawing.encode())
    name = reader.import_page(article(f"<p>前</p>{img('a')}{img('b')}<p>后</p>")).article_id
    result = reader.export(name, f"a.{suffix}", embed_images=True)
    assert (result.images_saved, result.images_failed) == (2 - failed, failed)
    assert [note.code for note in result.content_notes].count("images_failed") == failed


def test_pictures_side_by_side_with_their_own_words_are_a_table_without_lines(reader, wechat):
    for name in "ab":
        wechat.serve(image_url(name), picture((1080, 540)))
    columns = "".join(f'<section style="flex:1">{img(name)}<p>照片{name}的说明。</p></section>' for name in "ab")
    name = reader.import_page(article(f'<section style="display:flex">{columns}</section>')).article_id
    document = docx.Document(reader.export(name, "a.docx").path)
    (table,) = document.tables
    assert (table.style.name, [cell.text.strip() for cell in table.rows[0].cells]) == (
        "Layout",
        ["照片a的说明。", "照片b的说明。"],
    )
    assert all(0.9 < each.width / table.columns[0].width < 1 for each in document.inline_shapes)
