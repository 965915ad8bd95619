"""MathML as Word's own equations (OMML), which can be edited there."""

import unicodedata
from collections.abc import Sequence
from xml.etree.ElementTree import Element

from ..html.elements import escape
from ..html.mathml import mathml

_LARGE_OPERATORS = set("∑∏∐∫∬∭∮∯⋀⋁⋂⋃⨀⨁⨂⨄⨆")
_ENDS_OPERAND = set("=≠<>≤≥≈∼≃≡∝→⇒⇔+−±,;")
_OPENING, _CLOSING, _SCRIPTS = set("([{⟨⌊⌈"), set(")]}⟩⌋⌉"), {"msub", "msup", "msubsup"}
# LibreOffice reads | as "or", and fails on a bracket that has no partner, unless they are marked as text.
_LONE = _OPENING | _CLOSING | set("|‖")
_INVISIBLE = dict.fromkeys(map(ord, "\u2061\u2062\u2063\u2064\ufe00\ufe01"))
# Word wants an accent as a combining character.
_ACCENTS = dict(
    zip(
        "ˆ^˜~¯ˉ˙¨ˇ˘´`˚→←",
        "\u0302\u0302\u0303\u0303\u0305\u0305\u0307\u0308\u030c\u0306\u0301\u0300\u030a\u20d7\u20d6",
        strict=True,
    )
)
_BARS, _BRACES = {"\u0332", "\u203e", "_"}, set("⏞⏟⎴⎵⏜⏝")
# Each element's name in Word, and the names of its children in their order.
_SHAPES = {
    "mfrac": ("f", "num", "den"),
    "msub": ("sSub", "e", "sub"),
    "msup": ("sSup", "e", "sup"),
    "msubsup": ("sSubSup", "e", "sub", "sup"),
    "munder": ("limLow", "e", "lim"),
    "mover": ("limUpp", "e", "lim"),
}
_LIMITS = {
    **dict.fromkeys(("msub", "munder"), ("sub",)),
    **dict.fromkeys(("msup", "mover"), ("sup",)),
    **dict.fromkeys(("msubsup", "munderover"), ("sub", "sup")),
}
_STRIKES = {"horizontalstrike": "strikeH", "updiagonalstrike": "strikeBLTR", "downdiagonalstrike": "strikeTLBR"}
_MAX_COLUMNS, _MAX_ROWS = 64, 255  # of a matrix in Word
_FONT = '<w:rPr><w:rFonts w:ascii="Cambria Math" w:hAnsi="Cambria Math"/>{}</w:rPr>'
_NOTHING = "<m:r><m:rPr><m:nor/></m:rPr><m:t>\u200b</m:t></m:r>"
_AS_TEXT = "<m:nor/>"


class _NotInWord(Exception):
    """Word has no such shape."""


def equation(tex: str, *, block: bool) -> str | None:
    """None if the TeX is to be shown instead."""
    if (root := mathml(tex, block=block)) is None:
        return None
    try:
        markup = _tag("oMath", _row(list(root)))
    except (_NotInWord, RecursionError):  # brackets can nest without limit
        return None
    return _tag("oMathPara", markup) if block else markup


def _tag(name: str, content: str, **properties: object) -> str:
    """The properties must be given in the order of the schema."""
    stated = "".join(f'<m:{key} m:val="{escape(str(value))}"/>' for key, value in properties.items())
    return f"<m:{name}>{stated and f'<m:{name}Pr>{stated}</m:{name}Pr>'}{content}</m:{name}>"


def _row(elements: Sequence[Element]) -> str:
    """Word's ∑ holds what it sums, and shows an empty box otherwise. That is taken to reach the next `+` or `=`."""
    elements, waiting = _bracketed(elements), list[tuple[str, Element]]()
    markup = _NOTHING * _is_bare(elements[:1])
    for element in elements:
        while waiting and markup and element.tag == "mo" and element.text in _ENDS_OPERAND:
            markup = _large(*waiting.pop(), markup)
        if element.tag in _LIMITS and element[0].text in _LARGE_OPERATORS:
            waiting.append((markup, element))
            markup = ""
        else:
            markup += _element(element)
    markup += _NOTHING * _is_bare(elements[-1:])
    while waiting:
        markup = _large(*waiting.pop(), markup)
    return markup


def _bracketed(elements: Sequence[Element]) -> list[Element]:
    """Group what stands in plain brackets. In TeX the 2 of `(1-t)^2` belongs to the `)`, and in Word to the whole."""
    row: list[Element] = []
    opened: list[int] = []
    for element in elements:
        sign = element[0] if element.tag in _SCRIPTS else element
        if sign.tag == "mo" and sign.text in _CLOSING and opened:
            group, start = Element("mrow"), opened.pop()
            group[:] = [*row[start:], sign]
            group[0].attrib, sign.attrib, row[start:] = {}, {}, [group if sign is element else element]
            if sign is not element:
                element[0] = group
        else:
            opened += [len(row)] * (element.tag == "mo" and element.text in _OPENING)
            row.append(element)
    return row


def _is_bare(end: Sequence[Element]) -> bool:
    """Whether a row begins or ends with an operator, as in `&= b` or `x^*`. LibreOffice draws `¿` for its operand."""
    return any(each.tag == "mo" and each.text not in _LONE for each in end)


