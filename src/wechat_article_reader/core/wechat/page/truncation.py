"""Tell a whole page from one that was cut off, by how it ends."""

import re

from ...domain.errors import InvalidFile
from ...domain.messages import tr
from .markup import depths, in_script

_HEAD_BYTES = 2_000
_TAIL_BYTES = 100_000
_OPENS = re.compile(rb"<!doctype\s|<html|\A<!--(?!.*-->)", re.IGNORECASE | re.DOTALL)
# Older pages open with `<!--headTrap<body></body><head></head><html></html>-->`, which ends nothing.
_CLOSES = re.compile(rb"(?<!</head><html>)</html\s*>|(?<!<body>)</body\s*>\s*\Z", re.IGNORECASE)
# A whole tag and any text after it, unless that is a script or style that has only begun. Or a comment's end.
_LAST_TAG = re.compile(rb"<(?:/\w|(?!script|style)\w)[^<>]*>[^<]*|.*-->\s*", re.IGNORECASE | re.DOTALL)


class CutOff(InvalidFile):
    def __init__(self) -> None:
        super().__init__(tr("The page is cut off. Let it load fully, then save it again."))


def is_finished(page: bytes) -> bool:
    """Return False for a page that opens `<html>` and never closes it."""
    if not _OPENS.search(page, 0, _HEAD_BYTES):
        return True
    tails = (_CLOSES.finditer(page, max(len(page) - size, 0)) for size in (200, _TAIL_BYTES))
    return any(not in_script(page, end.start()) for tail in tails for end in list(tail)[-1:])


def stops_between_elements(page: bytes) -> bool:
    """Tell whether a page may lack only its `</body></html>`, which savers such as SingleFile leave out."""
    last = page.rfind(b"<")
    if in_script(page, len(page)) or not _LAST_TAG.fullmatch(page, last):
        return False
    open_divs = [depth for _, depth in depths(page, 0, b"div")]
    return bool(open_divs) and open_divs[-1] <= 0
