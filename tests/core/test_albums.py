import json
from urllib.parse import quote

import pytest

from tests.support.albums import ALBUM, ALBUM_ID, album_reply, listed, serve_album
from tests.support.pages import BIZ, CHALLENGE, LINK, article, long_link
from tests.support.running import refused
from tests.support.stand_in import reply
from wechat_article_reader import Selection
from wechat_article_reader.core.domain.errors import InvalidUrl
from wechat_article_reader.core.domain.link import AlbumLink, album_link, parse_link
from wechat_article_reader.core.wechat.page.album import saved_album

SAVED = f"""<html><body><li class="album__list-item" data-link="{long_link().replace("&", "&amp;")}"></li>
<script>var PAGE_MID='mmbizwap:pages/album.html';
window.cgiData = {{ ret: '0', albumId: '{ALBUM_ID}', title: '江湖夜雨' }};</script></body></html>""".encode()
NEWEST = album_reply([listed(4), listed(3)], continues=True, count=4)


@pytest.mark.parametrize(
    "pasted",
    [
        f"连载在这里：{ALBUM}&scene=173&from_msgid=1&pass_ticket=secret#wechat_redirect，快看",
        f"[合集]({ALBUM.replace('_', chr(92) + '_')})",
        f"{ALBUM}~ {ALBUM}.",
        ALBUM.replace("&", "&amp;").replace("https", "http").replace("==", "%3D%3D"),
        f"mp.weixin.qq.com/mp/appmsgalbum?album_id={ALBUM_ID}&__biz={BIZ}",
        f"https://mp.weixin.qq.com/mp/wappoc_appmsgcaptcha?poc_token=t&target_url={quote(ALBUM, safe='')}",
    ],
)
def test_an_album_link_is_the_same_however_it_is_pasted(pasted):
    assert album_link(pasted).url == ALBUM
    with pytest.raises(InvalidUrl, match="is an album") as refusal:
        parse_link(pasted)
    assert refusal.value.recovery == {"album": ALBUM}


@pytest.mark.parametrize("text", ["", LINK, f"{ALBUM} {LINK}", f"{ALBUM} {ALBUM}1", f"example.com/?to={ALBUM}"])
def test_other_text_is_no_album(text):
    assert album_link(text) is None


def test_an_album_link_cut_by_the_shell_is_told_to_use_quotes():
    with refused("invalid_url", "quotes"):
        parse_link(ALBUM.partition("&")[0])


def test_a_saved_page_names_its_album_also_as_mhtml_without_scripts():
    mhtml = (
        'Content-Type: multipart/related; boundary="b"\r\n\r\n--b\r\nContent-Type: text/html\r\n'
        f"Content-Location: {ALBUM}&scene=1\r\n\r\n<html><body>江湖夜雨</body></html>\r\n--b--\r\n"
    )
    assert saved_album(SAVED) == saved_album(mhtml.encode()) == AlbumLink(BIZ, ALBUM_ID)
    assert saved_album(article(script=f"var data = {{ albumId: '{ALBUM_ID}' }};")) is None


@pytest.mark.parametrize("source", [ALBUM, SAVED])
def test_an_album_is_listed_oldest_first_through_a_last_page_of_one(reader, wechat, source):
    serve_album(wechat, [listed(1), listed(2, idx=2), listed(2), listed(3), listed(4)], page_size=2)
    album = reader.album(source)
    assert (album.id, album.title, album.account, album.url) == (ALBUM_ID, "江湖&夜雨", "说书人", ALBUM)
    second = long_link(2).replace("idx=1", "idx=2")
    assert [item.url for item in album.items] == [long_link(1), long_link(2), second, long_link(3), long_link(4)]
    assert (album.items[0].title, album.items[0].published) == ("第 1 回", "2023-11-16T06:13:20+08:00")
    assert len(wechat.requests) == 3


def test_a_numbered_album_is_in_its_authors_order_and_unnumbered_articles_follow(reader, wechat):
    numbers = {1: "10", 2: None, 3: 2, 4: "9", 5: "0"}
    serve_album(wechat, [listed(mid) | {"pos_num": number} for mid, number in numbers.items()], page_size=2)
    found = [(item.position, item.url) for item in reader.album(ALBUM).items]
    assert found == list(enumerate(map(long_link, (3, 4, 1, 2, 5)), 1))


@pytest.mark.parametrize("url", ["", None, "https://example.com/", "https://mp.weixin.qq.com/s?__biz=cut"])
def test_an_item_without_a_usable_link_keeps_its_place(reader, wechat, url):
    serve_album(wechat, [listed(1), listed(2) | {"url": url}, listed(3)], page_size=2)
    found = [(item.position, item.title, item.url) for item in reader.album(ALBUM).items]
    assert found == [(1, "第 1 回", long_link(1)), (2, "第 2 回", ""), (3, "第 3 回", long_link(3))]


@pytest.mark.parametrize("last", [album_reply([]), album_reply([listed(2), listed(1)], continues=True)])
def test_a_whole_list_may_end_without_saying_so(reader, wechat, last):
    numbers = [listed(2) | {"msgid": 2, "itemidx": 1, "create_time": 1_800_000_000}, listed(1)]
    wechat.serve(ALBUM, NEWEST, album_reply(numbers, continues=True), last)
    assert len(reader.album(ALBUM).items) == 4


@pytest.mark.parametrize(
    ("second", "code"),
    [
        (CHALLENGE, "verification_required"),
        (reply(status=403), "network_error"),
        (album_reply([listed(2), listed(1)])[:-30], "network_error"),
        (b'{"base_resp": {"ret": 0}}', "network_error"),
        (b'{"base_resp": {"ret": 200013}}', "rate_limited"),
        (album_reply([]), "network_error"),
        (NEWEST, "network_error"),
    ],
)
def test_half_a_list_never_passes_for_the_whole(reader, wechat, second, code):
    wechat.serve(ALBUM, NEWEST, second)
    with refused(code, "broke off after 2 articles"):
        reader.album(ALBUM)


@pytest.mark.parametrize(
    ("answer", "code"),
    [
        (album_reply([]), "link_rejected"),
        (json.dumps({"base_resp": {"ret": 10004}}).encode(), "link_rejected"),
        (album_reply([listed(1)], continues=True, count=10_001), "too_large"),
    ],
)
def test_a_missing_or_endless_album_is_refused_at_once(reader, wechat, answer, code):
    wechat.serve(ALBUM, answer)
    with refused(code):
        reader.album(ALBUM)
    assert len(wechat.requests) == 1


@pytest.mark.parametrize("answer", [CHALLENGE, reply(status=403)])
def test_saving_the_page_is_not_advised_for_a_refused_album(reader, wechat, answer):
    wechat.serve(ALBUM, answer)
    (failure,) = reader.run(Selection([ALBUM])).failures
    assert ("save" in failure.error.message, "their own links" in failure.error.message) == (False, True)
