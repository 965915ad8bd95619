"""What a longer body costs, and what it costs to refuse one that is past a limit.

Words on the command line choose among the bodies: `python -m benchmarks.limits nested link`.
"""

import gc
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from benchmarks.measuring import peak_megabytes, show
from tests.core.wechat.test_limits import BODIES
from tests.support import fixtures
from tests.support.pages import article, img
from wechat_article_reader import to_markdown
from wechat_article_reader.adapters.html.syntax_colours import coloured
from wechat_article_reader.core.export.looks import nodes_for
from wechat_article_reader.core.ingest.arrival import read_arrival
from wechat_article_reader.core.projection.blocks import Projection

CONVERT = """
import pathlib, sys, time
from wechat_article_reader import errors, to_markdown
page, started = pathlib.Path(sys.argv[1]).read_bytes(), time.perf_counter()
try:
    to_markdown(page)
except errors.TooLarge:
    sys.exit(str(time.perf_counter() - started))
"""
MONO = "font-family: Menlo; white-space: pre"
LONG_LINK = "https://e.com/" + "x" * 1_700
WORDS = "这是一段写在最里层的话。"
MIXED = "".join(f"<section>{each}</section>" for each in fixtures.BODIES.values())


def repeated(unit, before="", after=""):
    return lambda count: before + unit * count + after


def nested(opening, closing, before="", after=""):
    """Each level has words of its own, so that reading a level's whole content again would be quadratic."""
    return lambda count: before + (opening + WORDS) * count + closing * count + after


# Each shape, and the larger of the two counts at which it is timed. A long node is also cut into blocks, and a body of
# many tags is also scanned, so the counts put both bodies on the same side of those steps.
SHAPES = {
    "mixed body": (repeated(MIXED), 10),
    "paragraphs after <svg><title/>": (repeated("<p>x</p>", "<svg><title/></svg>"), 24_000),
    "<p><span>x</p>": (repeated("<p><span>x</p>"), 12_000),
    "<p><b>x</p>": (repeated("<p><b>x</p>"), 12_000),
    "<li><span>x": (repeated("<li><span>x", "<ul>", "</ul>"), 12_000),
    "address before )": (repeated(")", "https://e.com/a"), 200_000),
    "address before ).": (repeated(").", "https://e.com/a"), 100_000),
    "bold addresses": (repeated("https://e.com/a）", "<b>", "</b>字"), 10_000),
    "spans in a paragraph": (repeated("<span>几个字</span>", "<p>", "</p>"), 60_000),
    "marks in a paragraph": (repeated("<b>字：</b>字<i>字</i>", "<p>", "</p>"), 5_000),
    "emoji and labels in a paragraph": (repeated('字<img src="a.png">', "<p>", "</p>"), 10_000),
    "spaces in fixed width": (repeated(" ", '<p style="font-family: Menlo">a', "b</p>"), 200_000),
    "== in a paragraph": (repeated("==", "==a"), 100_000),
    "# and digits": (repeated("1", "<p>#", "</p>"), 200_000),
    "^ and letters": (repeated("^a", "<p>", "。</p>"), 50_000),
    "lines in fixed width": (repeated('<p style="font-family: Menlo">a = 1</p>'), 10_000),
    "a numbered box for each line": (
        lambda count: "".join(f'<p style="display: flex; {MONO}"><b>{n + 1}</b>a = 1</p>' for n in range(count)),
        10_000,
    ),
    "lists that continue": (repeated("<ul><li>字</li></ul>"), 12_000),
    "paragraphs in an item": (repeated("<p>几个字</p>", "<ul><li>", "</li></ul>"), 12_000),
    "rows of a merged table": (repeated("<tr><td colspan=2>字</td><td>字</td></tr>", "<table>", "</table>"), 3_000),
    "long header over many rows": (
        lambda count: f"<table><tr><th>{'头' * 20 * count}<th>头{'<tr><td>几个字<td>字' * count}</table>",
        3_000,
    ),
    "long link around lines": (repeated("字<br>", f'<a href="{LONG_LINK}">', "</a>"), 10_000),
    "long link around paragraphs": (repeated("<p>字</p>", f'<a href="{LONG_LINK}">', "</a>"), 10_000),
    "long link around pictures": (repeated(img("a"), f'<a href="{LONG_LINK}">', "</a>"), 3_000),
    "markers of a long source": (repeated("字[1]", "<p>", f"</p><p>[1] {LONG_LINK}</p>"), 20_000),
    "sources": (repeated("<p>字[1]</p><p>[1] https://e.com/a</p>"), 3_000),
    "nested fixed-width sections": (nested(f'<section style="{MONO}">', "</section>"), 600),
    "nested <code>": (nested("<code><br>", "</code>"), 600),
    "nested <code> in <pre>": (nested("<code>", "</code>", "<pre>", "</pre>"), 600),
    "nested <pre>": (nested("<pre>", "</pre>"), 600),
    "nested linenum": (nested('<span class="linenum">', "</span>"), 600),
    "nested linenum in <pre>": (nested('<span class="linenum">', "</span>", "<pre>", "</pre>"), 600),
    "nested gutters": (nested(f'<div style="display: flex; {MONO}"><p>1</p><div>', "</div></div>"), 300),
    "nested backgrounds": (nested('<section style="background: url(//e.com/a) 0/cover">', "</section>"), 600),
    "nested katex": (nested('<span class="katex">', "</span>"), 600),
    "nested ruby": (nested("<ruby><rt>", "</rt></ruby>"), 300),
    "nested quotes": (nested("<blockquote>", "</blockquote>"), 600),
}
PHOTO = img("a", 'data-w="400" style="width: 30%"')
STYLED_SHAPES = {
    "mixed body": SHAPES["mixed body"],
    "colours in a paragraph": (repeated('<b style="color: red">字</b><u>字</u>', "<p>", "</p>"), 5_000),
    "pictures that wrap": (repeated(PHOTO, '<div style="display: flex; flex-wrap: wrap">', "</div>"), 3_000),
    "nested rows": (nested(f'<div style="display: flex">{PHOTO}<div>', "</div></div>"), 300),
}


