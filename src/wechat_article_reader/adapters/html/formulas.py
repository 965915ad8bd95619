"""A formula's markup: its MathML and, for e-readers that draw none, the same as a line of text."""

import re
import unicodedata
from html import escape
from xml.etree.ElementTree import Element, tostring

from ...core.projection.style_tags import colour_css
from .mathml import mathml

_SCRIPTS = {
    "msub": ["sub"], "munder": ["sub"], "msup": ["sup"], "mover": ["sup"],
    "msubsup": ["sub", "sup"], "munderover": ["sub", "sup"],
}  # fmt: skip
_TERM = re.compile(r"(?:[\d.]+|\w)(?:<su[bp]>[^<]*</su[bp]>)*|\([^()]*\)")
_INVISIBLE_OPERATORS = dict.fromkeys(range(0x2061, 0x2065))


def formula(tex: str, style_attribute: str, *, block: bool, fallback: bool) -> str | None:
    """Return the markup, or None if the TeX is to be shown instead."""
    if (root := mathml(tex, block=block)) is None:
        return None
    root.attrib |= {"xmlns": "http://www.w3.org/1998/Math/MathML", "alttext": tex}
    for element in root.iterfind(".//*[@mathcolor]"):
        if "light-dark" in (css := colour_css(element.attrib["mathcolor"])):
            element.set(style_attribute, css)
    drawn = tostring(root, encoding="unicode")
    return f'<span class="drawn">{drawn}</span><span class="fallback">{_as_line(root)}</span>' if fallback else drawn


def _as_line(element: Element) -> str:
    r"""Return it as HTML on one line: `\frac{a+b}{x^2}` gives `(a+b)/x<sup>2</sup>`."""
    parts = [_as_line(child) for child in element]
    match element.tag, parts:
        case "mfrac", [above, below] if element.get("linethickness") == "0":  # a binomial coefficient
            return f"{above}, {below}"
        case "mfrac", [above, below]:
            return f"{_term(above)}/{_term(below)}"
        case "msqrt", _:
            return f"√({''.join(parts)})"
        case "mroot", [base, index]:
            return f"<sup>{index}</sup>√({base})"
        case tag, [base, *scripts] if tag in _SCRIPTS:
            base = f"({base})" if element[0].tag == "mfrac" else base
            return base + "".join(
                f"<{name}>{text}</{name}>" for name, text in zip(_SCRIPTS[tag], scripts, strict=False)
            )
        case "mmultiscripts", _:
            return _with_many_scripts(element, parts)
        case "mtable", _:
            return "; ".join(parts)
        case "mtr", _:
            return " ".join(filter(None, parts))
        case "mspace" | "mphantom", _:
            return " "
        case _, []:
            return _token(element.text or "")
    # Beside anything else a fraction needs brackets: `1/2x` is not `(1/2)x`.
    return "".join(
        f"({part})" if child.tag == "mfrac" and _has_factor(element, at) else part
        for at, (child, part) in enumerate(zip(element, parts, strict=True))
    )


def _has_factor(row: Element, at: int) -> bool:
    return any(0 <= beside < len(row) and row[beside].tag != "mo" for beside in (at - 1, at + 1))


def _with_many_scripts(element: Element, parts: list[str]) -> str:
    divide = next((at for at, child in enumerate(element) if child.tag == "mprescripts"), len(parts))
    after, before = (
        "".join(f"<{tag}>{part}</{tag}>" for tag, part in zip(("sub", "sup") * len(side), side, strict=False) if part)
        for side in (parts[1:divide], parts[divide + 1 :])
    )
    return before + "".join(parts[:1]) + after


def _term(markup: str) -> str:
    return markup if _TERM.fullmatch(markup) else f"({markup})"


def _token(text: str) -> str:
    """An e-reader's fonts lack the mathematical alphabets, so `𝐱` becomes `x`. A name such as `sin` stands apart."""
    text = "".join(
        unicodedata.normalize("NFKC", char) if "\U0001d400" <= char <= "\U0001d7ff" else char for char in text
    )
    text = escape(text.translate(_INVISIBLE_OPERATORS), quote=False)
    return f" {text} " if len(text) > 1 and text.isascii() and text.isalpha() else text
