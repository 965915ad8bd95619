"""The body as HTML for the web page."""

import re
from collections import Counter
from collections.abc import Callable
from html import unescape
from typing import get_args

from ..domain.document import has_caption
from ..domain.errors import InvalidArgument
from ..domain.messages import tr
from ..domain.port_values import ImageInfo
from ..domain.results import ImageRef, Look, Passage
from ..images.shown import layout_of, pictures_of
from ..ports import Html, ImageStore
from ..read.library import Opened
from .layout_headings import with_headings
from .looks import counted_nodes_for

_IMAGE = re.compile(r'<img data-src="([^"]*)"')


def passages(
    html: Html, store: ImageStore, opened: Opened, image_address: Callable[[str], str], look: Look = "plain"
) -> list[Passage]:
    """Return the whole body. Each image waits in `data-src`, at the address that `image_address` gives for its id."""
    if look not in get_args(Look):
        raise InvalidArgument(tr("look must be one of: {names}.", names=", ".join(get_args(Look))))
    content, projection = opened.content, opened.content.projection
    pictures = {image.url: image for image in pictures_of(content, look)}
    addresses = {url: image_address(image.image_id) for url, image in pictures.items()}
    cached = store.info(list(addresses))
    known = {addresses[url]: _attributes(image, cached.get(url)) for url, image in pictures.items()}

    def sized(markup: str) -> str:
        return _IMAGE.sub(lambda tag: tag[0] + known.get(unescape(tag[1]), ""), markup)

    if layout := layout_of(content, look):
        pieces = with_headings(layout.pieces, projection, ids=True)
        markup = html.layout(pieces, lambda image: (pictures[image.url].image_id, addresses[image.url]))
        return [Passage(0, len(projection.blocks), sized(markup), False)]
    blocks_in = Counter(block.node for block in projection.blocks)
    result, index, cursor, caption = [], 0, 0, False
    for node, count in counted_nodes_for(content, look):
        start, cursor = cursor, cursor + sum(blocks_in[each] for each in range(index, index + count))
        index += count
        result.append(Passage(start, cursor, sized(html.passage(node, lambda image: addresses[image.url])), caption))
        caption = has_caption(node)
    return result


def _attributes(image: ImageRef, cached: ImageInfo | None) -> str:
    """An image's size keeps its room free, so that the text does not move when it arrives."""
    best = cached or image
    size = f' width="{best.width:d}" height="{best.height:d}"' if best.width and best.height else ""
    return size + (" data-cached" if cached else "")
