"""The elements that a walk met, as boxes, and the box that each piece of text and each picture came from."""

from copy import copy
from dataclasses import dataclass

from selectolax.lexbor import LexborNode

from ....domain.document import Run
from ..lines import Piece
from ..styles import BLOCK_TAGS, Attributes, Style
from .declarations import Css, declarations, length

_DISPLAYS = dict.fromkeys((*BLOCK_TAGS, "tbody", "thead", "tfoot", "body"), "block") | {
    "table": "table", "tr": "table-row", "td": "table-cell", "th": "table-cell",
}  # fmt: skip
_SYNONYMS = {"-webkit-box": "flex", "-webkit-flex": "flex", "inherit": "", "unset": "inline", "initial": "inline"}
# What older markup says with a tag or an attribute, as the CSS that a browser takes it for.
_TAG_CSS = {
    "u": "text-decoration:underline;",
    "ins": "text-decoration:underline;",
    "mark": "background:yellow;color:black;",
    "center": "text-align:center;",
    "table": "width:100%;",
}
_ATTRIBUTE_CSS = {
    "color": ("color", {"font"}),
    "bgcolor": ("background-color", {"table", "tr", "td", "th"}),
    "width": ("width", {"img", "image", "svg", "td", "th"}),
    "align": ("text-align", {"p", "div", "section", "tr", "td", "th", "h1", "h2", "h3", "h4", "h5", "h6"}),
}


@dataclass(slots=True, eq=False)
class Box:
    node: LexborNode
    parent: "Box | None"
    style: Style
    css: Css
    display: str
    picture: Run | None = None
    """The picture that it is, or has as its background."""

    def length(self, name: str, whole: float | None) -> float | None:
        return length(self.css.get(name), whole, self.style.size)


class Trace:
    """Given to a `Walk`, which fills it."""

    def __init__(self) -> None:
        self.boxes: dict[int, Box] = {}
        """By the element's `mem_id`, each before those inside it."""
        self.pieces: list[Piece] = []
        """All the words and pictures, in reading order."""
        self._sources: dict[int, tuple[Style | Run, Box]] = {}

    def enter(self, node: LexborNode, attributes: Attributes, style: Style, around: Style | None) -> Style:
        """Make the element's box. Return a style that only this element has, by which its text is known later."""
        parent, tag = self._sources[id(around)][1] if around else None, node.tag or ""
        css = declarations(_css_of(tag, attributes))
        display = _SYNONYMS.get(stated := css.get("display", ""), stated) or _DISPLAYS.get(tag, "inline")
        if parent and parent.display.endswith(("flex", "grid")):
            display = "block" if display in ("inline", "inline-block") else display.removeprefix("inline-")
        elif css.get("float") in ("left", "right"):
            display = "inline-flex" if display.endswith("flex") else "inline-block"
        box = self.boxes[node.mem_id] = Box(node, parent, style := copy(style), css, display)
        self._sources[id(style)] = style, box
        return style

    def note(self, run: Run, node: LexborNode) -> None:
        """Record the element that a picture, formula or label came from."""
        if box := self.boxes.get(node.mem_id):
            self._sources[id(run)] = run, box
            box.picture = run if run.image else box.picture

    def box_of(self, piece: Piece) -> Box | None:
        found = self._sources.get(id(piece if isinstance(piece, Run) else piece[1]))
        return found[1] if found else None


def _css_of(tag: str, attributes: Attributes) -> str:
    stated = (
        f"{css}:{attributes[name]};"
        for name, (css, tags) in _ATTRIBUTE_CSS.items()
        if tag in tags and attributes.get(name)
    )
    return _TAG_CSS.get(tag, "") + "".join(stated) + (attributes.get("style") or "")
