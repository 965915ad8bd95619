"""Followed albums, and the visible notes that list them and carry the state."""

import re
import shutil
from urllib.parse import unquote

import pytest

from tests.support.albums import ALBUM, ALBUM_ID, COLLECTION, in_tab, listed, serve_album, serve_collection
from tests.support.pages import CHALLENGE, DELETED, long_link
from tests.support.running import refused, run
from wechat_article_reader.core.export.replaced import HOME

SERIES, REPORT = "江湖&夜雨 目录.md", "微信同步 WeChat sync.md"


@pytest.fixture
def items(author, wechat):
    """A series whose author put the third article first."""
    for mid in range(1, 7):
        author.publish(mid, pictures=())
    serve_album(wechat, found := [listed(mid) | {"pos_num": str(place)} for mid, place in ((1, 2), (2, 3), (3, 1))])
    return found


def chapter(mid):
    return listed(mid) | {"pos_num": str(mid)}


def numbered(vault, path=SERIES):
    """Each link's number and the note that it leads to."""
    found = re.findall(r"(?m)^(\d+)\. \[.*?\]\((\S+?\.md)\)", vault.text(vault.root / path))
    return [(int(number), ((vault.root / path).parent / unquote(link)).resolve()) for number, link in found]


def report(vault):
    """The chapters under each heading."""
    sections = re.findall(r"## .* · (\w+).*\n\n((?:- .*\n)+)", vault.text(vault.root / REPORT))
    return {name: re.findall(r"\[?第(\d)回 ", lines) for name, lines in sections if name != "Series"}


def fetched(wechat):
    return [int(found[1]) for each in wechat.requests if (found := re.search(r"&mid=(\d+)", each.url))]


def test_notes_are_named_and_listed_in_the_authors_order(items, vault, sync):
    assert sync(long_link(2), ALBUM, long_link(6), name="{album}/{position} {title}", index=True) == ["added"] * 4
    assert [note.relative_to(vault.root).as_posix() for note in map(vault.note, (3, 1, 2, 6))] == [
        *("江湖&夜雨/001 第3回 (上).md", "江湖&夜雨/002 第1回 (上).md", "江湖&夜雨/003 第2回 (上).md", "第6回 (上).md")
    ]
    assert numbered(vault) == [(1, vault.note(3)), (2, vault.note(1)), (3, vault.note(2))]
    before = vault.state()
    assert sync() == sync(refresh=True) == ["unchanged"] * 4 and vault.state() == before
    assert not any("article_id" in vault.text(vault.root / name) for name in (SERIES, REPORT))


def test_an_albums_filters_are_remembered_and_save_requests(items, vault, sync, wechat, reader):
    assert sync(ALBUM, items="1,3-5", index=True) == ["added"] * 2
    items += map(chapter, (4, 5, 6))
    assert sync(match="第 5") == ["added", "unchanged", "unchanged"]
    assert sync(ALBUM, until="2023-11-18") == ["unchanged"] * 3 and fetched(wechat) == [3, 2, 5]
    assert [number for number, _ in numbered(vault)] == [1, 3]
    assert sync(ALBUM, items="").count("added") == 1
    (album,) = reader.folder(vault.root).albums
    assert (album.title, album.until, album.match, album.items) == ("江湖&夜雨", "2023-11-18", "", "")


def test_a_collection_is_followed_and_an_item_without_a_link_is_one_failure(items, sync, wechat):
    serve_collection(wechat, tabs := [[in_tab(4)], [in_tab(5)]])
    items[0]["url"] = ""
    assert sync(COLLECTION, ALBUM) == ["added", "added", "added", "link_rejected", "added"]
    tabs[0].append(in_tab(6))
    assert sync().count("added") == 1


@pytest.mark.parametrize("name", [ALBUM, ALBUM_ID, "江湖&夜雨"])
def test_an_unfollowed_album_keeps_its_notes_and_brings_no_more(items, vault, sync, name):
    sync(ALBUM, index=True)
    items.append(chapter(4))
    assert "3 unchanged." in run("sync", vault.root, "--unfollow", name).stderr
    vault.lose_hidden_files()
    assert sync() == ["unchanged"] * 3 and not (vault.root / SERIES).exists()
    with refused("invalid_argument", "follows"):
        sync(unfollow=[name])


