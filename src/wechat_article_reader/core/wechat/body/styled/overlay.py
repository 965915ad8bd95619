"""Lay the styles of a traced body over its plain nodes, by finding each node's letters in the trace."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from ....domain.bare_addresses import addresses_in
from ....domain.document import (
    CODE,
    COLUMN_PIXELS,
    IMAGE_SLOT,
    MATH,
    Align,
    Cell,
    Code,
    Container,
    Formula,
    Heading,
    Node,
    Run,
    Text,
    TextStyle,
    has_caption,
    is_picture,
)
from ....domain.text import visible
from .boxes import Box, Trace
from .layout import Frame, frames_of
from .paint import Paint, legible_tex, paints_of, text_styles
from .rows import Placed, in_cell, side_by_side

_NO_LETTERS = dict.fromkeys(map(ord, "\u200c\u200d\u3164\u2800"))  # a line is trimmed of these, as of spaces
# A picture that lacks only a box's padding fills our column.
_FULL_SHARE = 0.9
# A narrower picture is folded away until it is tapped. It keeps its own size, so that it can be seen.
_MIN_PIXELS = 6
# A heading in a box narrower than this stands where the box does, however it is aligned inside it.
_LABEL_SHARE = 0.7
_NEAR, _FEW_LETTERS = 20, 4
# Words that are out of order are searched for in the whole text, which takes time.
_MAX_SEARCHES = 100


def styled_nodes(nodes: Sequence[Node], trace: Trace) -> list[tuple[Node, int]]:
    """Return the nodes with their styles, each with how many of the given ones it stands for."""
    return side_by_side(_Overlay(trace).placed(nodes), tables=True)


class _Overlay:
    def __init__(self, trace: Trace) -> None:
        self._paints = paints_of(trace.boxes.values())
        self._frames = frames_of(trace.boxes, self._paints)
        texts = [piece.text if isinstance(piece, Run) else visible(piece[0]) for piece in trace.pieces]
        texts = list(map(_letters, texts))
        self._text = "".join(texts)
        self._boxes: list[Box | None] = []
        """The box of each letter of the text."""
        counts: Counter[Paint] = Counter()
        for text, box in zip(texts, map(trace.box_of, trace.pieces), strict=True):
            self._boxes += [box] * len(text)
            if box and not box.picture:
                counts[self._paints[box]] += len(text)
        styles = text_styles(counts)
        self._styles: dict[Box | None, TextStyle | None] = {
            box: styles.get(paint) for box, paint in self._paints.items()
        }
        self._at = self._searches = 0

    def placed(self, nodes: Sequence[Node]) -> list[Placed]:
        result: list[Placed] = []
        for node in nodes:
            frame = None
            if isinstance(node, Text):
                follows_picture = bool(result) and has_caption(result[-1].node)
                node, frame = self._text_node(node, "left" if follows_picture else None)
            elif isinstance(node, Container):
                children: Any = tuple(
                    child for child, _ in side_by_side(self.placed(node.children), tables=not isinstance(node, Cell))
                )
                children = tuple(map(in_cell, children)) if isinstance(node, Cell) else children
                node = replace(node, children=children)
            elif isinstance(node, Formula):
                node = replace(node, text=legible_tex(node.text))
            elif isinstance(node, Code) and self._text.startswith(letters := _letters(node.text), self._at):
                self._at += len(letters)  # it was typed as lines of text
            result.append(Placed(node, frame))
        return result

    def _text_node(self, node: Text, default: Align) -> tuple[Text, Frame | None]:
        runs: list[Run] = []
        seen: Counter[Box | None] = Counter()
        for run in node.runs:
            seen.update(boxes := self._find(_letters(run.text)))
            runs += [self._picture(run, boxes[0])] if run.image else self._split(run, boxes)
        del seen[None]
        if not (main := max(seen, key=seen.__getitem__, default=None)):
            return node, None
        frame = self._frame_of(main)
        sides: Counter[Align] = Counter()
        for box, count in seen.items():
            sides[self._paints[box].align if box else None] += count
        align = sides.most_common(1)[0][0] or default
        if is_picture(node):
            share = runs[0].image and runs[0].image.share
            align = None if share is None else "center" if share == 1 else frame.side
        elif isinstance(node, Heading) and frame.width < _LABEL_SHARE * COLUMN_PIXELS:
            align = None if frame.side == "left" else frame.side
        return replace(node, runs=tuple(runs), align=align), frame

    def _find(self, letters: str) -> Sequence[Box | None]:
        """Return the box of each of these letters. They are the next in the text, unless some were dropped or moved."""
        text, at, size = self._text, self._at, len(letters)
        start = text.find(letters, at, at + size + _NEAR)
        if start < 0 and letters != IMAGE_SLOT:
            start = text.rfind(letters, max(at - _NEAR, 0), at)
        # A few letters may be ours, such as the `2.` of a heading that was a list, and would match anywhere.
        may_be_far = (size > _FEW_LETTERS or letters == IMAGE_SLOT) and self._searches < _MAX_SEARCHES
        if start < 0 and may_be_far and (start := text.find(letters, at)) < 0:
            self._searches += 1
            start = text.rfind(letters, 0, at + size)
        if start < 0:
            return [None] * size
        self._at = start + size if start >= at or size > _FEW_LETTERS else at
        return self._boxes[start : start + size]

    def _frame_of(self, box: Box) -> Frame:
        passed = []
        while box not in self._frames and box.parent:
            passed.append(box)
            box = box.parent
        self._frames |= dict.fromkeys(passed, self._frames[box])
        return self._frames[box]

    def _picture(self, run: Run, box: Box | None) -> Run:
        if not (box and box.picture and run.image) or (width := self._frame_of(box).width) < _MIN_PIXELS:
            return run
        share = width / COLUMN_PIXELS
        if share < _FULL_SHARE:
            return run._replace(image=run.image._replace(share=round(share, 4)))
        # With no stated width it may well be smaller than the room that it has.
        known = run.image.width or box.length("width", 1) or box.node.tag != "img"
        return run._replace(image=run.image._replace(share=1.0 if known else None))

    def _split(self, run: Run, boxes: Sequence[Box | None]) -> Iterator[Run]:
        """Yield the run in parts of one style. Code, formulas, links and addresses keep our own look."""
        styles = list(map(self._styles.get, boxes))
        if run.marks & (CODE | MATH) or not any(styles):
            yield run._replace(text=legible_tex(run.text)) if run.marks & MATH else run
            return
        if run.link:
            styles = [style._replace(underline=False) if style and style.highlight else None for style in styles]
        remaining = iter(styles)
        by_char: list[TextStyle | None] = []
        for char in run.text:  # a space is as the letter before it
            by_char.append(next(remaining) if _letters(char) else by_char[-1] if by_char else styles[0])
        for start, address in addresses_in(run.text):
            by_char[start : start + len(address)] = [None] * len(address)
        at = 0
        for style, group in groupby(by_char):
            start, at = at, at + len(list(group))
            yield run._replace(text=run.text[start:at], style=style)


def _letters(text: str) -> str:
    return "".join(text.split()).translate(_NO_LETTERS)
