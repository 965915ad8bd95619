"""What `fetch`, `batch` and `export` do with one article, given their options."""

import sys
from dataclasses import dataclass
from typing import Any

from ..core.domain.errors import InvalidArgument, ReaderError
from ..core.domain.port_values import Progress
from ..core.domain.results import Article, Export, Format, Summary
from ..core.export.writing import format_for
from ..core.ingest.batch import Batch
from ..core.reader import Reader
from .options import FileFormat
from .sources import link_of, open_local

KEEP_IMAGES = "Images were left out. Add --images to show them, and --download-images to keep them offline."


@dataclass(frozen=True)
class ExportJob:
    format: FileFormat | None
    output: str | None
    images: bool
    download_images: bool
    force: bool
    with_summary: bool

    def __post_init__(self) -> None:
        self.file_format()  # a contradiction is refused before anything is fetched
        if self.output == "-" and self.download_images:
            raise InvalidArgument("--download-images needs a file to put them beside, not --output -.")

    @property
    def wanted(self) -> bool:
        return bool(self.format or self.output or self.images or self.download_images or self.with_summary)

    def file_format(self) -> Format:
        return format_for(self.output, self.format.value if self.format else None)

    def run(
        self, reader: Reader, article_id: str, revision: str | None, summary: Summary | None, progress: Progress
    ) -> Export | None:
        """None when it went to stdout."""
        options: dict[str, Any] = {"format": self.file_format(), "include_images": self.images, "revision": revision}
        options["summary"] = summary if self.with_summary else None
        if self.output == "-":
            sys.stdout.buffer.write(reader.download(article_id, **options).data)  # a file's bytes, so always UTF-8
            sys.stdout.buffer.flush()
            return None
        return reader.export(
            article_id,
            self.output,
            download_images=self.download_images,
            force=self.force,
            progress=progress,
            **options,
        )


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


def fetch_one(
    reader: Reader, batch: Batch, source: str, refresh: bool, summarize: bool, job: ExportJob, progress: Progress
) -> Outcome:
    link = link_of(reader, source, refresh)
    article = open_local(reader, source) if link is None else batch.ingest(link, refresh=refresh, progress=progress)
    outcome = Outcome(article)
    if summarize or job.with_summary:
        try:
            outcome.summary = reader.summarize(article.article_id, revision=article.revision, progress=progress)
        except ReaderError as error:
            outcome.summary_error = error
    if job.wanted:
        outcome.export = job.run(reader, article.article_id, article.revision, outcome.summary, progress)
    return outcome


def image_notices(job: ExportJob, image_count: int, export: Export | None) -> list[str]:
    notices = [KEEP_IMAGES] if (job.wanted or export) and image_count and not job.images else []
    if export and export.images_failed:
        notices.append(
            f"{export.images_failed} image(s) of {export.path} were not downloaded; manifest.json says why. "
            "Run the command again to retry them."
        )
    return notices
