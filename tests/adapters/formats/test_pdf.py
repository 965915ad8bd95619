"""PDF files, as poppler reads them, and the browser that prints them."""

import os
import re
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest
from pypdf import PdfReader

from tests.support.pages import article
from tests.support.running import refused
from tests.support.showcase import TITLE, assert_in_order, showcase
from wechat_article_reader.adapters.documents import browser as browsers


def test_poppler_reads_back_the_text_bookmarks_page_numbers_and_properties(reader, wechat, tool, browser, caplog):
    name = showcase(reader, wechat)
    path = reader.export(name, "a.pdf").path
    assert not [record for record in caplog.records if record.name.startswith("pypdf")]  # a terminal would show it
    # Only what is inside the margins, in points: text that runs off the page, or a page number, is not read.
    inside = tool("pdftotext", "-raw", "-x", 55, "-y", 50, "-W", 485, "-H", 740, path, "-")
    assert_in_order(inside)
    assert "formulaend" in inside
    facts = dict(re.findall(r"(?m)^(\w+): +(.*)$", tool("pdfinfo", "-custom", path) + tool("pdfinfo", path)))
    assert (facts["Title"], facts["Author"], facts["article_id"]) == (TITLE, "示例作者", name)
    assert f"2/{facts['Pages']}" in tool("pdftotext", "-f", 2, "-l", 2, path, "-").replace(" ", "")
    bookmarks = re.findall(r"<item [^>]*>(.*)</item>", tool("pdftohtml", "-xml", "-i", "-stdout", path))
    assert bookmarks[1:] == ["第一章", "小节", "第二章", "第三章"]
    assert len(tool("pdfimages", "-list", path).splitlines()) == 2 + 6


def test_without_a_browser_the_three_are_named(reader, monkeypatch):
    monkeypatch.setattr(browsers, "find_browser", lambda: None)
    with refused("browser_not_found", "Chrome, Edge or Chromium"):
        reader.export(reader.import_page(article()).article_id, "a.pdf")
    assert not Path("a.pdf").exists()


@pytest.fixture
def fake_browser(monkeypatch, tmp_path):
    if sys.platform == "win32":
        pytest.skip("the stand-in for a browser is a shell script")

    def install(script):
        (path := tmp_path / "browser").write_text(f"#!/bin/sh\n{script}\n", encoding="utf-8")
        path.chmod(0o755)
        monkeypatch.setattr(browsers, "find_browser", lambda: str(path))

    return install


def test_a_browser_that_fails_is_quoted(reader, fake_browser):
    fake_browser("echo no display >&2; exit 3")
    with refused("export_failed", "status 3. no display"):
        reader.export(reader.import_page(article()).article_id, "a.pdf")


def test_one_browser_prints_a_whole_run_and_gives_the_bytes_that_a_new_one_would(reader, browser, fake_browser):
    fake_browser(f'echo $$ >> started; exec "{browser}" "$@"')
    names = [reader.import_page(article(title=f"第{mid}篇", mid=mid)).article_id for mid in (1, 2)]
    with Path("a.zip").open("w+b") as out:
        reader.download_to(out, names, format="pdf")
    (process,) = Path("started").read_text(encoding="utf-8").split()
    with pytest.raises(ProcessLookupError):
        os.kill(int(process), 0)
    with ZipFile("a.zip") as archive:
        assert archive.read(archive.namelist()[1]) == reader.download(names[1], format="pdf").data


def test_a_browser_that_may_not_be_remote_controlled_still_prints(reader, browser, fake_browser):
    fake_browser(f'case "$*" in *remote-debugging*) exit 1;; esac; exec "{browser}" "$@"')
    path = reader.export(reader.import_page(article()).article_id, "a.pdf").path
    assert PdfReader(path).metadata.title == "示例标题"


def test_a_pdf_whose_properties_cannot_be_set_is_a_failure(reader, fake_browser):
    fake_browser('for word; do case $word in --print-to-pdf=*) echo "%PDF %%EOF" > "${word#*=}";; esac; done')
    with refused("export_failed", "cannot be read"):
        reader.export(reader.import_page(article()).article_id, "a.pdf")


def test_cancelling_stops_the_browser_and_leaves_no_file(reader, fake_browser):
    def cancel(*_):
        if Path("pid").exists():
            raise KeyboardInterrupt

    fake_browser("echo $$ > started; mv started pid; exec sleep 60")
    with pytest.raises(KeyboardInterrupt):
        reader.export(reader.import_page(article()).article_id, "a.pdf", progress=cancel)
    with pytest.raises(ProcessLookupError):
        os.kill(int(Path("pid").read_text(encoding="utf-8")), 0)
    assert not list(Path().glob("*.pdf*"))
