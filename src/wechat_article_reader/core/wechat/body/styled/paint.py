"""The colour, highlight, underline and alignment of the text in each box, and which of them carry meaning."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ....domain.colours import WHITE, Rgb, as_hex, contrast, is_grey, is_ink, legible
from ....domain.document import Align, TextStyle
from .boxes import Box
from .declarations import Rgba, first_colour

_BLACK: Rgba = (0, 0, 0, 1)
_SIDES: dict[str, Align] = {"center": "center", "-webkit-center": "center", "right": "right", "end": "right"}
# Two colours with no channel further apart than this are one colour to the eye.
_ALIKE = 12
# In a shorter article, a colour that most of the letters have may still be emphasis.
_MIN_BODY_LETTERS = 200
_TEX_COLOUR = re.compile(r"(\\(?:text)?color)\s*(\[RGB\])?\s*\{([^{}]{1,40})\}")
_TEX_GROUND = re.compile(r"\\(?:f?colorbox|bbox)")


class Paint(NamedTuple):
    ink: Rgba = _BLACK
    background: Rgb = WHITE
    highlight: Rgb | None = None
    """The background, if it belongs to the words and not to a block around them."""
    underline: bool = False
    text_align: Align = None
    """The inherited property. Only a block acts on it."""
    align: Align = None

    @property
    def colour(self) -> Rgb:
        return _over(self.ink, self.background)


def paints_of(boxes: Iterable[Box]) -> dict[Box, Paint]:
    paints: dict[Box, Paint] = {}
    for box in boxes:
        paints[box] = _paint(box, paints[box.parent] if box.parent else Paint())
    return paints


def _paint(box: Box, around: Paint) -> Paint:
    css, inline = box.css, box.display == "inline"
    ink = first_colour(css.get("color", "")) or around.ink
    image = css.get("background-image", "")
    fill = first_colour(css.get("background-color", "")) or (first_colour(image) if "gradient" in image else None)
    if fill and css.get("background-clip") == "text":  # the letters themselves are filled
        ink, fill = fill, None
    background = _over(fill, around.background) if fill else around.background
    highlight = around.highlight
    if fill and background != around.highlight:
        # Pasted text brings the white or grey of its old page with it.
        blends_in = _alike(background, WHITE) or (is_grey(background) and _alike(background, around.background))
        highlight = None if blends_in else background
    stated = css.get("text-align", "inherit")
    text_align = around.text_align if stated in ("inherit", "unset") else _SIDES.get(stated)
    underline = around.underline or "underline" in css.get("text-decoration", "")
    return Paint(
        ink, background, highlight if inline else None, underline, text_align, around.align if inline else text_align
    )


def text_styles(letters: Mapping[Paint, int]) -> dict[Paint, TextStyle | None]:
    """Return what sets each paint apart from the article's ordinary text, given how many letters have it."""
    colours: Counter[Rgb] = Counter()
    highlights: Counter[Rgb | None] = Counter()
    for paint, count in letters.items():
        colours[paint.colour] += count
        highlights[paint.highlight] += count
    half, is_long = colours.total() / 2, colours.total() >= _MIN_BODY_LETTERS
    main = max(colours, key=colours.__getitem__, default=WHITE)

    def style_of(paint: Paint) -> TextStyle | None:
        colour, highlight = paint.colour, paint.highlight
        if highlight and not (is_grey(highlight) and is_long and highlights[highlight] > half):
            return TextStyle(as_hex(legible(colour, highlight)), as_hex(highlight), paint.underline)
        if is_grey(colour):  # a lighter grey marks an aside, but in a dark box it is just the text
            in_dark_box = contrast(paint.background, WHITE) > contrast(colour, WHITE)
            ordinary = is_ink(colour) or in_dark_box or _alike(colour, main)
        else:
            ordinary = is_long and colours[colour] > half
        if ordinary:
            return TextStyle(underline=True) if paint.underline else None
        return TextStyle(as_hex(legible(colour)), None, paint.underline)

    return {paint: style_of(paint) for paint in letters}


def legible_tex(tex: str) -> str:
    r"""Return it without the colours that vanish on a light page or a dark one: `\color{white}x` gives `x`."""

    def changed(command: re.Match[str]) -> str:
        stated = first_colour(f"rgb({command[3]})" if command[2] else command[3].lower())
        if stated and is_ink(stated[:3]):
            return " "
        return f"{command[1]}{{{as_hex(new)}}}" if stated and (new := legible(stated[:3])) != stated[:3] else command[0]

    return tex if _TEX_GROUND.search(tex) else _TEX_COLOUR.sub(changed, tex).strip() or tex


def _over(colour: Rgba, background: Rgb) -> Rgb:
    *channels, alpha = colour
    red, green, blue = (round(a * alpha + b * (1 - alpha)) for a, b in zip(channels, background, strict=True))
    return red, green, blue


def _alike(one: Rgb, other: Rgb) -> bool:
    return all(abs(a - b) <= _ALIKE for a, b in zip(one, other, strict=True))
