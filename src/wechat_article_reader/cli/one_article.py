"""Run one article through the core for `fetch` and `export`, and word what its export lacks."""

import io
import sys
from dataclasses import replace

from ..core.domain.errors import InvalidArgument
from ..core.domain.messages import chain, tr, tr_n
from ..core.domain.port_values import Progress
from ..core.domain.results import BookExport, Done, Failed
from ..core.export.options import ExportOptions
from ..core.export.runner import Summaries
from ..core.export.target import Target
from ..core.ingest.selection import Selection
from ..core.projection.notes import images_note
from ..core.reader import Reader
from .advice import advised
from .output import notice

KEEP_IMAGES = tr("Images were left out. Add --images to show them, or --local-images to keep them offline.")
SAID = ("images_failed", "media_failed", "summary_outdated", "copy_kept", "older_copy", "original_missing")


def run_one(
    reader: Reader,
    selection: Selection,
    options: ExportOptions,
    target: Target | None,
    summaries: Summaries,
    progress: Progress,
) -> tuple[Done, BookExport | None]:
    """Return the article's line and any list that it made, or raise its failure. The path `-` is stdout."""
    lines, out = list[Done | Failed](), io.BytesIO()
    if target and target.path == "-":
        if options.images in ("local", "archived") or options.media:
            raise InvalidArgument(tr("--download-images and --media need a file to put them beside, not --output -."))
        target = replace(target, path=None, stream=out)
    result = reader.run(selection, options, target, summaries=summaries, report=lines.append, progress=progress)
    if isinstance(line := lines[0], Failed):
        raise line.error
    if result.streamed:
        sys.stdout.buffer.write(out.getvalue())  # a file's bytes, so UTF-8
        sys.stdout.buffer.flush()
        for note in result.streamed.notes:
            notice(note.message)
        if result.streamed.images_left_out and options.images != "none":
            notice(KEEP_IMAGES)
    return line, result.book


def line_notices(line: Done, options: ExportOptions) -> list[str]:
    """Word what the user must be told of an article that was done, also where there are many."""
    name = line.export.path if line.export else line.input
    notes = line.export.content_notes if line.export else []
    said = dict.fromkeys(note for note in (*line.article.content_notes, *notes) if note.code in SAID)
    found: list[str] = [chain(name, note.message, separator=": ") for note in said]
    if saved := line.export and line.export.media_saved:
        words = tr_n("{count} audio or video file is saved.", "{count} audio or video files are saved.", saved)
        found.append(chain(name, words, separator=": "))
    if line.summary_error:
        found.append(chain(str(advised(line.summary_error)), tr("(The article itself is cached.)"), f"[{line.input}]"))
    count = line.article.image_count
    if count and options.images != "none" and images_note(count, shown=False, scope="export")[0] in notes:
        found.append(KEEP_IMAGES)
    return found
