"""Where each box stands across the column, and how wide it is: the horizontal half of a browser's layout.

It follows blocks, lines, floats, flex boxes, grids and table rows closely enough to size a picture and to see a row.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

from ....domain.document import COLUMN_PIXELS, Align
from .boxes import Box
from .declarations import length
from .paint import Paint

_BREAK = "br"
_Content = Box | float | str
"""A box, the width of some text, or `_BREAK`."""
_REPLACED = frozenset({"img", "image", "embed", "svg"})
_FROM_LEFT: dict[str | None, float] = {"center": 0.5, "right": 1, "flex-end": 1, "end": 1}
_GRID_ROW = ("grid-row-start", "grid-row", "grid-area")
_SPREAD = ("space-between", "space-around", "space-evenly")
_REPEAT = re.compile(r"repeat\(\s*(\d{1,2})\s*,([^()]{1,40})\)")
# Rows inside rows deeper than this are not looked for.
_MAX_ROW_DEPTH = 6
_MAX_TRACKS = 12
_MAX_WIDTH = 100 * COLUMN_PIXELS
_SLACK = 1.0
# A box that is pulled up by this many pixels lies over the one before it.
_OVERLAP = 80


@dataclass(slots=True)
class Frame:
    left: float
    width: float
    columns: tuple[tuple[Box, Box], ...]
    """For each row that it is in, from the outermost: the row's first box, and the box of its own column."""
    words: Literal["before", "after"] | None = None
    """Where its line has words, if it has none itself."""
    room: float = COLUMN_PIXELS
    """The width that it stands in, of which its padding may be a percentage."""

    @property
    def side(self) -> Align:
        """Where it stands in the column."""
        free = COLUMN_PIXELS - self.width
        return "center" if free < 1 or 0.3 <= self.left / free <= 0.7 else "left" if self.left < free / 2 else "right"


def frames_of(boxes: dict[int, Box], paints: Mapping[Box, Paint]) -> dict[Box, Frame]:
    """Return where each box stands. Inline boxes, such as a `<span>`, have no frame."""
    return _Arranger(boxes, paints).frames


