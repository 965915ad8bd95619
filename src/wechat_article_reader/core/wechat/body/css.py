"""What a CSS declaration means for the text, in the few terms that matter here."""

import colorsys
import re
from functools import lru_cache
from typing import Any

from ...domain.document import BOLD, ITALIC, STRIKE, SUBSCRIPT, SUPERSCRIPT

_SIZE_UNITS = {"px": 1.0, "": 1.0, "pt": 4 / 3, "rem": 16.0}
_SIZE_WORDS = {"x-small": 10.0, "small": 13.0, "medium": 16.0, "large": 18.0, "x-large": 24.0, "xx-large": 32.0}
_LENGTH = re.compile(r"(\d{1,5}(?:\.\d+)?|\.\d+)(px|pt|rem|em|%|)")
_RGB = re.compile(
    r"rgba?\(\s*(\d{1,3})[,\s]+(\d{1,3})[,\s]+(\d{1,3})(?:[,\s/]+(\d*\.?\d+))?|#([0-9a-f]{6}|[0-9a-f]{3})\b"
)
_NAMED_COLOURS = {"black": "dark", "windowtext": "dark", "white": "white", "gray": "grey", "grey": "grey"}
_ZERO = re.compile(r"0(?:\.0+)?(?:px)?")
# The first font of the list decides, or the fallback at its end: `Menlo, serif` and `Hack, monospace`.
_FIXED_WIDTH = re.compile(r"^[^,]*?(?:mono\b|monaco|consol|menlo|courier|\bcode\b)|monospace$")
_ASIDE = {("float", "left"), ("position", "absolute"), ("user-select", "none")}
_INDENT = re.compile(r"(?<![\w-])(margin|padding(?=-)|text-indent)(?:-left)?\s*:([^;!]*)")
_LINE_STYLE = re.compile("solid|dashed|dotted|double")
_NO_WIDTH = re.compile(r"(?:0(?:px)?\s*)+$|0(?:px)?\s+[a-z]")


def effects_of(css: str) -> dict[str, Any]:
    return dict(filter(None, map(_effect_of, css.split(";"))))


def indent_of(css: str, font_size: float) -> int:
    """How far a block's first line is moved to the right, in whole characters."""
    pixels = 0.0
    for value in dict(_INDENT.findall(css.lower())).values():
        words = value.split() or ["0"]
        # The left side is the fourth of `margin: 1px 2px 3px 4px`, and else the second.
        word = words[3 if len(words) > 3 else min(len(words) - 1, 1)]
        fixed, ems = (not word.endswith("%") and _size(word.lstrip("-"))) or (0, 0)
        pixels += (fixed + ems * font_size) * (-1 if word[0] == "-" else 1)
    return round(pixels / font_size)


@lru_cache(maxsize=4_096)
def _effect_of(declaration: str) -> tuple[str, object] | None:
    """What one declaration means to us, if anything. Editors repeat the same few hundred endlessly."""
    name, _, value = (part.strip() for part in declaration.lower().partition("!")[0].partition(":"))
    match name:
        case _ if value in ("inherit", "unset"):
            return None
        case "font-size":
            return "size", _size(value)
        case "font-family":
            return "fixed_width", _FIXED_WIDTH.search(value) is not None
        case "color" if colour := _rough_colour(value):
            return "colour", colour
        case "font-weight":
            return "bold", BOLD * (value.startswith("bold") or value in ("600", "700", "800", "900"))
        case "font":
            return "font", (BOLD * ("bold" in value.split()), _FIXED_WIDTH.search(value) is not None)
        case "font-style":
            return "italic", ITALIC * (value in ("italic", "oblique"))
        case "text-decoration" | "text-decoration-line" if "line-through" in value:
            return "strike", STRIKE
        case "text-decoration" | "text-decoration-line" if "underline" in value:
            return "underlined", True
        case "vertical-align" if value in ("super", "sub"):
            return "script", SUPERSCRIPT if value == "super" else SUBSCRIPT
        case "text-align":
            return "centred", "center" in value
        case "justify-content" if value == "center":
            return "centred", True
        case "white-space":
            return "white space", value
        case "visibility":
            return "shown", value not in ("hidden", "collapse")
        case "opacity" if _ZERO.fullmatch(value):
            return "clear", True
        case "animation" | "animation-name" if "none" not in value:
            return "animated", True
        case "height" | "max-height" if _ZERO.fullmatch(value):
            return "flat", True
        case "overflow" | "overflow-y" if value == "hidden":
            return "clipped", True
        case "padding" | "padding-top" | "padding-bottom" | "min-height" if re.search("[1-9]", value):
            return "padded", True
        case "list-style" | "list-style-type" if value.split()[-1:] == ["none"]:
            return "no marker", True
        case "display":
            return "display", value
        case "flex-direction" | "flex-flow" if "column" in value:
            return "stacked", True
        case "float" | "position" | "user-select" if (name, value) in _ASIDE:
            return "aside", True
        case "background" | "background-color" | "background-image":
            filled = "url(" in value or "gradient" in value or _rough_colour(value) not in ("", "white")
            return ("filled", True) if filled else None
        case "border-width" if _NO_WIDTH.match(value):
            return "no width", True
    return (
        ("lined", True)
        if name.startswith("border") and _LINE_STYLE.search(value) and not _NO_WIDTH.match(value)
        else None
    )


def _rough_colour(value: str) -> str:
    """`dark`, `grey`, `white` or one of six hues: authors pick "the same" colour by eye. Empty for none."""
    if not (found := _RGB.search(value)):
        return _NAMED_COLOURS.get(value, value if value in ("red", "blue", "green", "orange", "purple") else "")
    if digits := found[5]:
        channels = list(bytes.fromhex(digits if len(digits) == 6 else "".join(digit * 2 for digit in digits)))
    else:
        channels = [min(int(found[group]), 255) for group in (1, 2, 3)]
    alpha = min(float(found[4] or 1), 1)
    if not alpha:
        return ""
    red, green, blue = (1 - alpha * (1 - channel / 255) for channel in channels)
    if max(red, green, blue) - min(red, green, blue) > 0.16:
        return f"hue{round(colorsys.rgb_to_hsv(red, green, blue)[0] * 6) % 6}"
    light = (red + green + blue) / 3
    return "dark" if light < 0.42 else "grey" if light < 0.985 else "white"


def _size(value: str) -> tuple[float, float] | None:
    """As pixels plus a multiple of the inherited size. None where only a browser could tell, as for `calc()`."""
    if not (length := _LENGTH.fullmatch(value)):
        return (_SIZE_WORDS[value], 0) if value in _SIZE_WORDS else None
    number, unit = float(length[1]), length[2]
    return (number * _SIZE_UNITS[unit], 0) if unit in _SIZE_UNITS else (0, number / (100 if unit == "%" else 1))
