"""Books in Word, PDF and HTML, and what all books share."""

import io
import re
import tempfile
from pathlib import Path
from urllib.parse import unquote
from zipfile import ZipFile

import docx
import pytest
from pypdf import PdfReader
from selectolax.lexbor import LexborHTMLParser

from tests.support.pages import DELETED, LINK, PROSE, article, image_url, img, long_link, p, picture
from tests.support.running import ROOT, refused, run
from tests.support.showcase import TITLE, assert_in_order
from wechat_article_reader.adapters.formats import MAX_CHAPTERS

TITLES = ["第一篇：<起>", "第二篇：" + "很长的标题" * 10, "第三篇：合"]


@pytest.fixture
def names(reader, wechat):
    """Three articles that share a picture. The first links to the third, and the second lacks a picture."""
    wechat.serve(image_url("logo"), picture((300, 100)))
    bodies = (
        f'<h2>甲节</h2>{p(PROSE * 5) * 9}<h2>乙节</h2><p><a href="{long_link(3)}">见第三篇</a></p>',
        f"<h2>丙节</h2><ol><li>{p('一项')}</li></ol>{p(PROSE)}{img('gone')}",
        f'<ol><li>{p("又一项")}</li></ol><p><a href="https://example.com/">别处</a></p>{p(PROSE)}',
    )
    pages = (
        article(body + img("logo"), title=title, mid=mid, link=long_link(mid))
        for mid, (title, body) in enumerate(zip(TITLES, bodies, strict=True), 1)
    )
    return [reader.import_page(page).article_id for page in pages]


def test_a_word_book_has_a_title_page_contents_and_a_new_page_for_each_article(reader, names):
    book = reader.export_book(names, "书.docx", title=TITLE)
    document = docx.Document(book.path)
    styled = [(each.style.name, each.text) for each in document.paragraphs]
    assert styled[:3] == [("Title", TITLE), ("Subtitle", "示例作者"), ("Subtitle", "3 articles · 2025-10-09")]
    assert [text for style, text in styled if style == "Heading 2"] == ["甲节", "乙节", "丙节"]
    chapters = [each for each in document.paragraphs if each.style.name == "Heading 1"]
    assert all(each.paragraph_format.page_break_before for each in chapters)
    marks = {each._p.xpath("w:bookmarkStart/@w:name")[0]: each.text for each in chapters}
    links = [
        (link.text, marks.get(link.fragment) or link.address) for p in document.paragraphs for link in p.hyperlinks
    ]
    assert links[:4] == [*zip(TITLES, TITLES, strict=True), ("见第三篇", TITLES[2])]
    assert dict(links)["微信原文"].startswith("https://mp.weixin.qq.com/")
    lists = {each._p.xpath(".//w:numId/@w:val")[0] for each in document.paragraphs if each.text.endswith("一项")}
    assert len(lists) == 2
    assert [bool(each._p.xpath(".//w:numId")) for each in document.paragraphs if each.style.name == "toc 1"] == [
        True
    ] * 3
    assert (len(document.inline_shapes), book.images_saved, book.images_failed) == (3, 3, 1)
    assert sum("/media/" in name for name in ZipFile(book.path).namelist()) == 1


@pytest.mark.parametrize("look", ["styled", "original"])
def test_a_pdf_book_has_contents_with_true_page_numbers_bookmarks_and_links(reader, names, tool, browser, look):
    reader.export_book(names, "书.pdf", title=TITLE, look=look)
    book = PdfReader("书.pdf", strict=True)
    pages = ["".join(each.split()) for each in tool("pdftotext", "-raw", "书.pdf", "-").split("\f")]
    marks = [(each.title, book.get_destination_page_number(each)) for each in book.outline if isinstance(each, dict)]
    assert [title for title, _ in marks] == ["Contents", *TITLES]
    assert [each.title for each in book.outline[2]] == ["甲节", "乙节"]
    assert_in_order(pages[0], [TITLE, "示例作者"])
    starts = [page for _, page in marks[1:]]
    assert starts[1] - starts[0] > 1
    for title, page in marks[1:]:
        assert f"{title}{page + 1}" in pages[1]
        assert pages[page].startswith(title) and pages[page].endswith(f"{page + 1}/{len(book.pages)}")
    links = [each.get_object() for page in book.pages for each in page.annotations or ()]
    inside = [book.get_page_number(each["/Dest"][0].get_object()) for each in links if "/Dest" in each]
    assert inside == [*starts, starts[2]]
    assert {"https://example.com/", long_link(1).partition("&chksm")[0]} <= {
        each["/A"]["/URI"].partition("&chksm")[0] for each in links if "/A" in each
    }
    assert (book.metadata.title, book.metadata.author) == (TITLE, "示例作者")
    assert len({image.indirect_reference.idnum for page in book.pages for image in page.images}) == 1