class _Arranger:
    def __init__(self, boxes: dict[int, Box], paints: Mapping[Box, Paint]) -> None:
        self.frames: dict[Box, Frame] = {}
        self._paints = paints
        self._content = {box: list(_content_of(box, boxes)) for box in boxes.values()}
        self._widest: dict[Box, float] = {}
        self._with_words: set[Box | None] = {None}
        """None stands for text in a line."""
        for box in reversed(boxes.values()):
            if any(isinstance(item, float) or item in self._with_words for item in self._content[box]):
                self._with_words.add(box)
            self._widest[box] = self._unwrapped_width(box)
        for box in boxes.values():
            if box.parent is None:
                self.frames[box] = Frame(0, COLUMN_PIXELS, ())
            if box in self.frames and self._content[box]:
                self._arrange(box)

    def _unwrapped_width(self, box: Box) -> float:
        """Return the width that its content takes if no line wraps."""
        if box.node.tag in _REPLACED:
            return (box.picture and box.picture.image and box.picture.image.width) or COLUMN_PIXELS
        widest = line = 0.0
        in_row = self._is_row(box)
        for item in self._content[box]:
            ends_line = item == _BREAK or (isinstance(item, Box) and not in_row and not _is_inline(item))
            if isinstance(item, Box):
                item = (item.length("width", None) or self._widest[item]) + sum(_edges(item, "margin", 0))
            size = 0 if isinstance(item, str) else item
            widest, line = max(widest, size if ends_line else line + size), 0 if ends_line else line + size
        return widest + sum(_edges(box, "padding", 0))

    def _is_row(self, box: Box) -> bool:
        if box.display.endswith("flex"):
            return "column" not in box.css.get("flex-direction", "") and box.css.get("box-orient") != "vertical"
        return any(isinstance(item, Box) and item.display == "table-cell" for item in self._content[box])

    def _arrange(self, box: Box) -> None:
        frame = self.frames[box]
        before, after = _edges(box, "padding", frame.room)
        inside = replace(frame, left=frame.left + before, width=max(frame.width - max(before + after, 0), 1))
        children = [item for item in self._content[box] if isinstance(item, Box)]
        if box.display.endswith("grid"):
            self._grid(box, children, inside)
        elif self._is_row(box):
            self._flex(box, children, inside)
        else:
            self._flow(box, inside)
        self._join_overlaps([child for child in children if child in self.frames], inside)

    def _join_overlaps(self, boxes: Sequence[Box], inside: Frame) -> None:
        """Make a row of boxes that lie over each other, such as a QR code on a banner: our look has no layers."""
        for under, over in pairwise(boxes if len(inside.columns) < _MAX_ROW_DEPTH else ()):
            pulled_up = (over.length("margin-top", inside.width) or 0) <= -_OVERLAP
            same_cell = any(name in over.css and over.css[name] == under.css.get(name) for name in _GRID_ROW)
            if (pulled_up or same_cell) and self.frames[over].columns == inside.columns:
                if self.frames[under].columns == inside.columns:
                    self.frames[under].columns += ((under, under),)
                self.frames[over].columns += ((self.frames[under].columns[-1][0], over),)

    def _flow(self, box: Box, inside: Frame) -> None:
        """Stack the blocks, and fill lines with what stands between them."""
        shift = _FROM_LEFT.get(self._paints[box].align, 0)
        wraps = box.css.get("white-space") != "nowrap"
        line: list[tuple[Box | None, float]] = []
        used = 0.0
        for item in self._flattened(box):
            placed: tuple[Box | None, float] | None = None
            if isinstance(item, float):
                placed = None, item
            elif isinstance(item, Box) and _is_inline(item):
                placed = item, self._width(item, inside.width, fills=False)
            size = _outer(*placed, inside.width) if placed else 0
            if not placed or (wraps and used + size > inside.width + _SLACK):
                if isinstance(item, float):  # text fills this line, and ends on another
                    line.append((None, max(inside.width - used, 0)))
                    placed = None, (size := (used + size) % inside.width)
                self._place(line, inside, shift)
                line, used = [], 0
            if placed:
                line.append(placed)
                used += size
            elif isinstance(item, Box):
                self._block(item, box, inside)
        self._place(line, inside, shift)

    def _flattened(self, box: Box) -> Iterator[_Content]:
        """Yield its content, with each inline box replaced by what is in it."""
        stack = list(reversed(self._content[box]))
        while stack:
            if isinstance(item := stack.pop(), Box) and item.display == "inline" and item.node.tag not in _REPLACED:
                stack += reversed(self._content[item])
            else:
                yield item

    def _block(self, box: Box, parent: Box, inside: Frame) -> None:
        across = parent.css.get("align-items") if parent.display.endswith("flex") else None
        shrinks = box.node.tag in ("img", "image") or box.display == "table" or across in (*_FROM_LEFT, "flex-start")
        width = self._width(box, inside.width, fills=not shrinks and "fit-content" not in box.css.get("width", ""))
        self._place([(box, width)], inside, _FROM_LEFT.get(across, 0))

    def _flex(self, box: Box, items: Sequence[Box], inside: Frame) -> None:
        """A table's row is a flex box whose cells grow in proportion to their content."""
        room, is_table = inside.width, not box.display.endswith("flex")
        gap = box.length("column-gap", room) or box.length("gap", room) or 0
        lines: list[list[tuple[Box, float]]] = [[]]
        used = 0.0
        for item in items:
            basis = item.length("flex-basis", room)
            size = self._width(item, room, fills=False) if basis is None else max(basis, 0)
            if re.search(r"\bwrap", box.css.get("flex-wrap", "")) and used + _outer(item, size, room) > room + _SLACK:
                lines.append([])
                used = 0
            lines[-1].append((item, size))
            used += _outer(item, size, room) + gap
        scrolls = re.search("auto|scroll", box.css.get("overflow-x") or box.css.get("overflow", ""))
        for line in filter(None, lines):
            free = room - gap * (len(line) - 1) - sum(_outer(*each, room) for each in line)
            weights = [0 if scrolls and free < 0 else _weight(*each, free, is_table=is_table) for each in line]
            if is_table and not any(weights):
                weights = [size for _, size in line]
            total = sum(weights) or 1
            sized = [
                (item, min(max(size + free * weight / total, 1), room))
                for (item, size), weight in zip(line, weights, strict=True)
            ]
            justify = box.css.get("justify-content")
            self._place(sized, inside, 0.5 if justify in _SPREAD else _FROM_LEFT.get(justify, 0))

    def _grid(self, box: Box, items: Sequence[Box], inside: Frame) -> None:
        stated = box.css.get("grid-template-columns", "").replace("minmax(0, 1fr)", "1fr")[:200]
        tracks = _REPEAT.sub(lambda found: f" {found[2]} " * int(found[1]), stated).split() or ["1fr"]
        # `2fr` asks for twice the whole width, and `auto` for all of it. Then all are scaled to fit.
        asked = [
            max(length(track.removesuffix("fr"), inside.width, box.style.size) or inside.width, 0.01)
            * (inside.width if track.endswith("fr") else 1)
            for track in tracks[:_MAX_TRACKS]
        ]
        sizes = [size * min(inside.width / sum(asked), 1) for size in asked]
        for start in range(0, len(items), len(sizes)):
            row = zip(items[start : start + len(sizes)], sizes, strict=False)
            self._place([(item, self._width(item, size, fills=True)) for item, size in row], inside, 0)

    def _width(self, box: Box, room: float, *, fills: bool) -> float:
        width = box.length("width", room)
        if width is None:
            width = min(room - sum(_edges(box, "margin", room)), room if fills else self._widest[box])
        width = max(min(width, box.length("max-width", room) or room), box.length("min-width", room) or 0, 1)
        return min(width, _MAX_WIDTH)

    def _place(self, line: Sequence[tuple[Box | None, float]], inside: Frame, shift: float) -> None:
        """Set the boxes and stretches of text side by side. `shift` is the part of the free room that goes before."""
        boxes = [box for box, _ in line if box]
        if len(line) == 1 and boxes:
            css = boxes[0].css
            if css.get("float") in ("left", "right"):
                shift = _FROM_LEFT.get(css["float"], 0)
            elif css.get("margin-left") == "auto" and not _is_inline(boxes[0]):
                shift = 0.5 if css.get("margin-right") == "auto" else 1
        left = inside.left + shift * max(inside.width - sum(_outer(*each, inside.width) for each in line), 0)
        in_row = len(boxes) > 1 and len(inside.columns) < _MAX_ROW_DEPTH
        worded = [at for at, (box, _) in enumerate(line) if box in self._with_words]
        for at, (box, width) in enumerate(line):
            if box:
                words = inside.words if not worded else "after" if at < worded[-1] else "before"
                words = None if box in self._with_words else words
                columns = (*inside.columns, (boxes[0], box)) if in_row else inside.columns
                self.frames[box] = Frame(
                    left + _edges(box, "margin", inside.width)[0], width, columns, words, inside.width
                )
            left += _outer(box, width, inside.width)


