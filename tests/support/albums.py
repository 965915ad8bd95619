"""An account at the stand-in: articles behind long links, and an album that lists them as WeChat does."""

import json
from urllib.parse import parse_qsl, urlsplit

from tests.support.pages import BIZ, long_link
from tests.support.stand_in import reply

ALBUM_ID = "3300000000000000618"
ALBUM = f"https://mp.weixin.qq.com/mp/appmsgalbum?__biz={BIZ}&action=getalbum&album_id={ALBUM_ID}"
COLLECTION = f"https://mp.weixin.qq.com/mp/homepage?__biz={BIZ}&hid=3&sn=0f3a"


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


def in_tab(mid):
    return {"title": f"第 {mid} 回", "link": listed(mid)["url"], "sendtime": 1_700_000_000 + mid * 86_400}


def collection_page(tabs, script=""):
    """The page holds only the start of the first tab, and names no tabs if there is just one."""
    named = [{"cname": f"栏目 {n}", "appmsg_list": [] if n else tab[:5]} for n, tab in enumerate(tabs)]
    stated = json.dumps({"cate_list": named} if len(tabs) > 1 else {"appmsg_list": tabs[0][:5]})
    return f"""<html><body><div class="articles_header"><h2 class="rich_media_title"> 往期&amp;精选 </h2>
<a href="javascript:;">说书人</a></div>
<script>{script} cgiData.appmsg_list = {stated}.appmsg_list;</script></body></html>""".encode()


def serve_collection(wechat, tabs):
    def send(handler):
        if handler.command == "GET":
            return reply(collection_page(tabs))(handler)
        query = _query(handler)
        tab, end = tabs[int(query["cid"])], int(query["begin"]) + int(query["count"])
        answer = {
            "base_resp": {"ret": 0},
            "appmsg_list": tab[int(query["begin"]) : end],
            "has_more": int(end < len(tab)),
        }
        return reply(json.dumps(answer).encode())(handler)

    wechat.serve(COLLECTION, send)


def serve_articles(wechat, pages):
    """Serve pages by the `mid` of their long links. The dictionary may change later."""
    wechat.serve(long_link(), lambda handler: reply(pages[int(_query(handler)["mid"])])(handler))


def _query(handler):
    return dict(parse_qsl(urlsplit(handler.path).query))
