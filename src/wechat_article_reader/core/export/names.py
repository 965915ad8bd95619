"""The default names of exported files, and links to them."""

import re
from urllib.parse import quote

from ..ports import Files
from ..projection.export_text import UNTITLED
from ..read.library import Opened

ASSETS = ".assets"
MAX_STEM_CHARS = 80
# A name has 255 bytes, which must also hold an id and `.assets`.
MAX_STEM_BYTES = 200
# Obsidian cannot link to a file with these in its name. Their full-width forms read the same.
_UNLINKABLE = re.compile(r"[#^\[\]$]|%(?=%)|(?<=%)%")
_FULL_WIDTH = ord("＃") - ord("#")


def safe_stem(files: Files, words: str) -> str:
    """Article text as one file name, without its suffix."""
    return _cut(files, _UNLINKABLE.sub(lambda char: chr(ord(char[0]) + _FULL_WIDTH), words))


def default_stems(files: Files, opened: Opened, *, former: bool = False) -> list[str]:
    """Return the date and title, then the same with more and more of the id, for when another article has that name.

    The `former` names are those of earlier versions, which kept characters such as `#`.
    """
    words = " ".join(filter(None, (opened.metadata.date, opened.metadata.title or UNTITLED)))
    stem, article_id = _cut(files, words) if former else safe_stem(files, words), opened.record.article_id
    if not opened.record.current:  # or it would replace the current one's file
        return [f"{stem} (revision {opened.record.revision[:8]}{more})" for more in ("", f", {article_id[:8]}")]
    return [stem, f"{stem} ({article_id[:8]})", f"{stem} ({article_id})"]


def as_link(path: str) -> str:
    """Only what would break a link is percent-encoded: Obsidian undoes `%20`, but would leave `%40` for `@`."""
    return re.sub(r"""[\s%#?:()<>\[\]\\^`"|]""", lambda char: quote(char[0]), path)


def _cut(files: Files, words: str) -> str:
    return files.safe_name(words[:MAX_STEM_CHARS].encode()[:MAX_STEM_BYTES].decode(errors="ignore"))