def _content_of(box: Box, boxes: Mapping[int, Box]) -> Iterator[_Content]:
    for node in box.node.iter(include_text=True):
        if text := (node.text_content or "").strip():
            # A Chinese character takes three bytes and a whole em, and a Latin one takes one byte and half an em.
            yield (len(text) + len(text.encode(errors="replace"))) / 4 * box.style.size
        elif node.tag == _BREAK:
            yield _BREAK
        elif child := boxes.get(node.mem_id):
            yield child


def _is_inline(box: Box) -> bool:
    return box.display.startswith("inline")


def _edges(box: Box, name: str, room: float) -> tuple[float, float]:
    """Return its left and right `margin` or `padding`."""
    return box.length(f"{name}-left", room) or 0, box.length(f"{name}-right", room) or 0


def _outer(box: Box | None, width: float, room: float) -> float:
    return width + sum(_edges(box, "margin", room)) if box else width


def _weight(box: Box, size: float, free: float, *, is_table: bool) -> float:
    """Return its part in taking up the `free` room of a row, or in giving up what is lacking."""
    if is_table:
        return size * (box.length("width", 1) is None)
    if free >= 0:
        return max(box.length("flex-grow", None) or box.length("box-flex", None) or 0, 0)
    shrink = box.length("flex-shrink", None)
    return size * (1 if shrink is None else max(shrink, 0))
