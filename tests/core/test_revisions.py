"""A revision is one version of what the author published, whatever our own code makes of it."""

import time

import pytest

from tests.support import pages
from tests.support.albums import ALBUM, ALBUM_ID
from tests.support.pages import LINK, PROSE, article, completion, current, image_url, img, notice, p
from tests.support.running import DEEPSEEK, refused
from wechat_article_reader import open_reader
from wechat_article_reader.core.read import library
from wechat_article_reader.core.read.diff import word_changes
from wechat_article_reader.core.wechat.body import embeds

COVER = image_url("cover")
BODY = f'<div id="js_content">{p(PROSE)}</div>'


def browser_copy(body="<p>早安</p>", day="2025年01月01日 08:00", link=""):
    """It has no scripts, so it states no identity."""
    return (
        f'<html><head><meta property="og:url" content="{link}"></head><body><h1 id="activity-name">每日一图</h1>'
        f'<a id="js_name">示例号</a><em id="publish_time">{day}</em><div id="js_content">{body}</div></body></html>'
    ).encode()


@pytest.mark.parametrize(
    ("before", "after", "shown"),
    [
        ("原价 99 元", "原价 <s>99</s> 元", "~~99~~"),
        ("面积 102", "面积 10<sup>2</sup>", "10<sup>2</sup>"),
        ("小心烫手", "<b>小心</b>烫手", "**小心**"),
        ("<p>甲</p><p>乙</p>", "<ul><li>甲</li><li>乙</li></ul>", "- 甲"),
    ],
)
def test_a_change_of_marks_alone_is_a_new_revision(reader, wechat, before, after, shown):
    wechat.serve(LINK, article(before), article(after))
    first, second, third = (reader.ingest(LINK, refresh=True) for _ in range(3))
    assert [each.status for each in (first, second, third, reader.ingest(LINK))] == [
        "new",
        "changed",
        "unchanged",
        "cached",
    ]
    assert [each.revision for each in third.revisions] == [second.revision, first.revision]
    assert shown in reader.read(first.article_id).content_markdown


@pytest.mark.parametrize("mid", [1, None])
def test_a_new_converter_changes_no_id_or_revision_and_finds_the_evidence_again(wechat, configure, monkeypatch, mid):
    configure(DEEPSEEK__API_KEY="sk-test")
    wechat.serve(DEEPSEEK, completion(points=[("要点", [PROSE[:12]])]))
    page = article('<mp-weather data-city="北京"></mp-weather>' + p(PROSE), mid=mid)
    with open_reader() as reader:
        first = reader.import_page(page)
        paid = reader.summarize(first.article_id)
    monkeypatch.setitem(embeds._BY_TAG, "mp-weather", embeds.Embed("weather", "天气", ("data-city",)))
    with open_reader() as reader:
        again = reader.import_page(page)
        assert "【天气】北京" in reader.read(again.article_id).content_markdown
        assert (again.status, again.article_id, again.revision) == ("unchanged", first.article_id, first.revision)
        assert (reader.articles().total, len(again.revisions)) == (1, 1)
        for served in (reader.stored_summary(again.article_id), reader.summarize(again.article_id)):
            assert (served.cached, served.evidence[0].cursor) == (True, paid.evidence[0].cursor + 1)
    assert len(wechat.requests) == 1


def test_a_summary_is_not_served_for_a_later_revision(wechat, configure):
    configure(DEEPSEEK__API_KEY="sk-test")
    wechat.serve(DEEPSEEK, completion())
    with open_reader() as reader:
        first = reader.import_page(article())
        reader.summarize(first.article_id)
        reader.import_page(article("全都改了。"))
        assert reader.stored_summary(first.article_id) is None
        assert reader.stored_summary(first.article_id, revision=first.revision).cached


@pytest.mark.parametrize("body", ["", "<p><br></p><hr>", '<p style="display:none">藏起来的</p>'])
def test_an_empty_body_is_named_and_the_good_copy_stays_current(reader, wechat, body):
    wechat.serve(LINK, article(), article(body))
    good = reader.ingest(LINK)
    with refused("empty_article", "stays readable"):
        reader.ingest(LINK, refresh=True)
    after = reader.article(good.article_id)
    assert (after.revision, len(after.revisions), after.gone) == (good.revision, 1, None)


