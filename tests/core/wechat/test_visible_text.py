"""All the text that lexbor sees as visible in a body reaches the Markdown, and words that are apart stay apart."""

import html
import re

from hypothesis import given, settings
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from tests.support.rendering import markdown, render, squeezed

BLOCKS = "p div section h2 h3 blockquote ul ol li dl dd figure figcaption center form pre table tr td caption".split()
INLINES = "span span b i s sup code a font label ruby rt object svg foreignObject template o:p".split()
UNSEEN = {"template", "script", "style"}
MONO = "font-family: Menlo"
STYLES = [
    *[""] * 8, "display: none", "display: flex", "display: inline-block", "font-weight: bold", "font-size: 24px",
    "white-space: pre-wrap", MONO, f"{MONO}; white-space: pre-wrap", "background: #eee", "text-align: center",
]  # fmt: skip
# No line end alone: between two Chinese characters it shows no space. No bare numbers: they may number lines of code.
TEXTS = ["春雨", "word", "x = y;", "。", "a*b", "[注]", "<i>", "#tag", " ", " ", "\xa0", "\t", "\f", "\u3000", " \n a"]
STRAYS = ["<br>", "<hr>", "<p>", "</p>", "</span>", "<b>", "<!-- 注 -->", "<script>run()</script>"]


def _element(children):
    def written(tag, style, inside):
        return f'<{tag} style="{style}" href="https://e.com/">{"".join(inside)}</{tag}>'

    return st.builds(
        written, st.sampled_from(BLOCKS + INLINES), st.sampled_from(STYLES), st.lists(children, max_size=4)
    )


texts = st.sampled_from(TEXTS).map(html.escape)
bodies = st.lists(st.recursive(texts | texts | st.sampled_from(STRAYS), _element, max_leaves=12), max_size=6).map(
    "".join
)


def seen(node):
    """The text, with a space wherever a block or a break parts it."""
    if node.is_text_node:
        return node.text_content
    if not node.is_element_node or node.tag in UNSEEN or "none" in (node.attributes.get("style") or ""):
        return ""
    edge = " " if node.tag in (*BLOCKS, "br", "hr", "th") else ""
    inside = "".join(map(seen, node.iter(include_text=True)))
    return edge + inside + edge


def gaps(text):
    """After how many characters each gap between words comes."""
    return {len(squeezed(text[: gap.start()])) for gap in re.finditer(r"(?<=\S)\s+(?=\S)", text)}


@settings(max_examples=settings().max_examples * 3)
@given(bodies)
def test_visible_text_reaches_the_markdown(body):
    page = seen(LexborHTMLParser(f"<div>{body}</div>").body)
    shown = re.sub("[（）]", "", seen(render(markdown(body))))  # the brackets around ruby are ours
    assert squeezed(shown) == squeezed(page)
    assert gaps(page) <= gaps(shown)
