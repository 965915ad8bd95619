"""Read the one file in which a browser saves a page with its pictures: a MIME message."""

import email
import re
from datetime import datetime
from email import errors
from email.message import Message
from email.parser import BytesHeaderParser

from ...domain.errors import InvalidFile, TooLarge
from ...domain.messages import tr
from .dates import mail_time
from .truncation import CutOff

MAX_PARTS = 5_000
# A browser writes one level. The parser looks at each line once for every level.
MAX_LEVELS = 20
# Its time also grows with the square of a `Content-Type` header.
MAX_TYPE_BYTES = 1_000

_LEVEL = re.compile(rb"^content-type:\s*+(?:multipart|message)/(?:.|\n[ \t])*+", re.IGNORECASE | re.MULTILINE)
_UNFINISHED = (
    errors.MissingHeaderBodySeparatorDefect,
    errors.StartBoundaryNotFoundDefect,
    errors.CloseBoundaryNotFoundDefect,
)
_HEAD_BYTES = 64_000


def read_mhtml(data: bytes) -> tuple[bytes, str, dict[str, bytes], datetime | None] | None:
    """Return the page, its address, the other parts by their addresses, and the time of saving, if this is MHTML."""
    data = data.lstrip(b"\xef\xbb\xbf \t\r\n")
    head = BytesHeaderParser().parsebytes(data[:_HEAD_BYTES])
    if not any(name in head for name in ("From", "MIME-Version", "Content-Type")):
        return None
    levels = _LEVEL.findall(data)
    if (
        len(levels) > MAX_LEVELS
        or any(len(header) > MAX_TYPE_BYTES for header in levels)
        or (levels and data.count(f"\n--{head.get_boundary()}".encode(errors="replace")) > MAX_PARTS)
    ):
        raise TooLarge(tr("The MHTML file is far more intricate than any that a browser writes. It was not read."))
    message = email.message_from_bytes(data)
    if not message.get_payload() or any(isinstance(defect, _UNFINISHED) for defect in message.defects):
        raise CutOff
    parts = [(part, body) for part in message.walk() if isinstance(body := part.get_payload(decode=True), bytes)]
    # Any later page is a frame.
    if not (page := next((each for each in parts if each[0].get_content_type() == "text/html"), None)):
        raise InvalidFile(tr("The MHTML file holds no page. Save the article from the browser again."))
    files = {name: body for part, body in parts if part.get_content_maintype() != "text" for name in _names(part)}
    return page[1], _names(page[0])[0], files, mail_time(str(head.get("Date", "")))


def _names(part: Message) -> tuple[str, str]:
    """Return the two names by which a page may refer to a part: its address, and `cid:` with its id."""
    location, content_id = ("".join(str(part.get(name, "")).split()) for name in ("Content-Location", "Content-ID"))
    return location, "cid:" + content_id.strip("<>")
