"""What the styled look reads from a body, and how it is written as HTML and Markdown."""

import html
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from tests.support.pages import PROSE, article, img
from tests.support.rendering import markdown, render, split, squeezed
from wechat_article_reader.adapters.html.elements import Markup
from wechat_article_reader.core.domain.colours import DARK_PAGE, WHITE, contrast, from_hex
from wechat_article_reader.core.domain.document import Formula, Heading, Table, TextStyle, plain, runs_in
from wechat_article_reader.core.export.looks import counted_nodes_for, nodes_for
from wechat_article_reader.core.ingest.arrival import read_arrival
from wechat_article_reader.core.projection.inline import remote
from wechat_article_reader.core.projection.markdown import joined

RED = TextStyle("#cc0000")


def content_of(body):
    return read_arrival(article(f"<p>{PROSE}</p>{body}<p>{PROSE}</p>")).content


def styled(body):
    return nodes_for(content_of(body), "styled")[1:-1]


def styles(body):
    return {run.text: run.style for run in runs_in(styled(body)) if run.style}


def shares(body):
    """For each node, the share of each of its pictures, in hundredths."""
    rows = ([run.image.share for run in runs_in([node]) if run.image] for node in styled(body))
    return [[share and round(share * 100) for share in row] for row in rows]


def box(css, *content):
    return f'<section style="{css}">{"".join(content)}</section>'


def span(css, words="重点"):
    return f'<span style="{css}">{words}</span>'


def photo(css="width:100%", width=1080):
    return img("a", f'data-w="{width}" style="{css}"')


def tex(source):
    return f'<span data-formula="{html.escape(source)}"></span>'


CAPTIONED = box("display:flex", *(box("flex:1", photo(), f"<center>{name}</center>") for name in ("苍鹭", "白鹭")))


@pytest.mark.parametrize(
    ("markup", "style"),
    [
        (span("color: rgb(204, 0, 0)"), RED),
        (span("COLOR:#C00 !important; color: blue"), RED),
        ('<font color="#c00">重点</font>', RED),
        (span("color: navy", f"<b>{span('color: inherit')}</b>"), TextStyle("#000080")),
        (span("color: #888"), TextStyle("#888888")),
        (span("background: #c00; color: white"), TextStyle("#ffffff", "#cc0000")),
        (span("background-color: rgba(255, 255, 0, .4)"), TextStyle("#000000", "#ffff99")),
        (span("background: linear-gradient(transparent 60%, #ff0 60%)"), TextStyle("#000000", "#ffff00")),
        (span("background: linear-gradient(#c00, #00c); -webkit-background-clip: text; color: transparent"), RED),
        ("<u>重点</u>", TextStyle(underline=True)),
        (span("text-decoration: underline", span("color: #c00")), RED._replace(underline=True)),
        (span("color: #3f3f3f; background: rgb(254, 254, 254)"), None),
        (f'<a href="https://e.com/" style="color: #c00">{span("")}</a>', None),
        (f"<code>{span('color: #c00; background: #eee')}</code>", None),
    ],
)
def test_words_keep_the_style_that_sets_them_apart(markup, style):
    assert styles(f"<p>前面{markup}后面。</p>") == ({"重点": style} if style else {})


def test_the_colour_of_a_whole_article_is_not_emphasis():
    assert styles(box("color: #245f9e", f"<p>{PROSE * 6}{span('color: #c00')}</p>")) == {"重点": RED}


def test_a_formula_in_markdown_keeps_no_colour_that_would_vanish():
    stated = r"\color{white}a\textcolor{#000}{b}\pi\color[RGB]{255,255,255}c\color{Yellow}d\color{red}e"
    assert joined(styled(f"<p>即{tex(stated)}</p>"), remote) == r"即$a {b}\pi c\color{#8c8c00}d\color{red}e$"
    boxed = r"\colorbox{black}{\color{white}a}"
    assert plain(styled(f"<p>即{tex(boxed)}</p>")[0]) == f"即{boxed}"


def test_words_from_a_dark_box_can_be_read_on_a_light_page_and_a_dark_one():
    words = "白字" + span("color: #ccc", "灰字") + span("color: yellow") + tex(r"\color{white}x\color{blue}y")
    nodes = styled(box("background: #123; color: #fff", f"<p>{words}</p>"))
    assert [run.text for run in runs_in(nodes) if run.style] == ["重点"]
    markup = "".join(Markup(str).blocks(nodes))
    colours = re.findall(r'"color:(#\w+)(?:;color:light-dark\(#\w+,(#\w+)\))?"', markup)
    assert len(colours) == 2
    assert "#ffffff" not in markup.lower()
    for light, dark in colours:
        assert min(contrast(from_hex(light), WHITE), contrast(from_hex(dark or light), DARK_PAGE)) >= 3


def test_a_style_goes_to_its_own_words_where_the_same_words_come_again():
    listing = "".join(f'<p style="font-family: Menlo">{line}</p>' for line in ("a = 重点();", "b = 2;"))
    body = f"{listing}<p>重点</p><p hidden>重点</p><p>{span('color: #c00')}<sup>[1]</sup></p><p>[1] https://e.com/a</p>"
    runs = list(runs_in(styled(body)))
    assert [run.style for run in runs if run.text == "重点"] == [None, RED]
    assert "https://e.com/a" in [run.link for run in runs]


