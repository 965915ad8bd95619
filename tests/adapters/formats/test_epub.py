"""Books, as epubcheck and pandoc read them."""

import io
from zipfile import ZipFile

import pytest
from PIL import Image
from selectolax.lexbor import LexborHTMLParser

from tests.support.catalogue import ROOT
from tests.support.pages import article, image_url, img
from tests.support.showcase import TITLE, WORDS, assert_in_order, showcase
from tests.support.stand_in import reply
from wechat_article_reader.adapters import svg


@pytest.fixture(scope="module")
def book_path(tmp_path_factory):
    return tmp_path_factory.mktemp("book") / "书.epub"


@pytest.fixture
def book(book_path, request):
    """It is made once, since the tests only read it."""
    if book_path.exists():
        return book_path
    reader, wechat = map(request.getfixturevalue, ("reader", "wechat"))
    second = article(f"<p>第二篇的正文</p><p>{img('photo')}</p>", title="第二篇", mid=2)
    others = [(ROOT / "examples" / name).read_bytes() for name in ("sample.html", "styled.html")]
    names = [showcase(reader, wechat), *(reader.import_page(page).article_id for page in (second, *others))]
    return reader.export_book(names, book_path, title=TITLE).path


def test_epubcheck_finds_nothing(book, tool):
    assert "0 fatals / 0 errors / 0 warnings" in tool("epubcheck", "--locale", "en", book)


def test_pandoc_reads_back_every_chapter_in_order(book, tool):
    assert_in_order(LexborHTMLParser(tool("pandoc", "--to=html", book)).body.text(), [TITLE, *WORDS, "第二篇的正文"])


def test_the_contents_have_two_levels_and_links_between_articles_stay_inside(book):
    with ZipFile(book) as package:
        contents, first = (LexborHTMLParser(package.read(f"book/{name}.xhtml")) for name in ("contents", "chapter-1"))
    chapters = contents.css("nav > ol > li")
    assert [each.text() for each in chapters[0].css("a")] == [TITLE, "第一章", "第二章", "第三章"]
    assert chapters[1].text() == "第二篇"
    assert first.css_first("#" + chapters[0].css("a")[2].attributes["href"].partition("#")[2]).text() == "第二章"
    links = {each.text(): each.attributes["href"] for each in first.css("a")}
    assert links["下一篇"] == "chapter-2.xhtml"
    assert links["微信原文"].startswith("https://mp.weixin.qq.com/")


def test_a_reader_without_mathml_has_each_formula_as_text(book):
    with ZipFile(book) as package:
        chapter, css = (package.read(f"book/{name}").decode() for name in ("chapter-3.xhtml", "style.css"))
    formulas = LexborHTMLParser(chapter).css(".formula")
    assert [bool(each.css("math")) for each in formulas] == [True, True]
    assert "W=m×r" in formulas[1].css_first(".fallback").text()
    assert ".formula .drawn { display: none; }" in css


def pictures_in(path):
    with ZipFile(path) as package:
        return [Image.open(io.BytesIO(package.read(name))) for name in package.namelist() if "/picture-" in name]


def test_pictures_are_converted_scaled_cut_and_stored_once(book):
    photo, *tall = pictures_in(book)[:-4]  # the last are the styled sample's
    assert (photo.format, photo.size) == ("JPEG", (1200, 600))
    assert [(part.format, part.size) for part in tall] == [("PNG", (600, 840))] * 5


def test_a_tall_picture_is_cut_between_its_lines_and_put_on_white(reader, wechat):
    lines, data = Image.new("RGBA", (600, 2000)), io.BytesIO()
    for top in range(0, 2000, 100):
        lines.paste("black", (100, top, 500, top + 80))
    lines.save(data, "PNG")
    wechat.serve(image_url("lines"), reply(data.getvalue()))
    parts = pictures_in(reader.export(reader.import_page(article(img("lines"))).article_id, "a.epub").path)
    assert sum(part.height for part in parts) == 2000
    assert [part.getpixel((300, 0)) for part in parts[1:]] == [(255, 255, 255)] * 2


def test_a_machine_without_fonts_still_makes_a_book(reader, monkeypatch):
    for fonts in ("_FONTS", "_FONTS_WITHOUT_CHINESE"):
        monkeypatch.setattr(svg, fonts, ())
    svg._font.cache_clear()
    path = reader.export(reader.import_page(article()).article_id, "a.epub").path
    assert Image.open(io.BytesIO(ZipFile(path).read("book/cover-picture.jpeg"))).getbbox()