@pytest.mark.parametrize(
    ("options", "source"),
    [([], None), (["--images"], "https:"), (["--embed-images"], "data:"), (["--images", "--download-images"], "书")],
)
@pytest.mark.parametrize("look", ["styled", "original"])
def test_an_html_book_leads_to_its_chapters_with_each_image_option(names, options, source, look):
    run("export", *names, "--output", "书.html", "--look", look, *options)
    page = LexborHTMLParser(Path("书.html").read_bytes())
    ids = [each.id for each in page.css("[id]")]
    assert len(ids) == len(set(ids))
    inside = [page.css_first(each.attributes["href"] + " h1").text() for each in page.css('a[href^="#"]')]
    assert inside == [*TITLES, TITLES[2]]
    shown = [unquote(each.attributes["src"]) for each in page.css("#chapter-3 img")]
    assert [each.startswith(source) for each in shown] == [True] * bool(source)
    assert bool(page.css(".gaps")) == (source in ("data:", "书"))  # pictures that were not asked for are no gap
    assert source != "书" or Path(shown[0]).read_bytes() == picture((300, 100))


@pytest.mark.parametrize("suffix", ["docx", "epub", "html"])
def test_a_book_says_before_its_chapters_what_it_lacks_and_where(names, wechat, tool, suffix):
    wechat.serve(LINK, DELETED)
    done = run("export", *names, LINK, "--output", f"书.{suffix}", "--json", "--embed-images", status=1)
    text = tool("pandoc", "--to=plain", "--wrap=none", f"书.{suffix}")
    gaps = [f"{LINK}” could not be fetched", f"Chapter 2, “{TITLES[1]}”: 1 image was not saved"]
    assert_in_order(text, ["What this book lacks", *gaps, "甲节"])
    assert not re.search("Chapter [13]|image_failed|article_deleted", text)
    assert all(gap in done.stdout for gap in gaps)
    assert sum("gone" in each.url for each in wechat.requests) == 1


def test_a_book_without_its_pictures_says_so_once(reader, names):
    notes = reader.export_book(names, "书.html").content_notes
    assert [note.message for note in notes] == ["4 images were left out; only their captions remain."]


def test_an_account_card_is_nothing_that_a_chapter_lacks(reader):
    cards = ('<mp-common-profile data-nickname="某号"></mp-common-profile>', "<mpvoice name=讲座></mpvoice>")
    names = [reader.import_page(article(PROSE + "".join(cards[:mid]), mid=mid)).article_id for mid in (1, 2)]
    page = LexborHTMLParser(Path(reader.export_book(names, "书.html").path).read_bytes())
    _, gap = (each.text() for each in page.css(".gaps p"))
    assert gap.startswith("Chapter 2") and gap.endswith("content: audio (1).")
    assert "某号" in page.css_first("#chapter-1").text() and not page.css("#chapter-1 .closing")


def test_an_html_book_that_is_handed_over_alone_links_to_no_folder(reader, names):
    pictured = reader.import_page((ROOT / "examples" / "styled.html").read_bytes()).article_id
    reader.download_to(out := io.BytesIO(), [names[2], pictured], format="html", book=True, include_images=True)
    page = LexborHTMLParser(out.getvalue())
    assert [each.attributes["src"][:6] for each in page.css("img")] == ["https:"]
    assert "Chapter 2" in page.css_first(".gaps").text()


def test_a_book_past_the_limit_is_refused_before_its_articles_are_fetched(wechat):
    done = run("export", *map(long_link, range(1, MAX_CHAPTERS + 2)), "--output", "书.docx", status=1)
    assert f"at most {MAX_CHAPTERS} articles" in done.stderr
    assert len(wechat.requests) <= 2 and not Path("书.docx").exists()


@pytest.mark.parametrize("suffix", ["docx", "html", "xlsx", "csv"])
def test_the_same_articles_give_the_same_bytes(reader, names, suffix):
    first, second = (Path(reader.export_book(names, f"{stem}.{suffix}").path).read_bytes() for stem in "ab")
    assert first == second


def test_a_cancelled_book_leaves_no_file_and_no_temporary_one(reader, names, monkeypatch, tmp_path):
    (temporary := tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(temporary))

    def cancel(*_):
        if list(temporary.rglob("*.png")):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        reader.export_book(names, "书.docx", progress=cancel)
    assert not list(temporary.iterdir()) and not list(Path().glob("*.docx*"))


def test_markdown_is_no_book(reader, names):
    with refused("invalid_argument", ""):
        reader.export_book(names, "书.md")
