"""Find the line that describes the picture above it."""

from itertools import pairwise

from ...domain.document import Paragraph, is_picture
from ...domain.numbering import leading_number
from ..body.lines import Entry, Line
from .looks import Body, look_of
from .wording import CAPTION, SENTENCE

MAX_CAPTION_CHARS = 100


def attach_captions(entries: list[Entry], body: Body) -> None:
    """The line stays in the text. The picture gets a copy, for image lists and the manifest."""
    for index, (picture, line) in enumerate(pairwise(entries)):
        if isinstance(picture, Paragraph) and is_picture(picture) and isinstance(line, Line) and _describes(line, body):
            line.caption = True
            run = picture.runs[0]
            entries[index] = Paragraph((run._replace(image=run.image and run.image._replace(caption=line.text)),))


def _describes(line: Line, body: Body) -> bool:
    if line.style.caption or len(line.text) > MAX_CAPTION_CHARS:
        return line.style.caption
    look = look_of(line, body)
    quiet = look.muted or (look.centred and look.strength == 1 and not line.style.heading)
    phrase = not leading_number(line.text) and (look.small or not SENTENCE.search(line.text))
    return bool(CAPTION.match(line.text)) or (quiet and phrase)
