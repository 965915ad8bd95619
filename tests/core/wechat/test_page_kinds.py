import html
import re

import pytest

from tests.support import pages
from tests.support.pages import PROSE, article, current, image_url, notice
from tests.support.rendering import split
from tests.support.running import ROOT, refused
from wechat_article_reader import to_markdown


def converted(page):
    return split(to_markdown(page))


def test_a_current_page_is_read_from_its_own_keys_and_not_from_nested_ones():
    page = current({"title": "盐 &amp; 糖's", "author": "某人"}, f'<div id="js_content">{PROSE}</div>', padding=5_000)
    matter, body = converted(page)
    assert (matter["title"], matter["account"], matter["author"]) == ("盐 & 糖's", "示例号", "某人")
    assert (matter["published"], body) == ("2025-10-09T16:53:20+08:00", PROSE)


def test_script_variables_are_read_from_chains_and_ternaries():
    script = """var nickname = null; var nickname = "" || htmlDecode("甲\\x26amp;乙");
    d.title = xml ? getXmlValue('title.DATA') : '三元的标题\\ud83d\\ude00';"""
    matter, _ = converted(article(script=script))
    assert (matter["account"], matter["title"]) == ("甲&乙", "三元的标题😀")


def test_a_script_quoted_in_the_body_is_not_metadata():
    matter, _ = converted(article("<pre>var nickname = \"冒充\"; window.cgiDataNew = {title: '冒充'}</pre>"))
    assert (matter["account"], matter["title"]) == ("示例号", "示例标题")


def test_a_copy_without_scripts_is_read_from_its_markup():
    page = """<h1 id="activity-name"> 标题<span class="pay__tag">已付费</span></h1><div id="meta_content">
    <span class="rich_media_meta_text"> 某人 </span><a id="js_name"> 某号 </a><em id="publish_time">{}</em></div>
    <div id="js_content">正文</div>"""
    matter, _ = converted(page.format("2025年3月4日 08:05").encode())
    assert [matter[key] for key in ("title", "account", "author")] == ["标题", "某号", "某人"]
    assert matter["published"] == "2025-03-04T08:05:00"  # the browser's own zone, which is not known
    matter, _ = converted(page.format("昨天").encode())
    assert "published" not in matter
    assert matter["notes"] == ["metadata_missing"]


def test_an_image_post_gives_its_pictures_without_watermarks_and_then_its_text():
    pictures = [{"watermark_info": {"cdn_url": image_url("mark")}, "cdn_url": image_url(n), "width": 90} for n in "ab"]
    text = '第一行\n<b>不是标签</b> &lt;3\n\n<a href="https://example.com/">链接</a> <a class="wx_topic_link">#话题</a>'
    _, body = converted(current({"item_show_type": 8, "content_noencode": text, "picture_page_info_list": pictures}))
    assert body == (
        f"![]({image_url('a')})\n\n![]({image_url('b')})\n\n"
        "第一行  \n\\<b>不是标签\\</b> <3\n\n[链接](https://example.com/) \\#话题"
    )


def test_an_old_image_post_has_its_text_written_by_a_script():
    body = f"""<p class="share_notice"><script>document.write("配文\\x0a第二行".replace(/\\r/g,""))</script></p>
    <div id="img_list"><img src="{image_url("a").replace("https", "http")}"></div>"""
    assert converted(article(body))[1] == f"![]({image_url('a')})\n\n配文  \n第二行"


def test_a_post_whose_title_is_its_text_gets_a_short_title_and_keeps_the_text(reader):
    text = f"今天搬家了。{PROSE}\n\n{PROSE}"
    furniture = '<div id="js_content"><div>关注</div><p id="js_text_desc"></p></div>'
    page = current({"item_show_type": 10, "title": text, "text_page_info": {"content_noencode": text}}, furniture)
    matter, body = converted(page)
    assert (matter["title"], body) == ("今天搬家了", text)
    assert reader.import_page(page).kind == "text_post"


def test_a_video_post_leaves_its_player_link_and_description(reader):
    page = article(
        '<p id="js_video_desc" class="share_notice"><script>x.innerHTML = "简介".replace(/a/,"")</script></p>'
        "<b>播放</b>",
        script="window.item_show_type = '5'; var data = {vid: 'wxv_1'};",
    )
    assert re.fullmatch(r"【视频】\[示例标题\]\(https://mp.weixin.qq.com/\S+vid=wxv_1\)\n\n简介", converted(page)[1])
    assert reader.import_page(page).kind == "video_post"


