"""Cut a long node into parts that are each valid Markdown. A part is a range of offsets in the node's plain text."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate
from typing import Any

from ..domain.document import IMAGE_SLOT, Cell, Container, List, Node, Row, Rule, Table, Text, Verbatim, plain
from .inline import remote
from .markdown import markdown_of

MAX_BLOCK_CHARS = 4_000
# A header row larger than this is not repeated above each part: it would leave no room for the rows.
MAX_REPEATED_HEADER_CHARS = 600
# From the best place to cut to the worst. Mid-word is the last resort.
_CUTS = [re.compile(pattern) for pattern in ("\n", r"[。！？；…][”’」』）]*|[.!?;] ", r"[，、,\s]")]


def both_ways(node: Node, *, has_images: bool) -> tuple[str, str]:
    """Its Markdown with images and without."""
    with_images = markdown_of(node, remote)
    return with_images, markdown_of(node, None) if has_images else with_images


class Splitter:
    def __init__(self, node: Node) -> None:
        self._node = node
        self._text = plain(node)
        self._has_images = IMAGE_SLOT in self._text
        self._starts: dict[int, list[int]] = {}
        self._headers: dict[int, Row] = {}

    def parts(self) -> Iterator[tuple[int, int, str, str]]:
        """Each part's start and end, and its Markdown with images and without."""
        start, guess = 0, MAX_BLOCK_CHARS
        while start < len(self._text):
            end = self._cut(start, start + guess)
            written = both_ways(self.part(start, end), has_images=self._has_images)
            size = max(1, *map(len, written))
            # So much text would nearly fill a block, if all of it is marked up as this is.
            guess = min(MAX_BLOCK_CHARS, max(1, (end - start) * MAX_BLOCK_CHARS * 19 // 20 // size))
            if size <= MAX_BLOCK_CHARS or end == start + 1:
                yield start, end, *written
                start = end

    def part(self, start: int, end: int) -> Node:
        return self._slice(self._node, start, end + (end == len(self._text)))

    def _cut(self, start: int, limit: int) -> int:
        if limit >= len(self._text):
            return len(self._text)
        if isinstance(self._node, Container):
            starts = self._child_starts(self._node)
            first_row = starts[1] if isinstance(self._node, Table) else 0  # a header row alone is no part
            if (boundary := starts[bisect_right(starts, limit) - 1]) > max(start, first_row):
                return boundary
        for pattern in _CUTS:
            if ends := [found.end() for found in pattern.finditer(self._text, start + (limit - start) // 4, limit)]:
                return ends[-1]
        return limit

    def _child_starts(self, node: Any) -> list[int]:
        """The offset of each child or run, and one past the last."""
        if id(node) not in self._starts:
            is_text = isinstance(node, Text)
            sizes = [len(r.text) for r in node.runs] if is_text else [len(plain(c)) + 1 for c in node.children]
            self._starts[id(node)] = list(accumulate(sizes, initial=0))
        return self._starts[id(node)]

    def _slice(self, node: Node, start: int, end: int) -> Node:
        start = max(start, 0)
        if isinstance(node, Rule):
            return node
        if isinstance(node, Verbatim):
            return replace(node, text=node.text[start:end].removesuffix("\n"))
        starts = self._child_starts(node)
        first, last = bisect_right(starts, start) - 1, min(bisect_left(starts, end), len(starts) - 1)
        if isinstance(node, Text):
            pieces = zip(node.runs[first:last], starts[first:last], strict=True)
            return replace(node, runs=tuple(r._replace(text=r.text[max(start - at, 0) : end - at]) for r, at in pieces))
        children: Any = tuple(
            self._slice(node.children[i], start - starts[i], end - starts[i]) for i in range(first, last)
        )
        if isinstance(node, List) and node.start is not None:
            return replace(node, children=children, start=node.start + first)
        if isinstance(node, Row) and len(node.children) <= MAX_REPEATED_HEADER_CHARS // 10:
            children = (*(Cell((), cell.colspan) for cell in node.children[:first]), *children)  # keeps the columns
        if isinstance(node, Table) and node.simple and first:
            children = (self._header(node), *children)
        return replace(node, children=children)

    def _header(self, table: Table) -> Row:
        if id(table) not in self._headers:
            header = table.children[0]
            fits = len(markdown_of(header, remote)) <= MAX_REPEATED_HEADER_CHARS
            self._headers[id(table)] = header if fits else Row((Cell(()),) * len(header.children))
        return self._headers[id(table)]
