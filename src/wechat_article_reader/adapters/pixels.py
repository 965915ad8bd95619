"""Verify downloaded pictures, and make them small enough for a model, with Pillow."""

import hashlib
import io
import math
from collections.abc import Iterator
from contextlib import contextmanager

from PIL import ExifTags, Image, ImageOps

from ..core.domain.errors import ImageFailed, TooLarge
from ..core.domain.port_values import ImageInfo
from ..core.domain.results import CropRegion
from ..core.images.showing import MAX_SIDE

MAX_PIXELS = 50_000_000
# In base64 this stays under the 1 MB that some clients allow a result.
MAX_MODEL_BYTES = 700_000
_FORMATS = ("PNG", "JPEG", "GIF", "WEBP")
_TURNED = (5, 6, 7, 8)  # the EXIF orientations that swap width and height


class PillowPixels:
    def inspect(self, data: bytes) -> ImageInfo:
        with _opened(data) as image:
            kind = "jpeg" if image.format == "MPO" else str(image.format).lower()
            animated = kind != "jpeg" and bool(getattr(image, "is_animated", False))
            width, height = image.size
            image.draft(None, (64, 64))
            image.load()  # only decoding shows that the data is whole
            if image.getexif().get(ExifTags.Base.Orientation) in _TURNED:
                width, height = height, width
        return ImageInfo(f"image/{kind}", width, height, animated, len(data), hashlib.sha256(data).hexdigest())

    def for_model(self, data: bytes, crop: CropRegion | None) -> tuple[bytes, str]:
        with _opened(data) as source:
            lossless = source.format in ("PNG", "GIF")
            image = ImageOps.exif_transpose(source)
            if crop:
                across, down = image.width / 100, image.height / 100
                right, bottom = (
                    min(math.ceil(crop.right * across), image.width),
                    min(math.ceil(crop.bottom * down), image.height),
                )
                image = image.crop((int(crop.left * across), int(crop.top * down), right, bottom))
            if image.mode == "I;16":  # converting alone would clip all but the darkest grey to white
                image = image.point(lambda grey: grey / 256)
            image = image.convert("RGBA")
        image.thumbnail((MAX_SIDE, MAX_SIDE))
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")
        if lossless and len(encoded := _encoded(image, "PNG")) <= MAX_MODEL_BYTES:
            return encoded, "image/png"
        while len(encoded := _encoded(image, "JPEG")) > MAX_MODEL_BYTES:
            image.thumbnail((max(image.size) * 0.85,) * 2)
        return encoded, "image/jpeg"


@contextmanager
def _opened(data: bytes) -> Iterator[Image.Image]:
    too_large = TooLarge(f"The image has more than {MAX_PIXELS:,} pixels.")
    try:
        with Image.open(io.BytesIO(data), formats=_FORMATS) as image:
            if image.width * image.height > MAX_PIXELS:
                raise too_large
            yield image
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, SyntaxError, ValueError, EOFError, IndexError) as error:  # Pillow's decoders raise all of these
        raise ImageFailed("The data is not a whole PNG, JPEG, GIF or WebP image.") from error


def _encoded(image: Image.Image, kind: str) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, kind, quality=80)
    return buffer.getvalue()
