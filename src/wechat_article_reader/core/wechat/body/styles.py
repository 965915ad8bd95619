"""What tags and inline CSS do to the text inside them."""

from collections.abc import Mapping

from ...domain.document import BOLD, CODE, ITALIC, STRIKE, SUBSCRIPT, SUPERSCRIPT
from .css import effects_of

Attributes = Mapping[str, str | None]

DEFAULT_SIZE = 17.0
BLOCK_TAGS = frozenset(
    (
        "p div section article header footer main aside nav address center fieldset legend details summary figure "
        "figcaption caption h1 h2 h3 h4 h5 h6 dl dt dd pre blockquote ul ol li table tr td th foreignObject text "
        "form hgroup menu dir search xmp listing textarea option"
    ).split()
)
# `<rp>` holds the brackets for browsers that cannot draw ruby. We write our own.
NO_CONTENT = frozenset("script style template noscript title desc defs metadata head datalist rp -comment".split())
_BLOCK_DISPLAYS = frozenset("block flex grid -webkit-box flow-root list-item table table-row table-cell".split())
_ROW_DISPLAYS = frozenset("flex inline-flex grid -webkit-box table table-row".split())
_MARKS = {
    "b": BOLD, "strong": BOLD, "i": ITALIC, "em": ITALIC, "s": STRIKE, "del": STRIKE, "strike": STRIKE,
    "sup": SUPERSCRIPT, "sub": SUBSCRIPT, "code": CODE, "kbd": CODE, "tt": CODE, "samp": CODE,
}  # fmt: skip
_SET_DIRECTLY = frozenset({"colour", "centred", "shown", "fixed_width", "underlined"})
_MARK_EFFECTS = {"bold": BOLD, "italic": ITALIC, "strike": STRIKE, "script": 0}
_LARGEST_SIZE = 999


class Style:
    """The computed style of an element. Each distinct child style is computed once, and remembered here."""

    __slots__ = (
        "_children", "block", "block_css", "caption", "centred", "colour", "column", "fixed_width", "framed", "gone",
        "heading", "highlighted", "keeps_lines", "link", "listing", "marks", "pictured", "row", "shown", "size",
        "underlined",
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
        self.fixed_width: bool = parent.fixed_width if parent else False
        self.underlined: bool = parent.underlined if parent else False
        self.block_css: str = parent.block_css if parent else ""
        # The rest is not inherited. A `row` sets its children side by side, and each of them is a `column`.
        # A `listing` is a block that itself asks for type of a fixed width.
        self.column: bool = parent.row if parent else False
        self.row: bool = False
        self.block = self.framed = self.gone = self.listing = self.pictured = False

    def child(self, tag: str, css: str | None) -> "Style":
        if (style := self._children.get((tag, css))) is None:
            style = self._children[tag, css] = Style(self)
            style._apply_tag(tag)
            if css:
                style._apply_css(tag, css)
            if style.block:
                style.block_css = css or ""
        return style

    def linked(self, target: str | None) -> "Style":
        style = Style(self)
        style.link, style.block, style.gone = target or self.link, self.block, self.gone
        return style

    def _apply_tag(self, tag: str) -> None:
        self.block = tag in BLOCK_TAGS
        self.row = tag == "tr"
        self.marks |= _MARKS.get(tag, 0)
        if len(tag) == 2 and tag[0] == "h" and tag[1] in "123456":
            self.heading = int(tag[1])
        self.caption |= tag == "figcaption"
        self.centred |= tag == "center"
        self.underlined |= tag == "u"
        self.keeps_lines |= tag == "pre"
        self.fixed_width |= tag == "code"
        if tag in ("font", "text"):  # these state their size in an attribute
            self.size = self.size or DEFAULT_SIZE

    def _apply_css(self, tag: str, css: str) -> None:
        effects = effects_of(css)
        for name, value in effects.items():
            if name in _SET_DIRECTLY:
                setattr(self, name, value)
            elif name == "size":
                self.size = min(value[0] + value[1] * self.size, _LARGEST_SIZE) if value else self.size or DEFAULT_SIZE
            elif name == "font":
                self.size, self.marks, self.fixed_width = self.size or DEFAULT_SIZE, self.marks | value[0], value[1]
            elif name == "white space":
                self.keeps_lines = value.startswith(("pre", "break-spaces"))
            elif name == "display":
                self.gone |= value == "none"
                self.block = value in _BLOCK_DISPLAYS or (self.block and value != "inline")
                self.row = value in _ROW_DISPLAYS and "stacked" not in effects
                self.column |= value in ("inline-block", "table-cell")
            elif name == "clear" and "animated" not in effects:
                self.gone |= self.block or tag == "span"  # a drawing starts clear and fades in
            elif name in _MARK_EFFECTS and (name != "script" or tag == "span"):
                self.marks = self.marks & ~_MARK_EFFECTS[name] | value
        boxed = "filled" in effects or ("lined" in effects and "no width" not in effects)
        self.framed = boxed and self.block
        self.highlighted |= boxed and not self.block
        self.gone |= self.block and "flat" in effects and "clipped" in effects and "padded" not in effects
        self.column |= "aside" in effects
        self.listing = self.block and self.fixed_width and ("fixed_width" in effects or "font" in effects)
        self.pictured = "url(" in css
