"""What was seen of an article and when, and what an imported page may displace."""

import hashlib
import time
from datetime import UTC, datetime, timedelta

import pytest

from tests.support import pages
from tests.support.albums import ALBUM, ALBUM_ID
from tests.support.pages import LINK, PROSE, article, current, image_url, img, notice, p, picture
from tests.support.running import refused
from tests.support.stand_in import reply
from wechat_article_reader import open_reader

A, B, C = (article(p(PROSE) + p(f"全年只要 {price} 元。"), link=LINK) for price in (99, 79, 59))
PREVIEW = article(p(PROSE) + "<mp-pay-preview-filter></mp-pay-preview-filter>", link=LINK)
LONG_AGO = datetime(2025, 11, 1, tzinfo=UTC)


def sha256(data):
    return hashlib.sha256(data).hexdigest()


def visit(reader, wechat, *answers, **options):
    """Refresh once for each answer, and return the last article that WeChat showed."""
    found = None
    for answer in answers:
        wechat.serve(LINK, answer)
        if answer == pages.DELETED:
            with refused("article_deleted"):
                reader.ingest(LINK, refresh=True, **options)
        else:
            found = reader.ingest(LINK, refresh=True, **options)
    return found


def history(reader):
    return reader.history(reader.articles().items[0].article_id).history


def story(reader):
    return [f"{each.event} {each.origin}" for each in history(reader)]


def codes(result):
    return [note.code for note in result.content_notes]


def prices(diff):
    return [(change.before[5:7], change.after[5:7]) for change in diff.changes]


def test_a_return_is_an_entry_of_its_own_and_a_refresh_without_news_is_none(reader, wechat):
    last = visit(reader, wechat, A, A + b" ", B, B, A, A)
    first, second, third = history(reader)
    assert story(reader) == ["first fetched", "changed fetched", "returned fetched"]
    assert (first.revision, first.sha256, second.sha256) == (third.revision, sha256(A), sha256(B))
    assert prices(reader.diff(last.article_id)) == [("79", "99")]
    assert prices(reader.diff(last.article_id, to_revision=second.revision)) == [("99", "79")]


def test_going_and_coming_back_are_one_entry_each(reader, wechat):
    found = visit(reader, wechat, A, pages.DELETED, pages.DELETED)
    for page, code in ((pages.CHALLENGE, "verification_required"), (notice("此内容因违规无法查看"), "article_blocked")):
        wechat.serve(LINK, page)
        with refused(code):
            reader.ingest(LINK, refresh=True)
    visit(reader, wechat, A, A)
    assert [(each.event, each.revision, each.code) for each in history(reader)] == [
        ("first", found.revision, None),
        ("gone", None, "article_deleted"),
        ("gone", None, "article_blocked"),
        ("back", found.revision, None),
    ]
    assert history(reader)[1].sha256 == sha256(pages.DELETED)


@pytest.mark.parametrize("saved_at", [None, datetime.now(UTC) + timedelta(days=9), 1e18])
def test_the_newest_import_becomes_current_and_is_never_in_the_future(reader, wechat, saved_at):
    visit(reader, wechat, A)
    imported = reader.import_page(B, saved_at=saved_at)
    assert (imported.status, story(reader)) == ("changed", ["first fetched", "changed imported"])
    assert datetime.fromisoformat(history(reader)[1].at).timestamp() <= time.time()
    assert reader.import_page(C).status == "changed"


def test_a_page_saved_before_the_last_fetch_joins_the_history_once_and_displaces_nothing(reader, wechat):
    visit(reader, wechat, B)
    between = time.time()
    fetched = visit(reader, wechat, B)
    for page, saved_at in ((A, LONG_AGO), (C, between), (A, LONG_AGO)):
        imported = reader.import_page(page, saved_at=saved_at)
        assert (imported.status, imported.revision, codes(imported)) == ("unchanged", fetched.revision, ["older_copy"])
    visit(reader, wechat, B)
    assert story(reader) == ["copy imported", "first fetched", "copy imported"]
    assert (history(reader)[0].at, history(reader)[0].sha256) == ("2025-11-01T08:00:00+08:00", sha256(A))
    assert history(reader)[0].revision in imported.content_notes[0].message
    assert prices(reader.diff(fetched.article_id)) == [("99", "79")]
    assert codes(reader.article(fetched.article_id)) == []


