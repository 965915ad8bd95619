"""Nodes as GitHub Flavored Markdown."""

import html
import re
from collections.abc import Iterable
from dataclasses import replace

from ..domain.bare_addresses import with_addresses_linked
from ..domain.document import (
    MATH,
    Align,
    Cell,
    Code,
    Formula,
    Heading,
    Item,
    List,
    Node,
    Paragraph,
    Quote,
    Row,
    Rule,
    Run,
    Table,
    Text,
    runs_in,
)
from .escapes import escape_line_start, fence_for
from .html_table import html_of, shared_align
from .inline import Pictures, inline, tex

_RULES: dict[Align, str] = {"center": ":---:", "right": "---:"}
_CLOSING_HASHES = re.compile(r"(?<![^ ])#+$")
# Obsidian or a common plugin runs a fence of these names instead of showing it.
_RUNNABLE = re.compile(
    r"(?:dataview|datacore|js-engine|meta-bind|templater|quickadd|run-|ad-).*|query|tasks|base|button", re.IGNORECASE
)


def markdown_of(node: Node, pictures: Pictures) -> str:
    """Empty for a node that holds only images which are left out."""
    match node:
        case Paragraph():
            if node.align and (aligned := _aligned(node, pictures)):
                return f'<p style="text-align:{node.align}">{aligned}</p>'
            return inline(node.runs, pictures)
        case Heading():  # it stays a heading of Markdown, which outlines list
            words = inline(node.runs, pictures, starts_block=False)
            if node.align in ("center", "right") and not any(map(_needs_markdown, node.runs)):
                words = f'<span style="display:block;text-align:{node.align}">{words}</span>'
            return heading(node.level, words)
        case Code():
            return _code(node)
        case Formula():
            return _formula(node.text)
        case Rule():
            return "---"
        case Quote():
            inside = joined(node.children, pictures)
            return "\n".join(f"> {line}" if line else ">" for line in inside.split("\n")) if inside else ""
        case List():
            return _list(node, pictures)
        case Table():
            return _table(node, pictures) if node.simple or node.layout else html_of(node, pictures)
        case Item() | Row() | Cell():
            return joined(node.children, pictures)


def joined(nodes: Iterable[Node], pictures: Pictures) -> str:
    return "\n\n".join(filter(None, [markdown_of(node, pictures) for node in nodes]))


def heading(level: int, words: str) -> str:
    return "#" * level + " " + _CLOSING_HASHES.sub(r"\\\g<0>", words)


def _aligned(node: Text, pictures: Pictures) -> str:
    """Return its content as HTML, or nothing if it is better written as Markdown and left unaligned."""
    fills_column = any(run.image and run.image.share in (None, 1) for run in node.runs)
    if node.align == "left" or fills_column or any(map(_needs_markdown, node.runs)):
        return ""
    return html_of(replace(node, runs=tuple(with_addresses_linked(node.runs))), pictures)


def _needs_markdown(run: Run) -> bool:
    """Inside HTML, Obsidian draws no formula, and does not follow a file of the vault when the note is moved."""
    return bool(run.marks & MATH or run.player or (run.image and not run.image.url.startswith("http")))


def _code(node: Code) -> str:
    language = node.language
    if _RUNNABLE.fullmatch(language):
        language = "js" if "js" in language.lower() else ""
    if "<%" in node.text:  # a template plugin runs this even in a fence, where nothing can be escaped
        named = f' class="language-{language}"' if language else ""
        return f"<pre><code{named}>{html.escape(node.text, quote=False)}\n</code></pre>"
    fence = fence_for(node.text, 3)
    return f"{fence}{language}\n{node.text}\n{fence}"


def _formula(source: str) -> str:
    lines = [line for line in map(str.strip, tex(source).split("\n")) if line]
    # A line such as `- x` or `=` would end the formula's paragraph. In TeX an empty group changes nothing.
    return "\n".join(["$$", *(line if escape_line_start(line) == line else "{}" + line for line in lines), "$$"])


def _list(node: List, pictures: Pictures) -> str:
    items, stop = [], ")" if node.follows_list else "."
    for index, item in enumerate(node.children):
        marker = "- " if node.start is None else f"{node.start + index}{stop} "
        first, *rest = _item(item, pictures).split("\n")
        if first or node.start is not None:
            indent = " " * len(marker)
            items.append(
                "\n".join([marker + first if first else marker[:-1], *(line and indent + line for line in rest)])
            )
    return "\n".join(items)


def _item(item: Item, pictures: Pictures) -> str:
    parts: list[str] = []
    after_paragraph = False
    for child in item.children:
        if part := "***" if isinstance(child, Rule) else markdown_of(child, pictures):  # `- ---` is all one rule
            # Only a list that starts with a bullet or `1.`, and with words, may follow a paragraph directly.
            tight = after_paragraph and isinstance(child, List) and part.startswith(("- ", "1. ", "1) "))
            parts += ["\n" if tight else "\n\n", part]
            after_paragraph = isinstance(child, Paragraph)
    return "".join(parts[1:])


def _table(node: Table, pictures: Pictures) -> str:
    rows = [[_cell(cell, pictures) for cell in row.children] for row in node.children]
    if not any(map(any, rows)):
        return ""
    width = max(map(len, rows))
    # A column is aligned as its last cell is: a header is often centred over a column that is not.
    rules = [_RULES.get(shared_align(cell), "---") for cell in node.children[-1].children]
    rows.insert(1, rules + ["---"] * (width - len(rules)))
    return "\n".join(f"| {' | '.join(row + [''] * (width - len(row)))} |" for row in rows)


def _cell(cell: Cell, pictures: Pictures) -> str:
    """Its paragraphs are written as one, since to a parser they are: a delimiter in one can pair with another's."""
    runs = [run for child in cell.children for run in (*runs_in([child]), Run("\n"))]
    return inline(runs[:-1], pictures, starts_block=False, line_break="<br>").replace("|", "\\|")
