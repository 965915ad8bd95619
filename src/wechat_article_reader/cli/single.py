"""Run one article through the core for `fetch` and `export`, and word what its export lacks."""

import io
import sys
from dataclasses import replace

from ..core.domain.errors import InvalidArgument
from ..core.domain.messages import chain, tr
from ..core.domain.port_values import Progress
from ..core.domain.results import Done, Failed
from ..core.export.options import ExportOptions
from ..core.export.runner import Summaries
from ..core.export.target import Target
from ..core.ingest.selection import Selection
from ..core.projection.notes import images_note
from ..core.reader import Reader
from .output import notice

KEEP_IMAGES = tr("Images were left out. Add --images to show them, or --local-images to keep them offline.")


def run_one(
    reader: Reader,
    selection: Selection,
    options: ExportOptions,
    target: Target | None,
    summaries: Summaries,
    progress: Progress,
) -> Done:
    """Return the article's line, or raise its failure. The path `-` is stdout."""
    lines, out = list[Done | Failed](), io.BytesIO()
    if target and target.path == "-":
        if options.images in ("local", "archived"):
            raise InvalidArgument(tr("--download-images needs a file to put them beside, not --output -."))
        target = replace(target, path=None, stream=out)
    result = reader.run(selection, options, target, summaries=summaries, report=lines.append, progress=progress)
    if isinstance(line := lines[0], Failed):
        raise line.error
    if result.streamed:
        sys.stdout.buffer.write(out.getvalue())  # a file's bytes, so UTF-8
        sys.stdout.buffer.flush()
        if result.streamed.images_left_out and options.images != "none":
            notice(KEEP_IMAGES)
    return line


def export_notices(line: Done, options: ExportOptions) -> list[str]:
    if not (export := line.export):
        return []
    notes = export.content_notes
    found: list[str] = [
        chain(export.path, note.message, separator=": ")
        for note in notes
        if note.code in ("images_failed", "summary_outdated")
    ]
    count = line.article.image_count
    if count and options.images != "none" and images_note(count, shown=False, scope="export")[0] in notes:
        found.append(KEEP_IMAGES)
    return found