def test_lines_and_pictures_keep_their_side():
    body = (
        f"{box('text-align: center', '<p>居中。</p>', '<p style=text-align:justify>两端。</p>')}"
        '<p align="right">落款。</p>'
        f"<p>{span('text-align: center', '行内无效。')}</p>{box('width: 40%; margin: 0 auto', photo())}"
        f"<p>{photo('width: 40%')}</p><figcaption>图一</figcaption>{box('width: 40%; margin-left: auto', photo())}"
    )
    assert [node.align for node in styled(body)] == ["center", None, "right", None, "center", "left", "left", "right"]


@pytest.mark.parametrize(
    ("body", "wanted"),
    [
        (photo("", 2000) + photo("", 338), [[100], [50]]),
        (box("width: 50%; padding: 0 10%", photo("width: calc(100% - 68px)")), [[20]]),
        (img("a", "") + photo("width: 0"), [[None], [None]]),
        (box("display: flex; flex-flow: row wrap", box("width: 33.3%", photo()) * 9), [[33, 33, 33]] * 3),
        (box("display: flex", box("flex: 2", photo()), box("flex: 1", photo())), [[67, 33]]),
        (box("display: flex", photo(), photo()), [[50, 50]]),
        (box("display: flex; flex-direction: column", photo("width: 40%") * 2), [[40], [40]]),
        (box("display: grid; grid-template-columns: repeat(2, 1fr)", photo() * 4), [[50, 50]] * 2),
        (box("float: left; width: 49%", photo()) + box("float: right; width: 49%", photo()), [[49, 49]]),
        (f"<p>{photo('width: 40%') * 3}</p>", [[40, 40], [40]]),
        (f"<p>{photo('width: 40%')}<br>{photo('width: 40%')}</p>", [[40], [40]]),
        (f"<p>{photo('width: 40%')} → {photo('width: 40%')}</p>", [[40, 40]]),
        (f"<table><tr><td>{photo()}<td>{photo()}</table>", [[50, 50]]),
        (box("width: 50%", photo()) + box("width: 20%; margin: -150px 0 0 auto", photo()), [[50, 20]]),
        (
            box("overflow-x: auto; white-space: nowrap", box("display: inline-block; width: 80%", photo()) * 2),
            [[80]] * 2,
        ),
        (box("display: flex", box("width: 30%", photo()), box("flex: 1", PROSE)), [[30], []]),
    ],
)
def test_pictures_keep_their_share_of_the_column_and_their_rows(body, wanted):
    assert shares(body) == wanted


def test_an_icon_returns_to_its_sentence_but_not_to_a_heading():
    icon = photo("width: 24px")
    *_, heading, sentence = styled(f"<h2>{icon}标题</h2><p>{icon}{PROSE}{icon}</p>")
    assert (type(heading), plain(heading), plain(sentence)) == (Heading, "标题", f"\ufffc{PROSE}\ufffc")


def test_pictures_in_a_row_keep_their_own_captions():
    (table,) = styled(CAPTIONED)
    assert isinstance(table, Table)
    assert [(plain(cell), cell.share) for cell in table.children[0].children] == [
        ("\ufffc\n苍鹭", 0.5),
        ("\ufffc\n白鹭", 0.5),
    ]


def test_a_row_without_its_pictures_is_ordinary_text(reader):
    name = reader.import_page(article(CAPTIONED)).article_id
    text = split(Path(reader.export(name, "a.md", look="styled").path).read_text(encoding="utf-8"))[1]
    assert text == '<p style="text-align:center">苍鹭</p>\n\n<p style="text-align:center">白鹭</p>'


def test_the_web_page_gets_styles_that_its_policy_allows_at_the_same_cursors(reader):
    name = reader.import_page(article(f"<p>前{span('color: #c00')}。</p>{CAPTIONED}<p>{PROSE}</p>")).article_id
    passages = reader.passages(name, image_address=str, look="styled")
    assert [(each.start_cursor, each.end_cursor) for each in passages] == [(0, 1), (1, 5), (5, 6)]
    page = LexborHTMLParser("".join(each.html for each in passages))
    assert not page.css("[style]")
    assert page.css_first("span").attributes["data-style"].startswith("color:#cc0000")
    assert [each.attributes["data-style"] for each in page.css(".side-by-side > div")] == ["width:50%"] * 2


def test_markdown_has_the_styles_only_on_request(reader):
    body = (
        f"<p>前<b>{span('color: #e55', 'a*b*')}</b><mark>亮</mark><u>线</u>。</p><center>{photo('width: 50%')}</center>"
    )
    name = reader.import_page(article(body)).article_id
    written = {
        look: split(Path(reader.export(name, f"{look}.md", include_images=True, look=look).path).read_text("utf-8"))[1]
        for look in (None, "styled")
    }
    assert written[None] == markdown(body)
    assert not re.search("style|width|<u>|<mark", written[None])
    assert written["styled"].startswith(
        '前<strong><span style="color:#ee5555">a&#42;b&#42;</span></strong>'
        '<mark style="background-color:#ffff00;color:#000000">亮</mark><u>线</u>。\n\n'
        '<p style="text-align:center"><img '
    )
    assert written["styled"].endswith(' width="338"></p>')


