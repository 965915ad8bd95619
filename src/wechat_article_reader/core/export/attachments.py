"""Save the audio and video that go beside one exported file, and count all that went with it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from ..domain.errors import ReaderError
from ..domain.port_values import Progress
from ..domain.results import Note
from ..media.destinations import Destination
from ..media.saved import SavedMedia, media_notes
from ..media.saver import MediaSaver
from ..read.library import Opened
from .assets import failure_notes
from .options import ExportRequest
from .render import RequestFor, SummaryOf, Tally, chapter_folder


@dataclass(frozen=True, slots=True)
class Attachments:
    saver: MediaSaver
    destination: Callable[[str], Destination] | None
    """Gives the place for a folder of assets, by its path from the file. None where the file goes alone."""
    images: Tally = field(default_factory=Tally)
    _media: dict[str, SavedMedia] = field(default_factory=dict)

    def with_media(self, opened: Opened, request: ExportRequest, folder: str, progress: Progress) -> ExportRequest:
        """Save the article's media if the request asks for that, and return the request with what was saved."""
        if not (request.options.media and self.destination):
            return request
        if folder not in self._media:
            place = self.destination(folder)
            self._media[folder] = self.saver.save(opened, place, progress, download=not request.cached_only)
        return replace(request, media=self._media[folder])

    def for_chapters(
        self, request: ExportRequest, summary_of: SummaryOf, folder: str, progress: Progress
    ) -> RequestFor:
        def request_for(opened: Opened) -> ExportRequest:
            own = chapter_folder(folder, opened)
            return self.with_media(opened, replace(request, summary=summary_of(opened)), own, progress)

        return request_for

    @property
    def notes(self) -> list[Note]:
        return self.images.notes + failure_notes(self.images.failures) + media_notes(self._failures)

    @property
    def counts(self) -> dict[str, Any]:
        """The fields that every result of an export has."""
        return {
            "images_saved": self.images.saved,
            "images_failed": len(self.images.failures),
            "image_failures": self.images.failed,
            "media_saved": sum(len(each.files) for each in self._media.values()),
            "media_failed": len(self._failures),
            "media_retryable": any(each.retryable for each in self._failures),
        }

    @property
    def _failures(self) -> list[ReaderError]:
        return [failure for each in self._media.values() for failure in each.failures]
