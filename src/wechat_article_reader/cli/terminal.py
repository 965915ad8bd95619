"""Markdown on a terminal: rendered there, and plain in a pipe."""

import html
import re
import sys
from typing import TYPE_CHECKING

from .output import say

if TYPE_CHECKING:
    from markdown_it.rules_inline import StateInline

_TAGS = {"strong": "strong", "em": "em", "del": "s"}
_FORMULA = re.compile(r"\$\$(?:\\.|[^$\\])++\$\$|\$(?!\s)(?:\\.|[^$\\\n])++(?<!\s)\$", re.DOTALL)


def say_markdown(text: str) -> None:
    if not sys.stdout.isatty():
        say(text)
        return
    from markdown_it import MarkdownIt
    from rich.console import Console
    from rich.markdown import Markdown

    parser = MarkdownIt().enable(["strikethrough", "table"])
    parser.inline.ruler.before("escape", "formula", _formula)
    markdown = Markdown("")
    markdown.parsed = parser.parse(text)
    # Rich draws no HTML, and would silently drop a merged table and the marks that are written as tags.
    for block in markdown.parsed:
        if block.type == "html_block":
            block.type, block.content = "code_block", _table_text(block.content)
        for token in block.children or ():
            tag = token.content.strip("</>") if token.type == "html_inline" else ""
            if tag in _TAGS:
                closes = "/" in token.content
                token.type, token.tag = f"{_TAGS[tag]}_{'close' if closes else 'open'}", _TAGS[tag]
                token.nesting, token.content = -1 if closes else 1, ""
            elif tag:
                token.type, token.content = "text", {"<br>": " ", "<sup>": "^", "<sub>": "_"}.get(token.content, "")
    Console().print(markdown)


def _formula(state: "StateInline", silent: bool) -> bool:
    """TeX is shown as it is written. Read as Markdown, `$a*b*c$` would lose its stars."""
    if not (found := _FORMULA.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push("text", "", 0).content = found[0]
    state.pos = found.end()
    return True


def _table_text(markup: str) -> str:
    markup = re.sub(r"<br>|</li>", " ", re.sub(r"</t[dh]>(?!</tr>)", " | ", markup))
    return html.unescape(re.sub(r"<[^>]*>", "", markup)).strip("\n")
