import io
import re
import shutil
import zipfile
from base64 import b64encode
from pathlib import Path

import pytest
from selectolax.lexbor import LexborHTMLParser

from tests.support.pages import DELETED, LINK, PROSE, article, image_url, img, picture
from tests.support.rendering import split
from tests.support.running import ROOT, refused
from tests.support.stand_in import reply
from wechat_article_reader import open_reader, to_markdown


def test_an_export_is_front_matter_title_and_body_under_its_date_and_title(reader, tmp_path):
    page = article(PROSE + img("a"), link=LINK, script="var msg_source_url = 'https://e.com/more';")
    cached = reader.import_page(page)
    export = reader.export(cached.article_id, include_images=True)
    data = Path(export.path).read_bytes()
    assert Path(export.path) == tmp_path / "output" / "2025-10-09 示例标题.md"
    assert (export.bytes, data.decode()) == (len(data), to_markdown(page))
    assert split(data.decode())[0] == {
        "title": "示例标题",
        "account": "示例号",
        "author": "示例作者",
        "published": "2025-10-09T16:53:20+08:00",
        "source": LINK,
        "read_more": "https://e.com/more",
        "article_id": cached.article_id,
        "revision": cached.revision,
        "notes": ["images_not_read"],
    }


@pytest.mark.parametrize("title", ['../a\\b:c*?"<>|', "CON", "😀" * 100, "结尾有点. ", "...", "a.b.html"])
def test_a_default_name_is_safe_on_windows_and_short_enough(reader, tmp_path, title):
    undated = article(title=title).replace(b"var ct", b"var no")
    path = Path(reader.export(reader.import_page(undated).article_id, "notes").path)
    assert (path.parent, path.suffix) == (tmp_path / "notes", ".md")
    assert not set(path.name) & set('\\/:*?"<>|')
    assert path.stem.upper() != "CON"
    assert path.stem == path.stem.strip(". ")
    assert len(path.stem.encode()) + len(" (.assets)") + 36 <= 255


def test_two_articles_with_one_title_share_no_name_across_formats(reader):
    first, second = (reader.import_page(article(mid=mid)).article_id for mid in (1, 2))
    wanted = (first, "markdown"), (second, "html"), (first, "html")
    stems = [Path(reader.export(name, format=kind).path).stem for name, kind in wanted]
    assert stems[0] == stems[2] != stems[1]