def _large(before: str, element: Element, operand: str) -> str:
    limits = dict(zip(_LIMITS[element.tag], element[1:], strict=True))
    content = "".join(_slot(name, [limits[name]] if name in limits else []) for name in ("sub", "sup"))
    place = "subSup" if element.tag.startswith("ms") else "undOvr"
    hidden = {f"{name}Hide": int(name not in limits) for name in ("sub", "sup")}
    content += _tag("e", operand or _NOTHING)
    return before + _tag("nary", content, chr=element[0].text, limLoc=place, **hidden)


def _slot(name: str, elements: Sequence[Element]) -> str:
    """Word draws a dotted box in a slot that is empty."""
    return _tag(name, _row(elements) or _NOTHING)


def _element(element: Element) -> str:
    tag, children = element.tag, list(element)
    if tag in ("mi", "mn", "mo", "mtext"):
        return _token(element)
    if tag == "mspace":
        ems = float(width[:-2]) if (width := element.get("width", "")).endswith("em") else 0
        return _run("\u2003" * min(int(ems), 20) or "\u2009", _AS_TEXT) if ems > 0 else ""
    if tag == "mrow" and len(children) > 1 and all(map(_is_fence, (children[0], children[-1]))):
        opening, closing = ((each.text or "").translate(_INVISIBLE) for each in (children[0], children[-1]))
        return _tag("d", _slot("e", children[1:-1]), begChr=opening, endChr=closing)
    if tag in ("mrow", "mstyle", "mpadded"):
        return _row(children)
    if tag in ("mover", "munder") and children[1].tag == "mo" and (marked := _marked(element)):
        return marked
    if tag in _SHAPES:
        name, *slots = _SHAPES[tag]
        bar = {"type": "noBar"} if element.get("linethickness") == "0" else {}
        return _tag(name, "".join(_slot(slot, [child]) for slot, child in zip(slots, children, strict=True)), **bar)
    match tag:
        case "munderover":
            under = _tag("limLow", _slot("e", children[:1]) + _slot("lim", children[1:2]))
            return _tag("limUpp", _tag("e", under) + _slot("lim", children[2:]))
        case "msqrt":
            return _tag("rad", "<m:deg/>" + _slot("e", children), degHide=1)
        case "mroot":
            return _tag("rad", _slot("deg", children[1:]) + _slot("e", children[:1]))
        case "mphantom":
            return _tag("phant", _slot("e", children), show=0)
        case "menclose":
            notations = element.get("notation", "").split()
            hidden = () if "box" in notations else ("hideTop", "hideBot", "hideLeft", "hideRight")
            strikes = (name for notation, name in _STRIKES.items() if notation in notations)
            return _tag("borderBox", _slot("e", children), **dict.fromkeys((*hidden, *strikes), 1))
        case "mtable":
            return _matrix(element)
    raise _NotInWord


def _is_fence(element: Element) -> bool:
    r"""As `\left(` writes it. A plain `(` is marked as not stretchy, and `\right.` is an invisible character."""
    fence = element.tag == "mo" and element.text in _LONE | {"\u2063"}
    return fence and element.get("stretchy") != "false" and "minsize" not in element.attrib


def _marked(element: Element) -> str | None:
    """A base with a bar, a brace or an accent."""
    mark, base = element[1].text or "", _slot("e", element[:1])
    side, other = ("top", "bot") if element.tag == "mover" else ("bot", "top")
    if mark in _BARS:
        return _tag("bar", base, pos=side)
    if mark in _BRACES:
        return _tag("groupChr", base, chr=mark, pos=side, vertJc=other)
    accent = _ACCENTS.get(mark, mark)
    is_accent = element.get("accent") == "true" and len(accent) == 1 and unicodedata.combining(accent)
    return _tag("acc", base, chr=accent) if is_accent else None


def _matrix(table: Element) -> str:
    if any("line-" in cell.get("class", "") for row in table for cell in row):
        raise _NotInWord
    rows = [[cell for cell in row if len(cell) or "margin" not in cell.get("class", "")] for row in table]
    width = max(map(len, rows), default=0)
    if not 0 < width <= _MAX_COLUMNS or len(rows) > _MAX_ROWS:
        raise _NotInWord
    columns = "".join(_tag("mc", "", count=1, mcJc=cell.get("columnalign", "center")) for cell in max(rows, key=len))
    cells = ("".join(_slot("e", list(cell)) for cell in row) + _slot("e", []) * (width - len(row)) for row in rows)
    return _tag("m", _tag("mPr", _tag("mcs", columns)) + "".join(_tag("mr", row) for row in cells))


def _token(element: Element) -> str:
    text = (element.text or "").translate(_INVISIBLE)
    if element.tag == "mtext" or text in _LONE or (element.tag == "mi" and len(text) > 1):
        looks = element.get("class", "").split()
        return _run(text, _AS_TEXT, "<w:b/>" * ("bold" in looks) + "<w:i/>" * ("italic" in looks))
    slanted = element.tag == "mi" and text < "\u2e80" and element.get("mathvariant") != "normal"
    thin = "\u2009" * (element.text == "\u2061" and element.get("lspace", "0") != "0")  # after `sin` in `sin x`
    return _run(text or thin, "" if slanted else '<m:sty m:val="p"/>')


def _run(text: str, style: str = "", look: str = "") -> str:
    words = f'<m:t xml:space="preserve">{escape(text)}</m:t>'
    return text and _tag("r", (style and _tag("rPr", style)) + _FONT.format(look) + words)
