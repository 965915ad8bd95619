"""Which pictures an article shows in a look."""

from collections.abc import Sequence

from ..domain.document import Image
from ..domain.layout import Layout
from ..domain.results import ImageRef, Look
from ..read.library import Content

EXTRA = "extra-"
"""Opens the id of a picture that only the `original` look shows."""


def layout_of(content: Content, look: Look) -> Layout | None:
    """Return the author's layout if the look asks for it and the article has one."""
    if look != "original":
        return None
    from ..wechat.original.layout import read_layout  # with a CSS parser, which no other look needs

    return read_layout(content.snapshot)


def images_of(content: Content, look: Look) -> Sequence[Image]:
    """Return the pictures that the look shows, in order."""
    return layout.images if (layout := layout_of(content, look)) else content.images


def pictures_of(content: Content, look: Look) -> list[ImageRef]:
    """Return those pictures with their ids. The ones that only the layout has, such as backgrounds, come last."""
    listed, shown = content.projection.images, {image.url: image for image in images_of(content, look)}
    known = {image.url for image in listed}
    extra = (image for url, image in shown.items() if url not in known)
    return [
        *(image for image in listed if image.url in shown),
        *(ImageRef(f"{EXTRA}{n}", 0, each.url, None, each.width, each.height) for n, each in enumerate(extra, 1)),
    ]
