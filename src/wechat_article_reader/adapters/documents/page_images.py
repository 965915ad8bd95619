"""A picture as a page can hold it: still, upright, on white, no larger than needed, and in parts if it is very tall."""

import io
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageStat

from ...core.domain.edition import ImageFile
from ..pixels import decoded

MAX_WIDTH = 1_200
COLUMN = 600
"""The width of a page's text in CSS pixels, near enough for A4."""
# Height over width. A page is 1.5, and shrinking a picture that is taller than 2.3, a phone's screen, spoils its text.
_PAGE, _TALL = 1.4, 2.3
# A PNG of more bytes than this for each pixel is a photograph, which is far smaller as a JPEG.
_PHOTOGRAPH = 0.5
_MAX_JPEG_SIDE = 65_500


class Part(NamedTuple):
    path: Path
    """A `.png` or `.jpeg`, which every reader shows. Equal pictures have the same name."""
    width: int
    height: int


class PageImages:
    """Converts each picture once, and keeps the result in a folder."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._made: dict[tuple[str, float | None, bool], list[Part]] = {}

    def parts(self, file: ImageFile, share: float | None = None) -> list[Part]:
        """Return its parts, each with a size in CSS pixels that fits a page. `share` is its part of the column.

        Raises ImageFailed or TooLarge if it cannot be drawn, like an SVG that is well-formed and makes no sense.
        """
        shown = share * COLUMN if share else min(file.info.width, COLUMN)
        is_tall = shown * file.info.height / file.info.width > COLUMN * _TALL
        parts = []
        for path, width, height in self._converted(file, shown if is_tall else None):
            fit = min(shown / width, COLUMN * _PAGE / height)
            parts.append(Part(path, max(round(width * fit), 1), max(round(height * fit), 1)))
        return parts

    def whole(self, file: ImageFile) -> Path:
        """Return it uncut and with its transparency, for a page on which the author's background lies behind it."""
        return self._converted(file, None, transparent=file.info.media_type != "image/jpeg")[0].path

    def _converted(self, file: ImageFile, cut_for: float | None, transparent: bool = False) -> list[Part]:
        """`cut_for` is the width at which it is shown, if it is to be cut into pages."""
        if (key := (file.info.digest, cut_for, transparent)) not in self._made:
            stem, parts = sha256(repr(key).encode()).hexdigest()[:24], []
            for number, (data, kind, size) in enumerate(_convert(file, cut_for, transparent), 1):
                parts.append(Part(self._folder / f"{stem}-{number}.{kind}", *size))
                parts[-1].path.write_bytes(data)
            self._made[key] = parts
        return self._made[key]


def _convert(file: ImageFile, cut_for: float | None, transparent: bool) -> Iterator[tuple[bytes, str, tuple[int, int]]]:
    info, data = file.info, file.load()
    image = decoded(data)
    if not cut_for and info.media_type == "image/jpeg" and image.width <= MAX_WIDTH and _is_plain_jpeg(data):
        yield data, "jpeg", image.size
        return
    if not (transparent and image.mode == "RGBA" and image.getchannel("A").getextrema() != (255, 255)):
        image = on_white(image)
    if image.width > MAX_WIDTH:
        image = image.resize((MAX_WIDTH, max(image.height * MAX_WIDTH // image.width, 1)), reducing_gap=2)
    drawn = info.media_type == "image/svg+xml" or (
        info.media_type in ("image/png", "image/gif") and info.size < _PHOTOGRAPH * info.width * info.height
    )
    for piece in _pieces(image, int(COLUMN * _PAGE * image.width / cut_for)) if cut_for else [image]:
        kind = "png" if drawn or piece.mode == "RGBA" or piece.height > _MAX_JPEG_SIDE else "jpeg"
        yield encoded(piece, kind), kind, piece.size


def _is_plain_jpeg(data: bytes) -> bool:
    """Whether every reader shows it rightly as it is. Encoding it again would only blur it."""
    with Image.open(io.BytesIO(data)) as image:
        special = image.info.keys() & {"exif", "xmp", "progressive", "adobe"}
        return image.mode == "RGB" and "jfif" in image.info and not special


def on_white(image: Image.Image) -> Image.Image:
    """Fill its transparent parts as WeChat does. On a reader's dark page, black lines on nothing would vanish."""
    if image.mode == "RGB":
        return image
    paper = Image.new("RGB", image.size, "white")
    paper.paste(image, mask=image)
    return paper


def encoded(image: Image.Image, kind: str) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, kind, quality=85)
    return buffer.getvalue()


def _pieces(image: Image.Image, page: int) -> Iterator[Image.Image]:
    """Cut it into pages, each at the plainest row near its foot, so that the cut falls between lines of text."""

    def variation(row: int) -> int:
        return round(ImageStat.Stat(image.crop((0, row, image.width, row + 1)).convert("L")).stddev[0])

    top = 0
    while image.height - top > page:
        cut = min(range(top + page, top + page * 7 // 8, -2), key=variation, default=top + page)
        yield image.crop((0, top, image.width, cut))
        top = cut
    yield image.crop((0, top, image.width, image.height)) if top else image
