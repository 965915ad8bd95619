"""Choose where a page ends."""

from bisect import bisect_left

from ..domain.document import Heading, List
from .blocks import Projection


def page_end(projection: Projection, start: int, stop: int, room: int, images: bool) -> int:
    """The end of the page that begins at `start`: at least one block, and within `room` characters if it is more."""
    end = _fullest(projection, start, stop, room, images)
    return tidy_end(projection, start, end, room, images) if end < stop else end


def tidy_end(projection: Projection, start: int, end: int, room: int, images: bool) -> int:
    """Where a page that is full at `end` had better stop."""
    return _before_headings(projection, start, _before_list(projection, start, end, room, images), images)


def _fullest(projection: Projection, start: int, stop: int, room: int, images: bool) -> int:
    def fits(end: int) -> bool:
        return len(projection.markdown(start, end, images)) <= room

    end, used = start + 1, len(projection.blocks[start].markdown(images))
    while end < stop:
        size = len(projection.blocks[end].markdown(images))
        if size and (used := used + size + 2 * bool(used)) > room:
            break
        end += 1
    # The sum is only a guess where a long node was split: joined again, its parts lose repeated headers and marks.
    if any(block.start for block in projection.blocks[start + 1 : end + 1]):
        while end < stop and fits(end + 1):
            end += 1
        while end > start + 1 and not fits(end):
            end -= 1
    return end


def _before_list(projection: Projection, start: int, end: int, room: int, images: bool) -> int:
    """A list that the page would cut moves to the next page, if it fits there whole."""
    blocks, index = projection.blocks, projection.blocks[end].node
    if not isinstance(projection.document.nodes[index], List):
        return end
    first = bisect_left(blocks, index, key=lambda block: block.node)
    last = bisect_left(blocks, index + 1, key=lambda block: block.node)
    return first if first > start and sum(len(block.markdown(images)) for block in blocks[first:last]) <= room else end


def _before_headings(projection: Projection, start: int, end: int, images: bool) -> int:
    """Headings move to the page that has their text, unless this page has nothing else."""
    shortened = end
    for cursor in range(end - 1, start - 1, -1):
        block = projection.blocks[cursor]
        if isinstance(projection.document.nodes[block.node], Heading):
            shortened = cursor
        elif block.markdown(images):
            return shortened
    return end
