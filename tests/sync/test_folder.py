"""Names, pictures, and a folder that has moved or lost its cache."""

import hashlib
import os
import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.support.albums import ALBUM, album_reply, listed, serve_album
from tests.support.pages import CHALLENGE, image_url, long_link, picture
from tests.support.running import refused
from tests.support.stand_in import reply, reset
from wechat_article_reader import open_reader
from wechat_article_reader.core.export.replaced import HOME, STATE_FILE
from wechat_article_reader.settings import load_settings


def test_the_folder_remembers_its_options(author, vault, sync):
    sync(author.publish(1), name="{album}/{account}\\{year}/{title}.md", attachments="附件/wx", tags=["微信"])
    sync(author.publish(2))
    assert vault.note(2) == vault.root / "示例号/2025/第2回 (上).md"
    assert 'tags: ["微信"]' in vault.text(vault.note(2))
    assert {path.parent.parent for path in vault.shown(vault.note(2)) & vault.pictures()} == {vault.root / "附件/wx"}
    sync(author.publish(3), name="", attachments="", tags=[""])
    assert vault.note(3) == vault.root / "2025-10-09 第3回 (上).md" and "tags" not in vault.text(vault.note(3))


@pytest.mark.parametrize(
    "words", ["../../外面", "..", "a\\b/c", ".hidden", "CON", "C:x", "{id} #1 [a] 100%", "长" * 300]
)
def test_article_text_cannot_add_or_leave_a_folder(author, vault, sync, words):
    assert sync(author.publish(1, title=words, account=words), name="{account}/{title} {id}") == ["added"]
    note = vault.note()
    assert note.parent.parent == vault.root and note.stem[-36:] in vault.text(note)
    assert vault.shown(note) == vault.pictures() and len(str(*vault.pictures())) < 260
    assert sync() == ["unchanged"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"name": "{titel}"}, "{title} {date} {year} {account} {author} {album} {id}"),
        ({"name": "{title.__class__}"}, "unknown field"),
        ({"name": "{title"}, "unknown field"),
        ({"name": "../{title}"}, "relative"),
        ({"name": "/{title}"}, "relative"),
        ({"attachments": "C:\\files"}, "relative"),
        ({"attachments": "a/.hidden"}, "dot"),
    ],
)
def test_a_bad_option_is_refused_before_anything_happens(vault, sync, wechat, options, words):
    with refused("invalid_argument", words):
        sync(long_link(), **options)
    assert not vault.root.exists() and not wechat.requests


@pytest.mark.parametrize(("folder", "sources"), [("typo", []), (long_link(), [long_link(2)]), (__file__, [])])
def test_what_is_no_folder_is_refused(reader, folder, sources):
    with refused("invalid_argument", "folder"):
        reader.sync(folder, sources)


def test_a_taken_name_is_not_used_in_any_case(author, vault, sync):
    vault.root.mkdir()
    (vault.root / "NOTE.md").write_bytes(b"mine")
    assert sync(author.publish(1, title="Note"), author.publish(2, title="note"), name="{title}") == ["added"] * 2
    assert len({path.name.lower() for path in vault.root.glob("*.md")}) == 3


@pytest.mark.skipif(os.name == "nt", reason="symbolic links need a privilege on Windows")
def test_a_symbolic_link_does_not_lead_a_note_out_of_the_folder(author, vault, sync, tmp_path):
    vault.root.mkdir()
    (tmp_path / "outside").mkdir()
    (vault.root / "示例号").symlink_to(tmp_path / "outside")
    (vault.root / "loop").symlink_to(vault.root)
    assert sync(author.publish(1), author.publish(2, account="别的号"), name="{account}/{title}") == [
        "path_not_allowed",
        "added",
    ]
    assert not any((tmp_path / "outside").iterdir())


def test_a_dry_run_foretells_and_writes_nothing(author, vault, sync):
    assert sync(author.publish(1), tags=["a"], dry_run=True) == ["added"] and not vault.root.exists()
    sync(long_link(1), author.publish(2), author.publish(3), author.publish(5))
    vault.note(2).unlink()
    vault.annotate(vault.move(vault.note(3), "moved/3.md"))
    sources, before = [author.publish(1, "修订"), author.publish(3, "修订"), author.publish(4)], vault.state()
    foretold = sync(*sources, refresh=True, force=True, dry_run=True)
    assert vault.state() == before
    assert (
        foretold == sync(*sources, refresh=True, force=True) == ["updated", "updated", "added", "unchanged", "removed"]
    )


