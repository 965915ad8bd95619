"""The command for a folder of notes: `sync`."""

from collections import Counter
from typing import Annotated, Any, Literal

import typer

from ...core.domain.messages import chain, tr
from .. import options
from ..advice import advised
from ..output import notice, progress_bar, say, say_json

_OUTCOMES = {
    "added": tr("added"),
    "updated": tr("updated"),
    "merged": tr("merged"),
    "unchanged": tr("unchanged"),
    "edited": tr("edited"),
    "conflict": tr("conflict"),
    "ahead": tr("ahead"),
    "removed": tr("removed"),
    "failed": tr("failed"),
}
_NEWS = ("added", "updated", "merged", "conflict", "ahead")
_ADVICE = {
    "conflict": tr("A note in conflict is left as it is; --force replaces it, and keeps a copy of yours."),
    "ahead": tr("--refresh catches up with the notes that are ahead."),
}


def sync(
    context: typer.Context,
    folder: Annotated[str, typer.Argument(help="The folder of notes, such as an Obsidian vault.")],
    sources: Annotated[list[str] | None, typer.Argument(help="Links, ids, saved pages or albums to add.")] = None,
    *,
    from_file: options.FromFile = None,
    everything: options.Everything = False,
    words: options.Filter = "",
    albums: options.Albums = False,
    filter_flags: dict[str, Any],
    unfollow: Annotated[
        list[str] | None, typer.Option("--unfollow", metavar="ALBUM", help="Stop following it. Its notes stay.")
    ] = None,
    refresh: options.Refresh = False,
    keep_original: options.KeepOriginal = False,
    merge: Annotated[
        bool | None, typer.Option("--merge/--no-merge", help="Work the author's changes into notes that you edited.")
    ] = None,
    index: Annotated[
        bool | None,
        typer.Option("--index/--no-index", help="Keep notes that list each album, report changes and carry the state."),
    ] = None,
    look: Annotated[
        Literal["plain", "styled"] | None, typer.Option("--look", help="styled keeps the author's colours.")
    ] = None,
    media: options.Media = None,
    name: Annotated[
        str | None,
        typer.Option(
            "--name",
            metavar="TEMPLATE",
            help="The path of new notes, from {title} {date} {year} {account} {author} {album} {id} {position}.",
        ),
    ] = None,
    attachments: Annotated[
        str | None, typer.Option("--attachments", metavar="FOLDER", help="Where images go, inside the folder.")
    ] = None,
    tags: Annotated[
        list[str] | None, typer.Option("--tag", metavar="TAG", help="A tag for the notes. Repeatable.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the notes that are in conflict.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what would happen, and change no note.")] = False,
    as_json: options.AsJson = False,
) -> None:
    """Add notes to a folder, and keep those in it up to date. What you wrote there is never overwritten.

    The folder remembers its albums with their filters, and --merge, --index, --look, --media, --name,
    --attachments and --tag.

    \b
    Examples:
      wechat-article-reader sync vault --all --name "{account}/{date} {title}" --tag wechat
      wechat-article-reader sync vault "https://mp.weixin.qq.com/mp/appmsgalbum?..." --merge --index
      wechat-article-reader sync vault --refresh
    """
    from ...core.domain.results import Failed, Synced
    from ...core.ingest.batch import Batch
    from ...core.sync.lines import NOT_CACHED
    from ..lists import with_list

    counts, last_words = Counter[str](), dict[str, None]()

    def show(line: Synced | Failed) -> None:
        if isinstance(line, Failed):
            counts["failed"] += 1
            failed = Failed(input=line.input, error=advised(line.error))
            say_json(failed.as_json()) if as_json else notice(chain(str(failed.error), f"[{line.input}]"))
            return
        counts.update({line.outcome: 1, "media_saved": line.media_saved or 0, "media_failed": line.media_failed or 0})
        if as_json:
            say_json(line.as_json())
        elif line.outcome in _NEWS or (line.gone and refresh):
            gone = tr("(no longer on WeChat: {code})", code=line.gone.code) if line.gone else ""
            say(chain(_OUTCOMES[line.outcome], line.path, gone, separator="  "))
        if line.warning:
            last_words[chain(line.warning, tr("--index keeps one."))] = None
        if line.remark == NOT_CACHED:
            last_words[chain(line.remark, tr("--refresh fetches them."))] = None
        elif line.remark and line.outcome != "ahead":
            notice(chain(line.path, line.remark, separator=": "))
        last_words[_ADVICE.get(line.outcome, "")] = None

    named = with_list(sources, from_file)
    with options.opened_reader(context) as reader, progress_bar(1) as progress:
        batch = Batch(reader)
        try:
            reader.sync(
                folder,
                named,
                all=everything,
                filter=words,
                album=albums,
                refresh=refresh,
                name=name,
                attachments=attachments,
                tags=tags,
                force=force,
                dry_run=dry_run,
                unfollow=unfollow or (),
                keep_original=keep_original,
                merge=merge,
                index=index,
                look=look,
                media=media,
                **filter_flags,
                batch=batch,
                report=show,
                progress=progress,
            )
        except KeyboardInterrupt:
            notice(chain(_counted(counts), tr("Stopped. The same command carries on from here.")))
            raise
    for remark in filter(None, (*last_words, *(note.message for note in batch.notes))):
        notice(remark)
    notice(chain(_counted(counts), tr("This was a dry run: the folder is as it was.") if dry_run else ""))
    if counts["failed"]:
        raise typer.Exit(1)


def _counted(counts: Counter[str]) -> str:
    parts = [
        tr("{count} {outcome}", count=counts[name], outcome=word) for name, word in _OUTCOMES.items() if counts[name]
    ]
    saved, failed = counts["media_saved"], counts["media_failed"]
    media = (
        tr("Audio and video: {saved} saved, {failed} failed.", saved=saved, failed=failed) if saved or failed else ""
    )
    return chain(tr("{counts}.", counts=chain(*parts, separator=", ")), media) if parts else tr("There are no notes.")
