"""The visible notes that list each followed album, report on the runs, and carry the folder's state."""

import posixpath
import time
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass
from typing import Any

from ..domain.document import Run
from ..domain.errors import InvalidFile
from ..domain.link import without_secrets
from ..domain.messages import chain
from ..domain.metadata import timestamp
from ..domain.results import Failed, FollowedAlbum, Synced
from ..domain.text import one_line, shortened
from ..export.names import as_link, safe_stem
from ..export.replaced import STATE_FILE
from ..ports import Files
from ..projection.export_text import UNTITLED
from ..projection.inline import inline, literal
from .folder import Folder, changed_meanwhile, relative_to_note
from .index_note import NO_NOTE, IndexNote
from .note_text import NOT_UTF8
from .state import FolderState, as_json, from_json, too_new

# The words are fixed, so that computers with different languages do not rewrite each other's notes.
REPORT_NAME = "微信同步 WeChat sync"
_SECTIONS = {
    "conflict": "冲突 · In conflict",
    "merged": "已合并 · Merged",
    "updated": "已更新 · Updated",
    "gone": "微信上已删除 · Deleted or gone from WeChat",
    "removed": "已移出文件夹 · Removed from the folder",
    "failed": "未完成 · Failed",
}
_STANDING = ("conflict", "gone", "removed")
"""Listed for as long as they hold. Of the other kinds, the latest few are."""
_LATEST = 200
_REPORT = ""  # stands where an album's note has the album's id

Chapter = tuple[int, str, str]
"""A position, the listed title, and the article's id."""


@dataclass(frozen=True, slots=True)
class _Event:
    kind: str
    subject: str
    """An article's id or, for a failure, what failed and its code."""
    at: float


