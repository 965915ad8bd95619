"""Formulas: their TeX where an editor kept it, and otherwise what can be read off the drawing."""

import re
import unicodedata
from itertools import islice

from selectolax.lexbor import LexborNode

from ...domain.text import one_line, visible
from .styles import Attributes

SOURCE_ATTRIBUTES = ("data-formula", "data-math-raw", "data-latex", "data-tex")
KATEX = frozenset({"katex", "katex-display"})

_DELIMITERS = (("$$", "$$", True), ("\\[", "\\]", True), ("$", "$", False), ("\\(", "\\)", False))
_SAYS_OWN_LINE = ("data-formula-type", "data-math-display", "display")
# MathJax alone measures its drawings in `ex`: `<svg style="vertical-align: -0.025ex; width: 6ex">`.
_SIZED_IN_EX = re.compile(r"(?:^|width:\s*)[\d.]{1,12}ex\b")
_ON_ONE_LEVEL = frozenset("math semantics mrow TeXAtom mstyle mspace mi mn mo mtext svg g path use text -text".split())
_GLYPH = re.compile(r"1?[0-9A-Fa-f]{2,4}")


def formula_source(node: LexborNode, attributes: Attributes, *, block: bool) -> tuple[str, bool]:
    """The TeX, or nothing, and whether it has a line of its own: `<span data-math-raw="$v=7$">` gives `v=7`."""
    classes = attributes.get("class")
    stated = next(filter(None, map(attributes.get, SOURCE_ATTRIBUTES)), "")
    if not stated and (node.tag == "math" or classes in KATEX):
        stated = _annotation(node)
    if not (tex := visible(stated).replace("\xa0", " ").strip()):
        return "", False
    own_line = block or classes == "katex-display"
    for opening, closing, display in _DELIMITERS:
        if tex.startswith(opening) and tex.endswith(closing):
            tex, own_line = tex[len(opening) : -len(closing)].strip(), display
            break
    said = next(filter(None, map(attributes.get, _SAYS_OWN_LINE)), None)
    return tex, said in ("block", "block-equation", "true") if said else own_line


def is_drawn_formula(tag: str, attributes: Attributes) -> bool:
    if tag == "svg":
        return any(_SIZED_IN_EX.search(attributes.get(name) or "") for name in ("width", "style"))
    return tag == "math" or "data-mml-node" in attributes


def legible_part(formula: LexborNode) -> str:
    """All of a formula on one level, such as `v=7`. Of any other only its real text: `x2` would misstate a power."""
    nodes = [(node, node.attributes if node.is_element_node else {}) for node in formula.traverse(include_text=True)]
    if all((attributes.get("data-mml-node") or node.tag) in _ON_ONE_LEVEL for node, attributes in nodes):
        return one_line("".join(node.text_content or _glyph(attributes) for node, attributes in nodes))
    return one_line(formula.text(separator=" "))


def _annotation(node: LexborNode) -> str:
    """KaTeX writes `<span class="katex"><span><math>…<annotation>TeX</annotation></math></span>…`."""
    if (math := next((each for each in islice(node.traverse(), 4) if each.tag == "math"), None)) is None:
        return ""
    annotation = math.css_first('annotation[encoding*="tex" i], annotation:not([encoding])')
    return annotation.text() if annotation else math.attributes.get("alttext") or ""


def _glyph(attributes: Attributes) -> str:
    """`<path data-c="1D463">` draws a mathematical italic v."""
    code = attributes.get("data-c") or ""
    char = chr(int(code, 16)) if _GLYPH.fullmatch(code) else ""
    return unicodedata.normalize("NFKC", char) if char and "ITALIC" in unicodedata.name(char, "") else char
