"""An article as its author laid it out, reduced to what is safe. It is a flat row, since bodies nest 2,000 deep."""

from dataclasses import dataclass
from typing import NamedTuple

from .document import Image, Node, Run

VOID = frozenset({"br", "hr", "col", "wbr"})
"""The tags that have no `End`."""


class Background(NamedTuple):
    """A picture in a style."""

    image: Image
    stand_in: str = "none"
    """The CSS that takes its place while it is not shown."""


class Start(NamedTuple):
    """A start tag. Its names come from an allow-list, and its values are not escaped yet."""

    tag: str
    attributes: tuple[tuple[str, str], ...] = ()
    css: tuple[str | Background, ...] = ()
    link: str | None = None


class End(NamedTuple):
    tag: str


class Picture(NamedTuple):
    start: Start
    image: Image
    link: str | None = None
    """Of the element around it."""
    words: str = ""
    """What it stands for if it is an emoji."""


class Words(NamedTuple):
    """Runs of ours within a line, such as a formula or the mark of a missing picture."""

    runs: tuple[Run, ...]


class Blocks(NamedTuple):
    """Nodes that look as they do in any look, such as a card."""

    nodes: tuple[Node, ...]


Piece = str | Start | End | Picture | Words | Blocks
"""A string is the author's text."""


@dataclass(frozen=True, slots=True)
class Layout:
    pieces: tuple[Piece, ...]
    images: tuple[Image, ...]
    """All that the pieces show, backgrounds too, in order."""
    missing: int = 0
    """How many placeholders stand for something that could not be kept."""
    animated: bool = False
    """In WeChat a part of it moves, or changes when it is tapped."""
