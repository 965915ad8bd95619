"""The body as HTML for the web page."""

import re
from collections.abc import Callable
from html import unescape
from itertools import groupby

from ..domain.document import is_picture, runs_in
from ..domain.port_values import ImageInfo
from ..domain.results import ImageRef, Passage
from ..ports import Html, ImageStore
from ..read.library import Opened

_IMAGE = re.compile(r'<img data-src="([^"]*)"')


def passages(html: Html, store: ImageStore, opened: Opened, image_address: Callable[[str], str]) -> list[Passage]:
    """The whole body. Each image waits in `data-src`, at the address that `image_address` gives for its id."""
    projection = opened.content.projection
    addresses = {image.url: image_address(image.image_id) for image in projection.images}
    cached = store.info(list(addresses))
    known = {addresses[image.url]: _attributes(image, cached.get(image.url)) for image in projection.images}
    result, cursor, caption = [], 0, False
    for index, blocks in groupby(projection.blocks, lambda block: block.node):
        node = projection.document.nodes[index]
        markup = html.passage(node, lambda image: addresses[image.url])
        markup = _IMAGE.sub(lambda tag: tag[0] + known.get(unescape(tag[1]), ""), markup)
        start, cursor = cursor, cursor + len(list(blocks))
        result.append(Passage(start, cursor, markup, caption))
        caption = any(run.image and run.image.caption for run in runs_in([node])) and is_picture(node)
    return result


def _attributes(image: ImageRef, cached: ImageInfo | None) -> str:
    """An image's size keeps its room free, so that the text does not move when it arrives."""
    best = cached or image
    size = f' width="{best.width:d}" height="{best.height:d}"' if best.width and best.height else ""
    return size + (" data-cached" if cached else "")
