import os

import pytest

from tests.support.pages import LINK, article, long_link, picture
from tests.support.running import refused
from wechat_article_reader.cli.lists import with_list


def save(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    return str(path)


def test_a_saved_page_brings_the_pictures_of_its_own_folder_and_no_others(reader, tmp_path):
    save(tmp_path / "存档/标题_files/640", picture())
    save(tmp_path / "outside.png", picture(colour="blue"))
    page = save(tmp_path / "存档/标题.html", article('<img src="./标题_files/640"><img src="../outside.png">'))
    imported = reader.import_file(page)
    assert (imported.image_count, reader.image(imported.article_id, "img-1").cached) == (1, True)
    assert "content_missing" in [note.code for note in imported.content_notes]


@pytest.mark.skipif(os.name == "nt", reason="Windows lets only administrators make symbolic links")
def test_a_symbolic_link_does_not_lead_out_of_the_pages_folder(reader, tmp_path):
    save(tmp_path / "outside.png", picture())
    page = save(tmp_path / "saved/a.html", article('<img src="out"><img src="loop"><img src="a%00">'))
    (tmp_path / "saved/out").symlink_to(tmp_path / "outside.png")
    (tmp_path / "saved/loop").symlink_to(tmp_path / "saved/loop")
    assert reader.import_file(page).image_count == 0


def test_a_folder_stands_for_the_pages_in_it_and_its_subfolders(reader, tmp_path):
    pages = [save(tmp_path / "all" / name, b"") for name in ("a.mhtml", "b.html", "标题/index.html")]
    save(tmp_path / "all/b_files/saved_resource.html", b"")
    assert (reader.pages_in(str(tmp_path / "all")), reader.pages_in(LINK)) == (pages, [])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
def test_a_list_gives_the_same_links_as_excel_or_powershell_saves_it(tmp_path, encoding):
    text = f"标题,链接\r\n在阳台上种出第一茬小白菜,{LINK}\r\n周末有雨，记得收衣服,{long_link()}\r\n"
    assert with_list([], save(tmp_path / "list.csv", text.encode(encoding))) == [LINK, long_link()]


def test_a_list_that_is_no_text_is_refused(tmp_path):
    with refused("invalid_file", "not a text file"):
        with_list([], save(tmp_path / "list.bin", bytes(range(256)) * 20))
