import base64
import re
from email.message import EmailMessage

import pytest

from tests.support.pages import LINK, PROSE, article, current, image_url, picture
from tests.support.rendering import split
from tests.support.running import refused
from wechat_article_reader import to_markdown
from wechat_article_reader.core.domain.image_address import SAVED
from wechat_article_reader.core.wechat.page.extraction import read_page
from wechat_article_reader.core.wechat.page.saved import beside_among, pages_among, unpack

RED, BLUE, PIXEL = picture(), picture(colour="blue", kind="JPEG"), picture((1, 1))


def inline(data):
    return "data:image/png;base64," + base64.b64encode(data).decode()


def mhtml(page, parts=()):
    message = EmailMessage()
    message["From"], message["Subject"] = "<Saved by Blink>", "在阳台上种出第一茬小白菜的完整记录" * 2
    message.add_related(page, "text", "html", cte="quoted-printable", headers=[f"Content-Location: {LINK}"])
    for header, data in parts:
        message.add_related(data, "image", "png", headers=[header])
    return message.as_bytes()


def single_file(body, zone="+0800", style=""):
    return f"""<!DOCTYPE html> <html><!--
 Page saved with SingleFile \n url: {LINK} \n saved date: Thu Oct 09 2025 20:00:00 GMT{zone} (Somewhere)
--><meta charset=utf-8><style>{style}</style><body id=activity-detail><div id=js_article>
<h1 id=activity-name>标题</h1><em id=publish_time>2025年10月9日 16:53</em>
<div class=rich_media_content id=js_content>{body}</div></div>""".encode()


def shown(saved):
    """The bytes behind each picture that the body names, in order."""
    addresses = re.findall(r"""(?: src="|url\()([^")]+)""", read_page(saved.html).html)
    return [saved.images.get(address) for address in addresses]


def test_mhtml_with_a_folded_title_gives_its_page_address_and_pictures():
    body = f'<img data-src="{image_url("a")}" src="{image_url("a")}&amp;tp=webp"><img src="cid:b@blink">'
    parts = [(f"Content-Location: {image_url('a')}&tp=webp", RED), ("Content-ID: <b@blink>", BLUE)]
    saved = unpack(mhtml(article(body), parts))
    assert (saved.address, shown(saved), saved.images[image_url("a")]) == (LINK, [RED, BLUE], RED)


def test_mhtml_cut_anywhere_is_named_as_cut_off():
    whole = mhtml(article(), [(f"Content-Location: {image_url('a')}", RED)]).rstrip()
    for length in range(len("From:"), len(whole), 7):
        with refused("invalid_file", "cut off"):
            unpack(whole[:length])


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (b"X-Header: v\n" * 5_000, "not_an_article"),
        (b"MIME-Version: 1.0\nContent-Type: text/plain\n\nwords", "invalid_file"),
        (b"Content-Type: multipart/related; boundary=a\n" + b"\n--a\n" * 6_000, "too_large"),
        (b'Content-Type: multipart/related; a="' + b";" * 100_000, "too_large"),
        (
            b"".join(b"Content-Type: multipart/related; boundary=%d\n\n--%d\n" % (n, n) for n in range(2_000)),
            "too_large",
        ),
    ],
    ids=["only headers", "no page", "many parts", "long header", "deep parts"],
)
def test_a_message_that_is_no_saved_page_is_refused(reader, data, code):
    with refused(code):
        reader.import_page(data)


def test_singlefile_gives_its_source_and_each_way_in_which_it_holds_a_picture():
    green = picture(colour="green")
    empty = "data:image/svg+xml,<svg width=&quot;60&quot;><rect fill-opacity=&quot;0&quot;/></svg>"
    body = f"""<p>{PROSE}<p><img data-src="{image_url("a")}" src={inline(RED)}>
    <img src="{empty}" style="background-image:var(--sf-img-1)!important">
    <section style="height:300px;background-image:url(&quot;{inline(green)}&quot;)"></section>"""
    saved = unpack(single_file(body, style=f':root{{--sf-img-1: url("{inline(BLUE)}")}}'))
    assert (saved.address, shown(saved)) == (LINK, [RED, BLUE, green])
    assert [address.startswith(SAVED) for address in saved.images] == [False, True, True]
    assert b"base64" not in saved.html


@pytest.mark.parametrize("zone", ["+08:00", "-03:30"])
def test_a_time_that_the_browser_wrote_is_in_the_zone_that_singlefile_states(zone):
    assert read_page(single_file(PROSE, zone.replace(":", ""))).metadata.published == f"2025-10-09T16:53:00{zone}"


def test_a_singlefile_page_cut_anywhere_is_named_as_cut_off():
    whole = single_file(f"<p>{PROSE}<img src={inline(RED)}>")
    for length in range(len("<!DOCTYPE "), len(whole)):
        with refused("invalid_file", "cut off"):
            read_page(unpack(whole[:length]).html)