def test_a_centred_formula_stays_markdown():
    assert joined(styled(f"<center>当{tex('x^2')}时。</center>"), remote) == "当$x^2$时。"


_SYNTAX = [*"*_`~$=%#[]()<>\\|!&^ 字a", "<%", "<b>", "&amp;", "https://e.com/a_b", "1. ", "www.e.com"]
_WORDS = st.lists(st.sampled_from(_SYNTAX), min_size=1, max_size=4).map("".join).map(html.escape)
_LOOKS = [
    "",
    "color:#c00",
    "background:#ff0",
    "text-decoration:underline",
    "font-weight:bold;color:blue",
    "font-weight:bold",
]
_LINES = st.lists(st.builds(span, st.sampled_from(_LOOKS), _WORDS), min_size=1, max_size=5).map("".join)


@given(_LINES, st.sampled_from(["<p>{}</p>", "<center>{}</center>", "<h2 align=center>{}</h2>", "<ul><li>{}</ul>"]))
def test_styled_markdown_shows_exactly_the_words(line, block):
    nodes = styled(block.format(line))
    text = joined(nodes, remote)
    assert squeezed(render(text).text()) == squeezed("".join(map(plain, nodes)))
    assert "<%" not in text


_NAMES = "color background width max-width min-width margin padding flex display grid-template-columns gap float"
_VALUES = [
    "", "0", "-5px", "999999%", "1e999px", "calc(1px", "auto", "flex", "grid", "table-cell", "inline-block", "left",
    "rgb(1e999,0,0)", "hsl(-9,999%,-1%)", "rgb(none 0 0)", "#12", "0fr 0fr", "repeat(0, 1fr)", "red&quot;><b", "²",
]  # fmt: skip
_CSS = st.dictionaries(st.sampled_from(_NAMES.split()), st.sampled_from(_VALUES), max_size=4).map(
    lambda declared: ";".join(map(":".join, declared.items()))
)
_BODIES = st.recursive(
    st.just("几个字") | st.builds(photo, _CSS),
    lambda inner: st.builds(lambda css, content: box(css, *content), _CSS, st.lists(inner, min_size=1, max_size=3)),
    max_leaves=8,
)


@given(_BODIES)
def test_no_style_changes_the_words_or_the_pictures(body):
    content = content_of(body)
    nodes, counts = zip(*counted_nodes_for(content, "styled"), strict=True)
    assert sum(counts) == len(content.document.nodes)
    assert squeezed("".join(map(plain, nodes))) == squeezed("".join(map(plain, content.document.nodes)))
    assert all(0 < (run.image.share or 1) <= 1 for run in runs_in(nodes) if run.image)


def test_an_export_puts_no_formula_inside_an_html_table_and_reading_is_as_before(reader):
    body = (
        f"<table><tr><td colspan=2>公式<td>注<tr><td rowspan=2>面积<td>{tex('|x|^2')}<td><ol><li>甲<li>乙</ol>"
        "<tr><td>丙<td><pre>a = 1</pre></table>"
    )
    assert markdown(body).split("\n") == [
        "| 公式 |  | 注 |",
        "| --- | --- | --- |",
        r"| 面积 | $\|x\|^2$ | 1. 甲<br>2. 乙 |",
        "| 〃 | 丙 | `a = 1` |",
    ]
    assert 'rowspan="2"' in reader.read(reader.import_page(article(body)).article_id).content_markdown


@pytest.mark.parametrize(
    ("source", "line"),
    [
        (r"\frac{a+b}{x^2}", "(a+b)/x<sup>2</sup>"),
        (r"\frac{1}{2a}+\frac12 x", "1/(2a)+(1/2)x"),
        (r"\sqrt{\mathbf{x}_i}<1", "√(x<sub>i</sub>)&lt;1"),
        (r"\begin{pmatrix}1&2\\3&4\end{pmatrix}", "(1 2; 3 4)"),
    ],
)
def test_a_formula_has_a_line_of_text_for_readers_without_mathml(source, line):
    page = LexborHTMLParser("".join(Markup(str, formula_fallback=True).blocks([Formula(source)])))
    assert page.css_first(".drawn math")
    assert page.css_first(".fallback").inner_html == line


@pytest.mark.parametrize(
    ("body", "wanted"),
    [
        ("<p>一年有<u>&nbsp; &nbsp;</u>季。</p>", "一年有＿＿季。"),
        ("<p>一年有<u>&nbsp;&nbsp;<b>四</b>&nbsp;&nbsp;</u>季。</p>", "一年有 **四** 季。"),
        ("<p><u>&nbsp;&nbsp;&nbsp;</u></p><p>正文。</p>", "正文。"),
    ],
)
def test_underlined_spaces_are_a_blank_only_beside_other_words(body, wanted):
    assert markdown(body) == wanted
