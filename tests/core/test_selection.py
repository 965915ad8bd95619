"""Choosing articles, and running many of them to their files."""

import io
import json
import threading
import zipfile
from datetime import date
from pathlib import Path

import pytest

from tests.support import pages
from tests.support.albums import ALBUM, album_reply, listed, serve_album, serve_articles
from tests.support.pages import PROSE, article, image_url, img, long_link, picture
from tests.support.running import refused, run, run_json, saved
from tests.support.stand_in import reply
from wechat_article_reader import ExportOptions, Selection, Target
from wechat_article_reader.core.domain.filters import Filters


@pytest.fixture
def series(wechat):
    """Five articles, from 16 to 20 November 2023. Their author put the third first."""
    serve_articles(wechat, {mid: article(title=f"第 {mid} 回", mid=mid) for mid in range(1, 6)})
    items = [listed(mid) | {"pos_num": str(place)} for mid, place in zip(range(1, 6), (2, 3, 1, 4, 5), strict=True)]
    serve_album(wechat, items)
    return items


def fetched(wechat):
    return [int(request.url.partition("mid=")[2][0]) for request in wechat.requests if "/s?" in request.url]


@pytest.mark.parametrize(
    ("spellings", "first", "last"),
    [
        (["2024-02-09", "2024/2/9", "2024年2月9日", " ２０２４．２．９ ", "2024 年 2 月 9 号"], (2, 9), (2, 9)),
        (["2024-02", "2024/2", "2024年2月"], (2, 1), (2, 29)),
        (["2024", "2024年"], (1, 1), (12, 31)),
    ],
)
def test_a_date_stands_for_its_whole_day_month_or_year(spellings, first, last):
    for text in spellings:
        assert Filters.parse(text, text) == Filters(date(2024, *first), date(2024, *last))


@pytest.mark.parametrize(
    "given",
    [
        *({"since": text} for text in ("03/04/2025", "2025-02-30", "2025-0", "2025-1-0", "0000", "昨天")),
        *({"items": text} for text in ("0", "5-2", "-3", "1,x", ",")),
        {"since": "2025", "until": "2024"},
    ],
)
def test_what_is_no_date_or_position_is_refused_before_any_request(reader, wechat, given):
    with refused("invalid_argument"):
        reader.run(Selection([ALBUM], **given))
    assert not wechat.requests


def test_a_day_is_chinas():
    assert Filters.parse("2025-03-01").judge("", "2025-02-28T16:00:00+00:00") == "kept"
    assert Filters.parse(until="2025-02").judge("", "2025-02-28T16:00:00+00:00") == "outside"


@pytest.mark.parametrize(
    ("given", "mids"),
    [
        ({}, [3, 1, 2, 4, 5]),
        ({"items": "1 - 2，５"}, [3, 1, 5]),
        ({"items": "4-"}, [4, 5]),
        ({"since": "2023-11-17", "until": "2023年11月19日"}, [3, 2, 4]),
        ({"match": "回　４"}, [4]),
        ({"since": "2024"}, []),
    ],
)
def test_only_the_chosen_articles_of_an_album_are_fetched_in_its_authors_order(reader, wechat, series, given, mids):
    result = reader.run(Selection([ALBUM], **given), target=Target("notes"))
    assert [reader.article(each).title for each in result.article_ids] == [f"第 {mid} 回" for mid in mids]
    assert (fetched(wechat), len(list(Path().glob("notes/*.md")))) == (mids, len(mids))
    flags = [word for name, value in given.items() for word in (f"--{name}", value)]
    assert [item["title"] for item in run_json("album", ALBUM, *flags)["items"]] == [f"第 {mid} 回" for mid in mids]


def test_undated_articles_are_left_out_and_counted(reader, series):
    del series[0]["create_time"]
    assert "1 undated article was left out" in run("batch", ALBUM, "--since", "2020").stderr
    reader.import_page(article(mid=9).replace(b'var ct = "1760000000";', b""))
    assert "1 undated article was left out" in run("export", "--all", "--since", "2020").stderr
    assert len(list(Path("output").iterdir())) == 4
    assert [run_json("list", "--since", "2020")[name] for name in ("total", "undated")] == [4, 1]


def test_positions_need_an_album(reader):
    with refused("invalid_argument", "album"):
        reader.run(Selection([long_link()], items="1"))


def test_an_item_without_a_link_is_one_failed_line_and_the_book_says_what_it_lacks(wechat):
    serve_articles(wechat, {mid: article(mid=mid) for mid in (1, 3)})
    wechat.serve(ALBUM, album_reply([listed(3), listed(2) | {"url": ""}, listed(1)], count=5))
    done = run("export", ALBUM, "--output", "书.epub", "--json", status=1)
    failure, book = map(json.loads, done.stdout.splitlines())
    assert (failure["input"], failure["error"]["code"], len(book["article_ids"])) == ("第 2 回", "link_rejected", 2)
    assert "lists only 3 of the 5 articles" in done.stderr
    assert "“第 2 回” could not be fetched" in done.stderr


