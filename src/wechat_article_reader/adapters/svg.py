"""Measure an SVG picture, and draw it with resvg."""

import math
import re
from functools import cache
from xml.dom.minidom import Element

from ..core.domain.errors import ImageFailed
from ..core.domain.messages import tr
from ..core.images.svg import drawing

# Drawn at twice its size, it stays sharp in print.
_ZOOM = 2
_MAX_WIDTH, _MAX_PIXELS = 2_000, 16_000_000
_DEFAULT_SIZE = (300, 150)  # as in a browser
_NUMBER = r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
_UNITS = {"": 1, "px": 1, "pt": 4 / 3, "pc": 16, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4, "em": 16, "ex": 8}
_MAX_LENGTH = 100_000
_FONTS = ("Microsoft YaHei", "PingFang SC", "Noto Sans CJK SC", "WenQuanYi Micro Hei", "WenQuanYi Zen Hei")
_FONTS_WITHOUT_CHINESE = ("Arial", "DejaVu Sans", "Liberation Sans")
_SAMPLE = '<svg xmlns="http://www.w3.org/2000/svg" width="20" height="20"><text y="16">{}</text></svg>'


def svg_size(data: bytes) -> tuple[int, int]:
    width, height = _size(drawing(data))
    return math.ceil(width), math.ceil(height)


def svg_as_png(data: bytes) -> bytes:
    """resvg has no network code, and the harmless drawing names no file for it to read."""
    root = drawing(data)
    width, height = _size(root)
    zoom = min(_ZOOM, _MAX_WIDTH / width, math.sqrt(_MAX_PIXELS / width / height))
    if not _view_box(root):
        root.setAttribute("viewBox", f"0 0 {width} {height}")
    root.setAttribute("width", str(math.ceil(width * zoom)))
    root.setAttribute("height", str(math.ceil(height * zoom)))
    return _drawn(root.toxml(), _font() if root.getElementsByTagNameNS("*", "text") else None)


def _drawn(source: str, font: str | None) -> bytes:
    import resvg_py

    return resvg_py.svg_to_bytes(source, dpi=96, skip_system_fonts=not font, font_family=font, serif_family=font)


@cache
def _font() -> str:
    """For text whose own font is not installed. resvg silently draws nothing if its fallback is missing too."""
    blank = _drawn(_SAMPLE.format(""), None)
    for font in _FONTS + _FONTS_WITHOUT_CHINESE:
        if _drawn(_SAMPLE.format("A"), font) != blank:
            return font
    raise ImageFailed(tr("The SVG image has text, and no font for it was found. Install Noto Sans CJK."))


def _size(root: Element) -> tuple[float, float]:
    """In CSS pixels. A side that is missing, or in percent, follows from the shape of the `viewBox`."""
    width, height = (_length(root.getAttribute(name)) for name in ("width", "height"))
    across, down = _view_box(root) or (width or _DEFAULT_SIZE[0], height or _DEFAULT_SIZE[1])
    width = width or (height * across / down if height else across)
    return _bounded(width), _bounded(height or width * down / across)


def _length(text: str) -> float:
    found = re.fullmatch(f"({_NUMBER})([a-z]*)", text.strip())
    return _bounded(float(found[1]) * _UNITS[found[2]]) if found and found[2] in _UNITS else 0


def _view_box(root: Element) -> tuple[float, float] | None:
    sides = [float(number) for number in re.findall(_NUMBER, root.getAttribute("viewBox"))[2:]]
    return (sides[0], sides[1]) if len(sides) == 2 and all(0 < side < math.inf for side in sides) else None


def _bounded(length: float) -> float:
    return min(max(length, 1), _MAX_LENGTH)
