"""What a note would be if it were written now: the Markdown of an export, with local pictures."""

import hashlib
import posixpath
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from ..domain.errors import FetchError, ReaderError
from ..domain.file_format import FileFormat
from ..domain.port_values import Progress, YamlValue, no_progress
from ..export.assets import Asset, build
from ..export.options import ExportRequest
from ..images.cache import ImageCache
from ..projection.export_text import facts_of, markdown_text
from ..read.library import Opened
from .note_text import NoteText


@dataclass(frozen=True, slots=True)
class Draft:
    text: NoteText
    values: dict[str, YamlValue]
    pictures: dict[str, Asset]
    """By file name."""
    failures: list[ReaderError]


class Drafts:
    def __init__(self, images: ImageCache, markdown: FileFormat) -> None:
        self._images, self._plain = images, ExportRequest(markdown)

    def local(self, opened: Opened, folder: str, *, download: bool, progress: Progress = no_progress) -> Draft:
        """`folder` is the path from the note to its pictures. Without `download`, those not cached count as failed."""
        request = replace(self._plain.with_options(images="local"), cached_only=not download)
        return self._draft(opened, folder, request, progress)

    def remote(self, opened: Opened, *, images: bool) -> Draft:
        """A plain export, with or without `--images`."""
        return self._draft(opened, ".", self._plain.with_options(images="linked" if images else None), no_progress)

    def salvage(self, opened: Opened, files: Mapping[str, Callable[[], bytes | None]]) -> bool:
        """Cache those pictures of a note that the cache lacks. `002-9f86d081.png` is the article's second."""
        images, kept = list({image.url: image for image in opened.content.images}.values()), False
        places = {int(name[:3]): name for name in files}
        if sorted(places) != list(range(1, len(images) + 1)):  # it was written by a converter that counted otherwise
            return False
        cached = self._images.info([image.url for image in images])
        for place, image in enumerate(images, 1):
            data = None if image.url in cached else files[places[place]]()
            if data and hashlib.sha256(data).hexdigest()[:8] in places[place]:
                with suppress(FetchError):
                    kept = bool(self._images.keep(opened.record.article_id, image.url, image.width, data))
        return kept

    def _draft(self, opened: Opened, folder: str, request: ExportRequest, progress: Progress) -> Draft:
        bundle = build(self._images, opened, folder, request, progress)
        pictures = {posixpath.basename(each.name): each for each in bundle.assets if not each.name.endswith(".json")}
        text = NoteText.of(markdown_text(bundle.edition).encode())
        return Draft(text, dict(facts_of(bundle.edition)), pictures, bundle.failures)
