"""Find the line that describes the picture above it."""

import re
from itertools import pairwise

from ...domain.document import Paragraph, is_picture
from ...domain.numbering import leading_number
from ..body.lines import Entry, Line
from .heading_words import is_sentence
from .looks import Body, look_of

MAX_CAPTION_CHARS = 100

_SAYS_SO = re.compile(
    r"[▲△↑]|[(（]?(?:图|fig(?:ure|\.)?)\s*(?:[\d一二三四五六七八九十]+[\s.:：、|｜-]|[:：|｜/]|源|片来源|注)", re.I
)


def attach_captions(entries: list[Entry], body: Body) -> None:
    """The line stays in the text. The picture gets a copy, for image lists and the manifest."""
    for index, (picture, line) in enumerate(pairwise(entries)):
        if (
            isinstance(picture, Paragraph)
            and is_picture(picture)
            and isinstance(line, Line)
            and _is_caption(line, body)
        ):
            line.caption = True
            run = picture.runs[0]
            entries[index] = Paragraph((run._replace(image=run.image and run.image._replace(caption=line.text)),))


def _is_caption(line: Line, body: Body) -> bool:
    if line.style.caption:
        return True
    if len(line.text) > MAX_CAPTION_CHARS:
        return False
    if _SAYS_SO.match(line.text):
        return True
    look = look_of(line, body)
    quiet = look.muted or (look.centred and look.strength == 1 and not line.style.heading)
    return quiet and not leading_number(line.text) and (look.small or not is_sentence(line.text))
