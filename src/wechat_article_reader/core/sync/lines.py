"""The line that a run reports for a note, and its remarks."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

from ..domain.messages import chain, tr, tr_n
from ..domain.records import Record
from ..domain.results import Outcome, Synced
from ..media.saved import media_notes
from .decision import Base
from .drafts import Draft

NOT_CACHED = tr("Notes whose articles are not in the cache were left as they are.")
AHEAD = tr("It has a later text than this computer has seen. A refresh catches up.")


def line_of(
    outcome: Outcome,
    article_id: str,
    title: str | None,
    path: Path,
    record: Record | None,
    media: tuple[int, int] | None,
) -> Synced:
    """`media` counts the note's audio and video files, and those that failed in this run, if the folder saves any."""
    saved, failed = media or (None, None)
    return Synced(
        article_id=article_id,
        title=title,
        path=str(path),
        outcome=outcome,
        gone=record.gone if record else None,
        media_saved=saved,
        media_failed=failed,
    )


def with_remarks(line: Synced, *remarks: str) -> Synced:
    return replace(line, remark=chain(line.remark, *remarks))


def with_revisions(line: Synced, base: Base, record: Record) -> Synced:
    differs = base.cached and base.revision != record.revision
    return replace(line, from_revision=base.revision, to_revision=record.revision) if differs else line


def failure_remark(draft: Draft) -> str:
    words = [note.message for note in media_notes(draft.media.failures)]
    if draft.failures:
        count = tr_n("{count} image was not saved.", "{count} images were not saved.", len(draft.failures))
        words[:0] = count, Counter(failure.message for failure in draft.failures).most_common(1)[0][0]
    return chain(*words, "" if draft.is_final else tr("The next sync tries again."))


def conflict_remark(base: Base, record: Record, merging: bool) -> str:
    if not base.cached:
        return tr("It differs from the article, and the cache lacks the revision that it was written from.")
    both = (
        tr("You and the author changed the same block.") if merging else tr("You and the author have both changed it.")
    )
    see = tr(
        "To see the author's change: wechat-article-reader diff {id} --from {since}",
        id=record.article_id,
        since=base.revision,
    )
    return chain(both, see)
