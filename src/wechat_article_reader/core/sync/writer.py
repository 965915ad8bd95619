"""Write a note and its pictures, and remember what was written."""

import hashlib
import posixpath
from collections.abc import Mapping, Sequence

from ..domain.errors import ExportFailed
from ..domain.messages import tr
from ..domain.port_values import Progress, Written
from ..export.assets import Asset
from ..export.names import ASSETS, as_link, safe_stem
from ..ports import ExportStore, Files
from ..read.library import Opened
from .attachments import Linked, folders_of
from .drafts import Draft, Drafts
from .folder import Folder, folded, is_searched
from .front_matter import marks, tag_marks
from .name_template import note_name
from .note_text import NoteText, fingerprints, short_hash
from .state import HOME, Known, Memory

_WITH_PICTURES = frozenset({"include_images", "download_images"})


class NoteWriter:
    def __init__(self, folder: Folder, memory: Memory, drafts: Drafts, files: Files, exports: ExportStore) -> None:
        self._folder, self._memory, self._drafts, self._files, self._exports = folder, memory, drafts, files, exports
        self.used: set[str] = set()
        """The pictures that the notes show, as `folded` paths."""

    def free_path(self, opened: Opened) -> str:
        """The first name that no file has, or that another run has just given to this article."""
        article_id, root = opened.record.article_id, str(self._folder.root)
        name = note_name(self._files, self._memory.name, article_id, opened.metadata, root)
        for path in (f"{name}.md", f"{name} ({article_id[:8]}).md", f"{name} ({article_id}).md"):
            if not self._folder.is_taken(path) or f'article_id: "{article_id}"' in self._folder.text(path).matter:
                return path
        raise ExportFailed(tr("Other files have every name for {path}. Rename one of them.", path=f"{name}.md"))

    def draft(self, opened: Opened, path: str, linked: Sequence[Linked], progress: Progress) -> tuple[Draft, str]:
        """The note's text and the folder for its pictures: the one that holds them now, or else a new one."""
        beside, name = posixpath.split(path)
        parent = "/".join(safe_stem(self._files, part) for part in self._memory.attachments.split("/") if part != ".")
        new = posixpath.join(parent if self._memory.attachments else beside, self._assets_name(name))
        home = next(iter(folders_of(linked)), new)
        download = not self._folder.dry_run
        return self._drafts.local(opened, _way(path, home), download=download, progress=progress), home

    def write(self, path: str, old: bytes | None, text: NoteText, draft: Draft, home: str, known: Known) -> bool:
        """Write a note whose body is the draft's. False if the file is no longer `old`."""
        pictures = {posixpath.join(home, name): each for name, each in draft.pictures.items()}
        self._memory.picture_folders |= {home} if pictures else set()
        for file, each in pictures.items():  # first, so that the note never links to what is not there yet
            if not self._folder.dry_run and not self._folder.has(file):
                self._folder.write(file, None, each.load())
        if not self.write_text(path, old, text.encode(), draft, known):
            return False
        known.links = as_link(_way(path, home))
        self.used |= set(map(folded, pictures))
        return True

    def write_text(self, path: str, old: bytes | None, new: bytes, draft: Draft, known: Known) -> bool:
        """Write a note that holds the draft's revision and no edit."""
        if new != old:
            if new == draft.text.encode() and not self._folder.dry_run:  # an export may replace it, as it holds no more
                written = Written(str(draft.values["article_id"]), _WITH_PICTURES)
                self._exports.remember(written, {self._folder.root / path: hashlib.sha256(new).hexdigest()})
            if not self._folder.write(path, old, new):
                return False
        known.revision = str(draft.values["revision"])
        known.written |= marks(draft.values) | tag_marks(self._memory.tags)
        known.written |= fingerprints(NoteText.of(new).body, known.revision)
        return True

    def leave(self, linked: Sequence[Linked], cached: Mapping[str, Asset]) -> None:
        """For a body that stays as it is: put each picture that does not show where its link expects it."""
        for each in linked:
            if not each.shows and is_searched(each.expected) and not self._folder.has(each.expected):
                asset = cached.get(posixpath.basename(each.expected))
                data = self._folder.read(each.file) if each.file else asset and asset.load()
                if data and self._folder.write(each.expected, None, data):
                    self._memory.picture_folders.add(posixpath.dirname(each.expected))
            elif each.file and each.shows:
                self.used.add(folded(each.file))

    def set_aside(self, path: str, data: bytes) -> str:
        """Keep the user's version of a note that is about to be replaced, and say where."""
        copy = f"{HOME}/replaced/{posixpath.basename(path)[:60]}.{short_hash(data)[:8]}.bak"
        self._folder.write(copy, None, data)
        return str(self._folder.root / copy)

    def _assets_name(self, note: str) -> str:
        stem = posixpath.splitext(note)[0]
        return (stem if len(stem.encode(errors="replace")) < 248 else safe_stem(self._files, stem)) + ASSETS


def _way(note: str, folder: str) -> str:
    return posixpath.relpath(f"/{folder}", posixpath.dirname(f"/{note}"))
