"""Where an export goes."""

from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, Literal

Caller = Literal["user", "agent", "remote"]
"""A user's folders are made as needed. An agent's must exist, and its relative paths stay in the export folder.
A remote agent stays there altogether."""


@dataclass(frozen=True, slots=True)
class Target:
    path: str | Path | None = None
    """A file, if its suffix names a format, or else a folder. None is the export folder."""
    stream: BinaryIO | None = None
    """A seekable stream to write to instead. Several files go into a ZIP there."""
    book: bool = False
    """Make one book, also where no file name or title asks for it."""
    archive: bool = False
    """Make a ZIP on the stream, also of one article."""
    new_folder: bool = False
    """An agent may name a folder that does not exist yet."""
    force: bool = False
    caller: Caller = "user"
