"""A picture as a page can hold it: still, upright, on white, no larger than needed, and in parts if it is very tall."""

import io
from collections.abc import Iterator
from dataclasses import dataclass

from PIL import Image, ImageStat

from ...core.domain.edition import ImageFile
from ...core.domain.errors import ImageFailed, TooLarge
from ..pixels import decoded

MAX_WIDTH = 1_200
COLUMN = 600
"""The width of a page's text in CSS pixels, near enough for A4."""
# Height over width. A page is 1.5, and shrinking a picture that is taller than 2.3, a phone's screen, spoils its text.
_PAGE, _TALL = 1.4, 2.3
# A PNG of more bytes than this for each pixel is a photograph, which is far smaller as a JPEG.
_PHOTOGRAPH = 0.5


@dataclass(frozen=True, slots=True)
class Part:
    data: bytes
    kind: str
    """`png` or `jpeg`, which every reader shows."""
    width: int
    height: int
    """The size at which to show it, in CSS pixels. It fits a page."""


def parts_of(file: ImageFile) -> Iterator[Part]:
    """There are none if it cannot be drawn, like an SVG that is well-formed and makes no sense."""
    if (image := on_white(file.load())) is None:
        return
    info = file.info
    if image.width > MAX_WIDTH:
        image = image.resize((MAX_WIDTH, max(image.height * MAX_WIDTH // image.width, 1)), reducing_gap=2)
    drawn = info.media_type == "image/svg+xml" or (
        info.media_type in ("image/png", "image/gif") and info.size < _PHOTOGRAPH * info.width * info.height
    )
    kind = "png" if drawn else "jpeg"
    zoom = min(info.width, COLUMN) / image.width
    for piece in _pieces(image, int(COLUMN * _PAGE / zoom), int(COLUMN * _TALL / zoom)):
        fit = min(zoom, COLUMN * _PAGE / piece.height)
        yield Part(encoded(piece, kind), kind, max(round(piece.width * fit), 1), max(round(piece.height * fit), 1))


def on_white(data: bytes) -> Image.Image | None:
    """As in WeChat. On a reader's dark page, black lines on nothing would vanish."""
    try:
        image = decoded(data)
    except (ImageFailed, TooLarge):
        return None
    if image.mode == "RGB":
        return image
    paper = Image.new("RGB", image.size, "white")
    paper.paste(image, mask=image)
    return paper


def encoded(image: Image.Image, kind: str) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, kind, quality=85)
    return buffer.getvalue()


def _pieces(image: Image.Image, page: int, tall: int) -> Iterator[Image.Image]:
    """Each cut is at the plainest row near the foot of a page, so that it falls between lines of text."""

    def busyness(row: int) -> int:
        return round(ImageStat.Stat(image.crop((0, row, image.width, row + 1)).convert("L")).stddev[0])

    top = 0
    while image.height > tall and image.height - top > page:
        cut = min(range(top + page, top + page * 7 // 8, -2), key=busyness, default=top + page)
        yield image.crop((0, top, image.width, cut))
        top = cut
    yield image.crop((0, top, image.width, image.height)) if top else image