def style(page):
    nodes_for(read_arrival(page).content, "styled")


def convert(page):
    """As an export does, and as reading does, which also cuts long blocks."""
    to_markdown(page)
    Projection(read_arrival(page).content.document)


def colour(code):
    return list(coloured(code, "c"))


def least_times(*works, rounds=5):
    """The least milliseconds of processor time of each. They take turns, so noise slows all alike."""
    times = [[] for _ in works]
    for _ in range(rounds):
        for work, taken in zip(works, times, strict=True):
            gc.collect()
            started = time.process_time()
            work()
            taken.append((time.process_time() - started) * 1000)
    return map(min, times)


def main(words):
    works = {
        name: [partial(convert, article(body(count))) for count in (most, most // 10)]
        for name, (body, most) in SHAPES.items()
    }
    for name, (body, most) in STYLED_SHAPES.items():
        works[f"styled {name}"] = [partial(style, article(body(count))) for count in (most, most // 10)]
    works["highlighting spaces as C"] = [partial(colour, " " * count + "x") for count in (4_000, 400)]
    for name, pair in works.items():
        if not words or any(word in name for word in words):
            show(f"ten times / once: {name}", "<= 12", *least_times(*pair))
    with tempfile.TemporaryDirectory() as folder:
        for name, body in () if words else BODIES.items():
            (path := Path(folder, "page.html")).write_bytes(article(body))
            megabytes, seconds = peak_megabytes(sys.executable, "-c", CONVERT, path)
            print(f"refusing: {name:<42}{float(seconds):>7.2f} s {megabytes:>5.0f} MB   target 2 s, 300 MB")


if __name__ == "__main__":
    gc.freeze()
    main(sys.argv[1:])
