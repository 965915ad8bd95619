"""The HTML export, its links and its coloured code."""

from base64 import b64decode
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from tests.support.pages import picture
from tests.support.showcase import CODE, TITLE, assert_in_order, showcase
from wechat_article_reader.adapters.html.elements import address
from wechat_article_reader.adapters.html.syntax_colours import coloured


def test_one_file_holds_the_text_and_the_pictures_as_they_came(reader, wechat):
    name = showcase(reader, wechat)
    data = Path(reader.export(name, "a.html", embed_images=True).path).read_bytes()
    page = LexborHTMLParser(data)
    assert_in_order(page.body.text())
    assert (page.css_first("title").text(), page.css_first("pre").text().rstrip()) == (TITLE, CODE)
    assert name.encode() in data[:1_000]
    assert not page.css("script")
    photo, tall = (image.attributes["src"].split(",") for image in page.css("img"))
    assert photo[0] == "data:image/webp;base64"
    assert b64decode(tall[1]) == picture((600, 4200), "blue")
    assert page.css_first(".caption").text() == "图一：说明"


@pytest.mark.parametrize(
    ("link", "strict"),
    [
        ("https://example.com/a?b=1&c=%20#d", "https://example.com/a?b=1&c=%20#d"),
        ("https://例子.com/路 |?x=[%]#a#b", "https://xn--fsqu00a.com/%E8%B7%AF%20%7C?x=%5B%25%5D#a%23b"),
        ("mailto:a@example.com", "mailto:a@example.com"),
        *(
            (link, None)
            for link in ("javascript:alert(1)", "file:///a", "http://", "http://a b/", "http://[", "http://a..b")
        ),
    ],
)
def test_a_link_is_made_strict_or_left_out(link, strict):
    assert address(link) == strict


@pytest.mark.parametrize(
    ("language", "code", "wanted"),
    [
        ("c", '#include "a" /* if\n*/ f(1)', {'"a"': "string", "/* if\n*/": "comment", "f": "name", "1": "number"}),
        ("Python", "if a // b: #备注", {"if": "keyword", "#备注": "comment"}),
        ("sql", "SELECT a -- 备注", {"SELECT": "keyword", "-- 备注": "comment"}),
        ("", "it's #fff --if http://a/in # 备注", {"# 备注": "comment"}),
        ("text", "if 1", {}),
    ],
)
def test_code_is_coloured_by_its_language(language, code, wanted):
    assert {text: kind for kind, text in coloured(code, language) if kind} == wanted


@given(st.text("\"'`\\/*#-<!> \nif1("), st.sampled_from(["", "c", "python", "sql", "html"]))
def test_colouring_changes_no_character(code, language):
    assert "".join(text for _, text in coloured(code, language)) == code
