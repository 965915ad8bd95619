"""Bring one note up to date: read it, ask for the decision, and carry that out."""

import posixpath
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from ..domain.errors import ReaderError
from ..domain.messages import tr
from ..domain.port_values import Progress
from ..domain.records import Record
from ..domain.results import Album, Outcome, Synced
from ..export.seen_at import SEEN_AT, format_time, with_time
from ..media.saved import media_notes
from ..ports import Yaml
from ..projection.blocks import reading_revision
from ..read.library import Library
from .attachments import folders_of, linked_files
from .baseline import Baseline, Baselines, other_converter_mark
from .decision import Current, decide, is_later
from .drafts import Draft, Drafts
from .embeds import embeds_in
from .folder import Folder, changed_meanwhile
from .front_matter import marks, own_keys_retyped, tag_marks, with_facts, with_tags, with_values
from .lines import AHEAD, NOT_CACHED, conflict_remark, failure_remark, line_of, with_remarks, with_revisions
from .merge import merged_body
from .note import Note
from .note_text import NOT_UTF8, NoteText, fingerprint, fingerprints, has_failed_picture, normalised, short_hash
from .state import FolderState, NoteState
from .writer import NoteWriter

_ATTEMPTS = 3
_TICK = 0.002  # of a stated time


class _SavedMeanwhile(Exception):
    """An editor saved the note between our reading and our writing."""


