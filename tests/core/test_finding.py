import pytest

from tests.support.pages import PROSE, article, img, p
from tests.support.running import refused

BODY = (
    p("他说：“<b>Ｄｅｅｐ Ｓｅｅｋ</b>很快，<a href='https://a.invalid/x_(y)'>见这里</a>。”")
    + "<h2>语言</h2>"
    + p("C 和 C# 里，<code>snake_case</code> 少见，x<sup>2</sup> 值 5 元，Straße。")
    + img("a")
    + "<ol><li>先做这个</li><li>再做那个</li></ol>"
    + "<table><tr><td>名称</td><td>价格</td></tr><tr><td>苹果</td><td>三元</td></tr></table>"
    + "<pre><code># 注释\n- 1. run()</code></pre>"
)


@pytest.fixture
def name(reader):
    return reader.import_page(article(BODY)).article_id


@pytest.mark.parametrize(
    ("text", "cursors"),
    [
        ("deepseek", [0]),
        ('他说:"**Deep\nSeek**很快,', [0]),
        ("很快，[见这里](https://a.invalid/x_(y))。", [0]),
        ("## 语言\n\nC 和", [1]),
        ("c#", [2]),
        ("`snake\\_case`", [2]),
        ("x<sup>2</sup>", [2]),
        ("STRASSE。\n\n[图 1]\n\n1. 先做这个\n2. 再做", [2]),
        ("| 名称 | 价格 |\n| --- | --- |\n| 苹果 |", [5]),
        ("```\n# 注释\n- 1. run()\n```", [6]),
        ("元", [2, 5]),
        ("$5", []),
        ("很慢", []),
        ("**", []),
    ],
)
def test_words_are_found_however_they_are_written(reader, name, text, cursors):
    found = reader.find(name, text)
    assert ([hit.cursor for hit in found.hits], found.total) == (cursors, len(cursors))


def test_all_that_an_agent_was_shown_is_found_as_a_quote(reader, name):
    assert reader.find(name, reader.open(name).text.partition("\n\n")[2]).total == 1


def test_a_hit_has_its_section_and_the_words_around_it(reader):
    name = reader.import_page(
        article("<h2>甲</h2>" + p(" ㍿ " * 50 + "前" * 24 + "名字" + "后" * 99) + p(PROSE))
    ).article_id
    (hit,) = reader.find(name, "名字").hits
    assert (hit.section_title, hit.snippet) == ("甲", f"…{'前' * 24}名字{'后' * 24}…")
    found = reader.find(name, "后", limit=3)
    assert (found.total, len(found.hits)) == (99, 3)


@pytest.mark.parametrize("text", ["", " \u200b", "字" * 10_001], ids=["empty", "blank", "long"])
def test_no_words_or_too_many_are_refused(reader, name, text):
    with refused("invalid_argument"):
        reader.find(name, text)


def test_a_quote_with_another_sign_is_not_confirmed_and_one_with_escaped_prices_is(reader):
    name = reader.import_page(article(p("增长 &gt;5%") + p("价格 $5 和 $6，<b>很贵</b>"))).article_id
    quotes = ("增长 >5%", "增长 <5%", "增长5%", r"价格 \$5 和 \$6，**很贵**")
    assert [reader.find(name, quote).total for quote in quotes] == [1, 0, 0, 1]


def test_a_section_is_told_from_another_by_its_signs(reader):
    name = reader.import_page(article(f"<h2>3. C++</h2>{p(PROSE)}<h2>4. C#</h2>{p(PROSE)}")).article_id
    assert reader.read(name, section="C#").section_title == "4. C#"