def test_an_agents_tilde_is_the_home_folder(reader, tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    name = reader.import_page(article()).article_id
    assert reader.export(name, "~/a.md", caller="agent").path == str(tmp_path / "a.md")
    with refused("path_not_allowed"):
        reader.export(name, "~/a.md", caller="remote")


def test_two_articles_with_one_title_get_two_lasting_names_even_from_another_cache(tmp_path):
    def export(mid, title="Note"):
        with open_reader() as reader:
            return reader.export(reader.import_page(article(mid=mid, title=title)).article_id).path

    paths = [export(1), export(2), export(3, "NOTE")]
    assert len({path.lower() for path in paths}) == 3
    shutil.rmtree(tmp_path / "cache")
    assert [export(2), export(1)] == paths[1::-1]


def test_only_our_own_unedited_file_is_replaced(reader):
    name, path = reader.import_page(article("初稿")).article_id, Path("a.md")
    for _ in range(2):
        reader.export(name, path)
    reader.import_page(article("二稿"))
    reader.export(name, path)
    path.write_bytes(edited := path.read_bytes() + b"my note")
    assert "二稿" in edited.decode()
    with refused("file_exists") as caught:
        reader.export(name, path)
    assert path.read_bytes() == edited
    assert Path(reader.export(**caught.value.recovery["arguments"]).path).name == "a (2).md"
    reader.export(name, path, force=True)
    assert b"my note" not in path.read_bytes()


def test_a_path_that_cannot_be_written_names_the_cause(reader):
    name = reader.import_page(article()).article_id
    Path("file").touch()
    with refused("export_failed", "cannot be written"):
        reader.export(name, "file/a.md")
    with refused("invalid_argument", "html"):
        reader.export(name, "a.md", format="html")


def test_an_html_export_is_one_readable_file_without_script(reader):
    sample = reader.import_page((ROOT / "examples" / "sample.html").read_bytes())
    page = LexborHTMLParser(Path(reader.export(sample.article_id, "a.html").path).read_bytes())
    assert [heading.text() for heading in page.css("h2")] == [
        section.title for section in sample.sections_page.items[1:]
    ]
    assert all(page.css_first(selector) for selector in ("table th", "pre .keyword", "math", "ol ul", "style"))
    attack = "&lt;script&gt;x()&lt;/script&gt;"
    formula = '<span data-formula="\\text{&lt;img src=x onerror=x()&gt;}\\href{javascript:x()}{a}"></span>'
    hostile = article(f'{attack}<a href="javascript:x()">a</a>{formula}', title="</title><script>x()</script>")
    page = LexborHTMLParser(reader.download(reader.import_page(hostile).article_id, format="html").data)
    assert page.css("script, img, [href], [onerror]") == []
    assert "<script>x()</script>" in page.css_first("article > p:nth-of-type(2)").text()


def test_a_zip_of_articles_with_one_title_holds_each_once(reader):
    ids = [reader.import_page(article(mid=mid)).article_id for mid in (1, 2)]
    archive = zipfile.ZipFile(io.BytesIO(reader.download_many([*ids, ids[0]]).data))
    assert [split(archive.read(name).decode())[0]["article_id"] for name in archive.namelist()] == ids


def assert_in_order(text, parts):
    assert re.search(".*".join(map(re.escape, parts)), text, re.DOTALL)


def closing(download):
    return "".join(each.text() for each in LexborHTMLParser(download.data).css(".closing"))


def test_a_document_ends_only_with_what_it_lacks_and_says_it_in_words(reader, wechat):
    wechat.serve(image_url("a"), picture())
    wechat.serve(image_url("b"), reply(status=429))
    whole = reader.import_page(article(img("a") + "<p>推荐阅读</p><p>别的文章</p>")).article_id
    assert reader.article(whole).content_notes
    assert closing(reader.download(whole, format="html", embed_images=True)) == ""
    lacking = reader.import_page(article(PROSE + img("b") + "<mpvoice name=讲座></mpvoice>", mid=2)).article_id
    download = reader.download(lacking, format="html", embed_images=True)
    assert all(words in closing(download) for words in ("1 image was not saved", "audio (1)"))
    assert "【图片未下载：WeChat asked for a pause】" in download.data.decode()


def test_a_picture_that_is_left_out_of_a_document_leaves_no_line_of_alt_text(reader):
    name = reader.import_page(article(f"<p>{PROSE}</p><p>{img('a', 'alt=setapp')}</p>")).article_id
    for look in ("plain", "styled"):
        page = LexborHTMLParser(reader.download(name, format="html", look=look).data)
        assert [each.text() for each in page.css("article > p:not(.byline)")] == [PROSE]


@pytest.mark.parametrize("look", ["plain", "styled", "original"])
def test_a_caption_that_is_only_alt_text_goes_with_its_picture(reader, look):
    figures = (
        f"<figure>{img(n)}<figcaption>{words}</figcaption></figure>" for n, words in enumerate(["setapp", "界面"])
    )
    name = reader.import_page(article(f"<p>{PROSE}</p>{''.join(figures)}<p>{PROSE}</p><p>setapp</p>")).article_id
    for shown in (False, True):
        text = LexborHTMLParser(reader.download(name, format="html", look=look, include_images=shown).data).body.text()
        assert (text.count("setapp"), text.count("界面")) == (1 + shown, 1)
    assert f"{PROSE}\n\n【图片】setapp\n\n界面\n\n" in reader.download(name).data.decode()


def test_a_picture_known_only_from_a_saved_page_is_in_the_file_that_counts_it(reader):
    inline = f'<img src="data:image/png;base64,{b64encode(picture()).decode()}">'
    name = reader.import_page(article(PROSE + inline)).article_id
    page, book = reader.download(name, format="html", embed_images=True), reader.download(name, format="epub")
    assert (page.images_saved, len(LexborHTMLParser(page.data).css("img"))) == (1, 1)
    archive = zipfile.ZipFile(io.BytesIO(book.data))
    chapters = [archive.read(each) for each in archive.namelist() if each.endswith(".xhtml")]
    assert (book.images_saved, [each.count(b"<img") for each in chapters if PROSE.encode() in each]) == (1, [1])


def test_an_earlier_revision_and_a_document_of_a_gone_article_say_so(reader, wechat):
    wechat.serve(LINK, article("初稿"), article("二稿"), DELETED)
    first, second = (reader.ingest(LINK, refresh=True) for _ in range(2))

    def text(**options):
        return reader.download(first.article_id, **options).data.decode()

    assert "Revision" not in text() + text(format="html")
    for earlier in (text(revision=first.revision), text(revision=first.revision, format="html", look="original")):
        said = ("an earlier revision", f"Revision {first.revision}, first seen at {first.fetched_at[:4]}", LINK, "初稿")
        assert_in_order(earlier.partition("</head>")[2] or earlier.partition("\n# ")[2], said)
    markdown = text()
    with refused("article_deleted"):
        reader.ingest(LINK, refresh=True)
    assert_in_order(text(format="html").partition("</head>")[2], ("has deleted", second.revision, LINK, "二稿"))
    assert text() == markdown
    assert "has deleted" in text(revision=first.revision)
