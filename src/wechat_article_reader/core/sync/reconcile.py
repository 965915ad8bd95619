"""Decide what becomes of one note. An edited body is never overwritten, and neither is one that is in doubt."""

import posixpath
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from ..domain.errors import ExportFailed, InvalidFile, RevisionNotFound
from ..domain.messages import chain, tr, tr_n
from ..domain.port_values import Progress, YamlValue
from ..domain.records import Record
from ..domain.results import Outcome
from ..ports import ExportStore, Yaml
from ..projection.blocks import reading_revision
from ..read.library import Library
from .adoption import proven_ours
from .attachments import Linked, folders_of, linked_pictures
from .drafts import Draft, Drafts
from .folder import Folder
from .front_matter import marks, merged, stated, tag_marks, values_of
from .note_text import NoteText, fingerprint, fingerprints, picture_targets, short_hash
from .state import Known, Memory
from .writer import NoteWriter

Verdict = tuple[Outcome, str]
"""With what the user should be told beside it, if anything."""

_ATTEMPTS = 3
_NOT_CACHED = tr("Notes whose articles are not in the cache were left as they are. --refresh fetches those articles.")


@dataclass(frozen=True, slots=True)
class _Note:
    path: str
    data: bytes
    text: NoteText
    fingerprint: str
    revision: str
    linked: list[Linked]
    known: Known


