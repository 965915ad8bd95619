"""Write a note and its pictures, and record what was written."""

import hashlib
import posixpath
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from ..domain.errors import ExportFailed, InvalidFile, ReaderError
from ..domain.messages import tr
from ..domain.port_values import Progress, Written
from ..domain.results import Album, Look
from ..export.assets import Asset
from ..export.names import ASSETS, as_link, safe_stem
from ..export.seen_at import SEEN_AT
from ..ports import ExportStore, Files
from ..read.library import Opened
from .attachments import Linked, MediaHome, folders_of, is_drawn_on
from .drafts import Draft, Drafts
from .embeds import PICTURE_NAME
from .folder import Folder, folded, is_searched, relative_to_note
from .name_template import note_name
from .note import Note
from .note_text import NOT_UTF8, NoteText
from .state import FolderState, NoteState

_WITH_PICTURES = frozenset({"include_images", "download_images"})
_OWN_TIME = re.compile(rf'^{SEEN_AT}: "[^"]*"\n', re.MULTILINE)


@dataclass(frozen=True, slots=True)
class NoteWriter:
    folder: Folder
    state: FolderState
    drafts: Drafts
    files: Files
    exports: ExportStore
    used: dict[str, set[str]] = field(default_factory=dict)
    """The pictures that each note shows, as `folded` paths."""

    def free_path(self, opened: Opened, place: tuple[Album, int] | None) -> str:
        """Return the first name that no file has, or that a note of this article has been given meanwhile."""
        article_id, root = opened.record.article_id, str(self.folder.root)
        name = note_name(self.files, self.state.options.name, article_id, opened.metadata, place, root)
        for path in (f"{name}.md", f"{name} ({article_id[:8]}).md", f"{name} ({article_id}).md"):
            # Reading raises for a placeholder, which may be this very note.
            if not self.folder.is_taken(path) or article_id in NoteText.of(self.folder.read(path) or b"").matter:
                return path
        raise ExportFailed(tr("Other files have every name for {path}. Rename one of them.", path=f"{name}.md"))

    def draft(self, opened: Opened, path: str, linked: Sequence[Linked], look: Look, progress: Progress) -> Draft:
        """Download what the note needs, and return its text."""
        home, downloading = self._home(path, linked), None if self.folder.dry_run else progress
        to = MediaHome(self.folder, home, linked)
        media = self.drafts.media(opened, to, downloading if self.state.options.media else None)
        draft = self.drafts.draft(opened, relative_to_note(path, home), look, media, progress=downloading)
        return self._with_drawings(draft, linked)

    def write(self, path: str, note: Note | None, text: NoteText, draft: Draft, state: NoteState) -> bool:
        """Write the note, unless the file has changed since it was read. Returns whether it did."""
        new = text.encode()
        if note and not note.text.is_utf8 and "\ufffd".encode() in new:
            raise InvalidFile(NOT_UTF8)
        home, has_new_body = self._home(path, note.linked if note else []), not note or text.body != note.text.body
        for name, picture in draft.pictures.items() if has_new_body and not self.folder.dry_run else ():
            # They go first, so that the note never links to what is not there yet.
            if name in text.body and not self.folder.has(file := posixpath.join(home, name)):
                self.state.picture_folders.add(home)
                self.folder.put(file, picture.load())
        if _is_plain_export(text, draft) and not self.folder.dry_run:
            more = {"look:styled": draft.look == "styled", "media": draft.media.files}
            written = Written(str(draft.values["article_id"]), _WITH_PICTURES.union(filter(more.get, more)))
            self.exports.remember(written, {self.folder.root / path: hashlib.sha256(new).hexdigest()})
        if not self.folder.write(path, note.data if note else None, new):
            return False
        if has_new_body:
            state.links = as_link(relative_to_note(path, home))
            state.written.add(replace(draft.text, line_end=text.line_end).body_hash)
        return True

    def restore(self, path: str, linked: Sequence[Linked], cached: Mapping[str, Asset]) -> None:
        """Put each file that does not show where its link expects it, and count those that do as used."""
        used = self.used[path] = set()
        by_digest = {picture.digest[:8]: picture for picture in cached.values()}
        for each in linked:
            picture = by_digest.get(each.embed.identity or "")
            if each.shows or each.retyped or not is_searched(each.expected) or self.folder.has(each.expected):
                used.add(folded(each.file if each.shows and each.file else each.expected))
                continue
            if each.file:
                self.folder.copy(each.file, each.expected)
            elif picture:
                self.folder.put(each.expected, picture.load())
            if each.is_picture:
                self.state.picture_folders.add(posixpath.dirname(each.expected))

    def restore_media(self, note: Note, opened: Opened, progress: Progress) -> Sequence[ReaderError]:
        """Download again the audio and video that the note plays and the folder has lost. Returns the failures."""
        lost = [each.expected for each in note.linked if not (each.is_picture or each.file or each.retyped)]
        if not (lost and is_searched(lost[0]) and self.state.options.media) or self.folder.dry_run:
            return ()
        return self.drafts.media(
            opened, MediaHome(self.folder, posixpath.dirname(lost[0]), note.linked), progress
        ).failures

    def _home(self, path: str, linked: Sequence[Linked]) -> str:
        """Return the folder for a note's assets: the one that holds them now, or else a new one."""
        if folders := folders_of(linked):
            return folders[0]
        (beside, name), attachments = posixpath.split(path), self.state.options.attachments
        parent = "/".join(safe_stem(self.files, part) for part in attachments.split("/") if part != ".")
        stem = posixpath.splitext(name)[0]
        stem = stem if len(stem.encode(errors="replace")) < 248 else safe_stem(self.files, stem)
        return posixpath.join(parent if attachments else beside, stem + ASSETS)

    def _with_drawings(self, draft: Draft, linked: Sequence[Linked]) -> Draft:
        """Let the draft show each picture that the user drew on, whatever number the original has now."""
        shown: dict[str | None, dict[str, str]] = defaultdict(dict)
        for each in linked:
            shown[each.embed.identity] |= {each.embed.name: each.file} if each.file else {}
        names, pictures = {}, {}
        for name, picture in draft.pictures.items():
            files = shown[picture.digest[:8]]
            if (old := next(iter(files), None)) and is_drawn_on(self.folder, file := files.pop(old)):
                names[name], picture = old, replace(picture, load=partial(self._bytes, file))
            pictures[names.get(name, name)] = picture
        body = PICTURE_NAME.sub(lambda name: names.get(name[0], name[0]), draft.text.body)
        return replace(draft, text=replace(draft.text, body=body), pictures=pictures)

    def _bytes(self, path: str) -> bytes:
        return self.folder.read(path) or b""


def _is_plain_export(text: NoteText, draft: Draft) -> bool:
    """Whether the note holds nothing but the draft and its time, so that an export may replace it."""
    return replace(text, matter=_OWN_TIME.sub("", text.matter)) == draft.text
