"""Contrast between colours, and the nearest colour that can be read on a background."""

import colorsys
from functools import lru_cache

Rgb = tuple[int, int, int]

WHITE: Rgb = (255, 255, 255)
DARK_PAGE: Rgb = (36, 38, 38)
"""The lightest background that text has in dark mode."""
# Authors do set words in orange or sky blue on white, so a colour stays as it is down to a low contrast.
FAINT, LEGIBLE, CLEAR = 2.2, 3.5, 4.5
_HOPELESS = 1.9
_AS_BLACK = 5.0  # #6f6f6f
_MIN_CHROMA = 40
_STEPS = 100


def as_hex(colour: Rgb) -> str:
    return "#" + bytes(colour).hex()


def from_hex(text: str) -> Rgb:
    red, green, blue = bytes.fromhex(text.removeprefix("#"))
    return red, green, blue


def is_grey(colour: Rgb) -> bool:
    return max(colour) - min(colour) < _MIN_CHROMA


def is_ink(colour: Rgb) -> bool:
    """Whether it is about black or white: the ordinary colour of text, on a light page or in a dark box."""
    return is_grey(colour) and not _HOPELESS <= contrast(colour, WHITE) < _AS_BLACK


def contrast(one: Rgb, other: Rgb) -> float:
    """Return WCAG's ratio, from 1 to 21."""
    darker, lighter = sorted(map(_luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)


def legible(colour: Rgb, background: Rgb = WHITE) -> Rgb:
    """Return the colour, changed only if it is hard to read there. Yellow from a dark box becomes ochre on white."""
    return _with_contrast(colour, background, FAINT if contrast(colour, background) >= _HOPELESS else LEGIBLE)


def for_dark_mode(colour: Rgb) -> Rgb:
    return colour if contrast(colour, DARK_PAGE) >= LEGIBLE else _with_contrast(colour, DARK_PAGE, CLEAR)


@lru_cache(maxsize=1_024)
def _with_contrast(colour: Rgb, background: Rgb, wanted: float) -> Rgb:
    """Return the first colour of the same hue, on the way to black or white, that has this contrast."""
    hue, lightness, saturation = colorsys.rgb_to_hls(*(channel / 255 for channel in colour))
    end = contrast(WHITE, background) > contrast((0, 0, 0), background)
    for step in range(1, _STEPS + 1):
        if contrast(colour, background) >= wanted:
            break
        channels = colorsys.hls_to_rgb(hue, lightness + (end - lightness) * step / _STEPS, saturation)
        red, green, blue = (round(channel * 255) for channel in channels)
        colour = red, green, blue
    return colour


def _luminance(colour: Rgb) -> float:
    linear = (value / 3294.6 if value <= 10 else float(((value / 255 + 0.055) / 1.055) ** 2.4) for value in colour)
    return sum(weight * value for weight, value in zip((0.2126, 0.7152, 0.0722), linear, strict=True))
