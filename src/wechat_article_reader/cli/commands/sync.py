"""The commands for a folder of notes and for a series: `sync` and `album`."""

from collections import Counter
from typing import Annotated

import typer

from ...core.domain.messages import chain, tr
from ...core.domain.results import Failed, Synced
from .. import options
from ..output import notice, progress_bar, say, say_json

_OUTCOMES = {
    "added": tr("added"),
    "updated": tr("updated"),
    "unchanged": tr("unchanged"),
    "edited": tr("edited"),
    "conflict": tr("conflict"),
    "removed": tr("removed"),
    "failed": tr("failed"),
}
_NEWS = ("added", "updated", "conflict")


def sync(
    context: typer.Context,
    folder: Annotated[str, typer.Argument(help="The folder of notes, such as an Obsidian vault.")],
    sources: Annotated[list[str] | None, typer.Argument(help="Links, ids, saved pages or albums to add.")] = None,
    from_file: options.FromFile = None,
    everything: options.Everything = False,
    words: options.Filter = "",
    albums: options.Albums = False,
    refresh: options.Refresh = False,
    name: Annotated[
        str | None,
        typer.Option(
            "--name",
            metavar="TEMPLATE",
            help="The path of new notes, from {title} {date} {year} {account} {author} {album} {id}.",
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

    The folder remembers its albums, --name, --attachments and --tag.

    \b
    Examples:
      wechat-article-reader sync vault --all --name "{account}/{date} {title}" --tag wechat
      wechat-article-reader sync vault "https://mp.weixin.qq.com/mp/appmsgalbum?..."
      wechat-article-reader sync vault --refresh
    """
    from ...core.ingest.batch import Batch
    from ..lists import with_list

    counts, last_words = Counter[str](), dict[str, None]()

    def show(line: Synced | Failed) -> None:
        counts[line.outcome if isinstance(line, Synced) else "failed"] += 1
        if as_json:
            say_json(line.as_json())
        if isinstance(line, Failed):
            if not as_json:
                notice(chain(str(line.error), f"[{line.input}]"))
            return
        if not as_json and (line.outcome in _NEWS or (line.gone and refresh)):
            gone = tr("(no longer on WeChat: {code})", code=line.gone.code) if line.gone else ""
            say(chain(_OUTCOMES[line.outcome], line.path, gone, separator="  "))
        if line.outcome not in _NEWS:
            last_words[line.remark] = None
        elif line.remark:
            notice(chain(line.path, line.remark, separator=": "))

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
    return tr("{counts}.", counts=chain(*parts, separator=", ")) if parts else tr("There are no notes.")