def test_following_needs_no_sync(items, vault, sync, reader):
    assert reader.folder(vault.root).albums == [] and not vault.root.exists()
    reader.follow(vault.root, reader.album(ALBUM), items="2")
    assert not vault.notes() and sync() == ["added"]
    assert reader.unfollow(vault.root, ALBUM).albums == []


def test_the_index_carries_all_that_the_folder_remembers(items, author, vault, sync, elsewhere, wechat):
    author.pages[4] = DELETED
    items.append(chapter(4))
    sync(ALBUM, index=True, merge=True, name="{position}", tags=["连载"], items="1-5")
    vault.note(1).unlink()
    vault.change(vault.note(2), "tags: .*\n", "")
    vault.move(vault.root / REPORT, "别处/改名.md")
    vault.lose_hidden_files()
    items += map(chapter, (5, 6))
    wechat.requests.clear()
    lines = elsewhere.sync(vault.root)
    assert [line.outcome for line in lines] == ["unchanged", "unchanged", "added", "removed"]
    assert fetched(wechat) == [5] and not any(line.warning for line in lines) and not (vault.root / REPORT).exists()
    assert sync(refresh=True).count("unchanged") == 3 and elsewhere.folder(vault.root).merge
    assert ["连载" in vault.text(vault.root / f"00{place}.md") for place in (1, 3, 5)] == [True, False, True]


def test_each_computer_learns_the_others_choices_and_neither_rewrites_the_index(
    items, vault, sync, elsewhere, tmp_path
):
    def on_the_other(**options):
        """Each has hidden files of its own."""
        (vault.root / HOME).rename(tmp_path / "first")
        (tmp_path / "second").rename(vault.root / HOME)
        sync(using=elsewhere, **options)
        (vault.root / HOME).rename(tmp_path / "second")
        (tmp_path / "first").rename(vault.root / HOME)

    sync(ALBUM, index=True)
    shutil.copytree(vault.root / HOME, tmp_path / "second")
    on_the_other(refresh=True, unfollow=[ALBUM], name="新 {title}")
    items.append(chapter(4))
    assert sync(long_link(5)) == ["added", *["unchanged"] * 3] and vault.note(5).name.startswith("新")
    before = (vault.root / REPORT).stat().st_mtime_ns
    on_the_other(refresh=True)
    sync()
    assert (vault.root / REPORT).stat().st_mtime_ns == before


def test_the_report_tells_what_the_runs_did(items, author, vault, sync, elsewhere, wechat):
    items += map(chapter, (4, 5))
    sync(ALBUM, index=True, merge=True)
    sync(using=elsewhere, refresh=True)
    vault.annotate(vault.note(2))
    vault.change(vault.note(3), "初稿", "==初稿==")
    vault.note(5).unlink()
    for mid in (1, 2, 3):
        author.publish(mid, "修订", pictures=())
    author.pages[4] = DELETED
    sync(refresh=True)
    expected = {"In": ["3"], "Merged": ["2"], "Updated": ["1"], "Deleted": ["4"], "Removed": ["5"]}
    assert report(vault) == expected
    before = (vault.root / REPORT).stat().st_mtime_ns
    sync(), sync(using=elsewhere)
    assert (vault.root / REPORT).stat().st_mtime_ns == before
    wechat.serve(ALBUM, CHALLENGE)
    sync(force=True)
    assert report(vault) == {"Updated": ["3", "1"], "Failed": []} | {
        k: expected[k] for k in ("Merged", "Deleted", "Removed")
    }
    assert len(numbered(vault)) == 4


def test_a_chapter_that_failed_is_reported_by_its_title_link_and_cause(items, author, vault, sync):
    author.pages[2] = DELETED
    sync(ALBUM, index=True)
    assert f"第 2 回 <{long_link(2)}>: article_deleted" in vault.text(vault.root / REPORT)


