"""From the download dialog's choice to a file, and to words on what the file holds and lacks."""

import tempfile
from contextlib import ExitStack
from typing import Any, BinaryIO

from ..core.domain.errors import ArticleNotFound, ExportFailed
from ..core.domain.messages import chain, tr, tr_n
from ..core.domain.results import Download, Streamed
from ..core.reader import Reader
from .arguments import Choice
from .jobs import Job, MadeFile
from .queue import Queue

_NAMED_TITLES = 10


def start_export(queue: Queue, **given: Any) -> Job:
    choice = Choice(**given)
    return queue.start(tr("Export"), lambda job: _export(queue.reader, choice, job))


def _export(reader: Reader, choice: Choice, job: Job) -> None:
    try:
        with ExitStack() as unless_finished:
            file = unless_finished.enter_context(tempfile.TemporaryFile())
            made = (_write_selection if choice.selection else _write_one)(reader, choice, file, job)
            job.file = MadeFile(file)
            unless_finished.pop_all()
    except OSError as error:
        raise ExportFailed(tr("The file cannot be made: {cause}.", cause=error.strerror)) from error
    job.missing = made.missing if isinstance(made, Streamed) else []
    job.label, job.incomplete = made.name, bool(job.missing or made.images_failed)
    missing = [choice.selection[article_id] for article_id in job.missing]
    job.finish(chain(tr("“{name}” is ready.", name=made.name), _on_images(choice, made), _on_missing(missing)))


def _write_one(reader: Reader, choice: Choice, file: BinaryIO, job: Job) -> Download:
    summary = reader.stored_summary(choice.article_id, revision=choice.revision) if choice.summary else None
    has_images = reader.article(choice.article_id, revision=choice.revision).image_count
    made = reader.download(
        choice.article_id,
        revision=choice.revision,
        summary=summary,
        progress=job.progress,
        **_switches(choice.format, choice.images if has_images else "none"),  # no ZIP around a lone file
    )
    file.write(made.data)
    return made


def _write_selection(reader: Reader, choice: Choice, file: BinaryIO, job: Job) -> Streamed:
    if not any(map(reader.cached_id, choice.selection)):
        job.missing = list(choice.selection)
        raise ArticleNotFound(_on_missing(list(choice.selection.values())))
    dates = {item.article_id: item.published or "" for item in reader.articles(limit=2**31).items}
    return reader.download_to(
        file,
        sorted(choice.selection, key=lambda article_id: dates.get(article_id, "")),
        archive=True,
        book=choice.format == "book",
        title=choice.title.strip() or None,
        with_summaries=choice.summary,
        progress=job.progress,
        **_switches(choice.format, choice.images),
    )


def _switches(format: str, images: str) -> dict[str, Any]:
    return {
        "format": "epub" if format == "book" else format,
        "include_images": images != "none",
        "download_images": images == "saved",
        "embed_images": images == "saved" and format == "html",
        "no_images": images == "none",
    }


def _on_images(choice: Choice, made: Download | Streamed) -> str:
    if made.images_failed:
        return tr_n(
            "{count} image could not be downloaded, and is not in it. Download again to retry.",
            "{count} images could not be downloaded, and are not in it. Download again to retry.",
            made.images_failed,
        )
    if made.images_left_out:
        return tr_n("{count} image was left out.", "{count} images were left out.", made.images_left_out)
    if choice.images == "linked":
        return tr("Any images are links to WeChat, and do not work offline.")
    return tr("It works offline.")


def _on_missing(titles: list[str]) -> str:
    named = [tr("“{title}”", title=title) for title in titles[:_NAMED_TITLES]] + ["…"] * (len(titles) > _NAMED_TITLES)
    remark = tr_n(
        "{count} article is no longer in the library, and was left out: {titles}",
        "{count} articles are no longer in the library, and were left out: {titles}",
        len(titles),
        titles=chain(*named),
    )
    return remark if titles else ""
