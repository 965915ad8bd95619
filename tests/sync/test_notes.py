"""What counts as an edit, and what an update keeps."""

import re
import shutil

import pytest
from ruamel.yaml import YAML

from tests.support.pages import DELETED, PROSE, article, completion, long_link
from tests.support.running import DEEPSEEK
from wechat_article_reader import open_reader
from wechat_article_reader.core.projection import blocks
from wechat_article_reader.core.sync import drafts

LINK = r"!\[(.*)\]\((.*)/(.*\.png)\)"


def properties(vault):
    return YAML(typ="safe").load(vault.text(vault.note()).split("---")[1])


def test_a_note_is_the_markdown_of_an_export_with_a_time(note, vault, reader, tmp_path):
    exported = reader.export(reader.cached_id(long_link()), "out", include_images=True, download_images=True)
    vault.change(note, r'seen_at: "20[-\d]+T[:.\d]+\+08:00"\n', "")
    assert note.read_bytes() == (tmp_path / "out" / note.name).read_bytes() and exported.images_saved == 1


@pytest.mark.parametrize("options", [{}, {"all": True}, {"refresh": True}])
def test_with_nothing_to_do_no_file_is_touched(note, vault, sync, wechat, options):
    before, requests = vault.state(), len(wechat.requests)
    assert sync(**options) == ["unchanged"]
    assert vault.state() == before
    assert len(wechat.requests) - requests == ("refresh" in options)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("\n", "\r\n"),
        (r"\A", "\ufeff"),
        (r"\n\Z", ""),
        (r'"([^":]*)"', r"\1"),
        (LINK, r"![\1](\3)"),
        (LINK, r"![\1](/\2/\3)"),
        (LINK, r"![\1](vault/\2/\3)"),
        (LINK, r"![\1](./\2/\3)"),
        (LINK, r"![[\3]]"),
        (LINK, r"![[\3|图 [red]]]"),
        (r"%28上%29", "(%E4%B8%8A)"),
        (LINK, lambda link: f"![{link[1]}](<{link[2].replace('%20', ' ')}/{link[3]}>)"),
    ],
)
def test_what_tools_rewrite_is_no_edit(note, author, vault, sync, old, new):
    vault.change(note, old, new)
    before = note.read_bytes()
    assert sync() == ["unchanged"]
    assert note.read_bytes() == before and len(vault.pictures()) == 1
    author.publish(1, "修订")
    assert sync(refresh=True) == ["updated"]
    assert "修订" in vault.text(note) and vault.shown(note) == vault.pictures()
    for kept in ("\r\n", "\ufeff"):
        assert (kept in vault.text(note)) == (new == kept)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("初稿", "==初稿=="),
        ("# 第1回", "# 我的第1回"),
        (LINK, ""),
        (LINK + "\n\n", ""),
        (LINK, r"![\1|300](\2/\3)"),
        (LINK, r"![[\3|我的说明]]"),
        (LINK, r"![\1](mine.png)"),
        (LINK, r"![\1](https://example.com/\3)"),
    ],
)
def test_an_edited_body_is_never_overwritten(note, author, vault, sync, old, new):
    vault.change(note, old, new)
    before = note.read_bytes()
    assert sync(force=True) == sync() == ["edited"]
    author.publish(1, "修订")
    assert sync(refresh=True) == sync(long_link()) == ["conflict"]
    assert note.read_bytes() == before


def test_pasting_back_what_the_author_changed_is_an_edit(note, author, vault, sync):
    author.publish(1, "修订")
    sync(refresh=True)
    vault.change(note, "修订", "初稿")
    assert sync(refresh=True) == ["edited"]


