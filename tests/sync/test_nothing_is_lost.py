"""What users, their editors and their cloud drives do to a folder."""

import os
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.support.albums import ALBUM, listed, serve_album
from tests.support.pages import DELETED, long_link, picture
from tests.support.running import refused
from wechat_article_reader.adapters import vault as disk

LINK = r"!\[(.*)\]\((.*)/(.*\.png)\)"
needs_links = pytest.mark.skipif(os.name == "nt", reason="symbolic links need a privilege on Windows")


@pytest.mark.parametrize(
    "new",
    [
        r"![\1](mine.png) 我重画了，见 [原图](\2/\3)",
        r"![[mine.png]] 我重画了，见 [[\3]]",
        r"![\1](\2/\3 '我的标题')",
        r"![\1](我\2/\3)",
        r"![\1](\2/\3x)",
        r"`![\1](\2/\3)`",
        r"![\1](\2/\3)【图片未下载：mine】",
    ],
)
def test_words_in_a_pictures_line_are_an_edit(note, author, vault, sync, new):
    vault.change(note, LINK, new)
    before = note.read_bytes(), vault.pictures()
    assert sync() == ["edited"]
    author.publish(1, pictures=["blue"])
    assert sync(refresh=True) == sync(merge=True) == ["conflict"]
    assert (note.read_bytes(), vault.pictures()) == before


@pytest.mark.parametrize(
    ("old", "new", "is_kept"),
    [
        ("account: ", "mine: 1\naccount: ", False),
        ("。\n", "。  \n", True),
        (LINK, r"![[\3]]", True),
        ('(revision: ".*)"', r'\1 我的"', True),
        ('(seen_at: ".*)"', r'\1 我的"', True),
    ],
)
def test_a_file_is_kept_whenever_bytes_of_the_users_are_replaced(note, author, vault, sync, old, new, is_kept):
    vault.change(note, old, new)
    mine = note.read_bytes()
    for words in ("二稿", "三稿"):
        author.publish(1, words)
        assert sync(refresh=True) == ["updated"] and vault.copies() == [mine] * is_kept


def as_utf16(note):
    note.write_bytes(note.read_text("utf-8").encode("utf-16"))


def behind_a_link(note):
    note.parent.rename(outside := note.parents[2] / "outside")
    note.parent.symlink_to(outside)


def as_broken_link(note):
    note.unlink()
    note.symlink_to(note.parents[2] / "unplugged.md")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (as_utf16, "UTF-8"),
        (lambda note: note.rename(note.with_name(f".{note.name}.icloud")).write_bytes(b"bplist00"), "cloud"),
        (lambda note: note.rename(note.with_name(f"{note.name}.nextcloud")).write_bytes(b" "), "cloud"),
        (lambda note: note.write_bytes(b""), "empty"),
        (lambda note: note.write_bytes(b"x" + note.read_bytes()), "front matter"),
        (lambda note: note.write_bytes(note.read_bytes().replace(b"article_id", b"article_x_id")), "front matter"),
        pytest.param(behind_a_link, "symbolic link", marks=needs_links),
        pytest.param(as_broken_link, "link to a file", marks=needs_links),
    ],
)
def test_a_note_that_cannot_be_read_is_named_and_keeps_its_pictures(author, vault, sync, reader, spoil, cause):
    sync(author.publish(1), name="sub/{title}", attachments="files")
    spoil(note := vault.note())
    before = vault.state()
    (line,) = reader.sync(vault.root, [long_link()])
    assert line.input == str(note) and cause in line.error.message and vault.state() == before


def test_a_utf16_note_is_known_without_the_state(note, vault, sync):
    as_utf16(vault.move(note, "moved.md"))
    vault.lose_hidden_files()
    assert sync(all=True) == ["invalid_file"]


@needs_links
def test_a_note_that_is_a_link_is_read_and_never_written(note, author, vault, sync, tmp_path):
    note.symlink_to(real := note.rename(tmp_path / "real.md"))
    assert sync() == ["unchanged"] and vault.shown(note) == vault.pictures()
    author.publish(1, "修订")
    assert sync(refresh=True) == ["export_failed"] and note.is_symlink() and "初稿" in vault.text(real)


@pytest.mark.parametrize("hidden_files", [True, False])
def test_a_note_in_gbk_is_left_and_gets_no_second_folder(note, author, vault, sync, reader, hidden_files):
    note.write_bytes(mine := note.read_text("utf-8").encode("gbk"))
    if not hidden_files:
        vault.lose_hidden_files()
    (line,) = reader.sync(vault.root)
    assert line.outcome == "edited" and "UTF-8" in line.remark
    author.publish(1, "修订")
    assert [sync(refresh=True, merge=True), sync(force=True)] == [["conflict"], ["invalid_file"]]
    assert note.read_bytes() == mine and len(list(vault.root.glob("*.assets"))) == 1


def test_no_picture_is_removed_that_the_cache_could_not_put_back(note, author, vault, sync, elsewhere):
    vault.move(note, ".trash/note.md")
    author.pages[1] = DELETED
    assert sync(using=elsewhere, refresh=True) == ["removed"] and len(vault.pictures()) == 1
    assert sync() == ["removed"] and not vault.pictures()


