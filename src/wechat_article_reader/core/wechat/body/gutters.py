"""Line numbers beside code. They are known by a class name, or by being a column that counts."""

import re

from selectolax.lexbor import LexborNode

from .styles import Style

GUTTER_CLASS = re.compile(r"line-index|line-numbers?\b|pre-numbering|\bgutter\b|ln-numbers|linenum|lineno")
# The deepest real shape is `<td><div><pre><span><span leaf>1`. The bound also keeps nested look-alikes cheap.
_MAX_DEPTH = 6
_NUMBER = re.compile(r"[0-9]{1,6}\.?")


def is_named_gutter(node: LexborNode, classes: str) -> bool:
    """The class alone proves nothing: `<pre class="line-numbers">` is the code itself, asking for numbers."""
    if not GUTTER_CLASS.search(classes) or node.tag == "code" or "code-line" in classes.split():
        return False
    return numbers_in(node) is not None


def numbers_in(node: LexborNode, depth: int = _MAX_DEPTH) -> list[int] | None:
    """The numbers that an element holds. None if it holds anything else."""
    if (text := node.text_content) is not None:
        words = text.split()
        return [int(word.rstrip(".")) for word in words] if all(map(_NUMBER.fullmatch, words)) else None
    if not depth or node.tag == "img":
        return None
    numbers: list[int] = []
    for child in node.iter(include_text=True):
        if (found := numbers_in(child, depth - 1)) is None:
            return None
        numbers += found
    # GitHub draws the number with CSS: `<td data-line-number="7"></td>`.
    drawn = node.is_element_node and not numbers and _NUMBER.fullmatch(node.attributes.get("data-line-number") or "")
    return [int(drawn[0].rstrip("."))] if drawn else numbers


def count_lines(numbers: list[int], lines: int) -> bool:
    """Whether these number so many lines. A gutter may run on past the code's end, or leave out its last line."""
    if len(numbers) < 2:
        return numbers == [1] and lines == 1
    return 0 < lines <= len(numbers) + 1 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))


def opens_with_gutter(node: LexborNode, style: Style) -> bool:
    """It begins with numbers beside type of a fixed width: `<table><tr><td>1<br>2</td><td><pre>…`."""
    for _ in range(_MAX_DEPTH):
        children = node.iter()
        if (first := next(children, None)) is None:
            return False
        inner = _style_of(first, style)
        if inner.column and (beside := next(children, None)) and numbers_in(first):
            return _has_fixed_width(beside, style)
        node, style = first, inner
    return False


def _has_fixed_width(node: LexborNode | None, style: Style) -> bool:
    for _ in range(_MAX_DEPTH):
        if node is None:
            break
        style = _style_of(node, style)
        if style.fixed_width or node.tag in ("pre", "code"):
            return True
        node = next(node.iter(), None)
    return False


def _style_of(node: LexborNode, parent: Style) -> Style:
    return parent.child(node.tag or "", node.attributes.get("style") if node.is_element_node else None)
