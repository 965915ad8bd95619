"""Generated article bodies: awkward text under nested marks, in lists, quotes, tables and code."""

import html

from hypothesis import strategies as st

from tests.support.pages import img

PIECES = [
    *"中文字ab1 ",
    *"，。：“”（）！、—…😀￥",
    *"*_`~[]()<>&\\|#+-=!.:$%\"'^{}",
    *("**", "~~", "1. ", "- ", "> ", "&amp;", "<b>", "](", "```", "---", "  ", "www.e.com", "https://e.com/a_b"),
    *("<%", "$=", "==", "%%", "[[", "#a", "[!", "……"),
]
LINKS = ["https://e.com/", "https://e.com/a(b", "https://e.com/?a=1&copy;=2|3", "https://e.com/中文*x*"]

words = st.lists(st.sampled_from(PIECES), min_size=1, max_size=6).map("".join)
marks = st.lists(st.sampled_from(["b", "b", "i", "s", "sup", "code"]), max_size=3, unique=True)


@st.composite
def runs(draw):
    text = html.escape(draw(words))
    if draw(st.integers(0, 5)) == 0:
        text = f'<a href="{html.escape(draw(st.sampled_from(LINKS)))}">{text}</a>'
    for tag in draw(marks):
        text = f"<{tag}>{text}</{tag}>"
    return text


def _wrapped(tag, parts):
    return "".join(f"<{tag}>{part}</{tag}>" for part in parts)


def _several(strategy, most=3):
    return st.lists(strategy, min_size=1, max_size=most)


inlines = _several(runs() | runs() | runs() | st.sampled_from(["<br>", img("a", "data-w=20")]), 6).map("".join)
code = _several(words).map(lambda lines: f"<pre><code>{'<br>'.join(map(html.escape, lines))}</code></pre>")
rows = st.lists(inlines, min_size=2, max_size=3).map(lambda cells: f"<tr>{_wrapped('td', cells)}</tr>")
tables = st.tuples(st.sampled_from(["", "<tr><td colspan=2>合并</td></tr>"]), _several(rows)).map(
    lambda parts: f"<table>{parts[0]}{''.join(parts[1])}</table>"
)
paragraphs = inlines.map(lambda text: f"<p>{text}</p>")


def _containers(inner):
    children = _several(inner).map("".join)
    lists = st.tuples(st.sampled_from(["ul", "ol", "ol start=9"]), _several(children))
    return children.map(lambda inside: f"<blockquote>{inside}</blockquote>") | lists.map(
        lambda parts: f"<{parts[0]}>{_wrapped('li', parts[1])}</{parts[0][:2]}>"
    )


headings = runs().map(lambda text: f"<h2>{text}</h2>")
blocks = st.recursive(paragraphs | paragraphs | code | tables | headings | st.just("<hr>"), _containers, max_leaves=5)
bodies = _several(blocks, 4).map("".join)