def test_the_next_article_is_fetched_while_pictures_download(reader, wechat):
    asked, overlapped = threading.Event(), []
    wechat.serve(f"{pages.LINK}1", article(PROSE + img("a")))
    wechat.serve(f"{pages.LINK}2", lambda handler: (asked.set(), reply(article(mid=2))(handler)))
    wechat.serve(image_url("a"), lambda handler: (overlapped.append(asked.wait(10)), reply(picture())(handler)))
    lines, links = [], [f"{pages.LINK}1", f"{pages.LINK}2"]
    reader.run(Selection(links), ExportOptions(images="local"), Target("notes"), report=lines.append)
    assert (overlapped, [line.input for line in lines]) == ([True], links)


def test_cancelling_stops_the_fetching_too_and_leaves_no_book(reader, wechat, series):
    def progress(done, total, message):
        if done:
            raise KeyboardInterrupt

    threads = set(threading.enumerate())
    with pytest.raises(KeyboardInterrupt):
        reader.run(Selection([ALBUM]), target=Target("书.epub"), progress=progress)
    assert len(fetched(wechat)) <= 2
    assert not [each for each in set(threading.enumerate()) - threads if "Executor" in each.name]
    assert not Path("书.epub").exists()


@pytest.mark.parametrize("book", [False, True])
def test_an_article_that_is_deleted_during_a_run_is_one_failed_line(reader, book):
    ids = [reader.import_page(article(mid=mid, title=f"第{mid}篇")).article_id for mid in (1, 2, 3)]

    def delete(line):
        if line.input == ids[1]:
            reader.delete(ids[0] if book else ids[2])

    out = io.BytesIO()
    result = reader.run(Selection(ids), ExportOptions(format="epub"), Target(stream=out, book=book), report=delete)
    assert [each.error.code for each in result.failures] == ["article_not_found"]
    assert result.article_ids == (ids[1:] if book else ids[:2])
    assert zipfile.ZipFile(out).testzip() is None


def test_a_caller_without_local_files_cannot_name_one(reader):
    sources = [saved(article()), "."]
    assert [each.error.code for each in reader.run(Selection(sources, local_files=False)).failures] == [
        "invalid_url"
    ] * 2
    assert len(reader.run(Selection(sources)).article_ids) == 1


def test_force_keeps_a_copy_of_an_annotated_file_and_none_of_an_untouched_one(reader):
    run("export", saved(article()), "--output", "a.md")
    run("export", saved(article("改过了")), "--output", "a.md", "--force")
    assert not list(Path().rglob("*.bak"))
    Path("a.md").write_bytes(mine := Path("a.md").read_bytes() + "我的批注".encode())
    assert "--force" in run("export", "page.html", "--output", "a.md", status=1).stderr
    said = run("export", "page.html", "--output", "a.md", "--force").stderr
    (copy,) = Path().rglob("*.bak")
    assert (copy.read_bytes(), copy.name in said) == (mine, True)


def test_a_file_keeps_its_look_until_another_is_asked_for(reader):
    page = saved(article(f'<p>{PROSE}<span style="color:#c00">要紧的话</span></p>'))
    for flags, is_coloured in ((["--look", "styled"], True), ([], True), (["--look", "plain"], False), ([], False)):
        run("export", page, "--output", "a.md", *flags)
        assert ("color" in Path("a.md").read_text(encoding="utf-8")) == is_coloured


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_all_that_read_prints_stays_within_max_bytes_and_nothing_is_skipped(flags):
    command, shown = ["read", saved(article(pages.chapters(20, 9))), "--max-bytes", 9_000, *flags], ""
    while command:
        done = run(*command)
        assert len((done.stdout + done.stderr).encode()) <= 9_000
        shown += done.stdout
        if flags:
            following = json.loads(done.stdout)["next_read"]
            command = following and [
                *command[:5],
                "--cursor",
                following["cursor"],
                "--expected-reading-revision",
                following["expected_reading_revision"],
            ]
        else:
            command = done.stderr.partition("Next page: ")[2].split()[1:]
    assert {shown.count(f"段落{n}之{m}。") for n in range(20) for m in range(9)} == {1}
    assert "--max-bytes" in run("read", "page.html", "--max-bytes", 20, status=1).stderr


def test_the_errors_and_results_are_modules_to_import():
    import wechat_article_reader.errors
    from wechat_article_reader.results import Article

    assert (wechat_article_reader.errors.ReaderError, Article) == (
        wechat_article_reader.ReaderError,
        wechat_article_reader.Article,
    )


def test_a_book_keeps_its_pictures_and_look_and_is_refused_before_any_request(wechat):
    serve_articles(wechat, {mid: article(PROSE + img("a"), mid=mid) for mid in (1, 2)})
    wechat.serve(image_url("a"), picture())
    command = "export", long_link(1), long_link(2), "--output"
    assert "file_exists" in run(*command, saved(b"mine", "mine.docx"), status=1).stderr
    assert not wechat.requests
    assert "--embed-images" in run(*command, "书.html").stderr
    run(*command, "书.html", "--embed-images", "--look", "original")
    first = Path("书.html").read_bytes()
    run(*command, "书.html")
    assert Path("书.html").read_bytes() == first
    assert "2 articles are outside" in run(*command, "空.docx", "--since", "2030", status=1).stderr


def test_a_book_names_an_unreadable_page_without_its_folder(tmp_path):
    run("export", saved(article()), tmp_path / "私人/丢了.html", "--output", "书.html", status=1)
    book = Path("书.html").read_text(encoding="utf-8")
    assert ("丢了.html" in book, "私人" in book) == (True, False)
