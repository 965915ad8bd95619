"""From the download dialog's choice to a file, and to words on what the file holds and lacks."""

import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from ..core.domain.errors import ArticleNotFound, ExportFailed, InvalidArgument
from ..core.domain.image_failure import ImageFailure
from ..core.domain.messages import chain, tr, tr_n
from ..core.domain.port_values import Progress
from ..core.domain.results import Failed, Note, Streamed
from ..core.export.options import ExportOptions, Images
from ..core.export.target import Target
from ..core.ingest.selection import Selection
from ..core.reader import Reader
from .advice import explain, retry_can_help
from .arguments import Choice
from .jobs import Job
from .queue import Queue
from .series_store import SeriesStore

_NAMED_TITLES = 10
# The user chose what is outside, and this module words the other notes by itself, with the articles' titles.
_NOT_SHOWN = ("outside_selection", "chapters_missing", "chapter_incomplete", "images_failed")


def start_download(queue: Queue, **given: Any) -> Job:
    return queue.start(Job("download", tr("Download"), task=Choice(**given).model_dump()))


def start_record(queue: Queue, article_id: str) -> Job:
    return queue.start(Job("record", tr("Record"), task={"article_id": article_id}))


def make_record(reader: Reader, queue: Queue, job: Job, progress: Progress) -> None:
    with queue.file_for(job) as file:
        made = reader.record(job.task["article_id"], file, progress=progress)
    job.label = made.name
    hashed = tr("Its fingerprint (SHA-256) is {hash}", hash=made.sha256)
    job.finish(chain(tr("“{name}” is ready.", name=made.name), *_on_record(made.notes), hashed, separator="\n"))


def _on_record(notes: Sequence[Note]) -> list[str]:
    """Say what a record lacks. Its own notes name revisions and errors by their ids."""
    not_fetched = tr("The article could not be fetched just now, so the record holds what was seen before.")
    others = [note for note in notes if note.code not in ("imported", "body_only")]
    lines = [not_fetched if note.code == "refresh_failed" else note.message for note in others]
    if count := len(notes) - len(others):
        without_original = tr_n(
            "{count} revision has only its text, and no original. The record says where it came from.",
            "{count} revisions have only their text, and no original. The record says where each came from.",
            count,
        )
        lines.append(without_original)
    return lines


def make_download(reader: Reader, queue: Queue, albums: SeriesStore, job: Job, progress: Progress) -> None:
    choice = Choice(**job.task)
    selection = _selection(albums, choice)
    many, format = not choice.article_id, "epub" if choice.format == "book" else choice.format
    is_list = bool(reader.formats[format].write_list)
    book = many and (choice.book or choice.format == "book")
    options = ExportOptions(
        format=format,
        images=None if is_list else _images(reader, choice),
        look=None if is_list else choice.look,
        media=choice.media and not is_list,
        summary=choice.summary,
        title=(choice.title.strip() or None) if book else None,
        revision=choice.revision,
    )
    with queue.file_for(job) as file:
        result = reader.run(
            selection, options, Target(None, file, book, many and not (book or is_list)), progress=progress
        )
        job.missing = [line.input for line in result.failures if isinstance(line.error, ArticleNotFound)]
        if result.failures and not many:
            raise result.failures[0].error
        lacking = _on_articles(result.failures, choice.selection)
        can_help = any(retry_can_help(line.error) for line in result.failures)
        if not (result.article_ids and (made := result.streamed)):
            cause = chain(*lacking, separator="\n") or tr("No article was chosen. Choose at least one.")
            raise ExportFailed(cause) if can_help else InvalidArgument(cause)
    lacking += _on_failed_images(made.image_failures, many)
    lacking += [note.message for note in result.notes + made.notes if note.code not in _NOT_SHOWN]
    job.label, job.incomplete = made.name, bool(lacking)
    if choice.series and not (book or is_list) and (title := albums.get(choice.series.id).title):
        job.label = f"{title}.zip"  # the browser makes the name safe
    job.retry_at = time.time() + max((each.retry_after or 0 for each in made.image_failures), default=0)
    can_help |= made.media_retryable or any(each.retryable for each in made.image_failures)
    ready = chain(tr("“{name}” is ready.", name=job.label), "" if is_list else _on_images(choice, made))
    job.finish(chain(ready, *lacking, separator="\n"), retryable=can_help)


def _selection(albums: SeriesStore, choice: Choice) -> Selection:
    if not choice.series:
        return Selection(list(choice.selection) or [choice.article_id], single=not choice.selection, local_files=False)
    return Selection([albums.get(choice.series.id)], local_files=False, **choice.series.model_dump(exclude={"id"}))


def _images(reader: Reader, choice: Choice) -> Images:
    if choice.images != "saved":
        return choice.images
    if choice.format != "markdown":
        return "embedded"
    is_bare = choice.article_id and not reader.article(choice.article_id, revision=choice.revision).image_count
    return "none" if is_bare else "local"  # no ZIP around a lone file


def _on_images(choice: Choice, made: Streamed) -> str:
    if made.images_left_out:
        return tr_n("{count} image was left out.", "{count} images were left out.", made.images_left_out)
    if choice.images == "linked":
        return tr("Any images are links to WeChat, and do not work offline.")
    return "" if made.images_failed or made.media_failed else tr("It works offline.")


def _on_failed_images(failures: Sequence[ImageFailure], many: bool) -> list[str]:
    """One line for each cause, with the articles concerned."""
    by_cause = defaultdict(list)
    for each in failures:  # the wait in a 429's message shrinks from one article to the next
        by_cause[each.code if each.retry_after else each.message].append(each)
    return [
        chain(
            tr_n(
                "{count} image could not be downloaded.",
                "{count} images could not be downloaded.",
                sum(each.count for each in same),
            ),
            same[-1].message,
            tr("They belong to: {titles}", titles=_named(each.title for each in same)) if many else "",
        )
        for same in by_cause.values()
    ]


def _on_articles(failures: Sequence[Failed], titles: dict[str, str]) -> list[str]:
    """One line for each cause for which articles are not in the file."""
    by_cause = defaultdict(list)
    for line in failures:
        cause = "" if isinstance(line.error, ArticleNotFound) else explain(line.error)
        by_cause[cause].append(line.title or titles.get(line.input) or line.input)
    lines: list[str] = []
    for cause, names in by_cause.items():
        if cause:
            lacks = tr_n(
                "{count} article is missing: {titles}.",
                "{count} articles are missing: {titles}.",
                len(names),
                titles=_named(names),
            )
        else:
            lacks = tr_n(
                "{count} article is no longer in the library, and was left out: {titles}",
                "{count} articles are no longer in the library, and were left out: {titles}",
                len(names),
                titles=_named(names),
            )
        lines.append(chain(lacks, cause))
    return lines


def _named(titles: Iterable[str]) -> str:
    named = [tr("“{title}”", title=title) for title in dict.fromkeys(titles)]
    return chain(*named[:_NAMED_TITLES], "…" * (len(named) > _NAMED_TITLES))