def test_an_import_does_not_displace_the_last_text_of_a_gone_article(reader, wechat):
    last = visit(reader, wechat, A, B, pages.DELETED)
    imported = reader.import_page(C)
    assert (imported.revision, imported.gone.code, codes(imported)) == (
        last.revision,
        "article_deleted",
        ["older_copy"],
    )
    assert story(reader) == ["first fetched", "changed fetched", "gone fetched", "copy imported"]
    assert prices(reader.diff(last.article_id)) == [("99", "79")]


def test_saved_pages_give_one_story_in_whatever_order_they_are_imported(reader):
    for page, days in ((B, 1), (C, 2), (A, 0)):
        found = reader.import_page(page, saved_at=LONG_AGO + timedelta(days=days))
    assert [each.sha256 for each in history(reader)] == [sha256(A), sha256(B), sha256(C)]
    assert [each.revision for each in found.revisions] == [each.revision for each in reversed(history(reader))]
    assert prices(reader.diff(found.article_id)) == [("79", "59")]


@pytest.mark.parametrize("apart", [0, 0.004, -0.004])
def test_of_files_copied_together_the_last_imported_is_current_and_a_second_run_adds_no_entry(reader, apart):
    copied = LONG_AGO.timestamp() + 0.5
    for _ in range(2):
        revisions = [reader.import_page(page, saved_at=copied + n * apart).revision for n, page in enumerate((A, B, C))]
        assert [each.revision for each in history(reader)] == revisions
        assert story(reader) == ["first imported", "changed imported", "changed imported"]
    reader.import_page(A)
    assert story(reader)[3:] == ["returned imported"]


@pytest.mark.parametrize(
    "opening",
    [
        b"From: <Saved by Blink>\r\nDate: Sat, 1 Nov 2025 09:30:00 +0800\r\nContent-Type: text/html\r\n\r\n",
        b"<!--\n Page saved with SingleFile \n saved date: Sat Nov 01 2025 09:30:00 GMT+0800 (CST)\n-->",
    ],
)
def test_a_pages_own_time_of_saving_comes_before_the_files(reader, wechat, opening):
    visit(reader, wechat, B)
    assert reader.import_page(opening + A, saved_at=time.time()).status == "unchanged"
    assert history(reader)[0].at == "2025-11-01T09:30:00+08:00"


def test_an_older_full_copy_wins_over_a_paid_preview_which_is_never_its_original(reader, wechat):
    visit(reader, wechat, PREVIEW)
    assert reader.import_page(A, saved_at=LONG_AGO).status == "changed"
    again = visit(reader, wechat, PREVIEW, keep_original=True)
    assert (again.status, codes(again)) == ("unchanged", ["original_missing"])
    assert [each.original for each in history(reader)] == [None, None]
    assert reader.import_page(B, saved_at=LONG_AGO + timedelta(days=1)).status == "changed"


def test_an_older_page_with_its_pictures_wins_over_an_import_without_them_but_not_over_a_fetch(reader, wechat):
    reader.import_page(article(p(PROSE) + '<img src="./x_files/640">', mid=2))
    assert reader.import_page(article(p(PROSE) + img("a"), mid=2), saved_at=LONG_AGO).image_count == 1
    fetched = visit(reader, wechat, article(p(PROSE) + "<mp-common-vote></mp-common-vote>"))
    assert reader.import_page(article(p(PROSE)), saved_at=LONG_AGO).revision == fetched.revision


def test_the_history_keeps_its_order_when_the_clock_is_set_back(reader, wechat, monkeypatch):
    visit(reader, wechat, A)
    monkeypatch.setattr(time, "time", lambda now=time.time(): now - 86_400)  # noqa: B008
    found = visit(reader, wechat, B)
    assert prices(reader.diff(found.article_id)) == [("99", "79")]
    assert story(reader) == ["first fetched", "changed fetched"]
    monkeypatch.setattr(time, "time", lambda now=time.time(): now - 86_400)  # noqa: B008
    assert reader.import_page(C).status == "changed"