WALL = "<mp-pay-preview-filter></mp-pay-preview-filter>"
POST_TEXT = "第一条：今天播种。\n第二条：周末有雨。"
FURNITURE = f'<div id="js_content"><img src="{image_url("avatar")}"><span>,</span><span>,</span></div>'


def post(number, **data):
    return current({"item_show_type": number, "content_noencode": POST_TEXT} | data, FURNITURE)


def test_an_audio_post_gives_its_text_and_a_link_to_the_audio(reader):
    page = post(7, voice_page_info={"voice_id": "MzA0=", "title": "早报"})
    text, link = converted(page)[1].split("\n\n")
    assert text == POST_TEXT.replace("\n", "  \n")
    assert link == "【音频】[早报](https://res.wx.qq.com/voice/getvoice?mediaid=MzA0=)"
    assert reader.import_page(page).kind == "audio_post"


def test_a_recent_video_post_links_to_its_video():
    assert "vid=wxv_2)" in converted(post(5, video_page_info={"video_id": "wxv_2"}))[1]


@pytest.mark.parametrize("number", [6, 17, 99])
def test_a_post_of_an_unknown_type_is_named_by_what_it_holds(reader, number):
    assert converted(post(number))[1] == POST_TEXT.replace("\n", "  \n")
    assert reader.import_page(post(number)).kind == "text_post"
    assert (
        reader.import_page(post(number, mid=2, picture_page_info_list=[{"cdn_url": image_url("a")}])).kind
        == "image_post"
    )


def test_an_unknown_type_with_an_articles_body_is_an_article():
    assert converted(article("<p><b>正文</b>如下。</p>", script="var item_show_type = '11';"))[1] == "**正文**如下。"


def test_an_image_post_keeps_a_picture_that_an_archiver_moved_out_of_it():
    page = f"""<div id="js_article"><div id="img_swiper"></div></div><img src="{image_url("a")}">
    <div><img src="{image_url("avatar")}"><p id="js_image_desc">雨后。</p></div>"""
    assert converted(page.encode())[1] == f"![]({image_url('a')})\n\n雨后。"


@pytest.mark.parametrize("preview", ["", WALL, f"<p>讲播种 &lt;上&gt;</p>{WALL}"])
def test_an_article_that_was_not_bought_has_its_teaser_once(preview):
    body = f'<div id="js_content">{preview}</div>'
    matter, text = converted(current({"pay_subscribe_info": {"desc": "讲播种 <上>"}}, body))
    assert (text.replace("\\", ""), matter["notes"]) == ("讲播种 <上>", ["paid_preview"])


def share_card(original):
    head = f"""<p id="js_share_notice"><script>x.innerHTML = "推荐语".replace(/a/,"")</script></p>
    <div id="js_share_author">原号</div>
    <span data-url="{html.escape(pages.long_link(9))}" id="js_share_source">阅读全文</span>"""
    return article("\n ", head=head, script=f'</script><script id="content_tpl" type="text/html">{original}')


def test_a_share_card_gives_the_remark_the_source_and_the_original():
    matter, body = converted(share_card("<p>原文</p>"))
    assert body == f"推荐语\n\n【分享自】[原号]({pages.long_link(9)})\n\n原文"
    assert matter["notes"] == ["shared_article"]


def test_a_paid_preview_and_a_repost_say_what_they_are():
    assert (
        "paid_preview"
        in converted(share_card("<p>试读</p><mp-pay-preview-filter></mp-pay-preview-filter>"))[0]["notes"]
    )
    matter, body = converted(article("正文", head='<strong class="original_primary_nickname">原号</strong>'))
    assert (matter["notes"], body) == (["shared_article"], "【转载自】原号\n\n正文")


