"""The commands that bring articles in: `fetch` and `batch`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from ...core.domain.errors import GONE, InvalidArgument
from ...core.domain.messages import chain, local, tr
from ...core.domain.results import Done, Failed
from .. import options
from ..output import notice, progress_bar, say, say_json

if TYPE_CHECKING:
    from ...core.export.options import ExportOptions
    from ...core.export.runner import Summaries
    from ...core.export.target import Target


def fetch(
    context: typer.Context,
    source: Annotated[str, typer.Argument(help="An article link (in quotes), or a saved .html or .mhtml page.")],
    refresh: options.Refresh = False,
    export: options.ExportAs = None,
    output: options.Output = None,
    images: options.Images = False,
    download_images: options.DownloadImages = False,
    local_images: options.LocalImages = False,
    embed_images: options.EmbedImages = False,
    no_images: options.NoImages = False,
    force: options.Force = False,
    no_summary: Annotated[bool, typer.Option("--no-summary", help="Do not summarise although a key is set.")] = False,
    with_summary: options.WithSummary = False,
    as_json: options.AsJson = False,
) -> None:
    """Cache an article, and export it if asked. With a key set, it is also summarised.

    \b
    Examples:
      wechat-article-reader fetch "https://mp.weixin.qq.com/s/..." --export markdown --images
      wechat-article-reader fetch saved.html --output notes --local-images
    """
    from ...core.ingest.selection import Selection
    from ..single import export_notices, run_one
    from ..views import show_article, show_notes, show_summary

    options.require_consistent(output, as_json, with_summary, no_summary)
    chosen = options.export_options(
        images, download_images, local_images, embed_images, no_images, format=export, summary=with_summary or None
    )
    with options.opened_reader(context) as reader, progress_bar() as progress:
        wanted = with_summary or (reader.summary_service.has_key and not no_summary)
        selection = Selection([source], refresh=refresh, single=True)
        line = run_one(
            reader, selection, chosen, _target(chosen, output, force), "wanted" if wanted else "stored", progress
        )
    if as_json:
        say_json({name: value for name, value in line.as_json().items() if name != "input"})
    elif output != "-":
        show_article(line.article)
        if line.export:
            say(line.export.path)
        if line.summary:
            say("")
            show_summary(line.summary)
        show_notes([note for note in line.article.content_notes if note.code != "images_not_read"])
    for words in export_notices(line, chosen):
        notice(words)
    if line.summary_error:
        notice(chain(str(line.summary_error), tr("(The article itself is cached.)")))


def batch(
    context: typer.Context,
    sources: Annotated[list[str] | None, typer.Argument(help="Links, albums, saved pages, or folders of them.")] = None,
    from_file: options.FromFile = None,
    album: options.Albums = False,
    summary: Annotated[bool, typer.Option("--summary", help="Summarise each article.")] = False,
    refresh: options.Refresh = False,
    export: options.ExportAs = None,
    output: options.Output = None,
    images: options.Images = False,
    download_images: options.DownloadImages = False,
    local_images: options.LocalImages = False,
    embed_images: options.EmbedImages = False,
    no_images: options.NoImages = False,
    force: options.Force = False,
    with_summary: options.WithSummary = False,
    as_json: options.AsJson = False,
) -> None:
    """Cache and export many articles. A failure stops none of the rest, and a second run fetches only what is missing.

    \b
    Examples:
      wechat-article-reader batch --from links.csv --export markdown --output notes
      wechat-article-reader batch saved-pages --export markdown --images --json
    """
    from ...core.ingest.selection import Selection
    from ..counts import counted
    from ..lists import with_list
    from ..single import export_notices
    from ..views import MARKS

    def show(line: Done | Failed) -> None:
        mark = _mark(line) if refresh else ""
        counts.marks.update(filter(None, [mark]))
        if isinstance(line, Failed):
            return counts.fail(line, MARKS.get(mark, ""))
        counts.done += 1
        counts.notices |= dict.fromkeys(export_notices(line, chosen))
        name = line.export.path if line.export else line.article.title or ""
        words = chain(line.article.article_id[:8], MARKS.get(mark, ""), name, separator="  ")
        say_json(line.as_json()) if as_json else say(words)
        return notice(chain(str(line.summary_error), f"[{line.input}]")) if line.summary_error else None

    if not sources and from_file is None:
        raise typer.BadParameter(local(tr("Give links or saved pages, or --from FILE.")))
    selection = Selection(with_list(sources, from_file), album=album, refresh=refresh)
    chosen = options.export_options(
        images, download_images, local_images, embed_images, no_images, format=export, summary=with_summary or None
    )
    with options.opened_reader(context) as reader, counted(as_json) as counts:
        if output == "-" or (
            reader.file_format(output or "") and (selection.names_many or len(reader.named_by(selection, notice)) > 1)
        ):
            raise InvalidArgument(tr("In a batch --output must be a folder: the articles would replace each other."))
        summaries: Summaries = "wanted" if summary or with_summary else "stored"
        result = reader.run(
            selection,
            chosen,
            _target(chosen, output, force),
            summaries=summaries,
            report=show,
            progress=counts.progress,
        )
        counts.notices |= dict.fromkeys(note.message for note in result.notes)


def _target(chosen: ExportOptions, output: str | None, force: bool) -> Target | None:
    """Any option that adds something to a file implies that there is one."""
    from ...core.export.target import Target

    wanted = output or chosen.format or chosen.summary or chosen.images not in (None, "none")
    return Target(output, force=force) if wanted else None


def _mark(line: Done | Failed) -> str:
    """Name what a refresh has found, whatever then became of the export."""
    return (
        line.article.status
        if line.article
        else "gone"
        if isinstance(line, Failed) and isinstance(line.error, GONE)
        else ""
    )