@pytest.mark.parametrize(
    "above", ["我的一行\n", "---\ncreated: 2025\n---\n", "---\ncreated: 2025\n", "# 标题\n\n---\n\n"]
)
def test_what_stands_above_the_front_matter_stays(note, author, vault, sync, above):
    vault.change(note, r"\A", above)
    author.publish(1, "修订")
    assert [sync(), sync(refresh=True)] == [["unchanged"], ["updated"]]
    assert vault.text(note).startswith(above + "---\ntitle: ") and "修订" in vault.text(note)


def test_a_front_matter_that_is_only_quoted_makes_no_note(note, vault, sync):
    (vault.root / "mine.md").write_bytes(b"```\n" + note.read_bytes() + b"```\n")
    note.write_bytes(b"another note of mine")
    assert sync() == ["removed"]


@pytest.mark.parametrize("edited", [False, True])
def test_a_picture_that_was_drawn_on_survives_renumbering(note, author, vault, sync, edited):
    (drawn,) = vault.pictures()
    drawn.write_bytes(mine := picture(colour="pink"))
    if edited:
        vault.annotate(note)
    for colours in (["blue", "red"], ["green", "blue", "red"]):
        author.publish(1, pictures=colours)
        assert sync(refresh=True, merge=True) == ["merged" if edited else "updated"]
        assert {path.read_bytes() for path in vault.shown(note)} == {mine, *(picture(colour=c) for c in colours[:-1])}
        assert vault.shown(note) == vault.pictures()


@pytest.mark.parametrize("edited", [False, True])
def test_an_empty_picture_is_repaired(note, vault, sync, edited):
    if edited:
        vault.annotate(note)
    sync()
    (path,) = vault.pictures()
    path.write_bytes(b"")
    assert sync() == ["edited" if edited else "unchanged"] and path.read_bytes() == picture()


@pytest.mark.parametrize("hidden_files", [True, False])
@pytest.mark.parametrize("edited", [False, True])
def test_a_note_without_its_revision_learns_of_a_change(note, author, vault, sync, hidden_files, edited):
    vault.change(note, "revision: .*\n", "")
    if edited:
        vault.annotate(note)
    if not hidden_files:
        vault.lose_hidden_files()
    author.publish(1, "修订")
    assert sync(refresh=True) == ["conflict" if edited else "updated"]


def test_an_update_keeps_the_files_attributes(note, author, sync):
    try:
        os.setxattr(note, "user.xdg.tags", b"red")
    except (AttributeError, OSError):
        pytest.skip("no extended attributes here")
    note.chmod(0o640)
    author.publish(1, "修订")
    assert sync(refresh=True) == ["updated"]
    assert (os.getxattr(note, "user.xdg.tags"), note.stat().st_mode & 0o777) == (b"red", 0o640)


def test_a_forced_export_keeps_the_annotated_note(note, vault, reader):
    vault.annotate(note)
    mine = note.read_bytes()
    reader.export(reader.cached_id(long_link()), vault.root, force=True)
    assert vault.copies() == [mine] and "seen_at" in vault.text(note)


def test_an_export_of_an_earlier_revision_is_left_alone(note, author, vault, sync, reader):
    first = reader.article(reader.cached_id(long_link()))
    sync(author.publish(1, "修订"), refresh=True)
    earlier = Path(reader.export(first.article_id, vault.root / "old.md", revision=first.revision).path)
    assert sync() == ["unchanged"] and "初稿" in vault.text(earlier)


def test_a_second_sync_waits_for_the_first_or_says_so(author, vault, sync, reader, elsewhere, monkeypatch):
    waiting = threading.Event()

    def second(**options):
        progress = lambda _done, _total, message: "Waiting" in message and waiting.set()  # noqa: E731
        return sync(author.publish(2), using=elsewhere, progress=progress, **options)

    def meanwhile(_line):
        with monkeypatch.context() as patch, refused("export_failed", "Another sync"):
            patch.setattr(disk, "LOCK_WAIT_SECONDS", 0.1)
            pool.submit(second, tags=["丢"]).result()
        waiting.clear()
        later.append(pool.submit(second, tags=["乙"]))
        assert waiting.wait(30)

    with ThreadPoolExecutor(1) as pool:
        later = []
        assert sync(author.publish(1), tags=["甲"], report=meanwhile) == ["added"]
        assert later[0].result() == ["added", "unchanged"]
    assert reader.folder(vault.root).tags == ["乙"]


def test_a_folder_of_the_first_release_opens_whole_and_untouched(author, vault, sync, reader, wechat):
    shutil.copytree(Path(__file__).parent / "data/released", vault.root)
    serve_album(wechat, items := [listed(mid) for mid in (1, 2, 3, 4)])
    for mid in (1, 2, 3, 4):
        reader.ingest(author.publish(mid))
    before = {path: path.read_bytes() for path in (*vault.notes(), *vault.pictures())}
    assert sync() == ["unchanged", "edited", "unchanged", "removed"]
    assert {path: path.read_bytes() for path in (*vault.notes(), *vault.pictures())} == before
    assert [album.url for album in reader.folder(vault.root).albums] == [ALBUM]
    items.append(listed(5))
    for mid in (1, 2, 4, 5):
        author.publish(mid, "修订")
    assert sync(refresh=True, merge=True) == ["updated", "merged", "updated", "added", "removed"]
    assert ["微信" in vault.text(note) for note in vault.notes()] == [True, True, False, True]
    assert vault.note(5).name == "第5回 (上).md" and len(list(vault.root.glob("files/*"))) == 4
    assert len(vault.copies()) == 1
