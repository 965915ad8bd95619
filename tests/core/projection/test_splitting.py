import re

import pytest

from tests.support.pages import article, img
from tests.support.rendering import markdown, render, squeezed
from wechat_article_reader.core.ingest.arrival import read_arrival
from wechat_article_reader.core.projection.blocks import Projection


def repeated(template, count=400):
    return "".join(template.format(n=n) for n in range(count))


LONG = {
    "prose": "<p>" + repeated("第{n}句有<b>加粗的几个字</b>和<a href='https://e.com/{n}'>链接</a>。") + "</p>",
    "one word": "<p><b>" + "*" * 9_000 + "</b></p>",
    "lines": "<p>" + repeated("- 第{n}行的文字<br>") + "</p>",
    "code": "<pre data-lang=c>" + repeated("    call({n});\n\n") + "</pre>",
    "one line of code": "<pre>" + "x" * 9_000 + "</pre>",
    "list": "<ol start=5>" + repeated("<li>第{n}项<ul><li>子项</li></ul></li>") + "</ol>",
    "one item": "<ul><li>" + repeated("这是很长的第{n}句话。") + "</li></ul>",
    "quote": "<blockquote>" + repeated("<p>第{n}段引文</p>") + "</blockquote>",
    "table": "<table><tr><th>头</th><th>头</th></tr>" + repeated("<tr><td>行{n}</td><td>值</td></tr>") + "</table>",
    "one cell": "<table><tr><th>头</th><th>头</th></tr><tr><td>a</td><td>" + "格" * 9_000 + "</td></tr></table>",
    "merged table": "<table>" + repeated("<tr><td colspan=2>行{n}&amp;</td><td>值</td></tr>") + "</table>",
    "wide table": "<table>" + ("<tr>" + repeated("<td>列{n}</td>", 1_500) + "</tr>") * 2 + "</table>",
    "pictures": "<ul>" + repeated("<li>" + img("{n}") + "</li>", 200) + "</ul>",
    "rules": "<blockquote>线" + "<hr>" * 2_000 + "</blockquote>",
}


def projected(name):
    return Projection(read_arrival(article(LONG[name])).content.document)


@pytest.mark.parametrize("name", LONG)
def test_a_long_node_becomes_valid_parts_that_join_again(name):
    projection = projected(name)
    parts = [block.with_images for block in projection.blocks]
    assert len(parts) > 1
    assert max(len(block.markdown(images)) for block in projection.blocks for images in (True, False)) <= 4_000
    whole = render(markdown(LONG[name]))
    assert squeezed("".join(render(part).text() for part in parts)).replace("头", "") == squeezed(whole.text()).replace(
        "头", ""
    )
    assert sum(len(render(part).css("img")) for part in parts) == len(whole.css("img")) == len(projection.images)
    assert projection.markdown(0, len(parts), True) == markdown(LONG[name])


def test_parts_end_at_natural_places_and_carry_what_they_need():
    def parts(name):
        return [block.with_images for block in projected(name).blocks]

    assert all(part.endswith("。") for part in parts("prose"))
    assert all(re.fullmatch(r"```c\n(\n*    call\(\d+\);\n+)+```", part) for part in parts("code"))
    assert all(part.startswith("| 头 | 头 |\n| --- | --- |\n| 行") for part in parts("table"))
    for part in parts("list"):
        number, item = re.match(r"(\d+)\. 第(\d+)项", part).groups()
        assert int(number) == int(item) + 5
