import random
from itertools import pairwise

import pytest

from tests.support.fixtures import BODIES
from tests.support.pages import PROSE, article, img, p
from tests.support.rendering import markdown, render, split, squeezed
from wechat_article_reader import to_markdown
from wechat_article_reader.core.domain.numbering import leading_number
from wechat_article_reader.core.wechat.converter import explain_outline, read_body
from wechat_article_reader.core.wechat.outline.weights import WEIGHTS
from wechat_article_reader.core.wechat.page.extraction import read_page

OUTLINES = [name for name in BODIES if name.startswith("outline/")]


def explained(body):
    return explain_outline(read_page(article(body)))


@pytest.mark.parametrize("name", OUTLINES)
def test_the_outline_changes_no_word(name):
    shown = render(markdown(BODIES[name])).text().replace("【图片】", "")
    assert squeezed(shown) == squeezed(render(BODIES[name]).text())


@pytest.mark.parametrize("seed", range(10))
def test_any_mix_of_looks_and_numbers_keeps_its_words_and_skips_no_level(seed):
    pick = random.Random(seed).choice
    looks = ["", "font-weight:bold", "font-size:20px", "font-weight:bold;text-align:center;color:#c00"]
    numbers = ["", "", "01", "02", "03", "一、", "二、", "三、", "（1）", "（2）", "（3）"]
    body = ""
    for _ in range(60):
        words = pick(numbers) + pick(["", "选种", "育苗", "结语", "水温不要太高。"])
        body += pick([p(words, pick(looks)), f"<h3>{words}</h3>"]) + pick(["", p(PROSE), p(PROSE), img("a")])
    shown = render(markdown(body))
    levels = [int(heading.tag[1]) for heading in shown.css("h1, h2, h3, h4, h5, h6")]
    assert levels[0] == 2
    assert all(2 <= level <= above + 1 for above, level in pairwise(levels))
    assert squeezed(shown.text()) == squeezed(render(body).text())


def test_a_long_gallery_keeps_its_tagged_titles():
    titles = [f"第{number}块田" for number in range(1, 21)]
    shown = render(markdown("".join(f"<h2>{title}</h2>{img('a')}" for title in titles)))
    assert [heading.text() for heading in shown.css("h2")] == titles


def test_a_tag_on_nearly_every_line_marks_no_heading():
    stanza = "".join(f"<h3>{words}</h3>" for words in ("北坡的枫树最先变红", "早上的光线最好", "沿着溪水往上走"))
    assert "#" not in markdown(f"{stanza}{img('a')}<h3>山里正好看</h3>{p(PROSE)}" + stanza * 3)


def test_a_numbered_list_of_one_item_keeps_its_number_as_a_heading():
    body = "".join(
        f'<ol start="{n}"><li><b>{title}</b></li></ol>{p(PROSE)}' for n, title in enumerate(["选种", "育苗"], 1)
    )
    assert [heading.text() for heading in render(markdown(body)).css("h2")] == ["1. 选种", "2. 育苗"]


def test_a_picture_that_opens_a_mini_program_keeps_its_caption():
    linked = f'<p style="text-align:center"><a data-miniprogram-nickname="订座" href="">{img("a")}</a></p>'
    for below, caption in ((p("▲ 晒场"), "▲ 晒场"), ("", "")):
        picture = read_body(read_page(article(p(PROSE) + linked + below + p(PROSE)))).nodes[1]
        assert picture.runs[0].image.caption == caption


def test_only_inferred_headings_are_noted():
    assert split(to_markdown(article(BODIES["outline/found--bold"])))[0]["notes"] == ["headings_inferred"]
    assert split(to_markdown(article(f"{p(PROSE)}<h2>甲</h2>{p(PROSE)}")))[0]["notes"] == []


@pytest.mark.parametrize("name", [name for name in OUTLINES if "rule--" in name])
def test_the_explanation_names_the_feature_that_decided(name):
    feature = name.partition("--")[2]
    _, weight, why = WEIGHTS[feature]
    assert (feature, why, weight > 0) in {(line.rule, line.why, bool(line.level)) for line in explained(BODIES[name])}


def test_a_reason_never_speaks_against_its_verdict():
    lines = [line for name in OUTLINES for line in explained(BODIES[name])]
    assert [line for line in lines if (WEIGHTS[line.rule][1] > 0) != bool(line.level)] == []


def test_the_explanation_lists_the_candidates_in_order_and_no_ordinary_text():
    lines = explained(BODIES["outline/found--a-list-inside-a-count"])
    assert [(line.text, line.level, line.rule) for line in lines] == [
        ("1. 选种", 2, "number"),
        ("1. 看颜色", None, "weak-look"),
        ("2. 称重量", None, "weak-look"),
        ("2. 育苗", 2, "number"),
        ("3. 移栽", 2, "number"),
    ]


@pytest.mark.parametrize("mark", [*"③❸➂➌⓷⑶⒊㈢㊂Ⅲ", "3\ufe0f\u20e3", "3、", "三、", "（叁）", "Part three ", "C."])
def test_three_is_read_however_it_is_written(mark):
    number = leading_number(f"{mark}移栽")
    assert (number.value, number.alone) == (3, False)
    assert leading_number(mark.strip()).alone


@pytest.mark.parametrize(
    "text", ["第三，移栽", "第三、移栽", "第三个原因：水", "第三重能力，是耐心", "误区三：水", "实战 3：水"]
)
def test_three_is_read_among_words(text):
    assert leading_number(text).value == 3


@pytest.mark.parametrize(("text", "value"), [("⓬ 收割", 12), ("㉑ 收割", 21), ("2、66%的苗", 2), ("二十一、收割", 21)])
def test_a_number_ends_where_its_words_begin(text, value):
    assert leading_number(text).value == value


@pytest.mark.parametrize(
    "text",
    ["3 月的雨", "2024年", "10:30 出发", "一年之计", "第二天，下雨了", "图表1：收成", "星期一：休息", "上午9:30"],
)
def test_a_date_or_an_amount_is_no_number(text):
    assert leading_number(text) is None


def test_a_series_of_long_tagged_headings_stays():
    titles = [
        f"{season}到来之前我们要把阳台上的每一个花盆都搬下来换上新土再一棵一棵检查根须有没有烂掉或者生虫"
        for season in "春夏秋冬"
    ]
    shown = render(markdown("".join(f"<h2>{title}</h2>{p(PROSE * 3)}" for title in titles)))
    assert [heading.text() for heading in shown.css("h2")] == titles


def test_a_plain_line_that_repeats_a_heading_is_none():
    body = "<p>第1节的标题</p>" + "".join(f"<h2>第{n}节的标题</h2>{p(PROSE) * 3}" for n in range(2))
    assert [each.tag for each in render(markdown(body)).css("h2, h3")] == ["h2", "h2"]