def test_the_report_holds_no_login_of_a_link_that_failed(author, vault, sync):
    author.pages[9] = DELETED
    sync(f"{long_link(9)}&pass_ticket=SECRET", index=True)
    assert f"<{long_link(9)}>: article_deleted" in vault.text(vault.root / REPORT)
    assert not [each for each in vault.root.rglob("*") if each.is_file() and b"SECRET" in each.read_bytes()]


def test_a_remark_follows_a_chapter_that_is_renamed_or_removed(items, author, vault, sync):
    sync(ALBUM, index=True)
    vault.change(vault.root / SERIES, r"(?m)^([23])(\. .*)", r"\1\2 批注\1")
    author.publish(1, title="新标题")
    vault.note(2).unlink()
    sync(refresh=True)
    lines = re.findall(r"(?m)^\d\. .*", vault.text(vault.root / SERIES))
    assert len(lines) == 3
    assert re.search(r"\[新标题\].* 批注\d", "\n".join(lines)) and re.search(r"no note） 批注\d", "\n".join(lines))


def test_what_the_user_adds_to_an_index_stays(items, vault, sync):
    sync(ALBUM, index=True, name="{title}")
    series = vault.move(vault.root / SERIES, "目录/我的.md")
    vault.change(series, r"\]\(", "](../")
    vault.change(series, "wechat_sync", "tags: [目录]\nwechat_sync")
    vault.change(series, "目录\n", "目录\n\n前言\n")
    vault.change(series, r"(2\. .*)\n", r"\1 读过了，见 [笔记](笔记.md)\n    - 想法\n")
    vault.annotate(series, "## 我的总结")
    mine = series.read_bytes()
    assert "added" not in sync(tags=["a"])
    items[0]["pos_num"] = "9"
    items.append(chapter(4))
    vault.move(vault.note(1), "读过.md")
    sync()
    assert [path for _, path in numbered(vault, "目录/我的.md")] == list(map(vault.note, (3, 2, 4, 1)))
    assert re.fullmatch(
        r"---\ntags: \[目录\]\n.*\n---\n\n# .*\n\n前言\n\n1\. .*\n2\. .*\n3\. .*\n"
        r"4\. .*读过.md\) 读过了，见 \[笔记\]\(笔记.md\)\n    - 想法\n\n## 我的总结\n\n(<!--.*\n)+",
        vault.text(series),
    )
    assert vault.copies() == [mine]
    sync(unfollow=[ALBUM])
    assert series.exists()


def test_article_text_stays_text_in_an_index(items, author, vault, sync):
    author.publish(1, title="--> <% x %> [[链接]] #标签 ](x.md)")
    sync(ALBUM, index=True)
    author.publish(1, "修订", title="--> <% x %> [[链接]] #标签 ](x.md)")
    sync(refresh=True)
    vault.lose_hidden_files()
    assert sync() == ["unchanged"] * 3 and not vault.copies()
    for name in (SERIES, REPORT):
        assert not re.search(r"(?<!\\)(<%|\[\[| #标)", vault.text(vault.root / name))


def test_a_subfolders_index_is_not_the_folders(items, vault, reader):
    reader.sync(vault.root / "连载", [ALBUM], index=True)
    shutil.rmtree(vault.root / "连载" / HOME)
    assert reader.folder(vault.root).albums == [] != reader.folder(vault.root / "连载").albums


def test_an_albums_note_outlives_the_loss_of_all_state(items, vault, sync, reader):
    sync(ALBUM, index=True)
    (vault.root / REPORT).unlink()
    vault.lose_hidden_files()
    assert "no state" in reader.sync(vault.root, index=True)[0].warning and len(numbered(vault)) == 3


@pytest.mark.parametrize("had_index", [False, True])
def test_a_folder_that_lost_its_state_says_so(items, vault, sync, had_index):
    assert "no state" not in run("sync", vault.root, ALBUM, *["--index"] * had_index).stderr
    assert sync(index=False) and (vault.root / REPORT).exists() == had_index
    vault.lose_hidden_files()
    assert re.search("no state.*--index", run("sync", vault.root, "--json").stderr)
    assert "no state" not in run("sync", vault.root).stderr