@dataclass(frozen=True, slots=True)
class Keeper:
    folder: Folder
    memory: Memory
    library: Library
    drafts: Drafts
    writer: NoteWriter
    yaml: Yaml
    exports: ExportStore

    def add(self, record: Record, progress: Progress) -> tuple[Known, Verdict]:
        opened = self.library.open(record.article_id, record.revision)
        known = Known(self.writer.free_path(opened), opened.metadata.title)
        draft, home = self.writer.draft(opened, known.path, [], progress)
        matter = draft.text.matter
        if self.memory.tags:
            matter = merged(self.yaml, matter, record.revision, draft.values, self.memory.tags, set())
        if not self.writer.write(known.path, None, replace(draft.text, matter=matter), draft, home, known):
            if stated(self.yaml, self.folder.text(known.path).matter, "article_id") != record.article_id:
                raise _changed_meanwhile()
            return known, self.keep(known.path, known, record, False, progress)  # another run was quicker
        return known, ("added", self._settle(known, draft.text.body, record, draft))

    def keep(self, path: str, known: Known, record: Record | None, force: bool, progress: Progress) -> Verdict:
        """`record` is None where the cache lacks the article."""
        for _ in range(_ATTEMPTS):  # an editor may save the note between our reading and our writing
            if (data := self.folder.read(path)) is None:
                break
            text = NoteText.of(data)
            revision = (
                stated(self.yaml, text.matter, "revision") or known.revision or (record.revision if record else "")
            )
            linked = linked_pictures(self.folder, path, text.body, known.links)
            self.memory.picture_folders.update(folders_of(linked))
            note = _Note(path, data, text, fingerprint(text.body, revision), revision, linked, known)
            if record is None:
                self.writer.leave(linked, {})
                return "edited" if known.written and note.fingerprint not in known.written else "unchanged", _NOT_CACHED
            if verdict := self._judge(note, record, force, progress):
                return verdict
        raise _changed_meanwhile()

    def _judge(self, note: _Note, record: Record, force: bool, progress: Progress) -> Verdict | None:
        known, is_current = note.known, note.revision == record.revision
        state = self._state(note.fingerprint, record)
        is_cached, is_settled = is_current or self._has(record, note.revision), known.settled == state
        is_known = note.fingerprint in known.written and marks({"revision": note.revision}) <= known.written
        if is_cached and (is_known or is_settled):
            is_ours = note.fingerprint in known.written
        else:
            proven = self._prove(note, record, is_cached, progress)
            known.written |= proven
            # Where the cache lacks the note's revision, the note is the only copy of that text.
            is_ours = note.fingerprint in (known.written if is_cached else proven)
        if is_ours and not (is_settled and all(each.shows for each in note.linked)):
            return self._rewrite(note, record, progress)
        if not is_ours and not is_current and force:
            remark = tr("Your version is kept as {path}", path=self.writer.set_aside(note.path, note.data))
            return (verdict := self._rewrite(note, record, progress)) and (verdict[0], chain(verdict[1], remark))
        cached = {}
        if is_cached and not all(each.file for each in note.linked):
            cached = self.drafts.local(
                self.library.open(record.article_id, note.revision), ".", download=False
            ).pictures
        self.writer.leave(note.linked, cached)
        known.settled = state if is_cached else ""
        if is_current:
            return "unchanged" if is_ours else "edited", ""
        known.title = self.library.open(record.article_id).metadata.title
        return "conflict", _conflict(record, note.revision if is_cached else None)

    def _prove(self, note: _Note, record: Record, is_cached: bool, progress: Progress) -> set[str]:
        opened = self.library.open(record.article_id, note.revision if is_cached else record.revision)
        digests = self.exports.digests(record.article_id) if is_cached else set()
        local = self.drafts.local(opened, ".", download=False)
        values: dict[str, YamlValue] = {}
        with suppress(InvalidFile):  # that is reported only if the note has to be written
            values = values_of(self.yaml, note.text.matter)

        def bodies() -> Iterator[str]:
            yield local.text.body
            yield self.drafts.remote(opened, images=True).text.body
            if not (digests or note.known.written):  # else it was written with pictures, and the user took them out
                yield self.drafts.remote(opened, images=False).text.body
            if local.failures and note.linked and not self.folder.dry_run:
                yield self.drafts.local(opened, ".", download=True, progress=progress).text.body

        today = local.values | {"revision": note.revision}
        assets = [posixpath.basename(name) for name in folders_of(note.linked)]
        note.known.title = note.known.title or opened.metadata.title
        return proven_ours(note.text, values, today, bodies(), digests, assets)

    def _rewrite(self, note: _Note, record: Record, progress: Progress) -> Verdict | None:
        known, tags, opened = note.known, self.memory.tags, self.library.open(record.article_id, record.revision)
        draft, home = self.writer.draft(opened, note.path, note.linked, progress)
        if draft.failures and self._salvage(note, record):
            draft, home = self.writer.draft(opened, note.path, note.linked, progress)
        text, is_current = note.text, note.revision == record.revision
        if not (is_current and marks(draft.values) | tag_marks(tags) <= known.written):
            text = replace(
                text, matter=merged(self.yaml, text.matter, note.revision, draft.values, tags, known.written)
            )
        is_same = note.fingerprint in fingerprints(draft.text.body, note.revision) and all(
            each.shows for each in note.linked
        )
        # Pictures that the cache has lost, and that cannot be had again, may still be in the folder.
        would_lose = is_current and draft.failures and len(note.linked) > len(picture_targets(draft.text.body))
        if is_same or would_lose:
            self.writer.leave(note.linked, draft.pictures)
            data = note.data if text == note.text else text.encode()
            done = self.writer.write_text(note.path, note.data, data, draft, known)
        else:
            text = replace(text, body=draft.text.body, summary=text.summary or draft.text.summary)
            done = self.writer.write(note.path, note.data, text, draft, home, known)
        if not done:
            return None
        known.title = opened.metadata.title
        would_download = self.folder.dry_run and len(note.linked) < len(opened.content.images)
        outcome: Outcome = "updated" if text != note.text or would_download else "unchanged"
        return outcome, self._settle(known, text.body, record, draft)

    def _salvage(self, note: _Note, record: Record) -> bool:
        """Give the cache back the pictures that only the folder still has. True if there was any."""
        if self.folder.dry_run or not self._has(record, note.revision):
            return False
        files = {
            posixpath.basename(each.file): partial(self.folder.read, each.file) for each in note.linked if each.file
        }
        return self.drafts.salvage(self.library.open(record.article_id, note.revision), files)

    def _settle(self, known: Known, body: str, record: Record, draft: Draft) -> str:
        """Spare the next run this work, unless it has pictures to try again. Returns what to say about those."""
        is_final = not any(failure.retryable for failure in draft.failures)
        known.settled = self._state(fingerprint(body, record.revision), record) if is_final else ""
        if not draft.failures or self.folder.dry_run:
            return ""
        count = tr_n("{count} image was not saved.", "{count} images were not saved.", len(draft.failures))
        cause = Counter(failure.message for failure in draft.failures).most_common(1)[0][0]
        return chain(count, cause, "" if is_final else tr("The next sync tries again."))

    def _state(self, body: str, record: Record) -> str:
        current = reading_revision(record.revision)  # which changes with the converter too
        return short_hash(body, record.article_id, current, record.url, record.size, self.memory.tags)

    def _has(self, record: Record, revision: str) -> bool:
        with suppress(RevisionNotFound):
            return bool(self.library.record(record.article_id, revision))
        return False


def _conflict(record: Record, since: str | None) -> str:
    if since is None:
        cause = tr("It differs from the article, and the cache lacks the revision that it was written from.")
        see = tr("To see the article as it is now: wechat-article-reader read {id}", id=record.article_id)
    else:
        cause = tr("You and the author have both changed it.")
        see = tr(
            "To see the author's change: wechat-article-reader diff {id} --from {since}",
            id=record.article_id,
            since=since,
        )
    return chain(cause, tr("It was left as it is; --force replaces it."), see)


def _changed_meanwhile() -> ExportFailed:
    return ExportFailed(tr("The note was moved or written to while it was being synced. Sync again."), retryable=True)
