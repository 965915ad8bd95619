"""The document model that every format is written from: typed nodes, with emphasis as marks on runs of text.

Only the `styled` look sets a run's `style`, a block's `align`, a `share` or a table's `layout`.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

BOLD, ITALIC, STRIKE, SUPERSCRIPT, SUBSCRIPT, CODE, MATH = (1 << bit for bit in range(7))
LABEL = 1 << 7
"""Marks words of ours that stand for something which is not text, such as `[视频]`."""
IMAGE_SLOT = "\ufffc"
"""Holds an image's place in plain text."""
COLUMN_PIXELS = 677
"""The width of an article's text on WeChat's page. A `share` is a part of that column, above 0 and at most 1."""

Align = Literal["left", "center", "right"] | None
"""None leaves it to the writer, which centres pictures and their captions."""


class TextStyle(NamedTuple):
    """Colours are `#rrggbb`. The text is legible on its highlight or, without one, on white."""

    colour: str | None = None
    """Always set where there is a highlight."""
    highlight: str | None = None
    underline: bool = False


class Image(NamedTuple):
    url: str
    alt: str = ""
    caption: str = ""
    """Repeats the paragraph under the image, which stays in the text."""
    width: int | None = None
    height: int | None = None
    share: float | None = None
    """How wide it is drawn. Pictures in one paragraph stand side by side, and their shares then fit the column."""


class Player(NamedTuple):
    """A saved audio or video file. Only an export has one, on a run whose text is its title."""

    kind: Literal["audio", "video"]
    url: str


class Run(NamedTuple):
    """Text with one set of marks. A newline is a line break, and an image is a run of one `IMAGE_SLOT`."""

    text: str
    marks: int = 0
    link: str | None = None
    image: Image | None = None
    style: TextStyle | None = None
    player: Player | None = None


@dataclass(frozen=True, slots=True)
class Paragraph:
    runs: tuple[Run, ...]
    align: Align = None


@dataclass(frozen=True, slots=True)
class Heading:
    runs: tuple[Run, ...]
    level: int
    align: Align = None


@dataclass(frozen=True, slots=True)
class Code:
    text: str
    language: str = ""


@dataclass(frozen=True, slots=True)
class Formula:
    text: str


@dataclass(frozen=True, slots=True)
class Rule:
    pass


@dataclass(frozen=True, slots=True)
class Quote:
    children: tuple["Node", ...]


@dataclass(frozen=True, slots=True)
class Item:
    children: tuple["Node", ...]


@dataclass(frozen=True, slots=True)
class List:
    children: tuple[Item, ...]
    start: int | None = None
    """The first number, or None for bullets."""
    follows_list: bool = False
    """It comes straight after another numbered list, and must not be numbered on from it."""


@dataclass(frozen=True, slots=True)
class Cell:
    children: tuple["Node", ...]
    colspan: int = 1
    rowspan: int = 1
    header: bool = False
    share: float | None = None
    """Its width, in a layout table."""


@dataclass(frozen=True, slots=True)
class Row:
    children: tuple[Cell, ...]


@dataclass(frozen=True, slots=True)
class Table:
    children: tuple[Row, ...]
    simple: bool = True
    """No cell is merged, and each holds only paragraphs."""
    layout: bool = False
    """It has one row, no lines and no header, and only sets pictures side by side with the words that go with each."""


Text = Paragraph | Heading
Verbatim = Code | Formula
Container = Quote | List | Item | Table | Row | Cell
Node = Text | Verbatim | Rule | Container


@dataclass(frozen=True, slots=True)
class Document:
    nodes: tuple[Node, ...]
    inferred_headings: int = 0
    embeds: tuple[str, ...] = ()
    """The kind of each embedded card, in order."""
    paid_preview: bool = False
    missing: int = 0
    """How many placeholders stand for something that the page shows and that could not be kept."""


def plain(node: Node) -> str:
    """The node's text. Children are one character apart, so an offset into it names one place in the node."""
    if isinstance(node, Text):
        return node.runs[0].text if len(node.runs) == 1 else "".join([run.text for run in node.runs])
    if isinstance(node, Verbatim):
        return node.text
    if isinstance(node, Rule):
        return ""
    return ("\t" if isinstance(node, Row) else "\n").join(map(plain, node.children))


def runs_in(nodes: Iterable[Node]) -> Iterator[Run]:
    for node in nodes:
        if isinstance(node, Text):
            yield from node.runs
        elif isinstance(node, Container):
            yield from runs_in(node.children)


def is_picture(node: object) -> bool:
    """Whether it is a paragraph of one picture, or of a row of them."""
    return isinstance(node, Paragraph) and bool(node.runs and node.runs[0].image) and all(r.image for r in node.runs)


def has_caption(node: Node | None) -> bool:
    """Whether it is a picture whose caption is the next paragraph."""
    return node is not None and is_picture(node) and any(run.image and run.image.caption for run in runs_in([node]))