@pytest.mark.parametrize(
    ("page", "code"),
    [
        (pages.DELETED, "article_deleted"),
        (notice("The content has been deleted by the author."), "article_deleted"),
        (notice("此内容因违规无法查看", '<div class="weui-msg__desc">原因</div>'), "article_blocked"),
        (notice("此帐号已被屏蔽, 内容无法查看"), "article_blocked"),
        (notice("链接已过期"), "link_expired"),
        (notice("参数错误"), "link_rejected"),
        (notice("该公众号已迁移"), "account_migrated"),
        (notice("一种没见过的提示"), "article_unavailable"),
        (notice("Too many attempts. You are blocked for now."), "rate_limited"),
        (notice("Error", '<p class="weui-msg__desc">Too many requests, try again later</p>'), "rate_limited"),
        (b"<html><body><p>Too Many Attempts.</p></body></html>", "rate_limited"),
        (f"<html><p>On too many requests</p><p>{PROSE * 9}</p></html>".encode(), "not_an_article"),
        (pages.CHALLENGE, "verification_required"),
        ("<script>show('<p class=\"weui-msg__title\">访问过于频繁</p>')</script>".encode(), "rate_limited"),
        ("<title>该内容暂时无法查看</title>".encode(), "article_unavailable"),
        (b"<script>var PAGE_MID='mmbizwap:pages/album.html';</script>", "not_an_article"),
        (b"<title>deleted scenes</title><p>Another site</p>", "not_an_article"),
        (b"", "invalid_file"),
        (article().decode().encode("gbk"), "invalid_file"),
        (article().decode().encode("utf-16"), "invalid_file"),
        (article().partition(b"</div>")[0], "invalid_file"),
        (current({"item_show_type": 10, "content_noencode": PROSE})[:-100], "invalid_file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_failure_page_has_its_code_and_is_not_cached(reader, page, code):
    with refused(code):
        reader.import_page(page)
    assert reader.articles().total == 0


@pytest.mark.parametrize(
    ("page", "advice"),
    [
        (notice("此帐号已自主注销，内容无法查看"), "has been closed"),
        (notice("内容无法查看", '<p class="weui-msg__desc">该账号已注销</p>'), "has been closed"),
        (notice("根据作者隐私设置，无法查看该内容"), "private"),
        (notice("该内容暂时无法查看"), "Try again later"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_only_a_passing_failure_advises_trying_again(page, advice):
    with refused("article_unavailable", advice) as caught:
        to_markdown(page)
    assert ("again" in caught.value.message) == ("again" in advice)


def test_a_migrated_account_gives_the_new_link():
    with refused("account_migrated", pages.LINK) as caught:
        to_markdown(notice("该公众号已迁移", f"<script>var transferTargetLink = '{pages.LINK}';</script>"))
    assert caught.value.recovery["arguments"] == {"url": pages.LINK}


def test_an_article_that_talks_about_failures_is_an_article():
    words = '<h2 class="weui-msg__title">该内容已被发布者删除</h2><p>访问过于频繁</p>'
    assert "访问过于频繁" in converted(article(words))[1]


@pytest.mark.parametrize(
    "body",
    [
        "<table><tr><td>甲</div>乙</td></tr></table>丙",
        "甲<!-- </div> -->乙<p title='</div>'>丙</p>",
        "甲<section><div>乙</section>丙",
        "甲<object></div>乙</object>丙",
        "甲<template></div></template>乙丙",
        "甲<svg><foreignObject></div>乙</foreignObject></svg>丙",
        "甲<svg><title/><foreignObject/></svg>乙丙",
    ],
)
def test_stray_tags_neither_end_the_body_early_nor_let_the_page_in(body):
    assert converted(article(body))[1].replace("\n", "") == "甲乙丙"


def _outside_scripts(change):
    return lambda text: change(text.partition("<script>")[0]) + "".join(text.partition("<script>")[1:])


FORMS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "byte-order mark": lambda text: "\ufeff" + text,
    "upper-case tags": lambda text: re.sub(r"</?\w+| [\w-]+(?==\")", lambda name: name[0].upper(), text),
    "single quotes": _outside_scripts(lambda text: re.sub(r'="([^"]*)"', r"='\1'", text)),
    "no quotes": _outside_scripts(lambda text: re.sub(r'="([\w-]+)"', r"=\1", text)),
    "attributes on lines": _outside_scripts(lambda text: re.sub(r' ([\w-]+=")', r"\n    \1", text)),
    "re-indented": lambda text: re.sub(
        r"(</?(?:p|section|div|li|ul|ol|t[dr]|blockquote)\b[^>]*>)", r"\n   \1\n\t", text
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_page_saved_in_another_form_is_the_same_article(form):
    sample = (ROOT / "examples" / "sample.html").read_text(encoding="utf-8")
    assert FORMS[form](sample) != sample
    assert to_markdown(FORMS[form](sample).encode()) == to_markdown(sample.encode())
