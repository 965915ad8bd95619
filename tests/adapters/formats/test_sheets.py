"""Lists of articles, as a spreadsheet program reads them, and as we read them back."""

import csv
import io
from pathlib import Path
from xml.etree.ElementTree import fromstring
from zipfile import ZipFile

import pytest
from xlsxwriter import Workbook

from tests.support.pages import LINK, article, img, long_link, p
from tests.support.running import refused
from wechat_article_reader.adapters.documents.sheets import links_in

TITLES = ["=SUM(1,2)", '<r><t>甲, "乙"</t></r>', f"转载 {LINK}", "@＝没有链接"]


@pytest.fixture
def articles(reader):
    links = [*map(long_link, (1, 2, 3)), ""]
    pages = (
        article(p("五个字正文") + img("a") * 2, title=title, mid=mid if link else 0, link=link)
        for mid, (title, link) in enumerate(zip(TITLES, links, strict=True), 1)
    )
    return list(map(reader.import_page, pages))


def listed(reader, articles, name):
    return Path(reader.export_book([each.article_id for each in articles], name).path)


def test_a_csv_has_a_byte_order_mark_and_no_formula(reader, articles, wechat):
    data = listed(reader, articles, "a.csv").read_bytes()
    heading, *rows = csv.reader(io.StringIO(data.decode()))
    assert " ".join(heading) == "\ufeffPosition Title Account Author Date Link Words Pictures Album Gone"
    assert rows[0] == ["1", "'=SUM(1,2)", "示例号", "示例作者", "2025-10-09", articles[0].url, "5", "2", "", "No"]
    assert [row[1] for row in rows[1:]] == [*TITLES[1:3], f"'{TITLES[3]}"]
    assert not wechat.requests


def test_libreoffice_finds_text_dates_and_links_and_its_copy_is_read_back(reader, articles, tool, tmp_path):
    path = listed(reader, articles, "a.xlsx")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    tool("soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", "saved", path)
    with ZipFile("saved/a.xlsx") as saved:
        cells, words = (saved.read(f"xl/{name}.xml").decode() for name in ("worksheets/sheet1", "sharedStrings"))
    assert "<f" not in cells.partition("</sheetData>")[0]
    assert all(title in "".join(fromstring(words).itertext()) for title in TITLES)
    assert (cells.count("<v>45939</v>"), cells.count("<hyperlink ")) == (4, 3)  # days since 1900
    assert links_in(Path("saved/a.xlsx").read_bytes()) == [each.url or "" for each in articles]


@pytest.mark.parametrize("encoding", [None, "utf-8-sig", "gb18030", "utf-16"])
def test_only_the_link_column_of_our_own_list_is_read_back(reader, articles, encoding):
    data = listed(reader, articles, "a.csv" if encoding else "a.xlsx").read_bytes()
    saved = data.decode("utf-8-sig").encode(encoding) if encoding else data
    assert links_in(saved) == [each.url or "" for each in articles]


def test_any_workbook_gives_its_links_also_from_behind_words_and_formulas():
    with Workbook(data := io.BytesIO()) as workbook:
        first, second = workbook.add_worksheet(), workbook.add_worksheet()
        first.write_url("B2", long_link(1), string="一篇文章")
        first.write_formula("A3", f'=HYPERLINK("{long_link(2)}","另一篇")')
        second.write_string("C1", f"见 {LINK}")
    assert links_in(data.getvalue()) == [long_link(1), long_link(2), LINK]


def test_text_is_left_to_its_own_reader_and_a_file_that_cannot_be_read_is_refused(reader, articles):
    assert links_in(f"{LINK}\n{long_link()}".encode()) is None
    assert links_in(f"Title,Account,Author,Date,Link,Note\n甲,乙,丙,2025,{LINK},{long_link()}".encode()) is None
    with refused("invalid_file", "old .xls"):
        links_in(b"\xd0\xcf\x11\xe0" + bytes(500))
    for data in (
        listed(reader, articles, "a.xlsx").read_bytes()[:900],
        listed(reader, articles, "a.docx").read_bytes(),
    ):
        with refused("invalid_file", "not a whole .xlsx"):
            links_in(data)


def test_one_article_is_a_list_of_one_row(reader, articles):
    result = reader.export(articles[1].article_id, "a.csv")
    assert len(Path(result.path).read_text(encoding="utf-8").splitlines()) == 2
    assert not [note for note in result.content_notes if note.scope == "export"]