@pytest.mark.parametrize("attachments", ["", "files"])
@pytest.mark.parametrize("edited", [False, True])
def test_pictures_show_after_a_note_is_moved_without_them(author, vault, sync, attachments, edited):
    sync(author.publish(1), attachments=attachments)
    note = vault.move(vault.note(), "深/处/改名.md")
    if edited:
        vault.annotate(note)
    assert sync() == ["edited" if edited else "updated"]
    assert vault.shown(note) == vault.pictures() != set()
    before = vault.state()
    assert sync() == ["edited" if edited else "unchanged"] and vault.state() == before


@pytest.mark.parametrize("edited", [False, True])
def test_a_lost_picture_is_put_back(author, vault, sync, edited):
    sync(author.publish(1))
    if edited:
        vault.annotate(vault.note())
    shutil.rmtree(next(vault.root.glob("*.assets")))
    sync()
    assert vault.shown(vault.note()) == vault.pictures() != set()


@pytest.fixture
def one_attempt(configure):
    configure(SCRAPER__MAX_RETRIES=0)


def test_a_failed_picture_is_tried_again(one_attempt, author, vault, sync, wechat, reader):
    author.publish(1, pictures=["red", "blue"])
    wechat.serve(image_url("red"), reply(status=404), reset, picture())
    assert "1 image was not saved" in reader.sync(vault.root, [long_link()])[0].remark
    requests = len(wechat.requests)
    assert sync() == ["unchanged"] and len(wechat.requests) == requests  # a picture that is gone is not asked for again
    assert [sync(long_link()), sync(), sync()] == [["unchanged"], ["updated"], ["unchanged"]]
    assert "未下载" not in vault.text(vault.note()) and len(vault.shown(vault.note()) & vault.pictures()) == 2


def test_only_our_own_unlinked_pictures_are_removed(author, vault, sync):
    sync(author.publish(1, pictures=["red", "blue", "green", "white", "black"]), author.publish(2))
    red, blue, green, white, black = sorted(vault.shown(vault.note()))
    (vault.root / "mine.md").write_text(f"![[{blue.name}]]", encoding="utf-8")
    (vault.root.parent / ".obsidian").mkdir()
    (vault.root.parent / "board.canvas").write_text(f'{{"file": "vault/{black.name}"}}', encoding="utf-8")
    green.write_bytes(picture(colour="pink"))
    (vault.root / "backup").mkdir()
    kept = {
        blue,
        green,
        black,
        shutil.copy(white, red.with_name("mine.png")),
        shutil.copy(white, vault.root / "backup" / white.name),
    }
    author.publish(1, pictures=[])
    assert sync(refresh=True) == ["updated", "unchanged"]
    assert vault.pictures() == kept | vault.shown(vault.note(2))
    vault.note(2).unlink()
    sync()
    assert vault.pictures() == kept and len(list(vault.root.glob("*.assets"))) == 1


def test_a_note_that_cannot_be_read_is_not_taken_for_removed(author, vault, sync, monkeypatch):
    sync(author.publish(1))
    note, read_bytes = vault.note(), type(vault.root).read_bytes

    def locked(path):
        if path == note:
            raise PermissionError(13, "Permission denied")
        return read_bytes(path)

    with monkeypatch.context() as patch:
        patch.setattr(type(note), "read_bytes", locked)
        assert sync(long_link()) == ["export_failed"]
    assert vault.shown(vault.note()) == vault.pictures()


@pytest.mark.parametrize("forgets", [False, True])
def test_it_goes_on_after_the_folder_and_cache_have_moved(author, vault, sync, configure, tmp_path, forgets):
    with open_reader() as reader:
        sync(author.publish(1), author.publish(2), using=reader, tags=["微信"])
    vault.annotate(vault.note(2))
    vault.root = vault.root.rename(tmp_path / "别处")
    configure(RUNTIME_DIR=shutil.copytree(tmp_path / "cache", tmp_path / "moved cache"))
    if forgets:
        shutil.rmtree(vault.root / HOME)
    with open_reader() as reader:
        assert sync(using=reader) == ["unchanged", "edited"]
        sources = [author.publish(mid, title="新标题") for mid in (1, 2)]
        assert sync(*sources, using=reader, refresh=True) == ["updated", "conflict"]
    assert 'title: "新标题"' in vault.text(vault.note(1))


