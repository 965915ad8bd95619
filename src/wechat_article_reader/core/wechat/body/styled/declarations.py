"""An element's inline CSS as longhand properties, and the lengths and colours in their values."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache

from tinycss2.color4 import Color, parse_color

Css = Mapping[str, str]
Rgba = tuple[int, int, int, float]

_URL = re.compile(r"url\([^()]*\)")
_COLOUR = re.compile(r"(?:rgb|hsl)a?\((?:[\d\s.,%/-]|deg){1,80}\)|#\w{3,8}|[a-z]{3,20}")
_LENGTH = re.compile(r"([-+]?)\s?(\d{1,6}(?:\.\d+)?|\.\d+)(px|pt|rem|em|vw|%|)")
_PIXELS = {"px": 1.0, "": 1.0, "pt": 4 / 3, "rem": 16.0}
_FLEX_WORDS = {"none": "0 0 auto", "auto": "1 1 auto", "initial": "0 1 auto"}


@lru_cache(maxsize=2_048)
def declarations(css: str) -> Css:
    """Return each property's value. `margin: 0 auto` gives `margin-top`, `margin-right` and `margin-left`."""
    ordinary: dict[str, str] = {}
    important: dict[str, str] = {}
    for declaration in _URL.sub("url()", css.lower()).split(";"):
        name, _, rest = declaration.partition(":")
        value, mark, _ = rest.partition("!")
        if value := value.strip():
            (important if mark else ordinary).update(_longhands(name.strip(), value))
    ordinary.pop("max-width", None)  # WeChat's own style sheet overrides it with 100%
    return ordinary | important


def _longhands(name: str, value: str) -> Iterator[tuple[str, str]]:
    if name in ("margin", "padding"):
        words = value.split()
        right = words[min(len(words) - 1, 1)]
        left = words[3] if len(words) > 3 else right
        yield from ((f"{name}-top", words[0]), (f"{name}-right", right), (f"{name}-left", left))
    elif name == "background":
        yield from (("background-image", value), ("background-color", "" if "gradient" in value else value))
    elif name == "flex":
        words = _FLEX_WORDS.get(value, value).split()
        factors = [word for word in words if word.replace(".", "", 1).isdecimal()][:2]
        basis = words[-1] if len(words) > len(factors) else "0"
        yield from zip(("flex-grow", "flex-shrink"), [*factors, "1", "1"], strict=False)
        yield "flex-basis", basis
    elif name == "flex-flow":
        yield from (("flex-direction", value), ("flex-wrap", value))
    else:
        yield name.removeprefix("-webkit-").replace("decoration-line", "decoration"), value


def length(value: str | None, whole: float | None, font_size: float) -> float | None:
    """Return it in pixels, or None for `auto` and for a percentage of no known `whole`. `calc()` may add and take."""
    if not value:
        return None
    if value.startswith("calc(") and "*" not in value and "/" not in value:
        terms = _LENGTH.findall(value)
    else:
        terms = [found.groups()] if (found := _LENGTH.fullmatch(value)) else []
    units = _PIXELS | {"em": font_size} | ({} if whole is None else {"%": whole / 100, "vw": whole / 100})
    if not terms or any(unit not in units for _, _, unit in terms):
        return None
    return sum(float(sign + number) * units[unit] for sign, number, unit in terms)


@lru_cache(maxsize=1_024)
def first_colour(value: str) -> Rgba | None:
    """Return the first colour in the value that is not wholly clear, as in `linear-gradient(transparent, yellow)`."""
    for word in _COLOUR.findall(value):
        colour = parse_color(word)
        if isinstance(colour, Color) and colour.alpha and colour.space in ("srgb", "hsl"):
            red, green, blue = (round(min(max(each, 0), 1) * 255) for each in colour.to("srgb").coordinates)
            return red, green, blue, colour.alpha
    return None
