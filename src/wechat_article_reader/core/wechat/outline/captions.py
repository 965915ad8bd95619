"""Find the line that describes the picture above it."""

from ...domain.document import Paragraph, is_picture
from ...domain.numbering import leading_number
from ..body.lines import Entry, Line
from .looks import Body, look_of
from .wording import CAPTION, CREDIT, PROGRAM_MARK, SENTENCE

MAX_CAPTION_CHARS = 100
STANZA_LINES = 3  # so many alike are verse, unless one gives a credit


def attach_captions(entries: list[Entry], body: Body) -> None:
    """The line stays in the text. The picture gets a copy, for image lists and the manifest."""
    for index, picture in enumerate(entries):
        if not (isinstance(picture, Paragraph) and is_picture(picture)):
            continue
        below = entries[index + 1 : index + 2 + STANZA_LINES]
        below = [each for each in below if not (isinstance(each, Line) and each.text.startswith(PROGRAM_MARK))]
        if below and isinstance(line := below[0], Line) and _describes(line, below[1:STANZA_LINES], body):
            line.caption = True
            run = picture.runs[0]
            entries[index] = Paragraph((run._replace(image=run.image and run.image._replace(caption=line.text)),))


def _describes(line: Line, following: list[Entry], body: Body) -> bool:
    if line.style.caption or len(line.text) > MAX_CAPTION_CHARS or CAPTION.match(line.text):
        return line.style.caption or len(line.text) <= MAX_CAPTION_CHARS
    look = look_of(line, body)
    quiet = look.muted or (look.centred and look.strength == 1 and not line.style.heading)
    if not quiet or leading_number(line.text) or (not look.small and SENTENCE.search(line.text)):
        return False
    alike = [each.text for each in following if isinstance(each, Line) and look_of(each, body) == look]
    return len(alike) < STANZA_LINES - 1 or any(CAPTION.match(text) or CREDIT.match(text) for text in alike)
