"""The `original` look: what it keeps of the author's markup, and what becomes of its pictures."""

import json
from base64 import b64encode
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from tests.support.pages import PROSE, article, chapters, current, image_url, img, picture
from tests.support.running import refused
from wechat_article_reader.adapters.html.original import web_layout
from wechat_article_reader.core.domain.metadata import Metadata
from wechat_article_reader.core.domain.snapshot import Snapshot
from wechat_article_reader.core.wechat.original.css import safe_css
from wechat_article_reader.core.wechat.original.layout import read_layout

BACKDROP = f'<section style="background: url(&quot;{image_url("back")}&quot;) repeat; color: #fff">白字</section>'
PICTURES = f"{PROSE}{BACKDROP}<p>{img('a', 'alt=setapp')}</p><p style='display: none'>{img('hidden')}</p>"


def laid_out(reader, body, **options):
    name = reader.import_page(article(body)).article_id
    result = reader.export(name, "a.html", look="original", **options)
    return result, LexborHTMLParser(Path(result.path).read_bytes())


@pytest.mark.parametrize(
    ("style", "kept"),
    [
        ("COLOR: rgb(1, 2, 3); font-size:15px", "color:rgb(1, 2, 3);font-size:15px;"),
        ("background: linear-gradient(red, #00f)", "background:linear-gradient(red, #00f);"),
        ("color: red !important; color: blue", "color:blue;color:red;"),
        ("position: absolute; fill: url(#a)", "position:absolute;fill:url(#svg-a);"),
        ("opacity: 0; animation: appear 1s", "opacity:0;opacity:1;"),
        ("background: red url(https://e.com/a.png)", "background:red none;"),
        (r"background: \75rl(https://mmbiz.qpic.cn.e.com/a)", "background:none;"),
        ("background: url/**/(a)", "background:url (a);"),
        ("position: fixed; position: sticky; position: var(--a, fixed)", ""),
        ("background: image-set('https://e.com/a' 1x); background: var(--a, url(https://e.com/a))", ""),
        ("--a: url(https://e.com/a); list-style: url(https://e.com/a); fill: url(https://e.com/a#b)", ""),
        ("width: expression(a()); behavior: url(a); content: 'a'; cursor: none; @import 'a'; a { color: red }", ""),
        ("height: 1e9px; width: calc" + "(" * 5_000, ""),
    ],
    ids=lambda value: value[:30],
)
def test_only_allowed_css_is_kept(style, kept):
    assert "".join(safe_css(style, "svg-").parts) == kept


def test_boxes_tables_and_drawings_are_kept_without_the_authors_ids_and_classes(reader):
    _, page = laid_out(
        reader,
        f'<div id="content" class="top" style="border: 1px solid red"><o:p>{PROSE}</o:p></div>'
        '<table><tr><td colspan="2" onclick="a()">格</td></tr></table>'
        '<svg viewBox="0 0 9 9"><path id="p" d="M0 0h9"/><use href="#p" fill="red"/><g id="g"/><use href="#g"/></svg>',
    )
    assert page.css_first(".layout > section").html.startswith('<section style="border:1px solid red;"><span>')
    assert page.css_first(".layout td").attributes == {"colspan": "2"}
    of_path, of_group = page.css(".layout use")
    assert of_path.attributes == {"href": "#" + page.css_first(".layout path").id, "style": "fill:red;"}
    assert of_group.attributes == {}


def test_cards_posts_and_formulas_without_a_drawing_look_as_in_styled(reader):
    card = '<p style="color: red"><mpvoice name="第一讲" voice_encode_fileid="A1"></mpvoice>后文</p>'
    _, page = laid_out(reader, f'{PROSE}{card}<p>速度<span data-formula="v=7"></span></p>')
    styled = LexborHTMLParser(reader.download(reader.articles().items[0].article_id, format="html").data)
    assert page.css_first("section > .ours a").html == styled.css_first("article > p a").html
    assert page.css_first(".layout > section").text().endswith("后文")
    assert page.css_first(".layout p .ours math")
    post = reader.import_page(current({"mid": 2, "item_show_type": 10, "content_noencode": PROSE})).article_id
    files = (reader.download(post, format="html", look=look).data for look in ("original", "styled"))
    assert len({LexborHTMLParser(file).body.html for file in files}) == 1


def test_saved_audio_plays_under_its_card_and_is_no_longer_said_to_be_lacking(reader, wechat):
    wechat.serve("https://res.wx.qq.com/voice/getvoice", b"ID3\4\0" + bytes(5) + (b"\xff\xfb\x90\0" + bytes(413)) * 9)
    _, page = laid_out(reader, f'{PROSE}<mpvoice name="第一讲" voice_encode_fileid="A1"></mpvoice>', media=True)
    assert Path(page.css_first(".layout .ours audio").attributes["src"]).is_file()
    assert "media-src 'self'" in page.css_first("meta[http-equiv]").attributes["content"]
    assert page.css(".closing") == []


