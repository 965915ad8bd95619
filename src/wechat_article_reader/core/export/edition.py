"""Put an export together. Every format, and `to_markdown`, is written from the Edition that is made here."""

from collections.abc import Callable, Iterator, Sequence
from typing import BinaryIO

from ..domain.document import IMAGE_SLOT, Image, Node, Run
from ..domain.edition import Edition
from ..domain.file_format import Check
from ..domain.image_address import SAVED
from ..domain.layout import Background, Blocks, Picture, Piece, Start, Words
from ..domain.records import Record
from ..domain.results import Look, Note, Summary
from ..domain.transform import with_runs
from ..images.shown import layout_of
from ..ingest.arrival import open_saved, read_arrival
from ..projection.export_text import (
    UNTITLED,
    byline_of,
    footer,
    markdown_text,
    notice_quote,
    outdated_notes,
    summary_quote,
)
from ..projection.inline import lines_of, remote
from ..projection.notes import LACKS, images_note, missing_note, still_note
from ..read.library import Opened
from .layout_headings import with_headings
from .looks import nodes_for

ShowPicture = Callable[[Run, Image], Sequence[Run]]
"""Gives what stands in the export for the run of one picture."""


def to_markdown(page: bytes) -> str:
    """Convert one saved page (HTML or MHTML) to the text of a Markdown export with images."""
    saved = open_saved(page)
    arrival = read_arrival(saved.html, [saved.address])
    record = Record(arrival.article_id, arrival.link.url if arrival.link else None, arrival.label)
    images = arrival.content.images
    uncarried = sum(image.url.startswith(SAVED) for image in images)
    notes = images_note(len(images), shown=True, scope="export")
    return markdown_text(assemble(Opened(record, arrival.content), None, notes=notes, uncarried=uncarried))


def write_markdown(edition: Edition, out: BinaryIO, check: Check) -> None:
    out.write(markdown_text(edition).encode())


def assemble(
    opened: Opened,
    show: ShowPicture | None,
    look: Look = "plain",
    summary: Summary | None = None,
    *,
    notes: Sequence[Note] = (),
    notices: Sequence[Note] = (),
    lacks: Sequence[str] = (),
    uncarried: int = 0,
) -> Edition:
    """Return the article in a look, with its pictures as `show` gives them or, without it, as they are.

    `notes` are for programs, `notices` open the file, and `lacks` join the sentences that close it.
    `uncarried` counts the pictures that came only as bytes with a saved page, and for which it has no file.
    """
    content, record = opened.content, opened.record
    layout, body = layout_of(content, look), nodes_for(content, look)
    missing = (layout or content.document).missing
    all_notes = [*content.notes, *notes]
    if layout or not missing:
        all_notes = [note for note in all_notes if note.code != "content_missing"]
        all_notes += missing_note(missing + uncarried)
    all_notes += [*still_note(bool(layout and layout.interactive)), *outdated_notes(summary), *notices]
    lacks = (*lacks, *(note.message for note in all_notes if note.code in LACKS))
    pieces = with_headings(layout.pieces, content.projection) if layout else []
    opening = [notice_quote(notices, record)] if notices else []
    return Edition(
        article_id=record.article_id,
        revision=record.revision,
        url=record.url,
        metadata=content.metadata,
        notes=all_notes,
        title=content.metadata.title or UNTITLED,
        byline=byline_of(content.metadata),
        summary=(*opening, summary_quote(summary)) if summary else tuple(opening),
        body=_with_pictures(body, show) if show and content.images else body,
        closing=footer(record.url, content.metadata.read_more_url, lacks),
        files={},
        look=look,
        layout=tuple(_piece(each, show) if show else each for each in pieces) if layout else None,
        lacks=lacks,
    )


def linked(run: Run, image: Image) -> Sequence[Run]:
    return [each for line in lines_of([run], remote) for each in line]


def described(run: Run, image: Image) -> Sequence[Run]:
    """Leave the picture out, but keep its alt text."""
    return [each for line in lines_of([run], None) for each in line]


def left_out(run: Run, image: Image) -> Sequence[Run]:
    """Leave nothing of the picture but its link, if it has one."""
    return described(run if run.link else run._replace(image=image._replace(alt="")), image)


def _with_pictures(nodes: Sequence[Node], show: ShowPicture) -> tuple[Node, ...]:
    def settled(runs: Sequence[Run]) -> Iterator[Run]:
        shown = [each for run in runs for each in (show(run, run.image) if run.image else [run])]
        # A line that held only a picture which is left out goes with it.
        for index, line in enumerate(lines_of(shown, lambda image: (image.url, ""))):
            yield from [Run("\n")] * bool(index) + line

    return with_runs(nodes, settled)


def _piece(piece: Piece, show: ShowPicture) -> Piece:
    """Return a piece of the layout with its pictures settled. One that has failed is marked instead of shown."""

    def background(each: Background) -> Background | str:
        shown = show(Run(IMAGE_SLOT, image=each.image), each.image)
        return next((each._replace(image=run.image) for run in shown if run.image), each.stand_in)

    def styled(start: Start) -> Start:
        return start._replace(css=tuple(each if isinstance(each, str) else background(each) for each in start.css))

    match piece:
        case Start():
            return styled(piece)
        case Picture():
            runs = show(Run(IMAGE_SLOT, 0, piece.link, piece.image), piece.image)
            if len(runs) == 1 and runs[0].image:
                return piece._replace(start=styled(piece.start), image=runs[0].image)
            # Inside a link there can be no other.
            return piece.words or Words(tuple(run._replace(link=None) if piece.link else run for run in runs))
        case Blocks():
            return Blocks(_with_pictures(piece.nodes, show))
    return piece
