"""Work out what this program wrote in a note, also in one that the state does not know, such as an export.

There are three proofs. The state has the body's hash; the body is today's Markdown of its revision; or, with the front
matter and the links put back as an export writes them, the file has a digest that the cache recorded. Without any of
them, the body is the user's.
"""

import hashlib
import json
import posixpath
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import product
from urllib.parse import quote, unquote

from ..domain.errors import InvalidFile, RevisionNotFound
from ..domain.port_values import Progress, YamlValue
from ..domain.records import Record
from ..export.names import ASSETS, as_link
from ..export.seen_at import SEEN_AT
from ..ports import ExportStore, Yaml
from ..projection.export_text import yaml_value
from ..read.library import Library, Opened
from .attachments import MediaHome, folders_of
from .decision import Base, is_later
from .drafts import Draft, Drafts
from .embeds import with_embeds
from .folder import Folder
from .front_matter import marks, values_of
from .note import Note
from .note_text import NoteText, fingerprints, normalised, short_hash, words_of

# Every export has had these where the article states them, so a note without one has lost it by the user's hand.
_FIRST_KEYS = ("title", "account", "author", "published", "source", "read_more", "article_id", "revision", "notes")


@dataclass(frozen=True, slots=True)
class Baseline(Base):
    exact: bool
    """The body is byte for byte what we wrote."""
    opened: Opened
    draft: Draft
    """The note's revision in the note's look or, where the cache lacks it, the current one."""


@dataclass(frozen=True, slots=True)
class Baselines:
    folder: Folder
    library: Library
    drafts: Drafts
    yaml: Yaml
    exports: ExportStore

    def of(self, note: Note, record: Record, progress: Progress) -> Baseline:
        """Compare the note with what we wrote. What that proves to be ours is added to its state."""
        revision = note.revision or self._unstated_revision(note, record)
        cached, written = self._is_cached(record, revision), note.state.written
        opened = self.library.open(record.article_id, revision if cached else record.revision)
        draft, own = self._closest(note, opened), note.fingerprint(revision)
        was_written = marks({"revision": revision}) <= written
        is_known = was_written and own in written
        needs_proof = not is_known if cached else not is_later(note.seen_at, record.article_seen_at)
        proven = self._proven(note, opened, draft, revision, progress) if needs_proof else set()
        written |= set() if is_known else proven
        same_words = words_of(note.text.body) == words_of(draft.text.body) if cached else own in proven
        exact = note.text.body_hash in {*written, draft.text.body_hash} or self._is_export(note, record)
        may_be_other = note.seen_at is None or was_written
        if cached and may_be_other and own not in written and not fingerprints(draft.text.body, revision) & written:
            written.add(other_converter_mark(revision))
        return Baseline(revision, cached, own in written, same_words, note.seen_at, exact, opened, draft)

    def _closest(self, note: Note, opened: Opened) -> Draft:
        """Write the revision in the look that is nearest to the note, with the links and players that it had."""
        links = unquote(note.state.links) or posixpath.splitext(posixpath.basename(note.path))[0] + ASSETS
        home = next(iter(folders_of(note.linked)), self.folder.beside(note.path, as_link(links)))
        media = self.drafts.media(opened, MediaHome(self.folder, home, note.linked, trust_links=True))
        plain = self.drafts.draft(opened, links, "plain", media)
        if not (distance := _distance(note, plain)):
            return plain
        styled = self.drafts.draft(opened, links, "styled", media)
        return styled if _distance(note, styled) < distance else plain

    def _unstated_revision(self, note: Note, record: Record) -> str:
        """Tell the revision from the note's text. Returns an empty one where that stays in doubt."""
        remembered = note.state.revision
        if remembered and (
            note.fingerprint(remembered) in note.state.written or not self._is_cached(record, remembered)
        ):
            return remembered
        distances = {
            each.revision: _distance(note, self._closest(note, self.library.open(record.article_id, each.revision)))
            for each in self.library.revisions(record.article_id)
        }
        nearest = [name for name, distance in distances.items() if distance == min(distances.values())]
        if remembered in nearest or not distances[nearest[0]]:
            return remembered if remembered in nearest else nearest[0]
        may_be_older = note.seen_at is not None and not is_later(note.seen_at + 0.001, record.first_seen_at)
        return record.revision if nearest == [record.revision] and not may_be_older else ""

    def _proven(self, note: Note, opened: Opened, draft: Draft, revision: str, progress: Progress) -> set[str]:
        """Return the hashes, for `NoteState.written`, of what an export's digest or today's Markdown shows as ours."""
        digests = self.exports.digests(opened.record.article_id) if opened.record.revision == revision else set()
        values: dict[str, YamlValue] = {}
        with suppress(InvalidFile):  # that is reported only if the note has to be written
            values = values_of(self.yaml, note.text.matter)
        today = draft.values | {"revision": revision}
        for exported, text in _as_exported(note, values, today) if digests and not note.retyped else ():
            if hashlib.sha256(text.encode()).hexdigest() in digests:
                return marks(exported) | fingerprints(note.text.body, revision) | {text.body_hash}

        def texts() -> Iterator[NoteText]:
            yield draft.text
            yield self.drafts.draft(opened, ".", draft.look, draft.media, images="linked").text
            if not (digests or note.state.written):  # else it was written with pictures, and the user took them out
                yield self.drafts.draft(opened, ".", draft.look, draft.media, images="none").text
            is_new_here = not marks({"revision": revision}) <= note.state.written
            if draft.failures and note.pictures and is_new_here and not self.folder.dry_run:
                yield self.drafts.draft(opened, ".", draft.look, draft.media, progress=progress).text

        ours = marks({key: value for key, value in today.items() if key in values or key in _FIRST_KEYS})
        unedited = (fingerprints(text.body, revision) | {text.body_hash} for text in texts())
        return ours | next((hashes for hashes in unedited if note.fingerprint(revision) in hashes), set())

    def _is_export(self, note: Note, record: Record) -> bool:
        return hashlib.sha256(note.data).hexdigest() in self.exports.digests(record.article_id)

    def _is_cached(self, record: Record, revision: str) -> bool:
        with suppress(RevisionNotFound):
            return revision == record.revision or bool(self.library.record(record.article_id, revision))
        return False


