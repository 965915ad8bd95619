import pytest
from selectolax.lexbor import LexborHTMLParser

from tests.support.fixtures import BODIES, expected
from tests.support.pages import PROSE, article, p
from tests.support.rendering import markdown, render, split, squeezed
from wechat_article_reader import to_markdown
from wechat_article_reader.core.domain.numbering import leading_number
from wechat_article_reader.core.wechat.body.walk import Walk
from wechat_article_reader.core.wechat.outline import headings
from wechat_article_reader.core.wechat.outline.looks import body_of
from wechat_article_reader.core.wechat.outline.rules import RULES

each_rule = pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.name)


def explained(body):
    walk = Walk()
    walk.read(LexborHTMLParser(body).body)
    return headings.explain_headings(walk.flow.entries, walk.flow.quoted, body_of(walk.flow.entries), "")


@pytest.mark.parametrize("name", [name for name in BODIES if name.startswith("outline/")])
def test_the_outline_changes_no_word(name):
    assert squeezed(render(markdown(BODIES[name])).text()) == squeezed(render(BODIES[name]).text())


def test_only_inferred_headings_are_noted():
    assert split(to_markdown(article(BODIES["outline/found--bold"])))[0]["notes"] == ["headings_inferred"]
    assert split(to_markdown(article(f"{p(PROSE)}<h2>甲</h2>{p(PROSE)}")))[0]["notes"] == []


@each_rule
def test_a_rule_decides_its_own_example(rule):
    [line] = {line for line in explained(BODIES[f"outline/rule--{rule.name}"]) if line.text == rule.example}
    assert (line.rule, line.why, line.level is not None) == (rule.name, rule.why, rule.takes)


@each_rule
def test_without_a_rule_its_fixture_gets_another_outline(rule, monkeypatch):
    name = f"outline/rule--{rule.name}"
    assert markdown(BODIES[name]) == expected(name)
    monkeypatch.setattr(headings, "RULES", [other for other in RULES if other is not rule])
    assert markdown(BODIES[name]) != expected(name)


def test_the_explanation_lists_the_candidates_in_order_and_no_ordinary_text():
    lines = explained(BODIES["outline/found--a-list-inside-a-count"])
    assert [(line.text, line.level, line.rule) for line in lines] == [
        ("1. 选种", 2, "look"),
        ("1. 看颜色", None, "weak-look"),
        ("2. 称重量", None, "weak-look"),
        ("2. 育苗", 2, "look"),
        ("3. 移栽", 2, "look"),
    ]


@pytest.mark.parametrize("mark", [*"③❸➂➌⓷⑶⒊㈢㊂Ⅲ", "3\ufe0f\u20e3", "3、", "三、", "（叁）", "Part three ", "C."])
def test_three_is_read_however_it_is_written(mark):
    number = leading_number(f"{mark}移栽")
    assert (number.value, number.alone) == (3, False)
    assert leading_number(mark.strip()).alone


@pytest.mark.parametrize(("text", "value"), [("⓬ 收割", 12), ("㉑ 收割", 21), ("2、66%的苗", 2), ("二十一、收割", 21)])
def test_a_number_ends_where_its_words_begin(text, value):
    assert leading_number(text).value == value


@pytest.mark.parametrize("text", ["3 月的雨", "2024年", "10:30 出发", "一年之计"])
def test_a_date_or_an_amount_is_no_number(text):
    assert leading_number(text) is None
