"""An account at the stand-in: articles behind long links, and an album that lists them as WeChat does."""

import json
from urllib.parse import parse_qsl, urlsplit

from tests.support.pages import BIZ, long_link
from tests.support.stand_in import reply

ALBUM_ID = "3300000000000000618"
ALBUM = f"https://mp.weixin.qq.com/mp/appmsgalbum?__biz={BIZ}&action=getalbum&album_id={ALBUM_ID}"


def listed(mid, idx=1):
    return {
        "title": f"第 {mid} 回",
        "url": long_link(mid).replace("https:", "http:").replace("idx=1", f"idx={idx}") + "#rd",
        "msgid": str(mid),
        "itemidx": str(idx),
        "create_time": str(1_700_000_000 + mid * 86_400),
    }


def album_reply(items, *, continues=False, count=None):
    """A first reply states the `count`. One article comes as an object, and none as no list at all."""
    about = {} if count is None else {"title": "江湖&amp;夜雨", "nickname": "说书人", "article_count": str(count)}
    listing = {"base_info": about, "continue_flag": str(int(continues))}
    if items:
        listing["article_list"] = items if len(items) > 1 else items[0]
    return json.dumps({"base_resp": {"ret": 0}, "getalbum_resp": listing}).encode()


def serve_album(wechat, items, page_size=20):
    """Serve the list, which may grow later, newest first."""

    def send(handler):
        query, ordered = _query(handler), items[::-1]
        places = [(item["msgid"], item["itemidx"]) for item in ordered]
        start = places.index((query["begin_msgid"], query["begin_itemidx"])) + 1 if "begin_msgid" in query else 0
        end = start + page_size
        reply(album_reply(ordered[start:end], continues=end < len(items), count=None if start else len(items)))(handler)

    wechat.serve(ALBUM, send)


def serve_articles(wechat, pages):
    """Serve pages by the `mid` of their long links. The dictionary may change later."""
    wechat.serve(long_link(), lambda handler: reply(pages[int(_query(handler)["mid"])])(handler))


def _query(handler):
    return dict(parse_qsl(urlsplit(handler.path).query))
