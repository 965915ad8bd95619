import pytest

from tests.support.pages import PROSE, article, img, p
from tests.support.rendering import markdown, render, split, squeezed
from wechat_article_reader import to_markdown

TEXT = p(PROSE)
BOLD = "font-weight: bold;"
BIG = "font-weight: bold;font-size: 20px;"
BLUE = "color: rgb(0, 120, 200);"
CENTRE = "text-align: center;"


def sections(*lines):
    return TEXT + "".join(line + TEXT for line in lines)


def styled(style, *texts):
    return sections(*(p(text, style) for text in texts))


FOUND = {
    "bold": (styled(BOLD, "选种", "育苗"), ["## 选种", "## 育苗"]),
    "coloured and centred": (styled(BLUE + CENTRE, "选种", "育苗"), ["## 选种", "## 育苗"]),
    "larger": (styled("font-size: 1.2em;", "选种", "育苗"), ["## 选种", "## 育苗"]),
    "framed": (
        sections(*(f'<section style="border-left: 4px solid red">{p(text, BLUE)}</section>' for text in ("选种", "育苗"))),
        ["## 选种", "## 育苗"],
    ),
    "framed by a quote": (sections(*(f"<blockquote>{p(t, BOLD)}</blockquote>" for t in ("选种", "育苗"))), ["## 选种", "## 育苗"]),
    "one, if very strong": (styled(BIG + CENTRE, "选种"), ["## 选种"]),
    "two sizes": (sections(p("春", BIG), p("选种", BOLD), p("育苗", BOLD), p("夏", BIG)), ["## 春", "### 选种", "### 育苗", "## 夏"]),
    "numbered in plain text": (styled("", "一、选种", "（一）看", "（二）泡", "二、育苗"), ["## 一、选种", "### （一）看", "### （二）泡", "## 二、育苗"]),
    "decimal numbers": (styled(BOLD, "1 甲", "1.1 乙", "1.2 丙", "2 丁"), ["## 1 甲", "### 1.1 乙", "### 1.2 丙", "## 2 丁"]),
    "a closing beside numbers": (styled(BOLD, "一、选种", "二、育苗", "结语"), ["## 一、选种", "## 二、育苗", "## 结语"]),
    "number on its own line": (
        sections(*(p(f"Part {n}", BLUE) + p(text, BIG) for n, text in ((1, "选种"), (2, "育苗")))),
        ["## Part 1 选种", "## Part 2 育苗"],
    ),
    "number alone": (styled(BIG + CENTRE, "01", "02"), ["## 01", "## 02"]),
    "wrapped over two lines": (sections(p("种子的背后，", BIG) + p("是一年的收成", BIG), p("育苗", BIG)), ["## 种子的背后， 是一年的收成", "## 育苗"]),
    "before a break": (TEXT + "".join(p(f"<b>{t}</b><br>{PROSE}") for t in ("一、选种", "二、育苗")), ["## 一、选种", "## 二、育苗"]),
    "after a list of contents": (
        TEXT + "".join(p(t, BOLD) for t in ("一、甲", "二、乙", "三、丙")) + styled(BOLD, "一、甲", "二、乙", "三、丙").removeprefix(TEXT),
        ["## 一、甲", "## 二、乙", "## 三、丙"],
    ),
    "number under its words": (
        sections(*(p(text, BIG) + p(n, BLUE + BOLD) for n, text in (("01", "选种"), ("02", "育苗")))),
        ["## 选种 01", "## 育苗 02"],
    ),
    "an inner number under a heading": (sections(p("选种", BIG) + p("（1）"), p("育苗", BIG)), ["## 选种", "## 育苗"]),
    "number in a cell beside its words": (
        sections(*(f"<table><tr><td>{n}</td><td><b>{text}</b></td></tr></table>" for n, text in (("01", "选种"), ("02", "育苗")))),
        ["## 01 选种", "## 02 育苗"],
    ),
    "words that begin like a date": (styled(BOLD, "1. 选种", "2. 日常照看", "3. 年度总结"), ["## 1. 选种", "## 2. 日常照看", "## 3. 年度总结"]),
    "words that a call also uses": (
        sections(*(f"<h2>{text}</h2>" for text in ("请求转发", "扫码登录", "长按事件", "Publish/Subscribe"))),
        ["## 请求转发", "## 扫码登录", "## 长按事件", "## Publish/Subscribe"],
    ),
    "a count outweighs the words": (
        styled(BOLD, "一、选种", "二、扫码关注的套路", "三、等啊等……"),
        ["## 一、选种", "## 二、扫码关注的套路", "## 三、等啊等……"],
    ),
    "counted tags, whatever they look like": (
        sections('<h3 style="color:#999">1. 先选种。</h3>', '<h3 style="color:#999">2. 再育苗</h3>' + p("——从温水开始")),
        ["## 1. 先选种。", "## 2. 再育苗"],
    ),
    "tags that skip levels": (sections("<h1>甲</h1>", "<h4>乙</h4>", "<h1>丙</h1>"), ["## 甲", "### 乙", "## 丙"]),
    "tags that start deep": (sections("<h3>甲</h3>", "<h2>乙</h2>"), ["## 甲", "## 乙"]),
}  # fmt: skip