def test_a_conflict_says_how_to_see_the_change_and_force_keeps_a_copy(note, author, vault, sync, reader):
    sync(author.publish(2))
    for mid in (1, 2):
        vault.annotate(vault.note(mid))
        for words in ("二稿", "三稿"):
            reader.ingest(author.publish(mid, words), refresh=True)
    article_id, since = re.search(r"diff (\S+) --from (\S+)", reader.sync(vault.root)[0].remark).groups()
    (change,) = reader.diff(article_id, from_revision=since).changes
    assert (change.before[:2], change.after[:2]) == ("初稿", "三稿")
    mine = note.read_bytes()
    assert sync(long_link(1), force=True) == ["updated", "conflict"]
    assert "三稿" in vault.text(note) and "我的批注" not in vault.text(note)
    assert [copy.read_bytes() for copy in vault.root.rglob("*.bak")] == [mine]


def test_the_users_front_matter_survives_byte_for_byte(note, author, vault, sync):
    mine = "# 我的注释\nrating:   007 # 很好\nread: 2025-01-01T10:00:00+08:00\nmemo: |\n    两行\n    文字\n\nempty:\n"
    vault.change(note, "account: ", f"{mine}account: ")
    vault.change(note, 'author: "示例作者"', "author: 我改的名字")
    vault.change(note, "published: .*\n", "")
    vault.change(note, 'title: "(.*)"', r"'title': >-  \n  \1")
    vault.change(note, "notes: .*", "notes:\n  - images_not_read # 没读\n# 最后")
    for title in ("新标题: #1", "再改"):
        author.publish(1, title=title, pictures=())
        assert sync(refresh=True) == ["updated"]
        assert mine in vault.text(note) and "# 没读\n# 最后\n---" in vault.text(note)
        now = properties(vault)
        assert (now["title"], now["author"], now["notes"], "published" in now) == (title, "我改的名字", [], False)


@pytest.mark.parametrize(
    "written", ["tags: [mine]", "tags:\n  - mine # why", "tags:\n- mine", "tags: mine", "tags: [\n  'mine',\n]"]
)
def test_a_tag_joins_the_users_and_stays_off_once_taken_off(note, author, vault, sync, written):
    vault.change(note, "account: ", f"{written}\naccount: ")
    assert sync(tags=["#微信", "a: b"]) == ["updated"]
    assert properties(vault)["tags"] == ["mine", "微信", "a: b"]
    vault.change(note, '(, |\n *- )"a: b"', "")
    author.publish(1, "修订")
    assert sync(refresh=True) == ["updated"]
    assert properties(vault)["tags"] == ["mine", "微信"]


@pytest.mark.parametrize("written", ["tags:", "tags: []", "tags: null", "tags:   # none yet"])
def test_a_tag_fills_an_empty_list(note, vault, sync, written):
    vault.change(note, "account: ", f"{written}\naccount: ")
    assert sync(tags=["微信"]) == ["updated"]
    assert properties(vault)["tags"] == ["微信"]


@pytest.mark.parametrize("new", ["tags: [open\ntitle: ", "title: twice\ntitle: ", "\ttab: 1\ntitle: "])
def test_broken_yaml_is_named_and_gives_no_second_note(note, author, vault, sync, reader, new):
    vault.change(note, "title: ", new)
    before = note.read_bytes()
    assert sync(long_link()) == ["unchanged"]
    (line,) = reader.sync(vault.root, [author.publish(1, "修订")], refresh=True)
    assert line.input == str(note) and "not valid YAML, near line" in line.error.message
    assert vault.note().read_bytes() == before


def test_a_new_title_stays_text_in_the_front_matter(note, author, vault, sync):
    author.publish(1, title="<% x %> [[链接]]")
    assert sync(refresh=True) == ["updated"] and properties(vault)["title"] == "<% x %> [[链接]]"
    assert not re.search(r"<%|\[\[", vault.text(note).split("---")[1])


def test_a_value_that_the_user_refers_to_is_not_changed_under_them(note, author, vault, sync):
    vault.change(note, "title: (.*)", r"title: &t \1\nsubject: *t")
    author.publish(1, title="新标题")
    assert sync(refresh=True) == ["invalid_file"]


