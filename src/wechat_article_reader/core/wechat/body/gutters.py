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


def with_gutter(node: LexborNode, style: Style, around: Style) -> list[LexborNode]:
    """The elements, from this one on, that look like numbers beside type of a fixed width. There are three shapes:

    a box around both, `<tr><td>1<br>2</td><td><pre>…`; such a box for each line, `<p style="display: flex"><span>1…`;
    and numbers that stand aside by themselves, `<div style="float: left">1<br>2</div><pre>…`.
    """
    if style.column and (beside := _next_shown(node)) and _has_fixed_width(beside, around) and numbers_in(node):
        return [node, beside]
    boxes = [node] if (numbers := _opening_numbers(node, around)) else []
    while numbers and len(numbers) == 1 and (below := _next_shown(boxes[-1])):
        if _opening_numbers(below, around) != (numbers := [numbers[0] + 1]):
            break
        boxes.append(below)
    return boxes


def _opening_numbers(node: LexborNode, around: Style) -> list[int] | None:
    style = _style_of(node, around)
    for _ in range(_MAX_DEPTH):
        if (first := _shown_from(node.first_child)) is None or not first.is_element_node:
            break
        inner = _style_of(first, style)
        if inner.column and (numbers := numbers_in(first)):
            beside = _next_shown(first) or first.next  # on a blank line, only white space
            if beside:
                return numbers if _has_fixed_width(beside, style) else None
        node, style = first, inner
    return None


def _next_shown(node: LexborNode) -> LexborNode | None:
    return _shown_from(node.next)


def _shown_from(node: LexborNode | None) -> LexborNode | None:
    """Past comments, and the white space between tags."""
    while node is not None and not node.is_element_node and not (node.text_content or "").strip():
        node = node.next
    return node


def _has_fixed_width(node: LexborNode | None, style: Style) -> bool:
    for _ in range(_MAX_DEPTH):
        if node is None:
            break
        style = _style_of(node, style)
        if style.fixed_width or node.tag == "pre":
            return True
        node = next(node.iter(), None)
    return False


def _style_of(node: LexborNode, parent: Style) -> Style:
    return parent.child(node.tag or "", node.attributes.get("style") if node.is_element_node else None)
