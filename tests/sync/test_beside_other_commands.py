"""A folder is not the only thing that changes: the cache is refreshed, emptied and exported from between two syncs."""

from tests.support import pages
from tests.support.albums import ALBUM, album_reply, listed, serve_album
from tests.support.pages import LINK, PROSE, article, image_url, img, p
from tests.support.stand_in import reply


def outcomes(lines):
    return [getattr(line, "outcome", None) or line.error.code for line in lines]


def test_a_picture_that_only_the_folder_still_has_survives_an_update(reader, author, vault, wechat):
    link = author.publish(1)
    (added,) = reader.sync(vault.root, [link])
    pictures = vault.pictures()
    reader.delete(added.article_id)
    reader.ingest(link)
    author.publish(1, "二稿")
    wechat.serve(image_url("red"), reply(status=404))
    assert outcomes(reader.sync(vault.root, refresh=True)) == ["updated"]
    assert (vault.pictures(), "mmbiz" in vault.text(vault.note())) == (pictures, False)


def test_force_with_a_filter_leaves_the_other_conflicts(reader, author, vault):
    reader.sync(vault.root, [author.publish(1), author.publish(2)])
    for mid in (1, 2):
        vault.annotate(vault.note(mid))
        reader.ingest(author.publish(mid, "二稿"), refresh=True)
    assert outcomes(reader.sync(vault.root, filter="第2回", force=True)) == ["updated", "conflict"]
    assert "我的批注" in vault.text(vault.note(1))


def test_metadata_that_a_refresh_added_reaches_the_note(reader, author, vault):
    reader.sync(vault.root, [author.publish(1)])
    reader.ingest(author.publish(1, script='var msg_desc = "一句简介";'), refresh=True)
    assert outcomes(reader.sync(vault.root)) == ["updated"]
    assert "一句简介" in vault.text(vault.note())


def test_a_plain_export_leaves_the_pictures_in_the_attachment_folder(reader, author, vault):
    (added,) = reader.sync(vault.root, [author.publish(1)], attachments="files")
    before = vault.pictures(), vault.text(vault.note())
    reader.export(added.article_id, vault.root)
    assert (vault.pictures(), vault.text(vault.note())) == before


def test_a_wiki_embed_inside_a_link_is_no_edit_and_an_empty_tag_no_obstacle(reader, author, vault):
    author.pages[1] = article(p(PROSE) + f'<a href="{LINK}">{img("red")}</a>')
    author.publish(2)
    reader.sync(vault.root, [pages.long_link(1)])
    vault.change(vault.note(), r"!\[\]\(\S*?/(001-\w+\.png)\)", r"![[\1]]")
    vault.change(vault.note(), "\nrevision:", "\ntags:\n  - \nrevision:")
    assert outcomes(reader.sync(vault.root, tags=["微信"])) == ["updated"]
    assert '  - "微信"' in vault.text(vault.note())


def test_an_article_that_is_gone_from_an_album_fails_once(reader, author, vault, wechat):
    author.publish(1)
    serve_album(wechat, items := [listed(1)])
    reader.sync(vault.root, [ALBUM])
    items.append(listed(2))
    author.pages[2] = pages.DELETED
    assert [outcomes(reader.sync(vault.root)) for _ in range(2)] == [["unchanged", "article_deleted"], ["unchanged"]]


def test_an_album_that_lists_fewer_than_it_states_says_so(reader, wechat):
    wechat.serve(ALBUM, album_reply([listed(2), listed(1)], count=40))
    assert reader.album(ALBUM).unlisted == 38


def test_of_two_saved_pages_of_one_article_the_note_gets_the_later(reader, author, vault, tmp_path):
    (folder := tmp_path / "saved").mkdir()
    for name, words in (("a.html", "初稿"), ("b.html", "二稿"), ("c.html", "二稿")):
        author.publish(1, words, pictures=["red" if words == "初稿" else "blue"])
        (folder / name).write_bytes(author.pages[1])
    assert outcomes(reader.sync(vault.root, [str(folder)])) == ["added", "updated"]
    assert "二稿" in vault.text(vault.note()) and vault.pictures() == vault.shown(vault.note())
