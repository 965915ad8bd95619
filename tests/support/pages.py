"""Small invented pages in the shapes that WeChat serves."""

import html
import io
import json

from PIL import Image

BIZ = "MzA0MDAwMDAwMA=="
PROSE = "这一段是普通的正文，写得足够长，好让它的字号和颜色成为全文的基准，也让标题下面确实有内容。"
LINK = "https://mp.weixin.qq.com/s/sample"


def long_link(mid=1):
    return f"https://mp.weixin.qq.com/s?__biz={BIZ}&mid={mid}&idx=1&sn=abc&chksm=def"


def p(text, style=""):
    return f'<p style="font-size: 15px;{style}">{text}</p>'


def image_url(name):
    return f"https://mmbiz.qpic.cn/mmbiz_png/{name}/640?wx_fmt=png"


def img(name, extra='data-w="1080" data-ratio="0.5"'):
    return f'<img data-src="{image_url(name)}&amp;from=appmsg" {extra}>'


def js(text):
    """A string as WeChat's templates write it."""
    return "'" + "".join(f"\\x{ord(char):02x}" if char in "\\'\"&<>\n" else char for char in text) + "'"


def article(body=PROSE, *, title="示例标题", mid=1, link="", head="", script="", account="示例号"):
    identity = f'var biz = "" || "{BIZ}";\nvar mid = "{mid}" || "";\nvar idx = "1";' if mid else ""
    return f"""<!DOCTYPE html>
<html><head><meta charset="utf-8"><meta name="author" content="示例作者"></head><body>
<h1 class="rich_media_title" id="activity-name">{html.escape(title)}</h1>
<a id="js_name">{html.escape(account)}</a>{head}
<div class="rich_media_content" id="js_content" style="visibility: hidden; opacity: 0;">{body}</div>
<div id="js_pc_qr_code">微信扫一扫</div>
<script>{identity}
var ct = "1760000000";
var msg_link = {js(html.escape(link))};
{script}</script></body></html>""".encode()


def current(data, markup="", padding=0):
    """A page whose facts are in `cgiDataNew`."""

    def literal(value):
        if isinstance(value, dict):
            return "{\n" + "".join(f"  {key}: {literal(each)},\n" for key, each in value.items()) + "}"
        if isinstance(value, list):
            return "[" + "".join(f"{literal(each)}," for each in value) + "]"
        return f"'{value}' * 1" if isinstance(value, int) else f"JsDecode({js(value)})"

    facts = {"base_resp": {"title": "内层的标题"}, "nick_name": "示例号", "title": "示例标题", "author": ""}
    facts |= {"ori_create_time": 1760000000, "bizuin": BIZ, "mid": 1, "idx": 1, "item_show_type": 0}
    library = "function step(a, b) { var mid = a + b >> 1; return mid < b ? window.cgiData : '<div>'; }\n"
    return (
        f"<!DOCTYPE html><html><head></head><body>{markup}<script>{library * (padding // len(library))}</script>"
        f"<script>try {{ window.cgiDataNew = {literal(facts | data)}; }} catch (e) {{}}</script></body></html>"
    ).encode()


def notice(words, more=""):
    return f'<html><body><div class="weui-msg__title warn">{words}</div>{more}</body></html>'.encode()


DELETED = notice("该内容已被发布者删除")
CHALLENGE = b"<html><body><script>var PAGE_MID='mmbizwap:secitptpage/verify.html';</script></body></html>"


def chapters(count, paragraphs=3, images=0):
    """A body whose every paragraph is different."""
    return "".join(
        f"<h2>第{n}节的标题</h2>"
        + "".join(p(f"段落{n}之{m}。{PROSE}") for m in range(paragraphs))
        + (img(f"pic{n}") if n < images else "")
        for n in range(count)
    )


def picture(size=(60, 40), colour="red", kind="PNG", **options):
    buffer = io.BytesIO()
    Image.new("RGB", size, colour).save(buffer, kind, **options)
    return buffer.getvalue()


def completion(summary="一句话的摘要。", points=(), *, content=None, finish="stop"):
    """A chat completion. `points` are pairs of a text and its quotes."""
    if content is None:
        shaped = [{"text": text, "quotes": list(quotes)} for text, quotes in points]
        content = json.dumps({"summary": summary, "key_points": shaped}, ensure_ascii=False)
    choice = {"index": 0, "finish_reason": finish, "message": {"role": "assistant", "content": content}}
    return json.dumps({"id": "1", "choices": [choice], "usage": {"total_tokens": 120}}).encode()