class Index:
    def __init__(self, folder: Folder, files: Files, paths: Sequence[str]) -> None:
        self._folder, self._files = folder, files
        notes = {path: self._read(path)[1] for path in sorted(paths, key=lambda path: (path.count("/"), len(path)))}
        states = {path: _state_in(note, str(folder.root / path)) for path, note in notes.items() if note.data["folder"]}
        inner = tuple(path.rpartition("/")[0] + "/" for path, state in states.items() if self._is_inner(path, state))
        self.states = [state for path, state in states.items() if not path.startswith(inner)]
        """As the report states it, and as any copy does that a cloud drive made of it."""
        self._paths: dict[str, str] = {}
        for path, note in notes.items():
            if not path.startswith(inner) and (note.data["album"] or path in states):
                self._paths.setdefault(next(iter(note.data["album"]), _REPORT), path)
        events = notes[self._paths[_REPORT]].data["event"] if _REPORT in self._paths else []
        self._events = {(kind, subject): _Event(kind, subject, at) for kind, subject, at in events}

    def record(self, line: Synced | Failed, seen_at: float = 0) -> None:
        """Enter a line in the report. `seen_at` is when this cache last saw its article."""
        if isinstance(line, Failed):
            source = without_secrets(line.input).removeprefix(str(self._folder.root)).lstrip("/\\")
            name = " ".join(shortened(one_line(each), 200) for each in (line.title, source) if each)
            subject = f"{name}: {line.error.code}"
            self._events.setdefault(("failed", subject), _Event("failed", subject, time.time()))
            return
        holds = {"conflict": line.outcome == "conflict", "gone": line.gone, "removed": line.outcome == "removed"}
        for kind, still in holds.items():
            key, since = (kind, line.article_id), 0 if kind == "removed" else seen_at
            if still:
                self._events.setdefault(key, _Event(*key, time.time() if kind == "gone" else since))
            elif key in self._events and self._events[key].at <= seen_at:  # a cache that is behind cannot know
                del self._events[key]
        if line.outcome in _SECTIONS and line.outcome not in _STANDING:
            self._events[line.outcome, line.article_id] = _Event(line.outcome, line.article_id, time.time())

    def write(self, state: FolderState, chapters: dict[str, list[Chapter]]) -> None:
        """Bring the notes up to date. `chapters` has the albums that this run listed; the others' notes stay."""
        if state.options.index:
            for album in (album for album in state.albums.values() if album.id in chapters):
                name = safe_stem(self._files, f"{album.title or album.id} 目录")
                self._write(album.id, name, [*self._series(state, album, chapters[album.id])], [{"album": album.id}])
            unfollowed = state.changed.keys() - state.albums.keys()
            for album_id in unfollowed & self._paths.keys():
                if not self._read(self._paths[album_id])[1].has_additions():
                    self._folder.remove(self._paths.pop(album_id))
        elif not any(each.options.index for each in self.states[:1]):  # else it must learn that it is turned off
            return
        events = [event for kind in _SECTIONS for event in self._listed(kind)]
        stored: dict[str, Any] = as_json(state) | {"picture_folders": []}
        notes = ({"note": [name, each | {"settled": ""}]} for name, each in stored["articles"].items())
        data: list[dict[str, Any]] = [{"folder": stored | {"articles": {}}}]
        data += [*({"event": astuple(event)} for event in events), *notes]
        self._write(_REPORT, REPORT_NAME, [*self._report(state, events)], data)

    def _listed(self, kind: str) -> list[_Event]:
        events = sorted((each for each in self._events.values() if each.kind == kind), key=lambda each: -each.at)
        return events if kind in _STANDING else events[:_LATEST]

    def _report(self, state: FolderState, events: Sequence[_Event]) -> Iterator[str]:
        yield f"# {REPORT_NAME}"
        if series := [album for album in state.albums.values() if album.id in self._paths]:
            yield from ("", "## 合集 · Series", "")
        for album in series:
            yield f"- {self._link(_REPORT, album.title or album.id, self._paths[album.id])}"
        for kind, heading in _SECTIONS.items():
            listed = [event for event in events if event.kind == kind]
            yield from ("", f"## {heading}", "") if listed else ()
            for event in listed:
                day = f"{timestamp(event.at)[:10]} " if event.at else ""
                words = literal(event.subject) if kind == "failed" else self._article(_REPORT, state, event.subject)
                yield f"- {day}{words}"

    def _series(self, state: FolderState, album: FollowedAlbum, chapters: list[Chapter]) -> Iterator[str]:
        yield from (f"# {literal(album.title or album.id)} · 目录", "")
        last = None
        for position, title, article_id in chapters:
            yield from () if last in (None, position - 1) else ("", f"<!-- {position} -->", "")  # a list counts by ones
            yield f"{position}. {self._article(album.id, state, article_id, title)}"
            last = position

    def _article(self, index: str, state: FolderState, article_id: str, listed_as: str = "") -> str:
        note = state.articles.get(article_id)
        title = (note and note.title) or listed_as or UNTITLED
        is_there = note and note.path in self._folder.paths and ("removed", article_id) not in self._events
        return self._link(index, title, note.path) if note and is_there else literal(title) + NO_NOTE

    def _link(self, index: str, words: str, path: str) -> str:
        link = as_link(relative_to_note(self._paths.get(index, ""), path))
        return inline([Run(one_line(words), link=link)], None, starts_block=False)

    def _write(self, index: str, name: str, lines: list[str], data: list[dict[str, Any]]) -> None:
        path = self._paths[index] = self._paths.get(index) or self._free_path(name)
        old, note = self._read(path)
        if old is None:
            note = IndexNote.new("album" if index else "report")
        elif note.is_up_to_date(lines, data):
            return
        elif old.decode(errors="replace").encode() != old:
            raise InvalidFile(chain(str(self._folder.root / path), NOT_UTF8, separator=": "))
        elif note.was_retyped():
            self._folder.keep_copy(path, old)
        if not self._folder.write(path, old, note.rewritten(lines, data).encode()):
            raise changed_meanwhile()

    def _free_path(self, name: str) -> str:
        for path in (f"{name}.md", *(f"{name} ({number}).md" for number in range(2, 100))):
            if not self._folder.is_taken(path):
                break
            self._folder.read(path)  # which raises for a placeholder, as that may be this very note
        return path

    def _read(self, path: str) -> tuple[bytes | None, IndexNote]:
        data = self._folder.read(path)
        return data, IndexNote((data or b"").replace(b"\0", b"").decode(errors="replace"))

    def _is_inner(self, path: str, state: FolderState) -> bool:
        """Whether this is the report of a subfolder that is synced by itself, rather than ours moved there."""
        below = posixpath.dirname(path)
        has_its_notes = any(f"{below}/{note.path}" in self._folder.paths for note in state.articles.values())
        return bool(below) and (has_its_notes or self._folder.has(f"{below}/{STATE_FILE}"))


def _state_in(note: IndexNote, where: str) -> FolderState:
    """Read a report's state. A cloud drive that merges two versions of the note may leave two lines for one thing."""
    try:
        state, *others = (from_json(each | {"articles": dict(note.data["note"])}) for each in note.data["folder"])
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise too_new(where) from error
    for other in others:
        state.merge(other)
    return state