NONE = {
    "bold sentences": styled(BOLD, "水温不要太高。", "记得盖上湿布！", "一定要耐心", "别忘了，每天看一眼。"),
    "one bold line": styled(BOLD, "一定要耐心"),
    "colour alone": styled(BLUE, "一定要耐心", "每天看一眼"),
    "captions": sections(*(img(n) + p(f"图{n}：种子", BOLD + CENTRE) for n in (1, 2))),
    "bold captions without numbers": sections(
        *(img(n) + p(t, BOLD + CENTRE) for n, t in enumerate(("田里的苗", "晒场")))
    ),
    "a caption in a tag": sections(img("a") + '<h2 style="font-size: 12px;color: #999">田里的苗</h2>'),
    "bylines": sections("<h2>作者 | 某人</h2>", p("编辑：某人", BIG), p("来源：某报", BIG)),
    "calls to follow": sections("<h2>点击上方蓝字关注我们</h2>", p("长按识别二维码", BIG), p("· END ·", BIG)),
    "pull quotes": styled(BIG + CENTRE, "“种地的人最懂得等待”", "“没有哪一年的天气相同”"),
    "a verse": sections("".join(p(line, BOLD + CENTRE) for line in ("春种一粒", "秋收万颗", "四海闲田"))),
    "contents in tags": sections("<h2>一、甲</h2><h2>二、乙</h2><h2>三、丙</h2>"),
    "prose in a tag": sections(f"<h2>{PROSE}</h2>"),
    "speakers": styled(BOLD, "记者：", "农户：", "记者：", "农户："),
    "many speakers": styled(BOLD, "记者：", "甲：", "乙：", "记者：", "丙：", "甲："),
    "labels above tables": styled(BOLD + CENTRE, "表1 历年收成", "图表2：雨量", "图 3-1 田块"),
    "lead-ins": styled(BOLD, "代码如下：", "结果如图所示"),
    "a plain numbered list": styled("", "1. 选种", "2. 育苗"),
    "nothing under them": TEXT + p("福利", BIG) + p("限时") + p("速领", BIG),
    "recommended links": sections(*(p(f'<a href="https://e.com/{n}">另一篇{n}</a>', BOLD) for n in (1, 2))),
}


@pytest.mark.parametrize("name", FOUND)
def test_headings_are_found_with_no_word_changed(name):
    body, expected = FOUND[name]
    text = markdown(body)
    assert [line for line in text.split("\n") if line.startswith("#")] == expected
    assert squeezed(render(text).text()) == squeezed(render(body).text())


@pytest.mark.parametrize("name", NONE)
def test_these_are_not_headings(name):
    assert render(markdown(NONE[name])).css("h1,h2,h3,h4,h5,h6") == []


def test_only_inferred_headings_are_noted():
    assert split(to_markdown(article(FOUND["bold"][0])))[0]["notes"] == ["headings_inferred"]
    assert split(to_markdown(article(sections("<h2>甲</h2>"))))[0]["notes"] == []
