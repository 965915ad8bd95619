import json

import pytest

from tests.support.pages import BIZ, PROSE, article, current, image_url
from tests.support.running import refused
from wechat_article_reader.core.domain.metadata import AlbumRef
from wechat_article_reader.core.wechat.page.extraction import read_page

BODY = f'<div id="js_content">{PROSE}</div>'
ALBUM_URL = f"https://mp.weixin.qq.com/mp/appmsgalbum?__biz={BIZ}&action=getalbum&album_id=4000000000000000001"
WRITTEN = ALBUM_URL.replace("https", "http").replace("&", "&amp;") + "&amp;pass_ticket=secret#wechat_redirect"
TAG = f'<span class="article-tag__item-wrp" data-url="{WRITTEN}"><span class="article-tag__item">#菜园</span></span>'


@pytest.mark.parametrize(
    "page",
    [
        current({"appmsgalbuminfo": {"album_id": "4000000000000000001", "title": "菜园", "link": WRITTEN}}, BODY),
        current({"appmsgalbuminfo": {"album_id": "4000000000000000001", "title": "菜园"}}, BODY),
        article(script=f"var publicTagInfo = [{{title: '菜园', size: '3' * 1, link: '{WRITTEN}'}}];"),
        article(head=TAG),
    ],
    ids=["data", "data without a link", "older script", "markup"],
)
def test_a_page_names_its_album(page):
    assert read_page(page).metadata.album == AlbumRef("4000000000000000001", "菜园", ALBUM_URL)


def test_an_album_that_the_body_links_to_is_not_its_own():
    assert read_page(article(TAG)).metadata.album is None
    assert read_page(current({"appmsgalbuminfo": {"article_titles": []}}, BODY)).metadata.album is None


def test_a_description_is_plain_text():
    text = '看<a class="wx_img_refer_link">图1</a>\n\n盐 &amp;amp; 糖'
    stated = read_page(current({"item_show_type": 8, "desc": text, "cdn_url": image_url("cover") + "&amp;tp=webp"}))
    assert (stated.metadata.description, stated.metadata.cover) == ("看图1 盐 & 糖", image_url("cover"))


def test_a_post_keeps_its_own_data_and_nothing_of_its_reader():
    song = {"name": "一首歌", "fee": 0, "url": "https://mp.weixin.qq.com/mp/song?id=1&key=secret", "desc": PROSE}
    data = {"item_show_type": 6, "content_noencode": PROSE, "music_page_info": song, "user_info": {"uin": "secret"}}
    assert json.loads(read_page(current(data | {"huge_page_info": "字" * 200_000})).post_data) == {
        "item_show_type": "6",
        "music_page_info": {"name": "一首歌", "url": "https://mp.weixin.qq.com/mp/song?id=1"},
    }


TRAP = b"<!--headTrap<body></body><head></head><html></html>--><html>"
WHOLE = {
    "article": article(),
    "older article": article(script="var shell = '</html>';").replace(b"<html>", TRAP),
    "video post": article('<div id="js_mpvedio"></div>', script="var data = {vid: 'wxv_1'};"),
    "text post": current({"item_show_type": 10, "content_noencode": PROSE}, '<div><p id="js_text_desc"></p></div>'),
}


@pytest.mark.parametrize("kind", WHOLE)
def test_a_page_cut_anywhere_is_named_as_cut_off(kind):
    page = WHOLE[kind]
    for length in range(len(b"<!DOCTYPE "), page.rindex(b"</script>") + len(b"</script")):
        with refused("invalid_file", "cut off"):
            read_page(page[:length])


@pytest.mark.parametrize("kind", WHOLE)
@pytest.mark.parametrize("end", [b"</html>", b"</body></html>"])
def test_a_whole_page_needs_no_end_tags(kind, end):
    assert read_page(WHOLE[kind].removesuffix(end)) == read_page(WHOLE[kind])


def test_a_page_with_wechats_scripts_is_cut_off_even_between_two_of_them():
    with refused("invalid_file", "cut off"):
        read_page(article().replace(b"</body></html>", b'<script src="//res.wx.qq.com/a.js"></script>'))
