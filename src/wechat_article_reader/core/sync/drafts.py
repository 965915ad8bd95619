"""What a note would be if it were written now: the Markdown of an export, with local pictures."""

import hashlib
import posixpath
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from ..domain.errors import FetchError, ReaderError
from ..domain.file_format import FileFormat
from ..domain.port_values import Progress, YamlValue, no_progress
from ..domain.results import Look
from ..export.assets import Asset, build
from ..export.options import ExportOptions, ExportRequest, Images
from ..images.cache import ImageCache
from ..media.destinations import Destination
from ..media.saved import SavedMedia
from ..media.saver import MediaSaver
from ..projection.export_text import facts_of, markdown_text
from ..read.library import Opened
from .note_text import NoteText


@dataclass(frozen=True, slots=True)
class Draft:
    text: NoteText
    values: dict[str, YamlValue]
    look: Look
    pictures: dict[str, Asset]
    """By file name."""
    failures: list[ReaderError]
    """Of pictures."""
    media: SavedMedia

    @property
    def is_final(self) -> bool:
        """Whether trying again could save no further file."""
        return not any(failure.retryable for failure in (*self.failures, *self.media.failures))


@dataclass(frozen=True, slots=True)
class Drafts:
    images: ImageCache
    saver: MediaSaver
    markdown: FileFormat

    def draft(
        self,
        opened: Opened,
        folder: str,
        look: Look,
        media: SavedMedia,
        *,
        images: Images = "local",
        progress: Progress | None = None,
    ) -> Draft:
        """`folder` is the path from the note to its assets. Pictures are downloaded only if there is a `progress`."""
        request = ExportRequest(self.markdown, ExportOptions(images=images, look=look), cached_only=not progress)
        bundle = build(self.images, opened, folder, replace(request, media=media), progress or no_progress)
        pictures = {posixpath.basename(each.name): each for each in bundle.assets if not each.name.endswith(".json")}
        text = NoteText.of(markdown_text(bundle.edition).encode())
        return Draft(text, dict(facts_of(bundle.edition)), look, pictures, bundle.failures, media)

    def media(self, opened: Opened, home: Destination, progress: Progress | None = None) -> SavedMedia:
        """Find the article's audio and video in the folder and, if there is a `progress`, download the rest."""
        return self.saver.save(opened, home, progress or no_progress, download=bool(progress))

    def digests(self, *revisions: Opened) -> dict[str, str]:
        """Return the start of each cached picture's hash, by its web address."""
        cached = self.images.info([image.url for opened in revisions for image in opened.content.images])
        return {url: info.digest[:8] for url, info in cached.items()}

    def salvage(self, opened: Opened, files: Mapping[str, Callable[[], bytes | None]]) -> bool:
        """Cache the pictures that only a note's `files` still hold, given in its order. True if there was any."""
        images, kept = list({image.url: image for image in opened.content.images}.values()), False
        if len(files) != len(images):  # some had failed, or another converter counted otherwise
            return False
        cached = self.images.info([image.url for image in images])
        for image, (name, read) in zip(images, files.items(), strict=True):
            data = None if image.url in cached else read()
            if data and hashlib.sha256(data).hexdigest()[:8] in name:
                with suppress(FetchError):
                    kept = bool(self.images.keep(opened.record.article_id, image.url, image.width, data))
        return kept