@pytest.mark.parametrize("forgets", [False, True])
def test_without_the_cache_no_note_is_overwritten(author, vault, sync, elsewhere, wechat, forgets):
    sync(*(author.publish(mid) for mid in (1, 2, 3)))
    vault.annotate(vault.note(2))
    author.publish(3, "修订")
    if forgets:
        shutil.rmtree(vault.root / HOME)
    before, pictures = [note.read_bytes() for note in vault.notes()], vault.pictures()
    wechat.requests.clear()
    assert set(sync(using=elsewhere, force=True)) <= {"unchanged", "edited"} and not wechat.requests
    assert sync(using=elsewhere, refresh=True) == ["unchanged", "edited", "conflict"]
    assert ([note.read_bytes() for note in vault.notes()], vault.pictures()) == (before, pictures)


def test_pictures_that_only_the_folder_still_has_are_kept(author, vault, sync, elsewhere, wechat):
    sync(author.publish(1))
    wechat.serve(image_url("red"), reply(status=404))
    assert sync(using=elsewhere, refresh=True) == ["unchanged"]
    assert vault.shown(vault.note()) == vault.pictures() != set()


@pytest.mark.parametrize("annotated", [False, True])
def test_an_earlier_versions_export_is_known_by_its_digest(author, vault, sync, reader, annotated):
    article_id = reader.ingest(author.publish(1, account="百分%%")).article_id
    reader.export(article_id, vault.root, include_images=True, download_images=True)
    note = vault.note()
    vault.change(note, "account: .*", 'account: "百分%%"')
    vault.change(note, "初稿", "旧转换器写的初稿")
    with closing(sqlite3.connect(load_settings(None).database)) as database, database:
        digest = hashlib.sha256(note.read_bytes()).hexdigest()
        database.execute("UPDATE export SET digest = ?, contents = NULL WHERE path LIKE '%.md'", [digest])
    note = vault.move(note, "read/renamed.md")
    vault.change(note, r"\]\(", "](../")
    vault.change(note, "author: .*\n", "tags:\n  - mine\n")
    vault.change(note, '"([^":]*)"', r"\1")
    vault.change(note, "\n", "\r\n")
    if annotated:
        vault.annotate(note)
    author.publish(1, "修订", pictures=["blue"])
    assert sync(refresh=True) == ["conflict" if annotated else "updated"]
    assert "  - mine" in vault.text(note) and "author" not in vault.text(note)
    assert vault.shown(note) == vault.pictures()
    assert any(vault.root.rglob("manifest.json")) == annotated


@pytest.mark.parametrize("text", ["", "[]", '{"format": 1}', "<<<<<<< HEAD"])
def test_a_damaged_memory_is_named_and_left(author, vault, sync, text):
    sync(author.publish(1))
    (vault.root / STATE_FILE).write_text(text, encoding="utf-8")
    with refused("invalid_file", "sync.json is damaged"):
        sync()


def test_an_album_that_fails_to_list_stops_nothing_else_and_is_still_followed(author, vault, sync, wechat):
    items = [listed(1)]
    author.publish(1)
    serve_album(wechat, items)
    assert sync(ALBUM) == ["added"]
    wechat.serve(ALBUM, album_reply([listed(3), listed(2)], continues=True, count=3), CHALLENGE)
    assert sync() == ["verification_required", "unchanged"]
    vault.note().unlink()
    author.publish(2)
    serve_album(wechat, [*items, listed(2)])
    assert sync() == ["added", "removed"]
    assert sync(ALBUM) == ["unchanged", "removed"]


@pytest.mark.parametrize("to", [None, "读过/改名.md"])
def test_a_plain_export_to_a_synced_folder_makes_no_second_note(author, vault, sync, reader, to):
    sync(author.publish(1), name="{account}/{title}")
    if to:
        vault.move(vault.note(), to)
        with refused("file_exists", to[-5:]):
            reader.export(reader.cached_id(long_link()), vault.root)
        sync()
    exported = reader.export(reader.ingest(author.publish(1, "修订"), refresh=True).article_id, vault.root)
    assert exported.path == str(vault.note()) and "修订" in vault.text(vault.note())
    assert sync() == ["unchanged"] and vault.shown(vault.note()) == vault.pictures()


def test_two_runs_at_once_give_one_note_and_forget_nothing(author, vault, sync, wechat):
    serve_album(wechat, [listed(2), listed(3)])
    sources = [author.publish(mid) for mid in (1, 2, 3)]

    def meanwhile(_line):
        if not vault.notes(2):
            sync(ALBUM)

    assert sync(*sources[:2], report=meanwhile) == ["added", "unchanged"]
    assert len(vault.notes()) == 3 and ALBUM in vault.text(vault.root / STATE_FILE)
