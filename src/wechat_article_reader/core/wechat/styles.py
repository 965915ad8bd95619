"""What tags and inline CSS do to the text inside them."""

import colorsys
import re
from collections.abc import Mapping

from ..domain.document import BOLD, CODE, ITALIC, STRIKE, SUBSCRIPT, SUPERSCRIPT
from ..domain.text import visible

Attributes = Mapping[str, str | None]

DEFAULT_SIZE = 17.0
# A link cannot be split, so it must fit a block beside an image's address, with each `&` written as `&amp;`.
MAX_LINK_CHARS = 1_800
BLOCK_TAGS = frozenset(
    (
        "p div section article header footer main aside nav address center fieldset legend details summary figure "
        "figcaption caption h1 h2 h3 h4 h5 h6 dl dt dd pre blockquote ul ol li table tr td th foreignObject text"
    ).split()
)
_MARKS = {
    "b": BOLD, "strong": BOLD, "i": ITALIC, "em": ITALIC, "s": STRIKE, "del": STRIKE, "strike": STRIKE,
    "sup": SUPERSCRIPT, "sub": SUBSCRIPT, "code": CODE, "kbd": CODE, "tt": CODE, "samp": CODE,
}  # fmt: skip
_SIZE_UNITS = {"px": 1.0, "": 1.0, "pt": 4 / 3, "rem": 16.0}
_SIZE_WORDS = {"x-small": 10.0, "small": 13.0, "medium": 16.0, "large": 18.0, "x-large": 24.0, "xx-large": 32.0}
_LENGTH = re.compile(r"(\d{1,5}(?:\.\d+)?|\.\d+)(px|pt|rem|em|%|)")
_RGB = re.compile(
    r"rgba?\(\s*(\d{1,3})[,\s]+(\d{1,3})[,\s]+(\d{1,3})(?:[,\s/]+(\d*\.?\d+))?|#([0-9a-f]{6}|[0-9a-f]{3})\b"
)
_NAMED_COLOURS = {"black": "dark", "windowtext": "dark", "white": "white", "gray": "grey", "grey": "grey"}
_DECLARATION = re.compile(
    r";\s*+(font(?:-weight|-size|-style)?|color|text-align|text-decoration(?:-line)?|vertical-align|display|visibility"
    r"|opacity|white-space|justify-content|background(?:-color|-image)?|border(?:-top|-bottom|-left)?(?:-style|-width)?)"
    r"\s*+:\s*+([^;!]*+)"
)
_LINE_STYLE = re.compile("solid|dashed|dotted|double")
_NO_WIDTH = re.compile(r"(?:0(?:px)?\s*)+$|0(?:px)?\s+[a-z]")
_TARGET = re.compile(r"https?://[^\s/]|mailto:\S", re.IGNORECASE)


class Style:
    """The computed style of an element. Each distinct child style is computed once, and remembered here."""

    __slots__ = (
        "_children", "block", "caption", "centred", "colour", "framed", "gone", "heading", "highlighted",
        "keeps_lines", "link", "marks", "pictured", "shown", "size",
    )  # fmt: skip

    def __init__(self, parent: "Style | None" = None) -> None:
        self._children: dict[tuple[str, str | None], Style] = {}
        self.marks: int = parent.marks if parent else 0
        self.link: str | None = parent.link if parent else None
        self.size: float = parent.size if parent else DEFAULT_SIZE
        self.colour: str = parent.colour if parent else "dark"
        self.centred: bool = parent.centred if parent else False
        self.heading: int = parent.heading if parent else 0
        self.caption: bool = parent.caption if parent else False
        self.shown: bool = parent.shown if parent else True
        self.keeps_lines: bool = parent.keeps_lines if parent else False
        self.highlighted: bool = parent.highlighted if parent else False
        # These are the element's own, and not inherited.
        self.block = self.framed = self.gone = self.pictured = False

    def child(self, tag: str, css: str | None) -> "Style":
        if (style := self._children.get((tag, css))) is None:
            style = self._children[tag, css] = Style(self)
            style._apply_tag(tag)
            if css:
                style._apply_css(tag, css.lower())
        return style

    def linked(self, target: str | None) -> "Style":
        style = Style(self)
        style.link, style.block, style.gone = target or self.link, self.block, self.gone
        return style

    def _apply_tag(self, tag: str) -> None:
        self.block = tag in BLOCK_TAGS
        self.marks |= _MARKS.get(tag, 0)
        if len(tag) == 2 and tag[0] == "h" and tag[1] in "123456":
            self.heading = int(tag[1])
        self.caption |= tag == "figcaption"
        self.centred |= tag == "center"
        self.keeps_lines |= tag == "pre"

    def _apply_css(self, tag: str, css: str) -> None:
        rules: dict[str, str] = dict(_DECLARATION.findall(";" + css))
        boxed = False
        for name, value in rules.items():
            value = value.strip()
            if value == "inherit":
                continue
            if name == "font-size":
                self.size = _size(value, self.size)
            elif name == "color":
                self.colour = rough_colour(value) or self.colour
            elif name == "font-weight":
                self._mark(BOLD, value.startswith("bold") or value in ("600", "700", "800", "900"))
            elif name == "text-align":
                self.centred = "center" in value
            elif name.startswith("background"):
                boxed |= "url(" in value or "gradient" in value or rough_colour(value) not in ("", "white")
            elif name.startswith("border"):
                boxed |= _draws_line(name, value, rules)
            elif name == "display":
                self.gone |= value == "none"
                self.block = value in ("block", "flex", "grid") or (self.block and value != "inline")
            elif name == "white-space":
                self.keeps_lines = value.startswith("pre")
            elif name == "visibility":
                self.shown = value not in ("hidden", "collapse")
            elif name == "font-style":
                self._mark(ITALIC, value in ("italic", "oblique"))
            elif name == "justify-content":
                self.centred |= value == "center"
            elif name == "opacity":
                self.gone |= value == "0" and self.block | (tag == "span")  # a drawing starts clear and fades in
            elif name == "font":
                self.marks |= BOLD * ("bold" in value.split()) | ITALIC * ("italic" in value.split())
            elif name == "vertical-align":
                self.marks |= {"super": SUPERSCRIPT, "sub": SUBSCRIPT}.get(value, 0) if tag == "span" else 0
            elif "line-through" in value:
                self.marks |= STRIKE
        self.framed = boxed and self.block
        self.highlighted |= boxed and not self.block
        self.pictured = "url(" in css

    def _mark(self, mark: int, on: bool) -> None:
        self.marks = self.marks | mark if on else self.marks & ~mark


def rough_colour(value: str) -> str:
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


def link_target(href: str | None) -> str | None:
    """The address if a reader could follow it. Scripts, anchors and mini-programs are no links."""
    target = visible(re.sub(r"[\t\r\n]", "", href or "")).strip()
    if target.startswith("//"):
        target = "https:" + target
    return target if _TARGET.match(target) and len(target) + 4 * target.count("&") <= MAX_LINK_CHARS else None


def _size(value: str, inherited: float) -> float:
    if not (length := _LENGTH.fullmatch(value)):
        return _SIZE_WORDS.get(value, inherited)
    unit = {"em": inherited, "%": inherited / 100}.get(length[2], _SIZE_UNITS.get(length[2], 1))
    return min(float(length[1]) * unit, 999)


def _draws_line(name: str, value: str, rules: dict[str, str]) -> bool:
    width = rules.get(name.replace("-style", "-width"), value)
    return bool(_LINE_STYLE.search(value)) and not _NO_WIDTH.match(width)
