"""Exporting a second time: after the article, the file or the options have changed."""

import io
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path
from urllib.parse import unquote

import pytest

from tests.support.pages import PROSE, article, completion, image_url, img, p, picture
from tests.support.rendering import render
from tests.support.running import DEEPSEEK, refused
from tests.support.stand_in import reply
from wechat_article_reader import open_reader

BODY = p(PROSE) + img("a")


@pytest.fixture
def reader(wechat, configure):
    configure(DEEPSEEK__API_KEY="sk-test")
    wechat.serve(image_url("a"), picture())
    wechat.serve(DEEPSEEK, completion(points=[("要点", [PROSE[:12]])]))
    with open_reader() as opened:
        yield opened


def text(export):
    return Path(export.path).read_text(encoding="utf-8")


def forget_options():
    """As storage format 1 had it."""
    with closing(sqlite3.connect("cache/articles.sqlite3")) as database, database:
        database.execute("UPDATE export SET contents = NULL")


@pytest.mark.parametrize("recorded", [True, False])
@pytest.mark.parametrize("format", ["markdown", "html"])
def test_a_plain_export_keeps_the_images_and_summary_until_told_otherwise(reader, format, recorded):
    name = reader.import_page(article(BODY)).article_id
    reader.export(
        name, "vault", format=format, include_images=True, download_images=True, summary=reader.summarize(name)
    )
    if not recorded:
        forget_options()
    reader.import_page(article(BODY + p("补了一句。")))
    kept = text(reader.export(name, "vault", format=format))
    assert all(words in kept for words in ("补了一句", ".assets/001-", "一句话的摘要", "before the author"))
    bare = text(reader.export(name, "vault", format=format, no_images=True, no_summary=True))
    assert not any(words in bare for words in (".assets/", "mmbiz", "一句话的摘要"))
    assert text(reader.export(name, "vault", format=format)) == bare


def test_an_agent_keeps_the_images_without_using_the_network(reader, wechat, tmp_path):
    name = reader.import_page(article(BODY)).article_id
    reader.export(name, "a.md", include_images=True, download_images=True)
    reader.import_page(article(BODY + img("b")))
    export = reader.export(name, tmp_path / "a.md", caller="agent")
    assert (export.images_saved, export.images_failed, len(wechat.requests)) == (1, 1, 1)


def test_a_summary_that_only_the_file_still_has_is_not_dropped_silently(reader):
    name = reader.import_page(article()).article_id
    reader.export(name, "a.md", summary=reader.summarize(name))
    reader.delete(name)
    reader.import_page(article())
    with refused("file_exists", "summary"):
        reader.export(name, "a.md")
    assert "摘要" not in text(reader.export(name, "a.md", no_summary=True))


@pytest.mark.parametrize("path", ["a.md", "a.docx"])
def test_one_article_never_silently_replaces_another(reader, path):
    first, second = (reader.import_page(article(mid=mid)).article_id for mid in (1, 2))
    reader.export(first, path)
    before = Path(path).read_bytes()
    with refused("file_exists", "another article"):
        reader.export(second, path)
    assert Path(path).read_bytes() == before
    reader.export(second, path, force=True)
    reader.export(second, path)


@pytest.mark.parametrize("format", ["markdown", "docx"])
def test_a_new_title_updates_the_file_that_the_article_has(reader, format):
    name = reader.import_page(article(BODY, title="Old Title")).article_id
    first = reader.export(name, "vault", format=format, download_images=True)
    before = sorted(Path("vault").iterdir())
    reader.import_page(article(BODY, title="新标题"))
    assert reader.export(name, "vault", format=format).path == first.path
    assert sorted(Path("vault").iterdir()) == before


