"""The projection: a document as a row of Markdown blocks, whose indexes are the cursors."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from ..domain.document import IMAGE_SLOT, LABEL, Document, Node, plain, runs_in
from ..domain.results import ImageRef
from ..domain.text import shortened, word_count
from .inline import remote, stand_in
from .markdown import markdown_of
from .node_parts import MAX_BLOCK_CHARS, Splitter, both_ways

VERSION = 3
"""Rises whenever the same stored article would give other blocks."""
MAX_LISTED_CAPTION_CHARS = 200


@dataclass(frozen=True, slots=True)
class Block:
    node: int
    """Which of the document's nodes it shows, whole or in part."""
    start: int
    end: int
    with_images: str
    without_images: str
    text: str
    words: int

    def markdown(self, images: bool) -> str:
        return self.with_images if images else self.without_images


class Projection:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.blocks: list[Block] = []
        self.images: list[ImageRef] = []
        self._splitters: dict[int, Splitter] = {}
        for index, node in enumerate(document.nodes):
            self._add(index, node)
        self._image_cursors = [image.block_cursor for image in self.images]

    @cached_property
    def words(self) -> int:
        return sum(block.words for block in self.blocks)

    def image_indexes(self, start: int, end: int) -> range:
        return range(bisect_left(self._image_cursors, start), bisect_left(self._image_cursors, end))

    def markdown(self, start: int, end: int, images: bool) -> str:
        """These blocks, with the parts of one node joined again."""
        parts = []
        for index, group in groupby(self.blocks[start:end], lambda block: block.node):
            first, *rest = group
            if rest:
                node = self._splitters[index].part(first.start, rest[-1].end)
                parts.append(markdown_of(node, remote if images else None))
            else:
                parts.append(first.markdown(images))
        return "\n\n".join(filter(None, parts))

    def _add(self, index: int, node: Node) -> None:
        text = plain(node)
        images = [run.image for run in runs_in([node]) if run.image] if IMAGE_SLOT in text else []
        whole = both_ways(node, has_images=bool(images)) if len(text) <= MAX_BLOCK_CHARS else None
        if whole and (max(map(len, whole)) <= MAX_BLOCK_CHARS or not text):
            parts = [(0, len(text), *whole)]
        else:
            self._splitters[index] = Splitter(node)
            parts = list(self._splitters[index].parts())
        labels = sum(word_count(run.text) for run in runs_in([node]) if run.marks & LABEL) if "【" in text else 0
        remaining = iter(images)
        for start, end, with_images, without_images in parts:
            first, *rest = text[start:end].split(IMAGE_SLOT)
            words = max(word_count(text[start:end]) - (0 if start else labels), 0)
            for after, image in zip(rest, remaining, strict=False):
                caption = shortened(image.caption or image.alt, MAX_LISTED_CAPTION_CHARS) or None
                name = f"img-{len(self.images) + 1}"
                self.images.append(ImageRef(name, len(self.blocks), image.url, caption, image.width, image.height))
                first += stand_in(image) + after
            self.blocks.append(Block(index, start, end, with_images, without_images, first, words))


def reading_revision(revision: str) -> str:
    return f"rp{VERSION}:{revision}"
