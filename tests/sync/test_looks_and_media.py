"""A folder's look, its audio and video, and originals."""

import json

import pytest

from tests.support.media import AUDIO, AUDIO_URL, MP3, VIDEO, lecture, rendition, serve_media
from tests.support.pages import long_link, p
from tests.support.running import refused, run
from tests.support.stand_in import reply

RED = '<span style="color: rgb(255, 0, 0)">红字</span>'


def test_the_look_is_remembered_and_reaches_unedited_notes(author, vault, sync):
    sync(author.publish(1, RED), author.publish(2, RED))
    vault.annotate(vault.note(2))
    assert sync(look="styled") == ["updated", "edited"]
    assert sync(author.publish(3, RED)) == ["added", "unchanged", "edited"]
    assert ["color" in vault.text(note) for note in vault.notes()] == [True, False, True]
    vault.lose_hidden_files()
    assert sync() == ["unchanged", "edited", "unchanged"]
    assert sync(look="plain") == ["updated", "edited", "updated"] and not vault.copies()
    with refused("invalid_argument", "plain, styled"):
        sync(look="original")


@pytest.fixture
def course(author, wechat):
    serve_media(wechat)
    author.pages[1] = lecture(rendition(), link="")
    return long_link()


def media_in(vault):
    return sorted(path for path in vault.root.rglob("*") if path.suffix in (".mp3", ".mp4"))


def downloads(wechat):
    return sum("mp.weixin" not in each.url for each in wechat.requests)


def test_media_are_saved_once_and_never_removed(course, author, vault, sync, wechat, request):
    sync(course)
    line = json.loads(run("sync", vault.root, "--media", "--json").stdout)
    assert (line["outcome"], line["media_saved"], line["media_failed"]) == ("updated", 2, 0)
    files, before = media_in(vault), vault.state()
    assert sync() == ["unchanged"] and vault.state() == before
    vault.lose_hidden_files()
    assert sync(using=request.getfixturevalue("elsewhere"), refresh=True, media=True) == ["unchanged"]
    note = vault.move(vault.note(), "深处/改名.md")
    author.pages[1] = lecture(rendition(), link="", body=p("修订") + VIDEO + AUDIO)
    assert sync(refresh=True, media=False) == ["updated"]
    assert all(f".assets/{file.name})" in vault.text(note) for file in files) and "](../" in vault.text(note)
    note.unlink()
    assert sync() == ["removed"] and media_in(vault) == files and downloads(wechat) == 2


def test_a_player_stays_through_a_merge_and_a_lost_file_comes_back(course, author, vault, sync, wechat):
    sync(course, media=True, merge=True)
    audio = media_in(vault)[0]
    audio.unlink()
    assert sync() == ["unchanged"] and audio.read_bytes() == MP3
    vault.annotate(vault.note())
    author.pages[1] = lecture(rendition(), link="", body=AUDIO + p("修订") + VIDEO)
    assert [sync(refresh=True), sync()] == [["merged"], ["edited"]]
    audio.unlink()
    assert sync(merge=False) == ["edited"] and audio.read_bytes() == MP3
    assert vault.text(vault.note()).count(audio.name) == 1 and downloads(wechat) == 4


def test_a_file_that_fails_is_counted_and_named(course, vault, sync, reader, wechat):
    wechat.serve(AUDIO_URL, reply(status=404), MP3)
    (line,) = reader.sync(vault.root, [course], media=True)
    assert (line.media_saved, line.media_failed) == (1, 1) and "第一讲" in line.remark
    assert sync(course) == ["updated"] and len(media_in(vault)) == 2


def test_keeping_the_original_changes_no_note(note, vault, reader):
    before = vault.state()
    assert "No original" in run("sync", vault.root, long_link(), "--keep-original").stderr
    run("sync", vault.root, "--refresh", "--keep-original")
    assert "No original" not in run("sync", vault.root, long_link(), "--keep-original").stderr
    assert vault.state() == before
