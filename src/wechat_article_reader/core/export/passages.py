"""The body as HTML for the web page."""

from collections.abc import Callable
from itertools import groupby

from ..domain.document import is_picture, runs_in
from ..domain.results import Passage
from ..ports import Html
from ..projection.markdown import markdown_of
from ..read.library import Opened


def passages(html: Html, opened: Opened, image_address: Callable[[str], str]) -> list[Passage]:
    """The whole body. Each image waits in `data-src`, at the address that `image_address` gives for its id."""
    projection = opened.content.projection
    addresses = {image.url: image_address(image.image_id) for image in projection.images}
    result, cursor, caption = [], 0, False
    for index, blocks in groupby(projection.blocks, lambda block: block.node):
        node = projection.document.nodes[index]
        markdown = markdown_of(node, lambda image: (addresses[image.url], ""))
        start, cursor = cursor, cursor + len(list(blocks))
        result.append(Passage(start, cursor, html.fragment(markdown, deferred_images=True), caption))
        caption = any(run.image and run.image.caption for run in runs_in([node])) and is_picture(node)
    return result