@dataclass(frozen=True, slots=True)
class Reconciler:
    folder: Folder
    state: FolderState
    library: Library
    drafts: Drafts
    baselines: Baselines
    writer: NoteWriter
    yaml: Yaml
    progress: Progress
    started: float = field(default_factory=time.time)

    def add(self, record: Record, place: tuple[Album, int] | None) -> Synced:
        """Write the article's first note. `place` is its followed album and its position there."""
        opened, options = self.library.open(record.article_id, record.revision), self.state.options
        state = NoteState(self.writer.free_path(opened, place), opened.metadata.title)
        draft = self.writer.draft(opened, state.path, [], options.look or "plain", self.progress)
        timed = with_time(draft.text.matter, record.article_seen_at)
        text = replace(draft.text, matter=with_tags(self.yaml, timed, options.tags, set()))
        if self.writer.write(state.path, None, text, draft, state):
            state.written |= marks(draft.values)
            line = self._written("added", state.path, text, draft, state, record)
        elif record.article_id in NoteText.of(self.folder.read(state.path) or b"").matter:
            line = self.sync(record.article_id, state.path, state, record, force=False)
        else:
            raise changed_meanwhile()
        self.state.articles[record.article_id] = state
        return line

    def sync(self, article_id: str, path: str, state: NoteState, record: Record | None, *, force: bool) -> Synced:
        """Sync a note that exists. `record` is None where the cache lacks its article."""
        for _ in range(_ATTEMPTS):
            if (data := self.folder.read(path)) is None:
                break
            note = Note.of(self.folder, self.yaml, path, data, state)
            self.state.picture_folders.update(folders_of(note.pictures))
            if record is None:
                is_edited = state.written and note.fingerprint(note.revision or state.revision) not in state.written
                return with_remarks(
                    self._left("edited" if is_edited else "unchanged", note, article_id, None), NOT_CACHED
                )
            try:
                return self._reconcile(note, record, force)
            except _SavedMeanwhile:
                continue
        raise changed_meanwhile()

    def _reconcile(self, note: Note, record: Record, force: bool) -> Synced:
        state, options = note.state, self.state.options
        own = note.fingerprint(note.revision or record.revision)
        leave = partial(self._left, note=note, article_id=record.article_id, record=record)
        is_settled = note.revision in (None, record.revision) and state.settled == self._settled(own, record)
        if is_settled and note.shows_all and not self._came_back(note, record):
            return leave("unchanged" if own in state.written else "edited")
        base = self.baselines.of(note, record, self.progress)
        current = Current(record.revision, self._seen_at(note, record), record.first_cached_at)
        action = decide(base, current, can_merge=options.merge, force=force)
        state.title = state.title or base.opened.metadata.title
        if action == "ahead":
            # A cache that an earlier converter filled may have this very text under another name.
            is_same = not base.cached and own in fingerprints(base.draft.text.body, base.revision)
            return leave("unchanged", base=base) if is_same else with_remarks(leave("ahead", base=base), AHEAD)
        # Merging the note's own revision brings in a picture that had failed, or a player.
        lacks_files = options.merge and (options.media or has_failed_picture(note.text.body))
        if action == "merge" or (action == "edited" and lacks_files):
            if line := self._merge(note, base, record):
                return line
            action = decide(base, current, can_merge=False, force=force)
        if action in ("update", "replace"):
            return self._update(note, base, record)
        if action == "edited":
            state.settled = self._settled(own, record)
            return leave("edited", base=base)
        state.title = self.library.open(record.article_id).metadata.title
        line = with_revisions(leave("conflict", base=base), base, record)
        return with_remarks(line, conflict_remark(base, record, options.merge))

    def _update(self, note: Note, base: Baseline, record: Record) -> Synced:
        """Write the current text over the note's body, unless that already says the same."""
        opened = self.library.open(record.article_id, record.revision)
        look = self.state.options.look or base.draft.look
        draft = self.writer.draft(opened, note.path, note.linked, look, self.progress)
        if draft.failures and base.cached and base.unedited and self._salvage(note, base):
            draft = self.writer.draft(opened, note.path, note.linked, look, self.progress)
        is_same = note.shows_all and note.fingerprint(base.revision) in fingerprints(draft.text.body, base.revision)
        # Files that the cache has lost, and that cannot be had again, may still be in the folder.
        saved = sum(bool(embed.identity) for embed in embeds_in(draft.text.body))
        would_lose = base.revision == record.revision and draft.failures and len(note.linked) > saved
        body = note.text.body if is_same or would_lose else draft.text.body
        line = self._write("updated", note, base, record, draft, body)
        would_download = self.folder.dry_run and len(note.pictures) < len(opened.content.images)
        return replace(line, outcome="updated") if would_download else line

    def _merge(self, note: Note, base: Baseline, record: Record) -> Synced | None:
        """Work the current text into the note, in the look that it has. Returns None for a conflict."""
        opened = self.library.open(record.article_id, record.revision)
        draft = self.writer.draft(opened, note.path, note.linked, base.draft.look, self.progress)
        key = partial(normalised, retyped=note.retyped, digests=self.drafts.digests(base.opened, opened))
        is_other = other_converter_mark(base.revision) in note.state.written
        body = merged_body(base.draft.text.body, note.text.body, draft.text.body, key, other_converter=is_other)
        if body is None:
            return None
        if is_other:
            note.state.written.add(other_converter_mark(record.revision))
        if base.revision == record.revision and body.strip() == note.text.body.strip():
            return self._written("edited", note.path, note.text, draft, note.state, record)
        return self._write("merged", note, base, record, draft, body)

    def _write(self, outcome: Outcome, note: Note, base: Baseline, record: Record, draft: Draft, body: str) -> Synced:
        state, matter, seen_at = note.state, note.text.matter, self._seen_at(note, record)
        is_current = base.revision == record.revision
        # A cache that saw the same text earlier than the note's writer may know less about the article.
        has_facts = is_current and (marks(draft.values) <= state.written or is_later(note.seen_at, seen_at))
        if not has_facts:
            matter = with_facts(self.yaml, matter, base.revision, draft.values, state.written)
        matter = with_tags(self.yaml, matter, self.state.options.tags, state.written)
        text = replace(note.text, matter=matter, body=body, summary=note.text.summary or draft.text.summary)
        copy = None
        if text == note.text and not self._came_back(note, record):
            outcome = "unchanged"
        else:
            stamp = {SEEN_AT: format_time(max(seen_at, note.seen_at or 0))}
            text = replace(text, matter=with_values(self.yaml, matter, stamp))
            # Where the cache lacks the note's revision, the note may be the only copy of that text.
            loses_bytes = body != note.text.body and not (base.exact and base.cached)
            if loses_bytes or own_keys_retyped(self.yaml, note.text.matter):
                copy = self.folder.keep_copy(note.path, note.data)
            if not self.writer.write(note.path, note, text, draft, state):
                raise _SavedMeanwhile
        state.written |= set() if has_facts else marks(draft.values)
        state.title = self.library.open(record.article_id, record.revision).metadata.title
        line = with_revisions(self._written(outcome, note.path, text, draft, state, record), base, record)
        if copy and base.unedited:
            return with_remarks(line, tr("The old file is kept as {path}", path=copy))
        return with_remarks(line, tr("Your version is kept as {path}", path=copy) if copy else "")

    def _written(
        self, outcome: Outcome, path: str, text: NoteText, draft: Draft, state: NoteState, record: Record
    ) -> Synced:
        """Record that the note holds the draft's revision, and settle it unless it has files to try again."""
        linked = linked_files(self.folder, path, text.body, state.links)
        self.writer.restore(path, linked, {} if self.folder.dry_run else draft.pictures)
        state.revision = record.revision
        state.written |= fingerprints(draft.text.body, record.revision)
        state.written |= set() if outcome == "edited" else tag_marks(self.state.options.tags)
        own = fingerprint(text.body, record.revision, {each.embed.target for each in linked if each.retyped})
        state.settled = self._settled(own, record) if draft.is_final else ""
        media = (len(draft.media.files), len(draft.media.failures)) if self.state.options.media else None
        line = line_of(outcome, record.article_id, state.title, self.folder.root / path, record, media)
        return line if self.folder.dry_run else with_remarks(line, failure_remark(draft))

    def _left(
        self, outcome: Outcome, note: Note, article_id: str, record: Record | None, base: Baseline | None = None
    ) -> Synced:
        """Leave the note as it is, and put back the files that it lacks."""
        failures: Sequence[ReaderError] = ()
        if note.text.is_utf8:  # else its links cannot be read
            self.writer.restore(note.path, note.linked, base.draft.pictures if base else {})
            failures = self.writer.restore_media(note, base.opened, self.progress) if base else ()
        played = (each for each in note.linked if not each.is_picture and self.folder.has(each.file or each.expected))
        media = (len({each.embed.name for each in played}), len(failures)) if self.state.options.media else None
        line = line_of(outcome, article_id, note.state.title, self.folder.root / note.path, record, media)
        return with_remarks(
            line, "" if note.text.is_utf8 else NOT_UTF8, *(each.message for each in media_notes(failures))
        )

    def _salvage(self, note: Note, base: Baseline) -> bool:
        files = {posixpath.basename(each.file): each.file for each in note.pictures if each.file}
        readers = {name: partial(self.folder.read, file) for name, file in files.items()}
        return not self.folder.dry_run and self.drafts.salvage(base.opened, readers)

    def _seen_at(self, note: Note, record: Record) -> float:
        """Return when this cache last saw the article. What it has just fetched is later than any note's clock."""
        is_fresh = record.article_seen_at >= self.started
        is_from_future = note.seen_at is not None and note.seen_at > time.time()
        return (note.seen_at or 0) + _TICK if is_fresh and is_from_future else record.article_seen_at

    def _came_back(self, note: Note, record: Record) -> bool:
        """Whether the author changed the note's text and took that back, so that the note needs the later time."""
        if note.seen_at is None or record.article_seen_at < note.seen_at + _TICK:
            return False
        others = self.library.revisions(record.article_id, 2)[1:]
        seen = (self.library.record(record.article_id, each.revision).seen_at for each in others)
        return any(note.seen_at + _TICK < moment < record.article_seen_at for moment in seen)

    def _settled(self, body: str, record: Record) -> str:
        options, current = self.state.options, reading_revision(record.revision)  # which changes with the converter too
        chosen = filter(None, (options.look, options.media, options.merge and "merge"))
        return short_hash(body, record.article_id, current, record.url, record.size, options.tags, *chosen)
