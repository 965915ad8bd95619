"""Markdown for an agent: each picture leaves its number, and no line looks like the server's last."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import count, groupby
from textwrap import indent

from ..domain.document import IMAGE_SLOT, LABEL, Node, Run
from ..domain.transform import with_runs
from ..projection.blocks import Projection
from ..projection.markdown import joined
from ..projection.node_parts import Splitter

# The mark is put in after the text is written, or its brackets would be escaped.
_NUMBER = re.compile(f"{IMAGE_SLOT}([0-9]+){IMAGE_SLOT}(?=([(:]?))")
_LAST_LINE = re.compile(r"^(?:end\s*$|next:)", re.MULTILINE | re.IGNORECASE)


def mark(number: int | str) -> str:
    return f"[图 {number}]"


def marked_markdown(projection: Projection, start: int, end: int) -> str:
    texts = (joined(with_runs([node], _labelled), None) for node in _parts(projection, start, end))
    # Markdown ignores one space before each line of a block, even in fenced code.
    text = "\n\n".join(indent(text, " ") if _LAST_LINE.search(text) else text for text in texts if text)
    return _NUMBER.sub(lambda found: mark(found[1]) + " " * bool(found[2]), text)  # `[图 1](a)` would be a link


def _parts(projection: Projection, start: int, end: int) -> Iterator[Node]:
    """What these blocks show of each node, with each picture's number in place of its address."""
    blocks = projection.blocks
    for index, group in groupby(blocks[start:end], lambda block: block.node):
        shown = list(group)
        first, stop = (bisect_left(blocks, each, key=lambda block: block.node) for each in (index, index + 1))
        node, images = projection.document.nodes[index], projection.image_indexes(first, stop)
        node = _numbered(node, images.start + 1) if images else node
        yield node if len(shown) == stop - first else Splitter(node).part(shown[0].start, shown[-1].end)


def _numbered(node: Node, first: int) -> Node:
    numbers = count(first)

    def number(runs: Sequence[Run]) -> list[Run]:
        return [run._replace(image=run.image._replace(url=str(next(numbers)))) if run.image else run for run in runs]

    return with_runs([node], number)[0]


def _labelled(runs: Sequence[Run]) -> Iterator[Run]:
    for run in runs:
        if image := run.image:
            # A caption is the paragraph under its picture, and so is in the text already.
            words = f" {image.alt}" if image.alt and not image.caption else ""
            yield Run(f"{IMAGE_SLOT}{image.url}{IMAGE_SLOT}{words}", LABEL, run.link)
        else:
            yield run
