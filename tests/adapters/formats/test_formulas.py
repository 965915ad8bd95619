"""A formula is drawn rightly or shown as TeX, in a browser, in Word and on a terminal."""

import re
import sys
from xml.etree.ElementTree import fromstring

import pytest
from selectolax.lexbor import LexborHTMLParser

from tests.support.pages import article
from tests.support.showcase import formula
from wechat_article_reader.adapters.documents.word_math import equation
from wechat_article_reader.adapters.html.mathml import mathml
from wechat_article_reader.cli.terminal import say_markdown


def rows(tex):
    """The text of each drawn row."""
    root = mathml(tex, block=True)
    return ["".join(row.itertext()).replace("\xa0", " ") for row in root.findall(".//mtr") or [root]]


@pytest.mark.parametrize(
    ("tex", "drawn"),
    [
        (r"\begin{aligned} a &= b \\ &= c \end{aligned}", ["a=b", "=c"]),
        (r"\begin{align} a &= b \\ c &= d \end{align}", ["a=b", "c=d"]),
        (r"\begin{split} a &= b \\[2ex] c &= d \end{split}", ["a=b", "c=d"]),
        (r"\begin{aligned}[t] a \end{aligned}", ["a"]),
        (r"a=b+c \\ d=e+f", ["a=b+c", "d=e+f"]),
        (r"a \newline b", ["a", "b"]),
        (r"a &= b \\ c &= d \tag{2}", ["a=b", "c=d(2)"]),
        (r"\text{p<0.05 max_len}", ["p<0.05 max_len"]),
        (r"50\%\!x", ["50%x"]),
    ],
)
def test_a_formula_is_drawn_with_its_rows_and_only_its_own_numbers(tex, drawn):
    assert rows(tex) == drawn


@pytest.mark.parametrize(
    "tex",
    [
        r"\unknown x",
        r"{a \\ b}",
        r"\left( a \\ b \right)",
        "50% + x",
        r"\eqref{a}",
        r"\def\a{b}\a",
        r"\hat" * 2_000 + " x",
    ],
    ids=lambda tex: tex[:20],
)
def test_what_would_be_drawn_wrongly_is_not_drawn(tex):
    assert mathml(tex, block=True) is None
    assert equation(tex, block=True) is None


def test_the_page_draws_formulas_in_a_merged_table_and_leaves_prices_alone(reader):
    cells = "<td>" + formula(r"a^2+\cancel{b}", "inline") + "</td><td>$5和$6</td>"
    body = f"<table><tr><td colspan=2>合并</td></tr><tr>{cells}</tr></table>" + formula(r"\no<b>")
    name = reader.import_page(article(body)).article_id
    page = LexborHTMLParser("".join(passage.html for passage in reader.passages(name, image_address=str)))
    assert [each.text() for each in page.css("math")] == ["a2+b"]
    assert page.css_first("td menclose .menclose-updiagonalstrike")
    assert page.css("td")[-1].text().strip() == "$5和$6"
    assert page.css_first(".formula code").text() == r"\no<b>"
    assert not page.css("[style]")


def shape(element):
    """Word's equation in short, as `f(num(a)den(b))`."""
    if element.tag == "r":
        return "".join(element.itertext()).strip("\u200b")
    return "" if element.tag.endswith("Pr") else f"{element.tag}({''.join(map(shape, element))})"


@pytest.mark.parametrize(
    ("tex", "wanted"),
    [
        (r"\frac ab", "f(num(a)den(b))"),
        (r"(1-t)^2", "sSup(e(d(e(1−t)))sup(2))"),
        (r"\sum_i^n (a+b)c = d", "nary(sub(i)sup(n)e(d(e(a+b))c))=d"),
        (r"\sqrt[3]x\hat y", "rad(deg(3)e(x))acc(e(y))"),
        (r"\begin{pmatrix}a&b\\c\end{pmatrix}", "d(e(m(mr(e(a)e(b))mr(e(c)e()))))"),
        (r"a) < \text{<&}", "a)<<&"),
    ],
)
def test_word_gets_its_own_shapes(tex, wanted):
    assert shape(fromstring(re.sub(r"\b[mw]:", "", equation(tex, block=False)))) == f"oMath({wanted})"


@pytest.mark.parametrize(
    "tex", [r"\begin{array}{c|c}a&b\end{array}", r"\prescript{a}{b}X", "(" * 3_000 + ")" * 3_000], ids=len
)
def test_a_shape_that_word_lacks_stays_tex(tex):
    assert mathml(tex, block=True) is not None
    assert equation(tex, block=True) is None


def test_a_terminal_shows_tex_as_it_is_written(capsys, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    say_markdown("**粗** $a*b*c$ 和 $\\{x\\}_1$\n\n$$\nx*y*z \\\\\nw\n$$\n\n$5 *和* $6")
    shown = re.sub(r"\x1b\[[\d;]*m", "", capsys.readouterr().out).split()
    assert " ".join(shown) == r"粗 $a*b*c$ 和 $\{x\}_1$ $$ x*y*z \\ w $$ $5 和 $6"