def test_without_pictures_white_words_get_a_dark_ground_and_no_alt_text_stays(reader, wechat):
    result, page = laid_out(reader, PICTURES)
    assert "mmbiz" not in page.html
    assert "setapp" not in page.html
    assert "linear-gradient(#666,#666)" in page.css_first(".layout section").attributes["style"]
    assert "2 images were left out" in page.css_first(".closing").text()
    assert (result.images_saved, wechat.requests) == (0, [])


@pytest.mark.parametrize(
    ("options", "address", "saved"),
    [
        ({"include_images": True}, "https://mmbiz.qpic.cn/", 0),
        ({"include_images": True, "download_images": True}, "a.assets/00", 2),
        ({"embed_images": True}, "data:image/png;base64,", 2),
    ],
)
def test_a_background_follows_the_image_options_like_any_picture(reader, wechat, options, address, saved):
    wechat.serve(image_url("a"), picture())
    wechat.serve(image_url("back"), picture(colour="blue"))
    result, page = laid_out(reader, PICTURES, **options)
    assert page.css_first(".layout img").attributes["src"].startswith(address)
    assert f"background:url({address}" in page.css_first(".layout section").attributes["style"]
    assert (result.images_saved, result.images_failed, len(wechat.requests)) == (saved, 0, saved)
    if "download_images" in options:
        listed = json.loads(Path("a.assets/manifest.json").read_bytes())["images"]
        assert [each["file"] in page.html for each in listed] == [True, True]


def test_a_failed_background_is_counted_and_a_failed_picture_is_marked(reader):
    result, page = laid_out(reader, PICTURES, embed_images=True)
    assert (result.images_saved, result.images_failed) == (0, 2)
    assert page.css_first(".layout .ours a").text().startswith("【图片未下载")
    assert "2 images were not saved" in page.css_first(".closing").text()


def test_a_background_that_came_with_a_saved_page_is_kept(reader, wechat):
    inline = f"data:image/png;base64,{b64encode(picture()).decode()}"
    result, page = laid_out(reader, f'<p style="background: url({inline}) repeat">{PROSE}</p>', embed_images=True)
    assert inline in page.css_first(".layout p").attributes["style"]
    assert (result.images_saved, result.images_failed, wechat.requests) == (1, 0, [])


def test_a_picture_on_another_site_is_only_a_link_and_the_file_says_what_it_lacks(reader):
    foreign = '<img src="https://e.com/a.png">'
    moving = '<svg><rect><set attributeName="x" to="9" begin="click"/></rect></svg>'
    _, page = laid_out(reader, f"{PROSE}{foreign}<mp-common-new>{foreign}</mp-common-new>{moving}", include_images=True)
    assert page.css("img, set") == []
    assert len(page.css('.layout a[href="https://e.com/a.png"]')) == 2
    assert all(words in page.css_first(".closing").text() for words in ("2 items", "tapped"))


def test_the_web_page_gets_one_passage_with_the_outlines_headings_and_every_picture(reader, wechat):
    wechat.serve(image_url("back"), back := picture())
    cached = reader.import_page(article(f"<p>第1节的标题</p>{chapters(2)}{BACKDROP}"))
    (passage,) = reader.passages(cached.article_id, image_address=lambda name: f"/{name}", look="original")
    page = LexborHTMLParser(passage.html)
    assert [(each.id, each.tag, each.text()) for each in page.css("[role=heading]")] == [
        (f"block-{section.start_cursor}", "h2", section.title) for section in cached.sections_page.items[1:]
    ]
    assert page.css("[style]") == []
    address = page.css_first("[data-background]").attributes["data-background"]
    assert reader.image_file(cached.article_id, address[1:]) == (back, "image/png")
    with refused("invalid_argument", "look"):
        reader.passages(cached.article_id, image_address=str, look="fancy")


TAGS = "div section article main p h1 h2 li ul dd a b table tr td svg foreignObject math button object select form x"
SOUP = st.lists(st.sampled_from([f"<{end}{tag}>" for tag in TAGS.split() for end in ("", "", "/")]), max_size=14)


@settings(max_examples=400)
@given(SOUP)
def test_no_nesting_of_tags_gets_out_of_the_sheet_or_keeps_it_open(tags):
    stated = Metadata(title=None, account=None, author=None, published=None, kind="article", read_more_url=None)
    layout = read_layout(Snapshot(stated, html="<hr>" + "字".join(tags) + "字"))
    written = web_layout(layout.pieces, lambda _: ("", ""), lambda _: "<p>字</p>")
    page = LexborHTMLParser(f"<!DOCTYPE html><main><article><div>{written}<footer></footer></div></article></main>")
    assert page.css_first("main > article > div > .layout + footer")
    assert page.css_first(".layout").text().count("字") == page.body.text().count("字")