@pytest.mark.parametrize(
    "source",
    [inline(PIXEL), inline(picture((1, 1), kind="GIF")), "data:image/svg+xml,%3Csvg width='1px'%3E%3Cg/%3E", "data:,"],
)
def test_a_lazy_placeholder_is_no_picture(source):
    page = single_file(f'<img data-src="{image_url("a")}" src="{source}">')
    assert (unpack(page).images, unpack(page).html) == ({}, page)


@pytest.mark.parametrize("opening", [b"<body>", b'<body><div id="js_article"><script></script>'])
def test_a_picture_is_taken_from_any_page_that_holds_its_bytes(opening):
    assert shown(unpack(article(f'<img src="{inline(RED)}">').replace(b"<body>", opening))) == [RED]


def test_an_inline_picture_that_the_article_only_quotes_stays_text():
    page = single_file(f'<pre>&lt;img src="{inline(RED)}"&gt;</pre>')
    assert unpack(page).html == page


@pytest.mark.parametrize("source", ["./菜 园_files/640", "%E8%8F%9C%20%E5%9B%AD_files/640?x=1", "菜 园_files\\640"])
def test_a_complete_page_takes_its_pictures_from_its_folder(source):
    beside = beside_among({"存档/菜 园_files/640": RED}, "存档/菜 园.html")
    assert shown(unpack(article(f'<img src="{source}">'), beside)) == [RED]


@pytest.mark.parametrize(
    "source", ["../a.png", "b/../../a.png", "%2E%2E/a.png", "/a.png", "C:\\a.png", "file:///a.png"]
)
def test_a_path_out_of_the_folder_is_not_asked_for(source):
    def beside(path):
        return None if "%" in path else RED

    assert unpack(article(f'<img src="{source}">'), beside).images == {}


def test_a_file_that_is_no_picture_is_not_taken():
    assert unpack(article('<img src="notes.txt">'), {"notes.txt": b"private"}.get).images == {}


SWIPER = '<div id="img_list"><img src="a_files/0"><img src="a_files/0(1)"></div>'
FILES = {"a_files/0": RED, "a_files/0(1)": BLUE}


def test_an_image_post_takes_its_local_pictures_and_misses_those_that_are_gone():
    saved = unpack(article(SWIPER).replace(b"rich_media_content", b""), {"a_files/0": RED}.get)
    first, second = (address for address, _, _ in read_page(saved.html).pictures)
    assert (saved.images[first], second) == (RED, "a_files/0(1)")


def test_the_local_pictures_of_an_image_post_keep_the_addresses_that_its_script_states():
    stated = [{"cdn_url": image_url(name)} for name in "ab"]
    saved = unpack(current({"item_show_type": 8, "picture_page_info_list": stated}, SWIPER), FILES.get)
    assert [(url, saved.images[url]) for url, _, _ in read_page(saved.html).pictures] == [
        (image_url("a"), RED),
        (image_url("b"), BLUE),
    ]


def test_pages_are_found_in_subfolders_but_not_among_frames_or_hidden_files():
    pages = ["a/标题/index.html", "b/one.HTM", "old_files/two.mhtml"]
    others = ["b/one_files/saved_resource.html", "b/one_files/x/frame.html", "b/._one.html", ".trash/a.html", "a/b.png"]
    assert pages_among(others + pages) == pages


def test_a_link_that_the_browser_pointed_at_the_page_itself_is_no_link():
    body = f'<a href="{LINK}">甲</a><a href="{LINK}#top">乙</a><a href="{LINK}2">丙</a>'
    assert split(to_markdown(mhtml(article(body))))[1] == f"甲乙[丙]({LINK}2)"


def without_scripts(markup):
    head = '<meta property="og:title" content="短短的一句"><meta property="og:description" content="{}">'
    return mhtml(f"<html>{head.format('推荐语' * ('js_share' in markup))}{markup}</html>".encode())


def test_a_post_saved_before_its_scripts_ran_keeps_what_its_head_states():
    assert split(to_markdown(without_scripts('<p id="js_text_desc"></p>')))[1] == "短短的一句"
    card = '<div id="js_content"></div><span id="js_share_source" data-url="https://example.com/"></span>'
    assert split(to_markdown(without_scripts(card)))[1].startswith("推荐语")
    with refused("empty_article", "Allow scripts"):
        to_markdown(
            without_scripts('<div class="share_notice"><h1 id="js_text_title">题</h1><p id="js_text_desc"></p></div>')
        )


def test_a_video_post_saved_with_its_player_links_to_the_video():
    assert "vid=wxv_7)" in to_markdown(without_scripts('<div id="js_mpvedio"><span data-mpvid="wxv_7"></span></div>'))
