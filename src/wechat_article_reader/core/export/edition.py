"""Put an export together. Every format, and `to_markdown`, is written from the Edition that is made here."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import BinaryIO

from ..domain.document import Image, Run
from ..domain.edition import Edition, ImageFile
from ..domain.file_format import Check
from ..domain.image_address import SAVED
from ..domain.records import Record
from ..domain.results import Summary
from ..domain.transform import with_runs
from ..ingest.arrival import open_saved, read_arrival
from ..projection.export_text import UNTITLED, byline_of, footer, markdown_text, outdated_notes, summary_quote
from ..projection.inline import lines_of, remote
from ..projection.notes import images_note, missing_note
from ..read.library import Opened

Place = Callable[[Run, Image], Sequence[Run]]
"""Gives what stands in the export for the run of one picture."""


def to_markdown(page: bytes) -> str:
    """Convert one saved page (HTML or MHTML) to the text of a Markdown export with images."""
    saved = open_saved(page)
    arrival = read_arrival(saved.html, [saved.address])
    record = Record(arrival.article_id, arrival.link.url if arrival.link else None, arrival.label)
    uncarried = sum(image.url.startswith(SAVED) for image in arrival.content.images)
    return markdown_text(assemble(Opened(record, arrival.content), as_it_is, uncarried=uncarried))


def write_markdown(edition: Edition, out: BinaryIO, check: Check) -> None:
    out.write(markdown_text(edition).encode())


def assemble(
    opened: Opened,
    place: Place,
    summary: Summary | None = None,
    files: Mapping[str, ImageFile] | None = None,
    uncarried: int = 0,
) -> Edition:
    """`uncarried` counts the pictures that came only as bytes with a saved page, and for which it has no file."""

    def settled(runs: Sequence[Run]) -> Iterator[Run]:
        placed = [each for run in runs for each in (place(run, run.image) if run.image else [run])]
        # A line that held only a picture which is left out goes with it.
        for index, line in enumerate(lines_of(placed, lambda image: (image.url, ""))):
            yield from [Run("\n")] * bool(index) + line

    content, record = opened.content, opened.record
    notes = content.notes + images_note(len(content.images), shown=place is not left_out, scope="export")
    notes += [] if content.document.missing else missing_note(uncarried)
    notes += outdated_notes(summary)
    untouched = place is as_it_is or not content.images
    return Edition(
        article_id=record.article_id,
        revision=record.revision,
        url=record.url,
        metadata=content.metadata,
        notes=notes,
        title=content.metadata.title or UNTITLED,
        byline=byline_of(content.metadata),
        summary=(summary_quote(summary),) if summary else (),
        body=content.document.nodes if untouched else with_runs(content.document.nodes, settled),
        closing=footer(record.url, content.metadata.read_more_url, notes),
        files=files or {},
    )


def as_it_is(run: Run, image: Image) -> Sequence[Run]:
    """Only for Markdown, which itself knows what to write for a picture that has no address."""
    return [run]


def linked(run: Run, image: Image) -> Sequence[Run]:
    return [each for line in lines_of([run], remote) for each in line]


def left_out(run: Run, image: Image) -> Sequence[Run]:
    return [each for line in lines_of([run], None) for each in line]