def test_a_note_saved_while_sync_runs_is_not_overwritten(note, author, vault, sync, wechat):
    def typing(_done, _total, message):
        if "images" in message and "我的批注" not in vault.text(note):
            vault.annotate(note)

    author.publish(1, "修订", pictures=["blue"])
    assert sync(refresh=True, progress=typing) == ["conflict"]
    assert "我的批注" in vault.text(note) and vault.shown(note) == vault.pictures()


def test_copies_are_each_kept_and_hidden_folders_are_not_searched(note, author, vault, sync):
    (vault.root / ".trash").mkdir()
    copy, draft, trashed = (vault.root / name for name in ("copy.MD", "draft.md", ".trash/old.md"))
    for each in (copy, draft, trashed):
        shutil.copy(note, each)
    vault.annotate(draft)
    author.publish(1, title="新标题")
    assert sync(refresh=True) == ["updated", "updated", "conflict"]
    assert note.read_bytes() == copy.read_bytes() != trashed.read_bytes()


def test_a_removed_note_returns_only_when_named(note, vault, sync, wechat):
    note.unlink()
    wechat.requests.clear()
    assert sync(all=True, refresh=True) == sync() == ["removed"]
    assert not vault.notes() and not wechat.requests
    assert sync(long_link()) == ["added"]


@pytest.mark.parametrize("sources", [[], [long_link()]])
def test_a_deleted_article_keeps_its_note_and_is_no_error(note, author, vault, reader, sources):
    author.pages[1] = DELETED
    (line,) = reader.sync(vault.root, sources, refresh=True)
    assert (line.outcome, line.gone.code, line.path) == ("unchanged", "article_deleted", str(note))
    assert [*line.as_json()] == ["article_id", "title", "path", "outcome", "gone"]


def test_a_refresh_that_fails_is_one_error_and_costs_no_picture(note, author, vault, sync):
    author.pages[1] = b""
    assert sync(refresh=True) == sync(long_link(), refresh=True) == ["network_error"]
    assert vault.shown(note) == vault.pictures()


def test_a_new_converter_is_neither_an_edit_nor_a_conflict(note, author, vault, sync, monkeypatch):
    sync(author.publish(2))
    vault.annotate(vault.note(2))
    today = drafts.markdown_text
    monkeypatch.setattr(drafts, "markdown_text", lambda edition: today(edition).replace("初稿", "**初稿**"))
    monkeypatch.setattr(blocks, "VERSION", blocks.VERSION + 1)
    assert sync() == ["updated", "edited"]
    assert "**初稿**" in vault.text(note)


def test_a_note_under_a_former_id_is_the_articles_note(author, vault, sync, reader):
    anonymous = reader.import_page(article(PROSE, mid=None, link="https://mp.weixin.qq.com/s/short"))
    assert sync(anonymous.article_id) == ["added"]
    author.pages[1] = article(PROSE, link="https://mp.weixin.qq.com/s/short")
    assert sync(long_link()) == ["updated"]
    assert vault.notes() == [vault.note(1)]
    assert sync(all=True) == ["unchanged"]


def test_an_export_is_taken_over_with_its_summary(author, vault, sync, wechat, configure):
    configure(DEEPSEEK__API_KEY="test")
    wechat.serve(DEEPSEEK, completion())
    with open_reader() as reader:
        article_id = reader.ingest(author.publish(1)).article_id
        reader.export(article_id, vault.root, summary=reader.summarize(article_id))
    note = vault.move(vault.note(), "read/renamed.md")
    vault.change(note, "account: ", "tags: [mine]\naccount: ")
    author.publish(1, "修订", title="新标题")
    assert sync(long_link(), refresh=True) == ["updated"]
    assert re.search(r"# 新标题\n\n>.*一句话的摘要.*\n\n修订", vault.text(note), re.DOTALL)
    assert vault.shown(note) == vault.pictures() != set()
