"""TeX as MathML that a browser, an e-reader and Word all draw rightly. Where that is in doubt there is none."""

import re
from functools import cache
from xml.etree.ElementTree import Element, ParseError, fromstring

from math_core import LatexError, LatexToMathML

from ...core.domain.colours import as_hex, from_hex, is_ink, legible

MAX_TEX_CHARS = 10_000
# The converter recurses, and 1,000 times `\hat` overflows a thread's stack, which ends the process.
MAX_COMMANDS = 400
_MAX_DEPTH = 60
# WeChat's editors draw with MathJax, which knows these spellings and numbers no equation by itself.
_RESPELLINGS = (
    (r"\\(begin|end)\s*\{(?:equation|gather|displaymath)\*?\}", r"\\\1{gather*}"),
    (r"\\(begin|end)\s*\{(align|alignat|multline)\}", r"\\\1{\2*}"),
    (r"\\(begin|end)\s*\{split\}", r"\\\1{aligned}"),
    (r"(?<!\\)\\(?:newline|cr)(?![A-Za-z])", r"\\\\"),
    (r"\\mbox(?![A-Za-z])", r"\\text"),
    # The converter would draw the options of `\\[2ex]` and `\begin{aligned}[t]`, which only move rows.
    (r"(\\\\)\*?\[\s*-?[\d.]+\s*[a-z]{2}\s*\]", r"\1 "),
    (r"(\\begin\{(?:aligned|gathered|array)\})\[[tbc]\]", r"\1"),
)
_DEFINITION = re.compile(
    r"\\(?:[egx]?def|let|(?:new|renew|provide)command)(?![A-Za-z])"
)  # it could expand past the limits
_HEX = re.compile("#[0-9A-Fa-f]{6}")
_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|[{}&%]", re.DOTALL)
_OPENERS, _CLOSERS = {"{", r"\begin", r"\left"}, {"}", r"\end", r"\right"}
_TAGS = (
    "math mrow mi mn mo mtext mspace msup msub msubsup mfrac msqrt mroot mover munder munderover mtable mtr mtd "
    "mstyle mpadded mphantom menclose mmultiscripts mprescripts"
)
TAGS = frozenset(_TAGS.split())
_ATTRIBUTES = (
    "accent accentunder class columnalign depth display displaystyle form height largeop linethickness lspace "
    "mathcolor mathvariant maxsize minsize movablelimits notation rspace scriptlevel stretchy symmetric voffset width"
)
ATTRIBUTES = frozenset(_ATTRIBUTES.split())
# The web page's policy forbids `style` attributes, so each declaration becomes a class of formulas.css.
_CLASSES = {
    "padding-left:0": "tight-left",
    "padding-right:0": "tight-right",
    "padding-left:1em": "apart",
    "width:50%": "margin",  # the cells on both sides of an equation that can have a number
    **{f"border-{side}:0.05em solid currentcolor": f"line-{side}" for side in ("top", "right", "bottom", "left")},
}
_ONLY_SPACING = {"width", "justify-items", "margin-left", "padding-top", "padding-bottom"}
_SIZES = ("displaystyle", "scriptlevel")
"""MathML 3 allows these only on `mstyle`."""
_TEXT_CLASSES = {"b": "bold", "i": "italic", "em": "italic", "code": "mono"}


class _Doubtful(Exception):
    """Some of the formula would be lost or misdrawn."""


def mathml(tex: str, *, block: bool) -> Element | None:
    """The `math` element, without a namespace, or None if the TeX is to be shown instead."""
    if len(tex) > MAX_TEX_CHARS or tex.count("\\") > MAX_COMMANDS or _DEFINITION.search(tex):
        return None
    try:
        markup = _converter().convert_with_local_state(_in_rows(_respelled(tex)), displaystyle=block)
        root = fromstring(markup.replace("&ApplyFunction;", "\u2061"))
        _make_portable(root, 0)
    except (LatexError, ParseError, _Doubtful):
        return None
    return root


@cache
def _converter() -> LatexToMathML:
    return LatexToMathML(fancy_error=False)


def _respelled(tex: str) -> str:
    for pattern, replacement in _RESPELLINGS:
        tex = re.sub(pattern, replacement, tex)
    # To MathJax these are plain characters in text, as in `\text{max_len}`.
    return re.sub(r"\\text\s*\{[^{}$]*\}", lambda text: re.sub(r"(?<!\\)[_&#%]", r"\\\g<0>", text[0]), tex)


def _in_rows(tex: str) -> str:
    r"""Give `a \\ b` and `a \tag{1}` the environment that they need. The converter drops a `\\` outside one."""
    inside: list[str] = []
    outermost = set()
    for token in _TOKEN.findall(tex):
        if token in _OPENERS:
            inside.append(token)
        elif token in _CLOSERS:
            del inside[-1:]
        elif token in ("%", r"\ref", r"\eqref"):  # the rest of `50% + x` is a comment, and labels are not shared
            raise _Doubtful
        elif not inside:
            outermost.add(token)
        elif token == r"\\" and inside[-1] != r"\begin":
            raise _Doubtful
        if len(inside) > _MAX_DEPTH:
            raise _Doubtful
    if not outermost & {r"\\", r"\tag", "&"}:
        return tex
    numbered, plain = ("align*", "aligned") if "&" in outermost else ("gather*", "gathered")
    name = numbered if r"\tag" in outermost else plain
    return rf"\begin{{{name}}}{{}}{tex}\end{{{name}}}"


def _colour(value: str) -> dict[str, str]:
    """Black and white give way to the text's own colour, since either would vanish on one of the two pages."""
    colour = from_hex(value) if _HEX.fullmatch(value) else None
    return {"mathcolor": as_hex(legible(colour))} if colour and not is_ink(colour) else {}


def _make_portable(element: Element, depth: int) -> None:
    """Keep to what both MathML Core and EPUB's MathML 3 allow."""
    classes = element.attrib.pop("class", "").split()
    element.attrib.pop("id", None)
    while element.tag == "mtext" and len(element) == 1 and not (element.text or element[0].tail):
        inner = element[0]  # <mtext><b>words</b></mtext>
        if inner.tag not in _TEXT_CLASSES:
            raise _Doubtful
        classes.append(_TEXT_CLASSES[inner.tag])
        element.text, element[:] = inner.text, list(inner)
    for declaration in filter(None, element.attrib.pop("style", "").replace(": ", ":").split(";")):
        name, _, value = declaration.strip().partition(":")
        if name == "text-align":
            element.set("columnalign", value.removeprefix("-webkit-"))
        elif name == "color":
            element.attrib |= _colour(value)
        elif f"{name}:{value}" in _CLASSES:
            classes.append(_CLASSES[f"{name}:{value}"])
        elif name not in _ONLY_SPACING:
            raise _Doubtful
    if classes:
        element.set("class", " ".join(classes))
    if element.tag == "mtable":
        element.attrib.pop("scriptlevel", None)
    elif element.tag != "mstyle" and (sizes := [name for name in _SIZES if name in element.attrib]):
        inner = Element(element.tag, {name: value for name, value in element.items() if name not in sizes})
        inner.text, inner[:] = element.text, list(element)
        element.attrib = {name: element.attrib[name] for name in sizes}
        element.tag, element.text, element[:] = "mstyle", None, [inner]
    if element.tag not in TAGS or not element.attrib.keys() <= ATTRIBUTES or depth > _MAX_DEPTH:
        raise _Doubtful
    for child in element:
        _make_portable(child, depth + 1)
