"""Filter an author's inline CSS: allowed properties, with values that can load nothing but WeChat's pictures."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby
from typing import Any, NamedTuple

import tinycss2
from tinycss2.color3 import RGBA, parse_color

from ...domain.document import Image
from ...domain.layout import Background
from .addresses import ID, picture_address

_FAMILIES = (
    "align background border box column fill flex font grid inset justify line list-style margin object outline "
    "overflow padding perspective place ruby stop stroke text transform white-space word"
)
_SINGLE = (
    "aspect-ratio backface-visibility bottom caption-side clear clip-path clip-rule color columns direction display "
    "dominant-baseline empty-cells filter float gap hyphens isolation left letter-spacing mask mix-blend-mode opacity "
    "order paint-order position right rotate row-gap scale tab-size table-layout top translate vertical-align "
    "visibility writing-mode z-index zoom (?:min-|max-)?(?:width|height|inline-size|block-size)"
)
_PROPERTY = re.compile(
    rf"--[\w-]+|(?:-webkit-)?(?:(?:{'|'.join(_FAMILIES.split())})(?:-[a-z-]+)?|{'|'.join(_SINGLE.split())})"
)
_WITH_PICTURES = re.compile(r"background(?:-image)?|(?:-webkit-)?border-image(?:-source)?")
_WITH_IDS = ("fill", "stroke", "clip-path", "mask")
# None takes an address, as `image-set("…")`, `src()` and `attr()` can.
_FUNCTION = re.compile(
    r"rgba?|hsla?|hwb|(?:ok)?l(?:ab|ch)|color(?:-mix|-stop)?|var|calc|min|max|clamp|minmax|repeat|fit-content|from|to"
    r"|(?:-webkit-)?(?:repeating-)?(?:linear-|radial-|conic-)?gradient|perspective|(?:matrix|translate|scale|rotate|skew)"
    r"(?:[xyz]|3d)?|inset|circle|ellipse|polygon|blur|brightness|contrast|drop-shadow|grayscale|invert|opacity"
    r"|saturate|sepia|hue-rotate"
)
_WORDS = frozenset({"ident", "whitespace", "hash", "string"})
_MAX_NESTING = 8
# No real page is this many pixels tall, and printing one that claimed to be would not end.
_MAX_NUMBER = 200_000
_LIGHT = 0.7


class Css(NamedTuple):
    parts: tuple[str | Background, ...]
    hidden: bool
    classes: tuple[str, ...]
    """`scrolls`, and `wider` for what sets WeChat's `max-width: 100% !important` aside, as a row of slides does."""
    light_text: bool | None
    """None if it sets no colour."""
    dark_ground: bool


@lru_cache(maxsize=2_048)
def safe_css(style: str, id_prefix: str, lazy_background: str = "") -> Css:
    """Return the allowed declarations: `color:red;position:fixed;cursor:url(//e.com)` gives `color:red;`.

    `lazy_background` is the address for which WeChat's script has put a placeholder into the style.
    """
    found = [each for each in tinycss2.parse_blocks_contents(style, True, True) if each.type == "declaration"]
    parts: list[str | Background] = []
    values: dict[str, str] = {}
    for each in sorted(found, key=lambda each: each.important):  # they still win, but not over our own rules
        name = each.name if each.name.startswith("--") else each.lower_name
        value = _value(name, each.value, id_prefix, lazy_background) if _PROPERTY.fullmatch(name) else None
        words = "".join(part for part in value or () if isinstance(part, str)).strip().lower()
        if value and (name != "position" or words in ("static", "relative", "absolute")):
            values[name] = words
            parts += [f"{name}:", *value, ";"]
    if values.get("opacity") == "0" and any(each.lower_name.startswith("animation") for each in found):
        parts.append("opacity:1;")  # it would have faded in
    if lazy_background and not any(isinstance(part, Background) for part in parts):
        parts += ["background-image:", _background(lazy_background), ";"]
    scrolls = any(name.startswith("overflow") and value in ("auto", "scroll") for name, value in values.items())
    wider = (
        any(each.important and each.lower_name == "max-width" for each in found) and values.get("max-width") != "100%"
    )
    return Css(
        _joined(parts),
        hidden=values.get("display") == "none",
        classes=("scrolls",) * scrolls + ("wider",) * wider,
        light_text=_is_light(values.get("color")),
        dark_ground=_is_light(values.get("background-color") or values.get("background")) is False,
    )


def _value(name: str, tokens: list[Any], id_prefix: str, lazy_background: str) -> list[str | Background] | None:
    """Return the value written anew from its tokens, or None if any of them is not allowed."""
    parts: list[str | Background] = []
    for token in (each for each in tokens if each.type != "whitespace"):
        parts += [" "] if parts and token != "," else []  # or `url/**/(x)` would grow together
        if (url := _url(token)) is None:
            if not _is_harmless(token, _MAX_NESTING):
                return None
            parts.append(token.serialize())
        elif _WITH_PICTURES.fullmatch(name):
            parts.append(_background(url if picture_address(url) else lazy_background))
        elif name in _WITH_IDS and url.startswith("#") and ID.fullmatch(url[1:]):
            parts.append(f"url(#{id_prefix}{url[1:]})")
        else:
            return None
    return parts


def _url(token: Any) -> str | None:
    if token.type == "function" and token.lower_name == "url":
        return next((each.value for each in token.arguments if each.type == "string"), "")
    return token.value if token.type == "url" else None


def _background(url: str) -> Background | str:
    return Background(Image(address)) if (address := picture_address(url)) else "none"


def _is_harmless(token: Any, depth: int) -> bool:
    match token.type:
        case "number" | "percentage" | "dimension":
            return bool(abs(token.value) <= _MAX_NUMBER)
        case "literal":
            return token.value in tuple(",/+-*")
        case "function" if _FUNCTION.fullmatch(token.lower_name):
            inside = token.arguments
        case "() block" | "[] block":
            inside = token.content
        case kind:
            return kind in _WORDS
    return depth > 0 and all(_is_harmless(each, depth - 1) for each in inside)


def _joined(parts: Iterable[str | Background]) -> tuple[str | Background, ...]:
    groups = (list(group) for _, group in groupby(parts, type))
    joined = (["".join(map(str, group))] if isinstance(group[0], str) else group for group in groups)
    return tuple(part for group in joined for part in group)


def _is_light(colour: str | None) -> bool | None:
    parsed = parse_color(colour) if colour else None
    if not isinstance(parsed, RGBA) or parsed.alpha < 0.5:
        return None
    return bool(0.3 * parsed.red + 0.6 * parsed.green + 0.1 * parsed.blue > _LIGHT)
