"""Join what stood side by side, and what the plain document stacks: rows of pictures, and an icon with its line.

A row is one paragraph or, if each picture has words with it, a layout table.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from ....domain.document import COLUMN_PIXELS, Cell, Node, Paragraph, Row, Run, Table, is_picture, plain, runs_in
from .boxes import Box
from .layout import Frame

# Pictures that add up to more than this lie over each other, or slide sideways.
_MAX_ROW_SHARE = 1.04
# A column with less than this has no room for words.
_MIN_WORDS_SHARE = 0.12
_MAX_ICON_SHARE = 0.08
_MAX_SIGN_CHARS = 4


class Placed(NamedTuple):
    node: Node
    frame: Frame | None
    stands_for: int = 1
    """How many nodes of the plain document."""


class _Column(NamedTuple):
    nodes: list[tuple[Node, int]]
    left: float
    share: float
    """0 if it cannot be part of a row."""
    has_picture: bool


def side_by_side(placed: Sequence[Placed], *, tables: bool) -> list[tuple[Node, int]]:
    """Return the nodes, each with how many of the given ones it stands for."""
    return _in_rows(list(_icons_in_lines(placed)), 0, tables=tables)


def _icons_in_lines(placed: Sequence[Placed]) -> Iterator[Placed]:
    """Yield the nodes, with each icon in the paragraph that it stood beside. A heading stays words alone."""
    group: list[Placed] = []
    signs = {at + 1 for at in range(len(placed) - 2) if _has_sign_between(*placed[at : at + 3])}
    for at, each in enumerate(placed):
        if group and not (at in signs or at - 1 in signs or _share_line(group[-1], each)):
            yield from _joined(group)
            group = []
        group.append(each)
    yield from _joined(group)


def _has_sign_between(first: Placed, middle: Placed, last: Placed) -> bool:
    """Whether two pictures of any size shared a line with only a `→` or `VS` between them."""
    sides = [each.frame.words for each in (first, last) if each.frame and is_picture(each.node)]
    is_words = isinstance(middle.node, Paragraph) and not is_picture(middle.node)
    return sides == ["after", "before"] and is_words and len(plain(middle.node)) <= _MAX_SIGN_CHARS


def _share_line(one: Placed, following: Placed) -> bool:
    def is_words(each: Placed) -> bool:
        return isinstance(each.node, Paragraph) and not is_picture(each.node)

    first, second = _words_of(one), _words_of(following)
    if first and second:
        return first == second
    return (first == "after" and is_words(following)) or (second == "before" and is_words(one))


def _words_of(icon: Placed) -> str | None:
    """Return the side on which it had words, if it is an icon."""
    if icon.frame and icon.frame.width <= _MAX_ICON_SHARE * COLUMN_PIXELS and is_picture(icon.node):
        return icon.frame.words
    return None


def _joined(group: Sequence[Placed]) -> Sequence[Placed]:
    words = next((each for each in group if not is_picture(each.node)), None)
    if len(group) < 2 or not (words and isinstance(words.node, Paragraph)):
        return group
    return [Placed(Paragraph(tuple(runs_in(each.node for each in group)), words.node.align), words.frame, len(group))]


def _in_rows(placed: Sequence[Placed], depth: int, *, tables: bool) -> list[tuple[Node, int]]:
    """`depth` counts the rows around the nodes."""

    def position(each: Placed, part: int) -> Box | None:
        return each.frame.columns[depth][part] if each.frame and depth < len(each.frame.columns) else None

    result: list[tuple[Node, int]] = []
    for row, members in groupby(placed, lambda each: position(each, 0)):
        if row is None:
            result += [(each.node, each.stands_for) for each in members]
            continue
        groups = [list(group) for _, group in groupby(members, lambda each: position(each, 1))]
        for line in _lines([_column(group, depth + 1, tables=tables) for group in groups]):
            # Words beside a picture go under it, unless they stand between two.
            pictured = [at for at, column in enumerate(line) if column.has_picture]
            start, end = (pictured[0], pictured[-1] + 1) if len(pictured) > 1 else (0, 0)
            before, after = ([each for column in side for each in column.nodes] for side in (line[:start], line[end:]))
            result += [*before, _row(line[start:end]), *after] if end else after
    return result


def _column(placed: Sequence[Placed], depth: int, *, tables: bool) -> _Column:
    nodes = _in_rows(placed, depth, tables=tables)
    frames = [each.frame for each in placed if each.frame]
    left = min(frame.left for frame in frames)
    share = (max(frame.left + frame.width for frame in frames) - left) / COLUMN_PIXELS
    pictures = [node for node, _ in nodes if is_picture(node)]
    sized = all(run.image and run.image.share for run in runs_in(pictures))
    with_words = tables and share >= _MIN_WORDS_SHARE and all(isinstance(node, Paragraph) for node, _ in nodes)
    return _Column(
        nodes, left, share if sized and (len(nodes) == len(pictures) == 1 or with_words) else 0, bool(pictures)
    )


def _lines(columns: Sequence[_Column]) -> Iterator[list[_Column]]:
    """Yield the columns in groups that fit beside each other."""
    line: list[_Column] = []
    used = 0.0
    for column in columns:
        if line and not (column.share and line[-1].share and used + column.share <= _MAX_ROW_SHARE):
            yield line
            line, used = [], 0
        line.append(column)
        used += column.share
    yield line


def _row(columns: Sequence[_Column]) -> tuple[Node, int]:
    count = sum(count for column in columns for _, count in column.nodes)
    total = sum(column.share for column in columns)
    scale = 1 / max(total, 1)
    if all(len(column.nodes) == 1 and column.has_picture for column in columns):
        runs = (_scaled(run, scale) for run in runs_in(column.nodes[0][0] for column in columns))
        right = columns[-1].left + columns[-1].share * COLUMN_PIXELS
        return Paragraph(tuple(runs), Frame(columns[0].left, right - columns[0].left, ()).side), count
    cells = (Cell(tuple(in_cell(node) for node, _ in column.nodes), share=column.share * scale) for column in columns)
    return Table((Row(tuple(cells)),), simple=False, layout=True), count


def _scaled(run: Run, scale: float) -> Run:
    return run._replace(image=run.image._replace(share=(run.image.share or 0) * scale)) if run.image else run


def in_cell(node: Node) -> Node:
    """Return a picture centred: its side of the column says nothing of its place in a cell."""
    return Paragraph(node.runs, "center") if isinstance(node, Paragraph) and is_picture(node) else node
