"""An Edition with its pictures: held in the file, or beside it in a folder of assets with a manifest."""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from ..domain.document import LABEL, Image, Run
from ..domain.edition import Edition, ImageFile
from ..domain.errors import ImageFailed, ImageNotCached, ReaderError, TooLarge
from ..domain.image_address import SAVED
from ..domain.image_failure import ImageFailure, by_cause
from ..domain.messages import chain, local, tr, tr_n
from ..domain.port_values import ImageInfo, Progress
from ..domain.results import ImageRef, Note
from ..images.cache import ImageCache, Outcomes
from ..images.shown import images_of, pictures_of
from ..projection.notes import earlier_note, gone_note, images_note
from ..read.library import Opened
from .edition import assemble, described, left_out, linked
from .names import as_link
from .options import ExportRequest

_SUFFIXES = {"image/jpeg": "jpg", "image/svg+xml": "svg"}
# For whoever reads the document later, and cannot act on the error's own advice.
_CAUSES = {
    "rate_limited": tr("WeChat asked for a pause"),
    "network_error": tr("the connection failed"),
    "too_large": tr("over the size limit"),
    "unsafe_target": tr("kept on another site"),
    "image_not_cached": tr("not saved on this computer"),
}
_OTHER_CAUSE = tr("no usable copy was to be had")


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
    left_out: int
    failures: list[ReaderError]
    """One for each picture that the export should carry and does not."""
    outcomes: Outcomes
    """Of the downloads. With these, the same export can be built again without a request."""

    @property
    def failed(self) -> list[ImageFailure]:
        return by_cause(self.edition.article_id, self.edition.title, self.failures)


def build(
    images: ImageCache,
    opened: Opened,
    folder: str,
    request: ExportRequest,
    progress: Progress,
    outcomes: Outcomes | None = None,
    *,
    notice: bool = False,
) -> Bundle:
    """Get the article's pictures, and return its Edition. `folder` is the path to its assets, such as `标题.assets`.

    With `notice`, it says if this is an earlier revision, and if the article is gone. The current revision's Markdown
    says neither, so that it stays the same as a synced note.
    """
    pictures, held = images_of(opened.content, request.look), request.holds_images
    is_markdown = request.format.name == "markdown"
    if outcomes is None:
        outcomes = _outcomes(images, opened, request, progress)
    files = {
        url: ImageFile(info, partial(images.data, url)) for url, info in outcomes.items() if isinstance(info, ImageInfo)
    }
    failed = {url: error for url, error in outcomes.items() if isinstance(error, ReaderError)}
    undrawable = _undrawable(files, request, partial(progress, len(files), len(outcomes), tr("Writing the export")))
    files = {url: file for url, file in files.items() if url not in undrawable}
    names = {url: _file_name(position, files[url].info) for position, url in enumerate(outcomes, 1) if url in files}

    def link_to(name: str) -> str:
        return as_link(f"{folder}/{name}")

    def show(run: Run, image: Image) -> Sequence[Run]:
        if not request.shows_images:
            return described(run, image) if is_markdown else left_out(run, image)
        if image.url in files:
            return [run if held else run._replace(image=image._replace(url=link_to(names[image.url])))]
        if error := failed.get(image.url):
            mark = f"【图片未下载：{error.code if is_markdown else local(_CAUSES.get(error.code, _OTHER_CAUSE))}】"
        elif image.url in undrawable:
            mark = "【图片无法显示】"
        else:  # in the `original` look, `body` may have a picture that the layout hides
            return described(run, image) if held else linked(run, image)
        if held:  # the file cannot show it, but can lead to it
            return [Run(mark, LABEL, run.link if image.url.startswith(SAVED) else image.url), *described(run, image)]
        return [*linked(run, image), Run(mark, LABEL)]

    failures, absent = [*failed.values(), *undrawable.values()], 0 if request.shows_images else len(pictures)
    notes = images_note(len(pictures), shown=request.shows_images, scope="export")
    not_saved = [_not_saved(len(failures))] if failures else []
    notices = earlier_note(opened.record.current)
    notices += gone_note(opened.record.gone) if notices or not is_markdown else []
    edition = assemble(
        opened,
        show,
        request.look,
        request.summary,
        notes=notes,
        notices=notices if notice else (),
        lacks=[notes[0].message] if absent else not_saved,
        uncarried=0 if absent else sum(each.url.startswith(SAVED) and each.url not in outcomes for each in pictures),
        shows_pictures=request.shows_images,
        players={} if request.format.holds_pictures else request.media.players(link_to),
    )
    if held:
        return Bundle(replace(edition, files=files), [], len(files), absent, failures, outcomes)
    assets = [Asset(f"{folder}/{names[url]}", file.info.digest, file.load) for url, file in files.items()]
    if outcomes and request.download_images:
        manifest = _manifest(opened, pictures_of(opened.content, request.look), outcomes, names)
        assets.append(Asset(f"{folder}/manifest.json", hashlib.sha256(manifest).hexdigest(), lambda: manifest))
    return Bundle(edition, assets, len(files), absent, failures, outcomes)