def test_names_and_image_links_work_in_obsidian_and_a_former_name_is_still_found(reader):
    name = reader.import_page(article(BODY, title="C# [上] ^_^ 100%% @小王&我 (1), $5")).article_id
    export = reader.export(name, "new", include_images=True, download_images=True)
    assert Path(export.path).stem == "2025-10-09 C＃ ［上］ ＾_＾ 100％％ @小王&我 (1), ＄5"
    assert "](2025-10-09%20C＃%20［上］%20＾_＾%20100％％%20@小王&我%20%281%29,%20＄5.assets/001-" in text(export)
    assert Path("new", unquote(render(text(export)).css_first("img").attributes["src"])).is_file()
    former = reader.export(name, "old/2025-10-09 C# [上] ^_^ 100%% @小王&我 (1), $5.md")
    assert reader.export(name, "old", include_images=True).path == former.path


@pytest.mark.parametrize(("status", "advised"), [(404, False), (503, True)])
def test_failed_images_are_counted_with_their_cause_and_a_retry_is_advised_where_it_can_help(
    wechat, configure, status, advised
):
    configure(SCRAPER__MAX_RETRIES=0)
    wechat.serve(image_url("a"), reply(status=status))
    with open_reader() as reader:
        export = reader.export(reader.import_page(article(BODY)).article_id, "a.html", embed_images=True)
    message = export.content_notes[-1].message
    assert (export.images_failed, str(status) in message, "Export again" in message) == (1, True, advised)
    assert "图片未下载" in text(export)


def test_a_picture_that_came_only_with_a_saved_page_goes_beside_the_file(reader, wechat):
    page = article(p(PROSE) + '<img src="./标题_files/640">')
    name = reader.import_page(page, beside=lambda _: picture()).article_id
    export = reader.export(name, "a.md", include_images=True)
    assert Path(unquote(render(text(export)).css_first("img").attributes["src"])).read_bytes() == picture()
    alone = reader.download(name, include_images=True).data
    assert (b"saved:" in alone, b"content_missing" in alone, "content_missing" in text(export)) == (False, True, False)
    assert wechat.requests == []


def test_a_folder_that_is_named_like_a_file_stays_a_folder(reader):
    Path("a.pdf").mkdir()
    assert Path(reader.export(reader.import_page(article()).article_id, "a.pdf").path).suffix == ".md"


def test_a_book_may_grow_and_is_not_replaced_by_one_of_its_articles(reader):
    ids = [reader.import_page(article(mid=mid, title=f"第{mid}回")).article_id for mid in (1, 2, 3)]
    assert reader.export_book(ids[:2], "书.epub").title == "第1回 and 1 more article"
    assert reader.export_book([*ids, ids[0]], "书.epub", title="江湖").article_ids == ids
    reader.export_book(ids[1:], "书.epub", title="江湖")
    with refused("file_exists"):
        reader.export_book(ids[:2], "书.epub", title="另一本")
    with refused("file_exists"):
        reader.export(ids[0], "书.epub")


def test_an_archive_passes_over_what_was_deleted_and_names_it(reader):
    kept, deleted = (reader.import_page(article(mid=mid)).article_id for mid in (1, 2))
    reader.delete(deleted)
    assert reader.download_to(out := io.BytesIO(), [kept, deleted, kept[:8]]).missing == [deleted]
    assert zipfile.ZipFile(out).namelist() == ["2025-10-09 示例标题.md"]
    with refused("article_not_found"):
        reader.download_to(io.BytesIO(), [deleted])


@pytest.mark.parametrize("format", ["markdown", "html", "docx", "epub"])
def test_a_cancelled_export_leaves_the_old_file(reader, format):
    name = reader.import_page(article()).article_id
    path = Path(reader.export(name, "out", format=format).path)
    before = path.read_bytes()
    reader.import_page(article(BODY))

    def cancel(done, total, message):
        if message == "Writing the export":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        reader.export(name, "out", format=format, progress=cancel)
    assert (list(path.parent.iterdir()), path.read_bytes()) == ([path], before)


def test_an_image_that_only_the_export_still_has_is_not_unlinked(reader, wechat):
    name = reader.import_page(article(BODY)).article_id
    before = text(export := reader.export(name, "a.md", include_images=True, download_images=True))
    reader.delete(name)
    reader.import_page(article(BODY))
    wechat.serve(image_url("a"), reply(status=404))
    with refused("file_exists", "no longer in the cache"):
        reader.export(name, "a.md")
    assert text(export) == before
