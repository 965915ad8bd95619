"""What `fetch`, `batch` and `export` do with one article, given their options."""

import sys
from dataclasses import dataclass
from typing import Any

from ..core.domain.errors import InvalidArgument, ReaderError
from ..core.domain.messages import chain, tr
from ..core.domain.port_values import Progress
from ..core.domain.results import Article, Export, Format, Summary
from ..core.projection.notes import images_note
from ..core.reader import Reader

KEEP_IMAGES = tr("Images were left out. Add --images to show them, or --local-images to keep them offline.")


@dataclass(frozen=True)
class ExportJob:
    format: Format | None
    output: str | None
    images: bool
    download_images: bool
    local_images: bool
    embed_images: bool
    no_images: bool
    force: bool
    with_summary: bool
    no_summary: bool

    @property
    def wanted(self) -> bool:
        images = self.images or self.download_images or self.local_images or self.embed_images
        return bool(self.format or self.output or images or self.with_summary)

    def require_possible(self, reader: Reader) -> None:
        """A contradiction is refused before anything is fetched."""
        if self.output == "-" and (self.download_images or self.local_images):
            raise InvalidArgument(tr("--download-images needs a file to put them beside, not --output -."))
        reader.export_format(self.output, **self._options(reader))

    def run(self, reader: Reader, article: Article, summary: Summary | None, progress: Progress) -> Export | None:
        """None when it went to stdout."""
        options: dict[str, Any] = self._options(reader) | {"revision": article.revision, "progress": progress}
        options["summary"] = summary if self.with_summary else None
        if self.output == "-":
            options["format"] = options["format"] or "markdown"
            sys.stdout.buffer.write(reader.download(article.article_id, **options).data)  # a file's bytes, so UTF-8
            sys.stdout.buffer.flush()
            return None
        return reader.export(article.article_id, self.output, force=self.force, no_summary=self.no_summary, **options)

    def notices(self, article: Article, export: Export | None) -> list[str]:
        notes = export.content_notes if export else []
        found: list[str] = [
            chain(export.path, note.message, separator=": ")
            for note in notes
            if export and note.code in ("images_failed", "summary_outdated")
        ]
        count = article.image_count
        on_stdout = self.output == "-" and not (
            self.images or self.embed_images or self.format in ("docx", "epub", "pdf")
        )
        if count and not self.no_images and (on_stdout or images_note(count, shown=False, scope="export")[0] in notes):
            found.append(KEEP_IMAGES)
        return found

    def _options(self, reader: Reader) -> dict[str, Any]:
        implied = "html" if self.embed_images and not reader.file_format(self.output or "") else None
        return {
            "format": self.format or implied,
            "include_images": self.images or self.local_images,
            "download_images": self.download_images or self.local_images,
            "embed_images": self.embed_images,
            "no_images": self.no_images,
        }


@dataclass
class Outcome:
    article: Article
    export: Export | None = None
    summary: Summary | None = None
    summary_error: ReaderError | None = None

    def as_json(self) -> dict[str, Any]:
        result = self.article.as_json()
        if export := self.export:
            result |= {"path": export.path, "images_saved": export.images_saved, "images_failed": export.images_failed}
        if self.summary:
            result["summary"] = self.summary.as_json()
        if self.summary_error:
            result["summary_error"] = self.summary_error.as_json()
        return result


def finish(reader: Reader, article: Article, summarize: bool, job: ExportJob, progress: Progress) -> Outcome:
    """Summarise and export an article that has been cached, as far as that is asked for."""
    outcome = Outcome(article)
    if summarize or job.with_summary:
        try:
            outcome.summary = reader.summarize(article.article_id, revision=article.revision, progress=progress)
        except ReaderError as error:
            outcome.summary_error = error
    if job.wanted:
        outcome.export = job.run(reader, article, outcome.summary, progress)
    return outcome
