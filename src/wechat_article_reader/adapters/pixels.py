"""Verify downloaded pictures, decode them, and make them small enough for a model, with Pillow."""

import hashlib
import io
import math
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from PIL import ExifTags, Image

from ..core.domain.errors import ImageFailed, ReaderError, TooLarge
from ..core.domain.messages import tr
from ..core.domain.port_values import ImageInfo
from ..core.domain.results import CropRegion
from ..core.images import svg
from ..core.images.slices import MAX_MODEL_BYTES, MAX_SIDE
from .svg import svg_as_png, svg_size

MAX_PIXELS = 50_000_000
# To save bytes a picture is scaled down no further than the width at which WeChat serves it to a phone.
_LEGIBLE_WIDTH = 640
_QUALITIES = (80, 60, 45)
_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP")
_TURN = Image.Transpose
# By EXIF orientation. The last four swap width and height.
_UPRIGHT = {2: _TURN.FLIP_LEFT_RIGHT, 3: _TURN.ROTATE_180, 4: _TURN.FLIP_TOP_BOTTOM}
_UPRIGHT |= {5: _TURN.TRANSPOSE, 6: _TURN.ROTATE_270, 7: _TURN.TRANSVERSE, 8: _TURN.ROTATE_90}

# Pillow would print its remarks on odd metadata into the user's terminal.
warnings.filterwarnings("ignore", module=r"PIL\.")


class PillowPixels:
    def inspect(self, data: bytes) -> ImageInfo:
        digest = hashlib.sha256(data).hexdigest()
        if svg.is_markup(data):
            return ImageInfo(svg.MEDIA_TYPE, *svg_size(data), False, len(data), digest)
        with _opened(data) as image:
            kind = "jpeg" if image.format == "MPO" else str(image.format).lower()
            animated = kind != "jpeg" and bool(getattr(image, "is_animated", False))
            width, height = image.size
            image.draft(None, (64, 64))
            image.load()  # only decoding shows that the data is whole
            if _orientation(image) > 4:
                width, height = height, width
            # The later frames are not decoded, which would take seconds. WebP's decoder has checked them already.
            if kind == "gif":
                _walk_gif(data)
            elif kind == "png" and animated:
                Image.open(io.BytesIO(data)).verify()
        return ImageInfo(f"image/{kind}", width, height, animated, len(data), digest)

    def for_model(self, data: bytes, crop: CropRegion | None, aim: int = MAX_MODEL_BYTES) -> tuple[bytes, str]:
        image = decoded(data)
        if crop:
            across, down = image.width / 100, image.height / 100
            right, bottom = (
                min(math.ceil(crop.right * across), image.width),
                min(math.ceil(crop.bottom * down), image.height),
            )
            image = image.crop((int(crop.left * across), int(crop.top * down), right, bottom))
        image.thumbnail((MAX_SIDE, MAX_SIDE))
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA")).convert("RGB")
        lossless = data.startswith((b"\x89PNG", b"GIF", b"BM")) or svg.is_markup(data)
        if lossless and len(encoded := _encoded(image, "PNG")) <= aim:
            return encoded, "image/png"
        for quality in _QUALITIES:
            if len(encoded := _encoded(image, "JPEG", quality)) <= aim:
                break
        while len(encoded) > (aim if min(image.size) * 0.85 >= _LEGIBLE_WIDTH else MAX_MODEL_BYTES):
            image.thumbnail((max(image.size) * 0.85,) * 2)
            encoded = _encoded(image, "JPEG", _QUALITIES[-1])
        return encoded, "image/jpeg"


def decoded(data: bytes) -> Image.Image:
    """The first frame, upright, as RGB or RGBA. An SVG is drawn at up to twice the size that `inspect` states."""
    with _opened(data) as source:
        source.load()
        image: Image.Image = source
        if image.mode == "I;16":  # converting alone would clip all but the darkest grey to white
            image = image.point(lambda grey: grey / 256)
        image = image.convert("RGBA" if image.has_transparency_data else "RGB")
        image.info.clear()  # or whoever saves it would write the old orientation again
        turn = _UPRIGHT.get(_orientation(source))
        return image if turn is None else image.transpose(turn)


@contextmanager
def _opened(data: bytes) -> Iterator[Image.Image]:
    too_large = TooLarge(tr("The image has more than {limit:,} pixels.", limit=MAX_PIXELS))
    try:
        with Image.open(io.BytesIO(svg_as_png(data) if svg.is_markup(data) else data), formats=_FORMATS) as image:
            if image.width * image.height > MAX_PIXELS:
                raise too_large
            yield image
    except Image.DecompressionBombError:
        raise too_large from None
    except ReaderError:
        raise
    except Exception as error:  # on damaged data the decoders raise anything, from struct.error to TypeError
        raise ImageFailed(tr("The data is not a whole PNG, JPEG, GIF, WebP, BMP or SVG image.")) from error


def _orientation(image: Image.Image) -> int:
    """Return the EXIF orientation. With damaged EXIF the pixels are taken as they stand, as in a browser."""
    with suppress(Exception):
        if (stated := image.getexif().get(ExifTags.Base.Orientation)) in _UPRIGHT:
            return int(stated)
    return 1


def _walk_gif(data: bytes) -> None:
    """Step over the blocks up to the closing `;`. Raises IndexError where the data ends before it."""

    def palette(flags: int) -> int:
        return 6 << (flags & 7) if flags & 0x80 else 0

    at = 13 + palette(data[10])
    while (opener := chr(data[at])) != ";":
        if opener in ",!":  # a frame or an extension: a head, then pieces that each begin with their length
            at += 11 + palette(data[at + 9]) if opener == "," else 2
            while data[at]:
                at += data[at] + 1
        at += 1


def _encoded(image: Image.Image, kind: str, quality: int = 0) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, kind, quality=quality, optimize=kind == "JPEG")
    return buffer.getvalue()
