"""Code blocks, in the shapes that WeChat's editor and the Markdown editors give them."""

import re
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from .embeds import embed_kind
from .formulas import formula_source
from .gutters import count_lines, is_named_gutter, numbers_in
from .listings import is_chinese_prose, reads_like_code, tidy_code
from .pictures import picture_run
from .styles import BLOCK_TAGS, NO_CONTENT, Style

_LANGUAGE_CLASS = re.compile(r"\blang(?:uage)?-([\w+#.-]+)")

CodeParts = list[str | LexborNode]
"""A block's text, interrupted by any picture in it."""


class _Content(NamedTuple):
    parts: CodeParts
    column: list[int]
    """The numbers that were left out because they stood in a column."""
    all_fixed_width: bool

    @property
    def text(self) -> str:
        return "\n".join(part for part in self.parts if isinstance(part, str))

    @property
    def is_numbered(self) -> bool:
        return count_lines(self.column, self.text.count("\n") + bool(self.text))


def tagged_code(node: LexborNode, style: Style, around: Style) -> CodeParts | None:
    """What a `<pre>` or a `<code>` holds. None if that is no block of code."""
    if node.tag == "pre" and _wraps_prose(node, style):
        return None
    if node.tag == "code" and (not (style.block or node.css_first("br")) or is_chinese_prose(node.text())):
        return None
    content = _content([node], around, without_column=True)
    if content.column and not content.is_numbered:
        content = _content([node], around, without_column=False)
    return content.parts if node.tag == "pre" or style.block or "\n" in content.text else None


def numbered_code(nodes: Sequence[LexborNode], around: Style) -> CodeParts | None:
    """What the elements that `with_gutter` found hold, without the numbers. None if that is no block of code."""
    content = _content(nodes, around, without_column=True)
    # Without a `<pre>`, a count from elsewhere is a table's data: `401 | NOT_AUTHORIZED`, or years beside amounts.
    counts_from_start = len(content.column) > 1 and content.column[0] <= 1
    # And numbered steps have words beside their code: `1 <code>npm install</code> 安装`.
    is_listing = counts_from_start and content.all_fixed_width and reads_like_code(content.text)
    return content.parts if content.is_numbered and (is_listing or nodes[-1].css_first("pre")) else None


def language_of(node: LexborNode) -> str:
    for element in (node, *node.css("pre, code")[:4]):
        attributes = element.attributes
        named = _LANGUAGE_CLASS.search(attributes.get("class") or "")
        stated = attributes.get("data-lang") or attributes.get("data-language") or (named[1] if named else "")
        if re.fullmatch(r"[\w+#.-]{1,30}", stated := stated.strip(), re.ASCII):
            return stated
    return ""


def _content(roots: Sequence[LexborNode], style: Style, *, without_column: bool) -> _Content:
    parts: CodeParts = []
    column: list[int] = []
    text: list[str] = []
    all_fixed_width = True
    # Each open element, the style around it, and, if it is a line, how much text there was before it.
    stack: list[tuple[LexborNode, Style, int | None]] = []
    # WeChat's own editor writes `<pre><code>line 1</code><code>line 2</code></pre>`.
    code_is_line = len(roots[-1].css("pre > code")) > 1
    later_roots = iter(roots)
    node = next(later_roots, None)
    while node is not None or stack:
        if node is None:
            is_row = style.row
            node, style, opened = stack.pop()
            is_blank_line = len(text) == opened and (is_row or node.tag in ("code", "li"))
            if is_blank_line or (opened is not None and _mid_line(text)):
                text.append("\n")
        elif (content := node.text_content) is not None:
            # In `<p>a</p>\n<p>b</p>` the line end is only the file's own layout.
            if content.strip(" \t\r\n") or not ((style.row and "\n" in content) or _beside_line(node, code_is_line)):
                text.append(content)
                all_fixed_width &= style.fixed_width or content.isspace()
        elif (tag := node.tag or "") in ("br", "hr"):
            text.append("\n")
        elif tag == "img":
            if (run := picture_run(node.attributes, None)) and (run.image or run.marks):
                parts += [tidy_code("".join(text)), node]
                text = []
            elif run:
                text.append(run.text)
        elif tag not in NO_CONTENT:
            attributes = node.attributes
            inner = style.child(tag, attributes.get("style"))
            may_count = without_column and inner.column and node.next and not _mid_line(text)
            if inner.gone or "hidden" in attributes:
                pass
            elif may_count and (found := numbers_in(node)):
                column += found
            elif stack and is_named_gutter(node, attributes.get("class") or ""):
                pass
            elif tex := formula_source(node, attributes, block=False)[0]:
                text.append(f"${tex}$")
            else:
                line = inner.block or (tag == "code" and code_is_line)
                if line and _mid_line(text):
                    text.append("\n")
                stack.append((node, style, len(text) if line else None))
                node, style = node.first_child, inner
                continue
        node = node.next if stack else next(later_roots, None)
    parts.append(tidy_code("".join(text)))
    return _Content([part for part in parts if not isinstance(part, str) or part], column, all_fixed_width)


def _mid_line(text: list[str]) -> bool:
    return bool(text) and not text[-1].endswith("\n")


def _beside_line(node: LexborNode, code_is_line: bool) -> bool:
    tags = [side.tag for side in (node.prev, node.next) if side is not None]
    return any(tag in BLOCK_TAGS or (code_is_line and tag == "code") for tag in tags)


def _wraps_prose(pre: LexborNode, style: Style) -> bool:
    """Authors also use it as a mere wrapper: `<pre><section><p>一段话</p></section></pre>`."""
    if any(each.tag == "pre" for each in islice(pre.traverse(), 1, None)):
        return True
    text = pre.text()
    if 2 * sum(len(code.text()) for code in pre.css("code:not(code code)")) > len(text.strip()):
        return False
    if pre.css_first("h1, h2, h3, h4, h5, h6") or any(embed_kind(each.tag or "", "") for each in pre.traverse()):
        return True
    return (not style.keeps_lines or pre.css_first("p, section, a[href], code") is not None) and is_chinese_prose(text)
