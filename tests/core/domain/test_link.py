import json
from urllib.parse import quote

import pytest

from tests.support.pages import BIZ, long_link
from tests.support.running import refused
from wechat_article_reader.core.domain.link import count_other_links, parse_link
from wechat_article_reader.core.ingest.batch import links_in

SHORT = "https://mp.weixin.qq.com/s/Ab_c-9"


@pytest.mark.parametrize(
    "pasted",
    [
        f"  {SHORT}\n",
        f'"{SHORT}"',
        f"看看这篇：{SHORT}，写得不错。",
        f"看看{SHORT}写得不错",
        f"See {SHORT}.",
        f"[标题]({SHORT})",
        f"【{SHORT}】",
        f"<{SHORT}>",
        f"**{SHORT}**",
        f"@{SHORT}",
        f"链接={SHORT}",
        f"标题/{SHORT}",
        f"Node.js:{SHORT}",
        f"https://example.com/a,{SHORT}",
        "4.mp.weixin.qq.com/s/Ab_c-9",
        "http://mp.weixin.qq.com/s/Ab_c-9",
        "mp.weixin.qq.com/s/Ab_c-9/",
        "HTTPS://MP.WEIXIN.QQ.COM/s/Ab_c-9",
        "https://mp.weixin.qq.com/s/Ab~c-9",
        "https://mp.weixin.qq.com/s/Ab\\_c-9",
        f"{SHORT}%EF%BC%89",
        f"{SHORT}%ef%bc%8c%E5%BF%AB%E7%9C%8B",
        f"{SHORT}%29",
        json.dumps({"url": SHORT}).replace("/", "\\/"),
        f"https://link.example.com/?target={quote(SHORT)}",
        f"https://link.example.com?from=a&amp;target={quote(SHORT, safe='')}&to=b",
        f"link.example.com/go?target={SHORT}&from=a",
        f"{SHORT}?scene=1&pass_ticket=secret#rd",
        f"https://mp.weixin.qq.com/mp/wappoc_appmsgcaptcha?poc_token=t&target_url={quote(SHORT, safe='')}",
    ],
)
def test_a_short_link_is_the_same_however_it_is_pasted(pasted):
    assert parse_link(pasted) == parse_link(SHORT)
    assert parse_link(pasted).url == SHORT


@pytest.mark.parametrize(
    "pasted",
    [
        long_link().replace("&", "&amp;"),
        long_link().replace("==", "%3D%3D"),
        long_link().replace("&", "&#38;"),
        long_link().replace("&", "&amp;#x26;"),
        long_link().replace("&", "\\u0026").replace("=", "\\u003d").replace("/", "\\/"),
        long_link().replace("&", "\\\\u0026amp;"),
        long_link().replace("&", "\\x26amp;"),
        long_link().partition("&chksm")[0] + "%EF%BC%89",
        long_link().replace("&mid", "&from=%E6%90%9C&mid"),
        f"https://link.example.com/?target={long_link()}",
        f"https://link.example.com/?target={quote(long_link().replace('&', '&#38;'), safe='')}",
        f"https://link.example.com/?target={quote(long_link(), safe='')}&mid=2",
        f"https://link.example.com/?target={quote(quote(long_link(), safe=''))}",
        long_link().replace("chksm=def", "chksm=other&key=k&uin=u&exportkey=e#wechat_redirect"),
        f"https://mp.weixin.qq.com/mp/appmsg/show?__biz={BIZ}&appmsgid=1&itemidx=1&sign=abc",
    ],
)
def test_every_long_form_has_one_identity_and_no_login(pasted):
    link = parse_link(pasted)
    assert link.key == parse_link(long_link()).key != parse_link(long_link(2)).key
    assert link.url.startswith(f"https://mp.weixin.qq.com/s?__biz={BIZ}&mid=1&idx=1&sn=abc")
    assert not any(name in link.url for name in ("key=", "uin=", "#", "%"))


@pytest.mark.parametrize("link", [f"{SHORT:x<49}", f"{SHORT:x<48}_", long_link()])
def test_a_tilde_after_a_whole_link_belongs_to_the_chat(link):
    assert parse_link(f"快看 {link}~").url == parse_link(f"~~{link}~~").url == link


def test_a_list_keeps_the_spelling_that_has_its_checksum():
    assert links_in(f"{long_link().partition('&chksm')[0]} {SHORT} {long_link()}") == [long_link(), SHORT]


@pytest.mark.parametrize("written", ["&amp;timestamp", "×tamp", "%C3%97tamp", "&times;tamp", "&#215;tamp"])
def test_a_temporary_link_keeps_its_timestamp_and_signature(written):
    url = "https://mp.weixin.qq.com/s?src=11&timestamp=17&ver=5&signature=a*b-c"
    assert parse_link(url.replace("&timestamp", written) + "&new=1").url == url


@pytest.mark.parametrize(
    "text",
    [
        "",
        "https://example.com/s/abc",
        "https://mp.weixin.qq.com.example.com/s/abc",
        "https://xmp.weixin.qq.com/s/abc",
        "a.mp.weixin.qq.com/s/abc",
        "example.com/mp.weixin.qq.com/s/abc",
        "https://mp.weixin.qq.com@example.com/s/abc",
        "https://example.com/mp.weixin.qq.com/s/abc",
        "https://example.com/?next=https://mp.weixin.qq.com/s/abc",
        "https://example.com/?target=https://mp.weixin.qq.com.example.com/s/abc",
        "https://example.com/?target=https://example.org/?next=https://mp.weixin.qq.com/s/abc",
        "https://mp.weixin.qq.com/mp/homepage?__biz=x",
        "https://mp.weixin.qq.com:8443/s/abc",
        "ftp://mp.weixin.qq.com/s/abc",
        "https://mp.weixin.qq.com/mp/appmsgalbum?__biz=x",
        "https://mp.weixin.qq.com/mp/wappoc_appmsgcaptcha?target_url=https%3A%2F%2Fexample.com%2F",
        f"{SHORT} {SHORT}x",
    ],
)
def test_anything_else_is_refused(text):
    with refused("invalid_url"):
        parse_link(text)


def test_a_link_inside_another_sites_is_not_counted_as_that_sites():
    assert count_other_links(f"https://example.com/a https://link.example.com/?target={SHORT} {SHORT}") == 1


def test_a_link_cut_by_the_shell_is_told_to_use_quotes():
    with refused("invalid_url", "quotes"):
        parse_link(long_link().partition("&")[0])


def test_a_list_gives_each_article_once_in_order():
    text = f'标题,链接\r\n\r\n"甲, 乙",{SHORT},备注\r\n丙;{long_link()};x\r\n{SHORT}?scene=2\t{SHORT}2{SHORT}3'
    assert links_in(text) == [SHORT, long_link(), f"{SHORT}2", f"{SHORT}3"]
