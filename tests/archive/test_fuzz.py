"""Only our own errors may come out of the readers. For a long run add `--hypothesis-profile long`."""

from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st

from tests.core.wechat.test_page_kinds import share_card
from tests.support import fixtures, pages
from wechat_article_reader import ReaderError, to_markdown
from wechat_article_reader.core.domain.link import parse_link
from wechat_article_reader.core.ingest.arrival import read_arrival
from wechat_article_reader.core.projection.blocks import Projection
from wechat_article_reader.core.projection.sections import Outline

POST = {"item_show_type": 8, "content_noencode": "文字<a href='https://e.com'>链接</a>", "link": pages.long_link()}
SEEDS = [
    pages.article(link=pages.long_link()),
    pages.current(POST | {"picture_page_info_list": [{"cdn_url": pages.image_url("a"), "width": 9}]}),
    pages.current({"item_show_type": 10, "text_page_info": {"content_noencode": "文字"}}),
    share_card("<p>原文</p>"),
    pages.DELETED,
    b'Content-Type: multipart/related; boundary="b"\r\n\r\n--b\r\nContent-Type: text/html\r\n'
    b"Content-Transfer-Encoding: quoted-printable\r\nContent-Location: https://mp.weixin.qq.com/s/a\r\n\r\n"
    b"<div id=3Djs_content>=E5=AD=97</div>\r\n--b--\r\n",
]
BODIES = [body.encode() for body in fixtures.BODIES.values()]
MARKUP = (
    "< > </ /> <!-- --> = \" ' <script> </script> <div> </div> <table> <tr> <td> </td> <ul> <ol> <li> </li> <pre> "
    "<code> <h2> <b> <a <br> <svg> <blockquote> <template> <frameset> &#0; &#xD800; &#99999999; &nbsp; "
    "\0 \ufffc \u200d \u3000 ٣ ² ① 一、 01 9999999999999999999999 . % -1 1e999"
).split(" ")
SCRIPT = (
    "{ } [ ] , : ' \" \\ \\x \\ud800 \\x00 // || ? title: mid: link: text_page_info: picture_page_info_list: '1'*1"
).split()
LINK_PARTS = (
    "https:// mp.weixin.qq.com /s /s/ /mp/wappoc_appmsgcaptcha?target_url= ? & &amp; = __biz= &mid=1&idx=1 tempkey= "
    "signature= % %25 %ff %00 # ~ [ @ : 中 \ud800 İ"
).split()


@st.composite
def mutated(draw, seeds, pieces):
    data = draw(st.sampled_from(seeds))
    for _ in range(draw(st.integers(1, 6))):
        at = draw(st.integers(0, 10_000)) * 7 % (len(data) + 1)
        insert = draw(st.sampled_from(pieces).map(str.encode) | st.sampled_from(seeds) | st.binary(max_size=2))
        data = data[:at] + insert + data[at + draw(st.sampled_from([0, 0, 1, 8, 60])) :]
    return data


@given(st.lists(st.sampled_from(LINK_PARTS) | st.text(max_size=2), max_size=12).map("".join))
def test_a_link_is_refused_or_leads_to_wechat(text):
    with suppress(ReaderError):
        link = parse_link(f"mp.weixin.qq.com/{text.removeprefix('/')}")
        assert link.url.startswith("https://mp.weixin.qq.com/s")
        assert link.url.isascii()


@given(mutated(SEEDS, SCRIPT + MARKUP))
def test_a_mangled_page_is_refused_or_converted(page):
    with suppress(ReaderError):
        assert to_markdown(page).encode().startswith(b"---\n")


@given(mutated(BODIES, MARKUP))
def test_a_mangled_body_is_refused_or_projected(body):
    with suppress(ReaderError):
        projection = Projection(read_arrival(pages.article(body.decode(errors="ignore"))).content.document)
        assert all(len(block.with_images.encode().decode()) <= 4_000 for block in projection.blocks)
        assert all(section.start_cursor < section.end_cursor for section in Outline(projection).sections)