def test_half_a_page_is_named_as_cut_off_and_does_not_become_current(reader):
    page = current({"item_show_type": 5, "content_noencode": PROSE}, '<div id="js_content"></div>', padding=20_000)
    whole = reader.import_page(page)
    with refused("invalid_file", "cut off"):
        reader.import_page(page[: len(page) // 2])
    assert (reader.articles().total, reader.article(whole.article_id).account) == (1, "示例号")


@pytest.mark.parametrize(
    "others",
    [
        {"link": f"{LINK}2", "day": "2025年01月02日 08:00"},
        {"link": f"{LINK}2"},
        {"day": "2025年01月02日 08:00"},
    ],
)
@pytest.mark.parametrize("link", [f"{LINK}1", ""])
def test_the_same_words_on_another_day_or_at_another_link_are_another_article(reader, link, others):
    both = [browser_copy(link=link), browser_copy(**others)]
    ids = [reader.import_page(page).article_id for page in both]
    assert len(set(ids)) == reader.articles().total == (1 if (link, list(others)) == ("", ["link"]) else 2)
    again = [reader.import_page(page) for page in both]
    assert [each.status for each in again] == ["unchanged"] * 2
    assert [each.article_id for each in again] == [reader.article(name).article_id for name in ids]


def test_metadata_is_merged_and_a_poorer_copy_takes_nothing_away(reader):
    album = {"album_id": ALBUM_ID, "title": "江湖夜雨", "link": ALBUM}
    fuller = current({"cdn_url": COVER, "desc": "一句简介", "author": "示例作者", "appmsgalbuminfo": album}, BODY)
    first, second, third = (reader.import_page(page) for page in (current({}, BODY), fuller, current({}, BODY)))
    assert (first.cover, first.description, first.album) == (None, None, None)
    for each in (second, third):
        assert (each.status, each.revision) == ("unchanged", first.revision)
        assert (each.cover, each.description, each.author, each.album.url) == (COVER, "一句简介", "示例作者", ALBUM)
    assert reader.articles(filter="示例作者").total == 1
    text = reader.download(first.article_id).data.decode()
    assert f'cover: "{COVER}"\ndescription: "一句简介"\nalbum: "江湖夜雨"\n' in text


def test_a_saved_copy_without_its_pictures_or_its_seconds_takes_neither_away(reader, wechat):
    wechat.serve(LINK, article(p("早安") + img("a"), title="每日一图"))
    fetched = reader.ingest(LINK)
    saved = reader.import_page(browser_copy(p("早安") + '<img src="./x_files/640">', "2025年10月09日 16:53", LINK))
    assert (saved.status, saved.image_count, saved.published) == ("unchanged", 1, fetched.published)


def test_first_seen_at_stays(reader, monkeypatch):
    first = reader.import_page(article()).revisions[0]
    monkeypatch.setattr(time, "time", lambda now=time.time(): now + 86_400)  # noqa: B008
    reader.import_page(article("改过"))
    again = reader.import_page(article())
    assert (again.status, again.revisions[0].first_seen_at) == ("changed", first.first_seen_at)
    assert again.revisions[0].fetched_at > first.fetched_at


@pytest.mark.parametrize(
    ("page", "code"),
    [
        (pages.DELETED, "article_deleted"),
        (notice("此内容因违规无法查看"), "article_blocked"),
        (notice("该公众号已迁移"), "account_migrated"),
    ],
)
def test_what_is_gone_is_marked_until_a_refresh_succeeds(reader, wechat, page, code):
    wechat.serve(LINK, article(), page, pages.CHALLENGE, article())
    article_id = reader.ingest(LINK).article_id
    for outcome in (code, "verification_required"):
        with refused(outcome):
            reader.ingest(LINK, refresh=True)
    assert reader.import_page(article()).gone == reader.articles().items[0].gone == reader.article(article_id).gone
    assert reader.article(article_id).gone.code == code
    assert reader.ingest(LINK, refresh=True).gone is None


def test_a_fetched_body_is_converted_once(wechat, monkeypatch):
    converted, convert = [], library.read_body
    monkeypatch.setattr(library, "read_body", lambda snapshot: converted.append(1) or convert(snapshot))
    wechat.serve(LINK, article())
    for refresh in (False, True):
        with open_reader() as reader:
            reader.export(reader.ingest(LINK, refresh=refresh).article_id)
    assert len(converted) == 2


def test_an_old_saved_page_of_a_much_edited_article_is_still_its_old_revision(reader):
    versions = [article(f"<b>{'原价九十九元包邮'[:count]}</b>{'原价九十九元包邮'[count:]}") for count in range(1, 9)]
    names = [reader.import_page(page).revision for page in versions]
    again = reader.import_page(versions[1])
    assert (again.revision, len(again.revisions), len(set(names))) == (names[1], 8, 8)


def test_a_filter_ignores_case_and_full_width_forms(reader):
    reader.import_page(article(title="ＡＩ周刊（第1期）"))
    assert [reader.articles(filter=words).total for words in ("ai", "(第１期)", "AI月刊")] == [1, 1, 0]


def test_diff_names_each_change_with_its_section(reader):
    kept = p(PROSE) + "<h2>价格</h2>"
    first = reader.import_page(article(kept + p("这一句后来删掉了。") + p("全年只要 99 元，包邮到家。") + p(PROSE)))
    assert reader.diff(first.article_id).as_json() == {
        "article_id": first.article_id, "from": None, "to": first.revision, "changes": []
    }  # fmt: skip
    second = reader.import_page(
        article(kept + p("全年只要 <s>99</s> 79 元，包邮到家。") + p(PROSE) + img("a"), title="新标题")
    )
    diff = reader.diff(first.article_id)
    assert (diff.from_revision, diff.to_revision) == (first.revision, second.revision)
    assert [tuple(vars(change).values()) for change in diff.changes] == [
        ("changed", "正文", "# 示例标题", "# 新标题"),
        ("removed", "价格", "这一句后来删掉了。", ""),
        ("changed", "价格", "全年只要 99 元，包邮到家。", "全年只要 ~~99~~ 79 元，包邮到家。"),
        ("added", "价格", "", f"![]({image_url('a')})"),
    ]
    back = reader.diff(first.article_id, from_revision=second.revision, to_revision=first.revision)
    assert [change.kind for change in back.changes] == ["changed", "added", "changed", "removed"]
    with refused("revision_not_found"):
        reader.diff(first.article_id, from_revision="0000")


def test_changes_go_down_to_the_words():
    assert word_changes("水温 40 度, keep warm", "水位 45 度, keep warmer") == [
        ("same", "水"), ("removed", "温"), ("added", "位"), ("same", " "), ("removed", "40"), ("added", "45"),
        ("same", " 度, keep "), ("removed", "warm"), ("added", "warmer"),
    ]  # fmt: skip