def other_converter_mark(revision: str) -> str:
    """Return the hash that records, in `NoteState.written`, that an edited note has another version's Markdown."""
    return short_hash(revision, "other converter", True)


def _distance(note: Note, draft: Draft) -> int:
    """Count the lines that only one of the two has."""
    mine, ours = (set(normalised(text.body).split("\n")) for text in (note.text, draft.text))
    return len(mine ^ ours)


def _as_exported(
    note: Note, values: Mapping[str, YamlValue], today: Mapping[str, YamlValue]
) -> Iterator[tuple[dict[str, YamlValue], NoteText]]:
    """Yield each file that the note may have been before the user tagged, changed or moved it."""
    assets, own = map(posixpath.basename, folders_of(note.linked)), note.text.body
    links = {link for name in assets for link in (as_link(name), _as_first_linked(name))}
    bodies = {f"\n{body.strip(chr(10))}\n" for body in (own, *(_relinked(own, link) for link in links))}
    untouched = {key: values[key] for key in ("article_id", "revision", "notes", SEEN_AT) if key in values}
    forms = (
        (_FIRST_KEYS, _as_first_written),
        ([*(key for key in today if key != "notes"), SEEN_AT, "notes"], yaml_value),
    )
    for (keys, write), stated, body in product(forms, (values, {**today, **untouched}), bodies):
        exported = {key: value for key in keys if (value := stated.get(key)) is not None}
        matter = "".join(f"{key}: {write(value)}\n" for key, value in exported.items())
        yield dict(exported), NoteText(matter, body, note.text.summary)


def _relinked(body: str, folder: str) -> str:
    """Link the body's files as an export links them. Obsidian leaves an `<img>` as it is."""
    return with_embeds(
        body,
        lambda each: f"![{each.label}]({folder}/{each.name})" if each.identity and body[each.start] == "!" else None,
    )


def _as_first_written(value: str | list[str]) -> str:
    """Write a value as version 0.1 did: as plain JSON."""
    return json.dumps(value, ensure_ascii=False)


def _as_first_linked(name: str) -> str:
    """Write a link as version 0.1 did: all but letters and digits are percent-encoded."""
    return "".join(char if char.isalnum() else quote(char) for char in name)
