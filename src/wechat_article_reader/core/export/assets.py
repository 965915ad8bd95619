"""An Edition with its pictures: held in the file, or beside it in a folder of assets with a manifest."""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from ..domain.document import LABEL, Image, Run
from ..domain.edition import Edition, ImageFile
from ..domain.errors import ImageNotCached, ReaderError
from ..domain.image_address import SAVED
from ..domain.messages import chain, tr, tr_n
from ..domain.port_values import ImageInfo, Progress
from ..domain.results import Note
from ..images.cache import ImageCache, Outcomes
from ..read.library import Opened
from .edition import assemble, left_out, linked
from .names import as_link
from .options import ExportRequest

_SUFFIXES = {"image/jpeg": "jpg", "image/svg+xml": "svg"}


@dataclass(frozen=True, slots=True)
class Asset:
    name: str
    """Relative to the export's folder, with `/`."""
    digest: str
    load: Callable[[], bytes]


@dataclass(frozen=True, slots=True)
class Bundle:
    edition: Edition
    assets: list[Asset]
    saved: int
    failures: list[ReaderError]


def build(images: ImageCache, opened: Opened, folder: str, request: ExportRequest, progress: Progress) -> Bundle:
    """`folder` is the path from the file to its assets, such as `标题.assets`."""
    outcomes = _outcomes(images, opened, request, progress)
    if request.format.holds_pictures:
        outcomes = images.drawable(outcomes, partial(progress, len(outcomes), len(outcomes), tr("Writing the export")))
    held = request.holds_images
    files = {
        url: ImageFile(info, partial(images.data, url)) for url, info in outcomes.items() if isinstance(info, ImageInfo)
    }
    names = {url: _file_name(position, files[url].info) for position, url in enumerate(outcomes, 1) if url in files}

    def place(run: Run, image: Image) -> Sequence[Run]:
        if image.url in files:
            return [run if held else run._replace(image=image._replace(url=as_link(f"{folder}/{names[image.url]}")))]
        if not isinstance(failure := outcomes.get(image.url), ReaderError):
            return linked(run, image)
        mark = Run(f"【图片未下载：{failure.code}】", LABEL)
        if held:  # the file cannot show it, but can lead to it
            return [mark._replace(link=run.link if image.url.startswith(SAVED) else image.url), *left_out(run, image)]
        return [*linked(run, image), mark]

    shown = opened.content.images if request.shows_images else []
    uncarried = sum(image.url.startswith(SAVED) and image.url not in outcomes for image in shown)
    edition = assemble(
        opened, place if request.shows_images else left_out, request.summary, files if held else {}, uncarried
    )
    edition = replace(edition, look=request.look)
    assets = (
        [] if held else [Asset(f"{folder}/{names[url]}", file.info.digest, file.load) for url, file in files.items()]
    )
    if outcomes and request.download_images and not held:
        manifest = _manifest(opened, outcomes, names)
        assets.append(Asset(f"{folder}/manifest.json", hashlib.sha256(manifest).hexdigest(), lambda: manifest))
    return Bundle(edition, assets, len(files), [each for each in outcomes.values() if isinstance(each, ReaderError)])


def failure_notes(failures: Sequence[ReaderError]) -> list[Note]:
    if not failures:
        return []
    counted = tr_n(
        "{count} image was not saved, and its place is marked.",
        "{count} images were not saved, and their places are marked.",
        len(failures),
    )
    causes = (message for message, _ in Counter(failure.message for failure in failures).most_common(3))
    advice = tr("Export again to retry.") if any(failure.retryable for failure in failures) else ""
    return [Note("images_failed", chain(counted, *causes, advice), "export")]


def _outcomes(images: ImageCache, opened: Opened, request: ExportRequest, progress: Progress) -> Outcomes:
    """For each picture that the export must carry itself, its file or the reason why there is none."""
    carries_all = request.download_images or request.holds_images
    if carries_all and not request.cached_only:
        return images.download_all(opened.record.article_id, opened.content.projection.images, progress)
    # A picture that came with a saved page has no address to link to.
    carries_saved = request.shows_images and not request.alone
    urls = [each.url for each in opened.content.images if carries_all or (carries_saved and each.url.startswith(SAVED))]
    cached, absent = images.info(urls) if urls else {}, ImageNotCached(tr("The image has not been downloaded."))
    return {url: cached.get(url, absent) for url in urls}


def _file_name(position: int, info: ImageInfo) -> str:
    return f"{position:03}-{info.digest[:8]}.{_SUFFIXES.get(info.media_type, info.media_type.removeprefix('image/'))}"


def _manifest(opened: Opened, outcomes: Outcomes, files: dict[str, str]) -> bytes:
    entries = []
    for position, image in enumerate(opened.content.projection.images, 1):
        outcome = outcomes[image.url]
        entry = {"position": position, "image_id": image.image_id, "block_cursor": image.block_cursor}
        entry |= {"url": image.url, "caption": image.caption, "file": files.get(image.url)}
        if isinstance(outcome, ImageInfo):
            entries.append(entry | {"type": outcome.media_type, "outcome": "saved", "error": None})
        else:
            entries.append(entry | {"type": None, "outcome": "failed", "error": str(outcome)})
    manifest = {"article_id": opened.record.article_id, "revision": opened.record.revision, "images": entries}
    return (json.dumps(manifest, ensure_ascii=False, indent=2) + "\n").encode()
