"""The front-matter key in which a synced note states when its text was last seen at WeChat."""

import re
from contextlib import suppress
from datetime import datetime

from ..domain.metadata import BEIJING
from ..domain.records import Record

SEEN_AT = "seen_at"
_LINE = re.compile(rf"""^["']?{SEEN_AT}["']? *: *["']?([^"'#\r\n]*)""", re.MULTILINE)


def format_time(seconds: float) -> str:
    """Return the key's value. It is rounded down, so that a note is never ahead of the cache that wrote it."""
    return datetime.fromtimestamp(seconds, BEIJING).isoformat(timespec="milliseconds")


def stated_time(matter: str) -> float | None:
    """Return the time that a front matter states, if it can be read. One without a zone is China's."""
    with suppress(ValueError, OverflowError):
        if found := _LINE.search(matter):
            moment = datetime.fromisoformat(found[1].strip())
            return moment.replace(tzinfo=moment.tzinfo or BEIJING).timestamp()
    return None


def with_time(export: str, seconds: float) -> str:
    """Add the key to an export's front matter, before `notes`, which is always its last."""
    return export.replace("\nnotes: ", f'\n{SEEN_AT}: "{format_time(seconds)}"\nnotes: ', 1)


def carry_seen_at(old: bytes, new: bytes, record: Record) -> bytes:
    """Return the Markdown export `new`, with the key added if the note that it replaces has it."""
    matter = old.decode(errors="replace").replace("\r\n", "\n").partition("\n---\n")[0]
    if (stated := stated_time(matter)) is None:
        return new
    return with_time(new.decode(), stated if record.revision in matter else record.seen_at).encode()
