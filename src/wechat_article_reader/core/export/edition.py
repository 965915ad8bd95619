"""Put an export together. Every format, and `to_markdown`, is written from the Edition that is made here."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import BinaryIO

from ..domain.document import IMAGE_SLOT, Image, Node, Player, Run, runs_in
from ..domain.edition import Edition
from ..domain.file_format import Check
from ..domain.image_address import SAVED
from ..domain.layout import Background, Blocks, Picture, Piece, Start, Words
from ..domain.records import Record
from ..domain.results import Look, Note, Summary
from ..domain.transform import with_runs
from ..images.shown import layout_of
from ..ingest.arrival import open_saved, read_arrival
from ..media.cards import with_players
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
from ..projection.notes import images_note, missing_note, still_note, unavailable, with_embeds
from ..read.library import Opened
from ..wechat.body.embeds import media_cards
from .alt_captions import alt_captions, as_alt_text, without_captions
from .layout_headings import with_headings
from .looks import nodes_for

Nodes = tuple[Node, ...]
ShowPicture = Callable[[Run, Image], Sequence[Run]]
"""Gives what stands in the export for the run of one picture."""


def to_markdown(page: bytes) -> str:
    """Convert one saved page (HTML or MHTML) to the text of a Markdown export with images."""
    saved = open_saved(page)
    arrival = read_arrival(saved.html, [saved.address], saved_at=saved.saved_at)
    record = Record(arrival.article_id, arrival.link.url if arrival.link else None, arrival.label)
    images = arrival.content.images
    uncarried = sum(image.url.startswith(SAVED) for image in images)
    notes = images_note(len(images), shown=True, scope="export")
    return markdown_text(assemble(Opened(record, arrival.content), _unchanged, notes=notes, uncarried=uncarried))


def write_markdown(edition: Edition, out: BinaryIO, check: Check) -> None:
    out.write(markdown_text(edition).encode())


def assemble(
    opened: Opened,
    show: ShowPicture,
    look: Look = "plain",
    summary: Summary | None = None,
    *,
    notes: Sequence[Note] = (),
    notices: Sequence[Note] = (),
    lacks: Sequence[str] = (),
    uncarried: int = 0,
    players: Mapping[str, Player] = {},
    shows_pictures: bool = True,
) -> Edition:
    """Return the article in a look, with its pictures as `show` gives them, and `players` under their cards.

    `notes` are for programs, `notices` open the file, and `lacks` join the sentences that close it.
    `uncarried` counts the pictures that came only as bytes with a saved page, and for which it has no file.
    """

    def settle(nodes: Nodes) -> Nodes:
        untouched = show is _unchanged or not (layout or content.images)
        return with_players(nodes if untouched else _with_pictures(nodes, show), players)

    content, record = opened.content, opened.record
    layout = layout_of(content, look)
    missing = missing_note((layout or content.document).missing + uncarried)
    still = still_note(bool(layout and layout.animated))
    cards = media_cards(list(runs_in(content.document.nodes))) if players else ()
    embeds = tuple((Counter(content.document.embeds) - Counter(c.kind for c in cards if c.id in players)).elements())
    stated = with_embeds(content.notes, embeds)
    lacks = (*lacks, *unavailable(stated, embeds), *(note.message for note in missing + still))
    all_notes = [*stated, *notes, *([] if content.document.missing else missing), *still]
    all_notes += [*outdated_notes(summary), *notices]
    pieces = with_headings(layout.pieces, content.projection) if layout else []
    body = nodes_for(content, "plain" if layout else look)
    if not shows_pictures and (captions := alt_captions(content.snapshot.html)):
        body, pieces = as_alt_text(body, captions), list(without_captions(pieces, captions))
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
        body=settle(body),
        closing=footer(record.url, content.metadata.read_more_url, lacks),
        files={},
        look=look,
        layout=tuple(_settled(pieces, show, settle)) if layout else None,
        lacks=lacks,
    )


def _unchanged(run: Run, image: Image) -> Sequence[Run]:
    """Keep the picture. Only Markdown can take this: it knows what to write for one that has no address."""
    return [run]


def linked(run: Run, image: Image) -> Sequence[Run]:
    return [each for line in lines_of([run], remote) for each in line]


def described(run: Run, image: Image) -> Sequence[Run]:
    """Leave the picture out, but keep its alt text."""
    return [each for line in lines_of([run], None) for each in line]


def left_out(run: Run, image: Image) -> Sequence[Run]:
    """Leave nothing of the picture but its link, if it has one."""
    return described(run if run.link else run._replace(image=image._replace(alt="")), image)


def _with_pictures(nodes: Nodes, show: ShowPicture) -> Nodes:
    def settled(runs: Sequence[Run]) -> Iterator[Run]:
        shown = [each for run in runs for each in (show(run, run.image) if run.image else [run])]
        # A line that held only a picture which is left out goes with it.
        for index, line in enumerate(lines_of(shown, lambda image: (image.url, ""))):
            yield from [Run("\n")] * bool(index) + line

    return with_runs(nodes, settled)


def _settled(pieces: Sequence[Piece], show: ShowPicture, settle: Callable[[Nodes], Nodes]) -> Iterator[Piece]:
    """Yield a layout with its pictures as `show` gives them, and the nodes of its cards as `settle` does."""

    def background(each: Background) -> Background | str:
        shown = show(Run(IMAGE_SLOT, image=each.image), each.image)
        return next((each._replace(image=run.image) for run in shown if run.image), each.stand_in)

    def styled(start: Start) -> Start:
        return start._replace(css=tuple(each if isinstance(each, str) else background(each) for each in start.css))

    for piece in pieces:
        match piece:
            case Start():
                yield styled(piece)
            case Picture(start, image, link, words):
                runs = show(Run(IMAGE_SLOT, 0, link, image), image)
                if words and not any(run.image for run in runs):
                    yield words
                    continue
                yield from (Picture(styled(start), run.image) for run in runs if run.image)
                # Inside a link there can be no other.
                yield Words(tuple(run._replace(link=None) if link else run for run in runs if not run.image))
            case Blocks(nodes):
                yield Blocks(settle(nodes))
            case _:
                yield piece
