"""Code blocks, in the shapes that WeChat's editor and the Markdown editors give them."""

import re

from selectolax.lexbor import LexborNode

from ...domain.text import HAN, visible
from .embeds import embed_kind
from .pictures import picture_run
from .styles import BLOCK_TAGS, Style

GUTTER_CLASS = re.compile(r"line-index|line-numbers?\b|pre-numbering|\bgutter\b|ln-numbers|linenum|lineno")
_NUMBERS = re.compile(r"[\d\s.]*")
_HIDDEN = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_OWN_LINE = re.compile(r"display\s*:\s*(?:block|flex|-webkit-box)", re.IGNORECASE)
_LANGUAGE_CLASS = re.compile(r"\blang(?:uage)?-([\w+#.-]+)")
_HAN = re.compile(f"[{HAN}]")
# Code with Chinese comments stays well under this share of Chinese characters; prose is far above it.
_PROSE_SHARE = 0.4


def is_code_block(node: LexborNode, tag: str, style: Style) -> bool:
    """Authors also use `<pre>` as a mere wrapper for paragraphs, and set several lines of code without it."""
    if tag == "pre":
        return not _wraps_prose(node, style)
    if tag == "code" and not style.block and node.css_first("br") is None:
        return False
    return not _is_prose(node) and ((tag == "code" and style.block) or _has_lines(node))


def is_gutter(node: LexborNode, classes: str) -> bool:
    """The class alone proves nothing: highlighters also put it on the code, to ask for numbers."""
    if not GUTTER_CLASS.search(classes) or node.tag == "code" or "code-line" in classes.split():
        return False
    return _NUMBERS.fullmatch(node.text()) is not None and node.css_first("img") is None


def language_of(node: LexborNode) -> str:
    for element in filter(None, (node, node.css_first("code"))):
        attributes = element.attributes
        named = _LANGUAGE_CLASS.search(attributes.get("class") or "")
        stated = attributes.get("data-lang") or attributes.get("data-language") or (named[1] if named else "")
        if re.fullmatch(r"[\w+#.-]{1,30}", stated := stated.strip(), re.ASCII):
            return stated
    return ""


def code_parts(root: LexborNode) -> list[str | LexborNode]:
    """The block's text, interrupted by any picture in it."""
    parts: list[str | LexborNode] = []
    text: list[str] = []
    stack: list[tuple[LexborNode, int | None]] = []
    # WeChat's own editor writes one <code> for each line.
    code_is_line = len(root.css("pre > code")) > 1
    node = root.first_child
    while node is not None or stack:
        if node is None:
            node, opened = stack.pop()
            if opened is not None and (len(text) == opened or not text[-1].endswith("\n")):
                text.append("\n" if len(text) > opened or node.tag in ("code", "li") else "")
        elif (content := node.text_content) is not None:
            # Between two line elements, a line end is only the file's own layout.
            if content.strip(" \t\r\n") or not _beside_line(node, code_is_line):
                text.append(content)
        elif (tag := node.tag) == "br":
            text.append("\n")
        elif tag == "img":
            if (run := picture_run(node.attributes, None)) and (run.image or run.marks):
                parts += [_tidy(text), node]
                text, stack = [], [(parent, None) for parent, _ in stack]
            elif run:
                text.append(run.text)
        elif tag not in ("svg", "style", "script", "-comment"):
            attributes = node.attributes
            css = attributes.get("style") or ""
            if not (is_gutter(node, attributes.get("class") or "") or "hidden" in attributes or _HIDDEN.search(css)):
                line = tag in BLOCK_TAGS or (tag == "code" and code_is_line) or _OWN_LINE.search(css)
                if line and text and not text[-1].endswith("\n"):
                    text.append("\n")
                stack.append((node, len(text) if line else None))
                node = node.first_child
                continue
        node = node.next
    return [part for part in (*parts, _tidy(text)) if not isinstance(part, str) or part]


def _beside_line(node: LexborNode, code_is_line: bool) -> bool:
    tags = [side.tag for side in (node.prev, node.next) if side is not None]
    return any(tag in BLOCK_TAGS or (code_is_line and tag == "code") for tag in tags)


def _tidy(text: list[str]) -> str:
    lines = visible("".join(text).replace("\xa0", " ").replace("\u2028", "\n")).split("\n")
    return "\n".join(line if line.strip() else "" for line in lines).strip("\n")


def _has_lines(node: LexborNode) -> bool:
    return any(isinstance(part, str) and "\n" in part for part in code_parts(node))


def _wraps_prose(pre: LexborNode, style: Style) -> bool:
    if any(child.css_first("pre") for child in pre.iter() if child.is_element_node):
        return True
    if 2 * sum(len(code.text()) for code in pre.css("code")) > len(pre.text().strip()):
        return False
    if pre.css_first("h1, h2, h3, h4, h5, h6") or any(embed_kind(each.tag or "", "") for each in pre.traverse()):
        return True
    return (not style.keeps_lines or pre.css_first("p, section, a[href], code") is not None) and _is_prose(pre)


def _is_prose(node: LexborNode) -> bool:
    text = "".join(node.text().split())
    return not text or len(_HAN.findall(text)) > _PROSE_SHARE * len(text)
