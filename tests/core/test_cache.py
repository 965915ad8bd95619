import sqlite3
import zlib
from contextlib import closing

from tests.support import pages
from tests.support.pages import LINK, PROSE, article, image_url, img, long_link, picture
from tests.support.running import refused
from tests.support.stand_in import redirect
from wechat_article_reader.core.wechat.page import extraction


def test_all_forms_of_an_article_are_one_and_need_no_second_request(reader, wechat):
    wechat.serve(LINK, article())
    first = reader.ingest(f"看：{LINK}。")
    others = [reader.ingest(LINK), reader.ingest(long_link()), reader.import_page(article())]
    assert {other.article_id for other in others} == {first.article_id}
    assert (len(wechat.requests), reader.articles().total, others[-1].url) == (1, 1, LINK)


def test_the_link_that_a_saved_page_states_is_an_alias(reader, wechat):
    assert reader.import_page(article(link=LINK)).article_id == reader.ingest(LINK).article_id
    assert wechat.requests == []


def test_an_id_from_a_link_or_from_content_keeps_working_once_the_true_one_is_known(reader, wechat):
    wechat.serve(LINK, article("初稿", mid=None), article(PROSE))
    by_link, by_content = reader.ingest(LINK), reader.import_page(article(PROSE, mid=None))
    true = reader.ingest(LINK, refresh=True)
    assert len({by_link.article_id, by_content.article_id, true.article_id}) == 3
    for former in (by_link.article_id, by_content.article_id, by_link.article_id[:8]):
        assert reader.article(former).article_id == true.article_id
    assert [each.revision for each in true.revisions] == [true.revision, by_link.revision]
    assert reader.import_page(article(PROSE, mid=None)).article_id == true.article_id
    assert reader.articles().total == 1


def test_two_articles_with_the_same_content_stay_two(reader, wechat):
    wechat.serve(LINK, redirect(long_link(3)))
    wechat.serve(long_link(), article(mid=None))
    ids = {reader.import_page(article(mid=mid)).article_id for mid in (1, 2)} | {reader.ingest(LINK).article_id}
    assert len(ids) == reader.articles().total == 3


def test_a_revision_changes_with_the_content_and_not_with_tokens_or_styling(reader):
    def revision(body, **options):
        return reader.import_page(article(body, **options)).revision

    first = revision("正文" + img("a"))
    assert (
        revision(
            f'<span style="color:red">正文</span><img src="{image_url("a")}&tp=webp&wxfrom=5">',
            script="var token = 'x';",
        )
        == first
    )
    changed = [
        revision("正文" + img("b")),
        revision("正文" + img("a"), title="改"),
        revision('<a href="https://e.com">正文</a>' + img("a")),
    ]
    assert len({first, *changed}) == 4
    again = reader.import_page(article("正文" + img("a")))
    assert [each.revision for each in again.revisions] == [first, *reversed(changed)]
    assert reader.article(again.article_id, revision=changed[1]).title == "改"
    with refused("revision_not_found"):
        reader.article(again.article_id, revision="0000")


def test_a_refresh_that_meets_a_deleted_article_says_so_and_the_copy_stays(reader, wechat):
    wechat.serve(LINK, article(), pages.DELETED)
    cached = reader.ingest(LINK)
    with refused("article_deleted", "stays readable"):
        reader.ingest(LINK, refresh=True)
    assert PROSE in reader.read(cached.article_id).content_markdown


def test_a_paid_preview_never_displaces_a_full_copy(reader):
    preview = article("开头<mp-pay-preview-filter></mp-pay-preview-filter>")
    first, full = reader.import_page(preview), reader.import_page(article("开头和结尾"))
    assert reader.import_page(preview).revision == full.revision != first.revision


def test_without_a_link_there_is_none_to_refresh_with(reader):
    with refused("invalid_url", "no link"):
        reader.link(reader.import_page(article()).article_id)


def test_a_prefix_must_be_unique(reader):
    ids = sorted(reader.import_page(article(mid=mid)).article_id for mid in range(1, 18))
    assert reader.article(ids[0][:8].upper()).article_id == ids[0]
    with refused("article_ambiguous"):
        reader.article(next(a[0] for a, b in zip(ids, ids[1:], strict=False) if a[0] == b[0]))  # noqa: RUF007


def test_the_list_is_newest_first_and_its_filter_is_text(reader):
    for mid, title in enumerate(["100% 纯棉", "100 分", "Python 周刊"], 1):
        reader.import_page(article(mid=mid, title=title))

    def titles(**options):
        return [item.title for item in reader.articles(**options).items]

    assert titles(limit=2, offset=1) == ["100 分", "100% 纯棉"]
    assert (titles(filter="0%"), titles(filter="python 示例号"), titles(filter="_'")) == (
        ["100% 纯棉"],
        ["Python 周刊"],
        [],
    )
    assert reader.articles(filter="100", limit=1).total == 2


def test_delete_takes_aliases_and_unshared_images_and_leaves_files(reader, wechat, tmp_path):
    for name in "ab":
        wechat.serve(image_url(name), picture())
    doomed = reader.import_page(article(img("a") + img("b"), link=LINK)).article_id
    other = reader.import_page(article(img("a"), mid=2)).article_id
    reader.export(doomed, "kept.md", download_images=True)
    assert (reader.delete(doomed, dry_run=True).images, reader.articles().total) == (1, 2)
    reader.delete(doomed)
    size = reader.report().cache
    assert (size.articles, size.revisions, size.images) == (1, 1, 1)
    assert reader.image(other, "img-1").cached
    assert (tmp_path / "kept.md").exists()
    with refused("article_unavailable"):  # it is asked for again, and the stand-in has no such page
        reader.ingest(LINK)


def test_a_login_value_that_an_older_release_stored_is_not_shown_and_makes_no_revision(reader, monkeypatch):
    page = article(f'<p><a href="{long_link(mid=7)}&amp;appmsg_token=SECRET">上一篇</a></p>')
    with monkeypatch.context() as older:
        older.setattr(extraction, "_without_login", str)
        name = reader.import_page(page).article_id
    for look in ("styled", "original"):
        shown = reader.download(name, format="html", look=look).data
        assert b"mid=7" in shown
        assert b"SECRET" not in shown
    assert reader.import_page(page).status == "unchanged"


def test_no_login_value_is_stored(reader, tmp_path):
    own = f"{long_link()}&key=SECRET&pass_ticket=SECRET&appmsg_token=SECRET"
    body = f'<a href="{own}">甲</a><iframe src="/mp/videoplayer?vid=1&amp;uin=SECRET"></iframe>'
    reader.import_page(article(body, link=own, script="var key = 'SECRET';"))
    with closing(sqlite3.connect(tmp_path / "cache" / "articles.sqlite3")) as database:
        snapshot = zlib.decompress(database.execute("SELECT snapshot FROM revision").fetchone()[0]).decode()
        assert "vid=1" in snapshot
        assert "SECRET" not in snapshot + "".join(database.iterdump())
