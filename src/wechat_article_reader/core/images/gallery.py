"""Several of an article's pictures for a model in one result, with tall ones cut into parts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..domain.errors import FetchError, ImageNotFound, InvalidArgument, ReaderError, next_call, require_range
from ..domain.messages import tr, tr_n
from ..domain.port_values import ImageInfo, Progress
from ..domain.results import Arguments, CropRegion, ImageRef
from ..ports import Pixels
from ..read.library import Opened
from .cache import MAX_ARTICLE_IMAGES, ImageCache
from .slices import MAX_MODEL_BYTES, slices

# A picture costs a model about 1,600 tokens, and Claude Code cuts a result at 25,000.
MAX_VIEWS = 10
# A tall picture is mostly small text, so its parts stay sharp even if fewer then fit in a result.
_PART_BYTES = 230_000


@dataclass(frozen=True)
class View:
    """A picture, or one part of it. It has `data` or a `failure`."""

    number: int
    image: ImageRef
    part: int = 1
    parts: int = 1
    crop: CropRegion | None = None
    animated: bool = False
    data: bytes = b""
    media_type: str = ""
    failure: ReaderError | None = None


@dataclass(frozen=True)
class Gallery:
    views: list[View]
    next: Arguments | None
    """The `source`, `numbers` and `part` of the call that shows the rest."""


def view(
    cache: ImageCache,
    pixels: Pixels,
    opened: Opened,
    source: str,
    numbers: Sequence[int],
    part: int,
    progress: Progress,
) -> Gallery:
    """`part` is where to start in the first picture. All that is shown stays within MAX_MODEL_BYTES."""
    images = _chosen(opened, source, numbers)
    batch = dict(list(images.items())[:MAX_VIEWS])
    outcomes = cache.download_all(opened.record.article_id, list(batch.values()), progress)
    queue = [each for number, image in batch.items() for each in _views(number, image, outcomes[image.url])]
    queue += [View(number, image) for number, image in images.items() if number not in batch]
    if not queue[0].failure:
        if not 1 <= part <= queue[0].parts:
            message = tr(
                "part must be from 1 to {parts} for picture {number}.", parts=queue[0].parts, number=numbers[0]
            )
            raise InvalidArgument(message, next_call("view_images", source=source, numbers=list(images)))
        del queue[: part - 1]
    shown: list[View] = []
    room, planned = MAX_MODEL_BYTES, queue[:MAX_VIEWS]
    for each in planned:
        progress(len(batch) + len(shown), len(batch) + len(planned), tr("Preparing images"))
        each = _encoded(cache, pixels, each, _PART_BYTES if each.crop else room // (len(planned) - len(shown)))
        if (room := room - len(each.data)) < 0:
            break
        shown.append(each)
    if not (rest := queue[len(shown) :]):
        return Gallery(shown, None)
    left = list(dict.fromkeys(each.number for each in rest))
    return Gallery(shown, {"source": source, "numbers": left, "part": rest[0].part})


def _chosen(opened: Opened, source: str, numbers: Sequence[int]) -> dict[int, ImageRef]:
    images = opened.content.projection.images
    require_range(tr("the number of pictures"), len(numbers), 1, MAX_ARTICLE_IMAGES)
    right = [number for number in numbers if 1 <= number <= len(images)]
    if wrong := [number for number in numbers if number not in right]:
        message = tr_n(
            "The article has {count} picture, so there is no picture {number}.",
            "The article has {count} pictures, so there is no picture {number}.",
            len(images),
            number=wrong[0],
        )
        again = next_call("view_images", source=source, numbers=right)
        raise ImageNotFound(message, again if right else next_call("open_article", source=source))
    return {number: images[number - 1] for number in numbers}


def _views(number: int, image: ImageRef, outcome: ImageInfo | ReaderError) -> list[View]:
    if isinstance(outcome, ReaderError):
        return [View(number, image, failure=outcome)]
    crops: Sequence[CropRegion | None] = slices(outcome.width, outcome.height) or (None,)
    return [View(number, image, part, len(crops), crop, outcome.animated) for part, crop in enumerate(crops, 1)]


def _encoded(cache: ImageCache, pixels: Pixels, view: View, aim: int) -> View:
    if view.failure:
        return view
    try:
        data, media_type = pixels.for_model(cache.data(view.image.url), view.crop, aim)
    except FetchError as error:  # an SVG is first drawn here
        return replace(view, failure=error)
    return replace(view, data=data, media_type=media_type)