def failure_notes(failures: Sequence[ReaderError]) -> list[Note]:
    """Return a note with the number of failed pictures and their commonest causes."""
    if not failures:
        return []
    causes = (message for message, _ in Counter(failure.message for failure in failures).most_common(3))
    advice = tr("Export again to retry.") if any(failure.retryable for failure in failures) else ""
    return [Note("images_failed", chain(_not_saved(len(failures)), *causes, advice), "export")]


def _not_saved(count: int) -> str:
    return tr_n(
        "{count} image was not saved, and its place is marked.",
        "{count} images were not saved, and their places are marked.",
        count,
    )


def _outcomes(images: ImageCache, opened: Opened, request: ExportRequest, progress: Progress) -> Outcomes:
    """Return, for each picture that the export must carry itself, its file or the reason why there is none."""

    def prepare(url: str, info: ImageInfo) -> None:
        """The format keeps the result, so this only saves time later."""
        _undrawable({url: ImageFile(info, partial(images.data, url))}, request, lambda: None)

    carries_all = request.download_images or request.holds_images
    if carries_all and not request.cached_only:
        pictures = pictures_of(opened.content, request.look)
        return images.download_all(opened.record.article_id, pictures, progress, prepare)
    # A picture that came with a saved page has no address to link to.
    carries_saved = request.shows_images and not request.alone
    shown = (pictures_of if carries_all else images_of)(opened.content, request.look)
    urls = [each.url for each in shown if carries_all or (carries_saved and each.url.startswith(SAVED))]
    cached, absent = images.info(urls) if urls else {}, ImageNotCached(tr("The image has not been downloaded."))
    return {url: cached.get(url, absent) for url in urls}


def _undrawable(
    files: dict[str, ImageFile], request: ExportRequest, check: Callable[[], None]
) -> dict[str, ReaderError]:
    """Have the format prepare each picture now, so that one which it cannot draw is not counted as saved."""
    errors: dict[str, ReaderError] = {}
    if prepare := request.format.prepare_picture:
        for url, file in files.items():
            check()
            try:
                prepare(file)
            except (ImageFailed, TooLarge) as error:
                errors[url] = error
    return errors


def _file_name(position: int, info: ImageInfo) -> str:
    return f"{position:03}-{info.digest[:8]}.{_SUFFIXES.get(info.media_type, info.media_type.removeprefix('image/'))}"


def _manifest(opened: Opened, pictures: Sequence[ImageRef], outcomes: Outcomes, files: dict[str, str]) -> bytes:
    entries = []
    for position, image in enumerate(pictures, 1):
        outcome = outcomes[image.url]
        entry = {"position": position, "image_id": image.image_id, "block_cursor": image.block_cursor}
        entry |= {"url": image.url, "caption": image.caption, "file": files.get(image.url)}
        if isinstance(outcome, ImageInfo):
            entries.append(entry | {"type": outcome.media_type, "outcome": "saved", "error": None})
        else:
            entries.append(entry | {"type": None, "outcome": "failed", "error": str(outcome)})
    manifest = {"article_id": opened.record.article_id, "revision": opened.record.revision, "images": entries}
    return (json.dumps(manifest, ensure_ascii=False, indent=2) + "\n").encode()
