"""One image of an article: its metadata, and its pixels for a model or a browser."""

from dataclasses import asdict, replace

from ..domain.errors import ImageNotCached, ImageNotFound, InvalidArgument, next_call
from ..domain.messages import tr, tr_n
from ..domain.port_values import Progress
from ..domain.results import CropRegion, ImageRef, Picture
from ..domain.text import quoted
from ..ports import Pixels
from ..read.library import Opened
from .cache import ImageCache
from .shown import EXTRA, pictures_of
from .slices import slices


def picture(
    cache: ImageCache,
    pixels: Pixels,
    opened: Opened,
    image_id: str,
    download: bool,
    send: bool,
    crop: CropRegion | None,
    progress: Progress,
) -> Picture:
    image = _find(opened, image_id)
    if crop and not send:
        raise InvalidArgument(tr("crop_region needs send_to_model=true."))
    if crop and not (0 <= crop.left < crop.right <= 100 and 0 <= crop.top < crop.bottom <= 100):
        raise InvalidArgument(tr("crop_region is in percent: 0 <= left < right <= 100 and 0 <= top < bottom <= 100."))
    if download:
        cache.download_one(opened.record.article_id, image, lambda: progress(0, 1, tr("Downloading the image")))
    info = cache.info([image.url]).get(image.url)
    if info:
        image = replace(image, width=info.width, height=info.height)
    result = Picture(
        **opened.identity(),
        **asdict(image),
        reading_revision=opened.reading_revision,
        cached=info is not None,
        media_type=info.media_type if info else None,
        animated=info.animated if info else None,
        slices=[] if info and info.animated else slices(image.width or 0, image.height or 0),
    )
    if not send:
        return result
    if info is None:
        again = {
            "article_id": result.article_id,
            "image_id": image_id,
            "expected_reading_revision": result.reading_revision,
        }
        region = {"crop_region": asdict(crop)} if crop else {}
        recovery = next_call("read_article_image", **again, download_image=True, send_to_model=True, **region)
        raise ImageNotCached(tr("The image has not been downloaded. Ask again with download_image=true."), recovery)
    if crop and info.animated:
        raise InvalidArgument(tr("crop_region is for still images, and this one is animated. Ask without it."))
    data, media_type = pixels.for_model(cache.data(image.url), crop)
    notice = "The image is animated. This is its first frame." if info.animated else None
    if result.slices and not crop:
        notice = "The image is very tall and was scaled down. To read it, pass each of `slices` as crop_region."
    return replace(result, data=data, media_type=media_type, crop_region=crop, image_content_read=True, notice=notice)


def original(cache: ImageCache, opened: Opened, image_id: str, progress: Progress) -> tuple[bytes, str]:
    """The image as WeChat serves it, through the cache, and its media type."""
    extra = pictures_of(opened.content, "original") if image_id.startswith(EXTRA) else []
    image = next((each for each in extra if each.image_id == image_id), None) or _find(opened, image_id)
    info = cache.download_one(opened.record.article_id, image, lambda: progress(0, 1, tr("Downloading the image")))
    return cache.data(image.url), info.media_type


def _find(opened: Opened, image_id: str) -> ImageRef:
    images = opened.content.projection.images
    if found := next((image for image in images if image.image_id == image_id), None):
        return found
    raise ImageNotFound(
        tr_n(
            "The article has {count} image, and it is not {name}. Take an image_id from its list.",
            "The article has {count} images, and none is {name}. Take an image_id from its list.",
            len(images),
            name=quoted(image_id),
        ),
        next_call("get_cached_article", article_id=opened.record.article_id),
    )
