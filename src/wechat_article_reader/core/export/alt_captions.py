"""Captions that are only a picture's alt text, and would be stray lines once the picture is left out.

Markdown editors turn `![setapp](…)` into `<figure><img><figcaption>setapp</figcaption></figure>`.
"""

import re
from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from typing import Any

from selectolax.lexbor import LexborHTMLParser

from ..domain.document import Container, Node, Paragraph, is_picture, plain
from ..domain.layout import End, Piece, Start

_FILE_NAME = re.compile(r"[\w.-]+", re.ASCII)


def alt_captions(html: str) -> set[str]:
    """Return the captions that are one word like a file's name, such as `2c_process` or `image-20240101.png`."""
    captions = LexborHTMLParser(html).css("figcaption") if "<figcaption" in html else []
    return {text for each in captions if _FILE_NAME.fullmatch(text := each.text().strip()) and not each.css("a")}


def as_alt_text(nodes: Sequence[Node], captions: Set[str]) -> tuple[Node, ...]:
    """Return the nodes with each of these captions moved into its picture."""
    kept: list[Node] = []
    for node in nodes:
        above = kept[-1].runs[0] if kept and isinstance(kept[-1], Paragraph) and is_picture(kept[-1]) else None
        if above and above.image and above.image.caption in captions and above.image.caption == plain(node):
            kept[-1] = Paragraph((above._replace(image=above.image._replace(alt=plain(node), caption="")),))
        elif isinstance(node, Container):
            children: Any = as_alt_text(node.children, captions)
            kept.append(replace(node, children=children))
        else:
            kept.append(node)
    return tuple(kept)


def without_captions(pieces: Sequence[Piece], captions: Set[str]) -> Iterator[Piece]:
    """Yield a layout without the words of these captions."""
    inside = False
    for piece in pieces:
        if isinstance(piece, Start | End) and piece.tag == "figcaption":
            inside = isinstance(piece, Start)
        if not (inside and isinstance(piece, str) and piece.strip() in captions):
            yield piece