def test_the_history_follows_an_article_that_learns_its_identity(reader, wechat):
    reader.import_page(article("旧的", mid=None, link=LINK), saved_at=LONG_AGO)
    visit(reader, wechat, A)
    assert story(reader) == ["first imported", "changed fetched"]


def test_an_entry_without_an_original_takes_the_next_answer_and_only_that(reader, wechat):
    later, latest = A.replace(b"<body>", b"<body>" + b" " * 100_000), A + b"\n"
    visit(reader, wechat, A)
    assert codes(reader.ingest(LINK, keep_original=True)) == ["original_missing"]
    found = visit(reader, wechat, later, latest, pages.DELETED, pages.DELETED, keep_original=True)
    assert [(each.sha256, each.original.sha256) for each in history(reader)] == [
        (sha256(A), sha256(later)),
        (sha256(pages.DELETED), sha256(pages.DELETED)),
    ]
    size = reader.report().cache
    assert (size.originals, 0 < size.original_bytes < 2_000) == (2, True)
    assert (reader.delete(found.article_id).originals, reader.report().cache.originals) == (2, 0)


def test_the_setting_keeps_answers_and_pictures_but_no_imported_page(wechat, configure):
    configure(KEEP_ORIGINALS="true")
    wechat.serve(image_url("a"), picture())
    wechat.serve(image_url("paper"), picture(colour="blue"))
    wechat.serve(image_url("lost"), reply(status=404))
    framed = f'<section style="background-image: url({image_url("paper")})">{p(PROSE)}</section>'
    with open_reader() as reader:
        reader.import_page(A)
        fetched = visit(reader, wechat, article(framed + img("a") + img("lost")))
        assert [bool(each.original) for each in history(reader)] == [False, True]
        assert (reader.report().cache.images, codes(fetched)[0]) == (2, "images_failed")
        asked = len(wechat.requests)
        assert (reader.ingest(LINK).status, len(wechat.requests)) == ("cached", asked)


def test_the_cache_is_listed_by_chinas_day_account_and_album(reader):
    album = {"appmsgalbuminfo": {"album_id": ALBUM_ID, "title": "江湖夜雨", "link": ALBUM}}
    midnight = int(datetime.fromisoformat("2025-03-01T00:00+08:00").timestamp())
    facts = [album | {"ori_create_time": midnight - 1}, album | {"ori_create_time": midnight}, {"ori_create_time": ""}]
    for mid, stated in enumerate(facts, 1):
        reader.import_page(current(stated | {"mid": mid, "title": f"第{mid}"}, f'<div id="js_content">{PROSE}</div>'))
    reader.import_page(
        "<!--\n Page saved with SingleFile \n saved date: Sat Mar 01 2025 09:30:00 GMT-0500 (EST)\n--><html>"
        '<h1 id="activity-name">第4</h1><a id="js_name">别的号</a><em id="publish_time">2025年02月28日 20:00</em>'
        '<div id="js_content">早安</div></html>'.encode()
    )

    def listed(**narrowed):
        found = reader.articles(**narrowed)
        assert found.total == len(found.items)
        return "".join(each.title[1] for each in found.items), found.undated

    march = "2025-03-01"
    assert (listed(), listed(since=march, until=march)) == (("4321", 0), ("42", 1))
    assert listed(until="2025-02") == ("1", 1)
    assert (listed(account="别的号", since=march), listed(album=ALBUM_ID)) == (("4", 0), ("21", 0))
    assert [(each.name, each.articles) for each in reader.accounts()] == [("示例号", 3), ("别的号", 1)]
    assert [(each.title, each.url, each.articles) for each in reader.albums()] == [("江湖夜雨", ALBUM, 2)]
    assert reader.articles().items[-1].album.title == "江湖夜雨"
