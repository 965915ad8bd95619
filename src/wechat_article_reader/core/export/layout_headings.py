"""Mark the outline's headings in an author's layout, for a PDF's bookmarks, the web page and screen readers."""

import re
from collections.abc import Iterator, Sequence

from ..domain.document import Heading, plain
from ..domain.layout import VOID, Blocks, End, Piece, Start, Words
from ..projection.blocks import Projection

_NOT_LETTERS = re.compile(r"[\W_]+")
_HEADING_TAG = re.compile(r"h[1-6]")
# A block is looked for by its first letters, this far past the block before it.
_PROBE_LETTERS, _WINDOW_LETTERS = 16, 2_000


def with_headings(pieces: Sequence[Piece], projection: Projection, *, ids: bool = False) -> list[Piece]:
    """Give `role="heading"` to the element that holds each heading, and with `ids` the id `block-CURSOR` unless 0.

    The author's own `<h2>` loses that role, since many use it for ordinary lines.
    """
    marked = [
        piece._replace(attributes=(*piece.attributes, ("role", "none")))
        if isinstance(piece, Start) and _HEADING_TAG.fullmatch(piece.tag)
        else piece
        for piece in pieces
    ]
    letters, elements = _letters(pieces)
    for cursor, level, start, end in _headings(letters, projection):
        # Of `<p><b>01</b></p><p>选种</p>`, the element with most of the heading and nothing else.
        inside = [each for at in range(start, end) for each in elements.get(at, ()) if at + each[0] <= end]
        if inside and isinstance(tag := pieces[index := max(inside)[1]], Start):
            role = dict(tag.attributes) | {"role": "heading", "aria-level": str(level)}
            marked[index] = tag._replace(
                attributes=tuple((role | ({"id": f"block-{cursor}"} if ids and cursor else {})).items())
            )
    return marked


def _letters(pieces: Sequence[Piece]) -> tuple[str, dict[int, list[tuple[int, int]]]]:
    """Return the text's letters and, by the offset at which they begin, the length and index of each element."""
    texts, at = [], 0
    opened: list[tuple[int, int]] = []
    elements: dict[int, list[tuple[int, int]]] = {}
    for index, piece in enumerate(pieces):
        text = ""
        match piece:
            case Start() if piece.tag not in VOID:
                opened.append((index, at))
            case End():
                first, start = opened.pop()
                if at > start:
                    elements.setdefault(start, []).append((at - start, first))
            case Words():
                text = "".join(run.text for run in piece.runs)
            case Blocks():
                text = "".join(map(plain, piece.nodes))
            case str():
                text = piece
        texts.append(_NOT_LETTERS.sub("", text))
        at += len(texts[-1])
    return "".join(texts), elements


def _headings(letters: str, projection: Projection) -> Iterator[tuple[int, int, int, int]]:
    """Yield each heading's cursor, level, start and end. All blocks are followed, as a list of contents repeats it."""
    at = 0
    for cursor, block in enumerate(projection.blocks):
        own = _NOT_LETTERS.sub("", block.text)
        if own and (start := letters.find(own[:_PROBE_LETTERS], at, at + _WINDOW_LETTERS)) >= 0:
            at = start + len(own if letters.startswith(own, start) else own[:_PROBE_LETTERS])
            if isinstance(node := projection.document.nodes[block.node], Heading) and not block.start:
                yield cursor, node.level, start, at
