"""Find the notes in a folder. A file that may be one, and cannot be read, is named and never taken for absent."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from ..domain.errors import InvalidFile, ReaderError
from ..domain.messages import tr
from ..ports import Yaml
from .folder import Folder, is_note_name, is_searched
from .front_matter import stated
from .index_note import DATA_MARK
from .note_text import NOT_UTF8, NoteText, in_code
from .state import NoteState

_ID_LINE = re.compile(r"""^["']?article_id["']? *: *["']?([0-9a-f-]{36})""", re.MULTILINE)


@dataclass(slots=True)
class Contents:
    notes: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    """By the `article_id` that each states."""
    indexes: list[str] = field(default_factory=list)
    earlier: set[str] = field(default_factory=set)
    """Exports of an earlier revision, which are meant to stay as they are."""
    unreadable: set[str] = field(default_factory=set)
    """The articles whose note is there but cannot be read. The folder's `failures` say why."""


def scan(folder: Folder, yaml: Yaml) -> Contents:
    found, damaged = Contents(), {}
    for path in filter(is_note_name, folder.paths):
        try:
            data = folder.read(path) or b""
        except ReaderError as error:
            folder.failures[path] = error
            continue
        narrow = data.replace(b"\0", b"")  # the ASCII of a UTF-16 file
        matter = NoteText.of(data).matter if b"article_id" in data else ""
        if article_id := stated(yaml, matter, "article_id"):
            if "earlier_revision" in matter:
                found.earlier.add(path)
            else:
                found.notes[article_id].append(path)
        elif DATA_MARK.encode() in narrow:
            found.indexes.append(path)
        elif b"article_id" in narrow:
            text = narrow.decode(errors="replace")
            if (line := _ID_LINE.search(text)) and "revision" in text and not in_code(text, line.start()):
                damaged[path] = line[1], _damage(line[1], data)
    for path, (article_id, cause) in damaged.items():
        if article_id not in found.notes:
            folder.failures[path] = cause
            found.unreadable.add(article_id)
    return found


def check_missing(folder: Folder, found: Contents, remembered: Mapping[str, NoteState]) -> None:
    """Mark each remembered note that the scan missed as unreadable, if anything is left of it where it was."""
    recognised = {path for paths in found.notes.values() for path in paths}.union(found.indexes)
    unread_names = {posixpath.basename(path) for path in folder.failures}
    for article_id, note in remembered.items():
        if article_id in found.notes or note.path in recognised or not is_searched(note.path):
            continue
        if note.path in found.earlier:  # it was written over the note itself
            found.notes[article_id].append(note.path)
        elif not folder.is_unread(note.path) and (error := _remains(folder, article_id, note)):
            folder.failures[note.path] = error
        if folder.is_unread(note.path) or posixpath.basename(note.path) in unread_names:
            found.unreadable.add(article_id)


def _remains(folder: Folder, article_id: str, note: NoteState) -> ReaderError | None:
    try:
        data = folder.read(note.path)
    except ReaderError as error:
        return error
    if data is None:
        return None
    if note.path not in folder.paths:
        return InvalidFile(tr("It lies behind a symbolic link, which is not searched. Move it into the folder."))
    narrow = data.replace(b"\0", b"")
    if not narrow.strip():
        return InvalidFile(tr("It is empty. If a cloud drive holds it, download it; otherwise restore or delete it."))
    is_ours = any(sign.encode() in narrow for sign in (article_id[:8], article_id[-12:], note.revision) if sign)
    return _damage(article_id, data) if is_ours else None


def _damage(article_id: str, data: bytes) -> InvalidFile:
    if b"\0" in data:
        return InvalidFile(NOT_UTF8)
    words = tr("Its front matter is damaged. It needs `article_id: {id}` between two lines of `---`.", id=article_id)
    return InvalidFile(words)
