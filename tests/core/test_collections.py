import json

import pytest

from tests.support.albums import COLLECTION, collection_page, in_tab, serve_collection
from tests.support.pages import BIZ, CHALLENGE, long_link
from tests.support.running import refused
from wechat_article_reader.core.domain.link import album_link

FIRST = [in_tab(mid) for mid in (7, 6, 5, 4, 3, 2, 9)]
TABS = [FIRST, [], [in_tab(4), in_tab(8) | {"link": ""}, in_tab(1)]]
SAVED = [
    f"<!-- saved from url=(0080){COLLECTION}&scene=18 -->\n".encode() + collection_page(TABS),
    collection_page(TABS, script=f'var link = "{COLLECTION.replace("&", "&amp;")}";'),
    collection_page(TABS, script="var cgiData = { hid: '3', sn: '0f3a' };"),
]


@pytest.mark.parametrize(
    "source", [f"菜单：{COLLECTION}&scene=18&pass_ticket=secret#wechat_redirect", *SAVED], ids=range(4)
)
def test_a_collection_lists_its_tabs_in_order_and_each_article_once(reader, wechat, source):
    serve_collection(wechat, TABS)
    album = reader.album(source)
    assert (album.id, album.title, album.account, album.url) == (f"{BIZ}:3", "往期&精选", "说书人", COLLECTION)
    urls = [*map(long_link, (7, 6, 5, 4, 3, 2, 9)), "", long_link(1)]
    assert [(item.position, item.url) for item in album.items] == list(enumerate(urls, 1))
    assert album.items[-1].published == "2023-11-16T06:13:20+08:00"
    assert [request.method for request in wechat.requests] == ["GET"] + ["POST"] * 4
    assert all(request.url.startswith(COLLECTION) and "secret" not in request.url for request in wechat.requests)


def test_a_collection_without_tabs_is_read_to_its_end(reader, wechat):
    serve_collection(wechat, [FIRST])
    assert len(reader.album(COLLECTION).items) == 7


def test_two_accounts_collections_of_one_number_are_different():
    assert album_link(COLLECTION).id != album_link(COLLECTION.replace(BIZ, "other")).id


START = json.dumps({"appmsg_list": FIRST[:5], "has_more": 1}).encode()


@pytest.mark.parametrize(
    ("second", "code"),
    [
        (CHALLENGE, "verification_required"),
        (START, "network_error"),
        (START[:-20], "network_error"),
        (b'{"base_resp": {"ret": 0}}', "network_error"),
        (b'{"base_resp": {"ret": 200013}}', "rate_limited"),
    ],
    ids=range(5),
)
def test_half_a_collection_never_passes_for_the_whole(reader, wechat, second, code):
    wechat.serve(COLLECTION, collection_page(TABS), START, second)
    with refused(code, "broke off after 5 articles"):
        reader.album(COLLECTION)
