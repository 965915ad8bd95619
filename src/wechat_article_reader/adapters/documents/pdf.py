"""An article as PDF: our HTML, printed by the user's browser."""

import re
import shutil
from base64 import b64encode
from hashlib import sha256
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from ...core.domain.document import Image
from ...core.domain.edition import Edition
from ...core.domain.errors import BrowserNotFound
from ...core.domain.file_format import Check
from ...core.domain.messages import tr
from ..html.elements import Markup, image_tag
from ..html.exported import page
from .browser import find_browser, printed
from .packages import resource
from .page_images import parts_of

# Paper does not scroll, so whatever is still too wide is made smaller. No other script may run.
_SHRINK = """onload = () => {
  for (const box of [...document.querySelectorAll(".wide, .formula")].reverse())
    for (let zoom = .95; box.scrollWidth > box.clientWidth + 1 && zoom > .02; zoom *= .95)
      box.firstElementChild.style.zoom = zoom;
}"""
_SHRINK_DIGEST = b64encode(sha256(_SHRINK.encode()).digest()).decode()
_POLICY = f"default-src 'none'; style-src 'unsafe-inline'; img-src file:; script-src 'sha256-{_SHRINK_DIGEST}'"
_TRAILER = re.compile(rb"trailer\s*<<(.*/Info (\d+) 0 R.*)>>\s*startxref\s*(\d+)\s*%%EOF\s*\Z", re.DOTALL)
_END_BYTES = 4_000
"""Enough for the properties at the start of the file, and for the trailer at its end."""


def write_pdf(edition: Edition, out: BinaryIO, check: Check) -> None:
    if (browser := find_browser()) is None:
        raise BrowserNotFound(
            tr("A PDF needs Chrome, Edge or Chromium, and none was found. Install one, or choose Word or EPUB.")
        )
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        pdf = printed(browser, _printable(edition, Path(folder), check), check)
        with pdf.open("rb") as file:
            # Without the time of printing, the same article gives the same file. `_properties` replaces that object.
            out.write(re.sub(rb"(?<=Date \(D:)\d{14}", b"19800101000000", file.read(_END_BYTES)))
            shutil.copyfileobj(file, out)
            size = file.tell()
            file.seek(max(size - _END_BYTES, 0))
            out.write(_properties(edition, file.read(), size))


def _printable(edition: Edition, folder: Path, check: Check) -> Path:
    numbers = count()

    def picture(image: Image) -> str:
        tags = ""
        for part in parts_of(edition.files[image.url]):
            (file := folder / f"{next(numbers)}.{part.kind}").write_bytes(part.data)
            tags += image_tag(image, file.name, f' width="{part.width}" height="{part.height}"')
        return tags

    head = f"<style>{resource('print.css')}</style>\n<script>{_SHRINK}</script>\n"
    with (path := folder / "article.html").open("w", encoding="utf-8", newline="") as file:
        file.writelines(page(edition, Markup(picture, check), _POLICY, head))
    return path


def _properties(edition: Edition, tail: bytes, size: int) -> bytes:
    """A browser states only the title. A PDF is amended by appending an object, its place, and a new trailer."""
    if not (found := _TRAILER.search(tail)):
        return b""
    trailer, number, previous = (part.decode("latin-1") for part in found.groups())
    facts = {
        "Title": edition.title,
        "Author": edition.metadata.author or edition.metadata.account,
        "Subject": edition.byline,
        "Source": edition.url,
        "article_id": edition.article_id,
        "revision": edition.revision,
    }
    entries = " ".join(f"/{name} <feff{value.encode('utf-16-be').hex()}>" for name, value in facts.items() if value)
    info = f"\n{number} 0 obj\n<<{entries}>>\nendobj\n"
    return (
        f"{info}xref\n0 1\n0000000000 65535 f \n{number} 1\n{size + 1:010} 00000 n \n"
        f"trailer\n<<{trailer} /Prev {previous}>>\nstartxref\n{size + len(info)}\n%%EOF\n"
    ).encode("latin-1")
