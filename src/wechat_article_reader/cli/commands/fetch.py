"""The commands that bring articles in: `fetch` and `batch`."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from ...core.domain.errors import GONE, InvalidArgument
from ...core.domain.messages import chain, local, tr
from .. import options
from ..output import notice, progress_bar, say, say_json

if TYPE_CHECKING:
    from ...core.domain.results import Done, Failed
    from ...core.export.options import ExportOptions
    from ...core.export.runner import Summaries
    from ...core.export.target import Target


def fetch(
    context: typer.Context,
    source: Annotated[str, typer.Argument(help="An article link (in quotes), or a saved .html or .mhtml page.")],
    *,
    refresh: options.Refresh = False,
    keep_original: options.KeepOriginal = False,
    export: options.ExportAs = None,
    output: options.Output = None,
    export_flags: dict[str, Any],
    force: options.Force = False,
    no_summary: Annotated[bool, typer.Option("--no-summary", help="Do not summarise although a key is set.")] = False,
    as_json: options.AsJson = False,
) -> None:
    """Cache an article, and export it if asked. With a key set, it is also summarised.

    \b
    Examples:
      wechat-article-reader fetch "https://mp.weixin.qq.com/s/..." --export markdown --images
      wechat-article-reader fetch saved.html --output notes --local-images
    """
    from ...core.export.options import ExportOptions
    from ...core.ingest.selection import Selection
    from ..one_article import SAID, line_notices, run_one
    from ..views import show_article, show_notes, show_summary

    options.require_consistent(output, as_json, export_flags["summary"], no_summary)
    chosen = ExportOptions.of(format=export, **export_flags)
    with options.opened_reader(context) as reader, progress_bar() as progress:
        wanted = chosen.summary or (reader.summary_service.has_key and not no_summary)
        selection = Selection([source], refresh=refresh, keep_original=keep_original, single=True)
        line, book = run_one(
            reader, selection, chosen, _target(chosen, output, force), "wanted" if wanted else "stored", progress
        )
    if as_json:
        result = {name: value for name, value in line.as_json().items() if name != "input"}
        say_json(result | ({"path": book.path} if book else {}))
    elif output != "-":
        show_article(line.article)
        if made := line.export or book:
            say(made.path)
        if line.summary:
            say("")
            show_summary(line.summary)
        show_notes([note for note in line.article.content_notes if note.code not in ("images_not_read", *SAID)])
    for words in line_notices(line, chosen):
        notice(words)


def batch(
    context: typer.Context,
    sources: Annotated[list[str] | None, typer.Argument(help="Links, albums, saved pages, or folders of them.")] = None,
    *,
    from_file: options.FromFile = None,
    album: options.Albums = False,
    filter_flags: dict[str, Any],
    summary: Annotated[bool, typer.Option("--summary", help="Summarise each article.")] = False,
    refresh: options.Refresh = False,
    keep_original: options.KeepOriginal = False,
    export: options.ExportAs = None,
    output: options.Output = None,
    export_flags: dict[str, Any],
    force: options.Force = False,
    as_json: options.AsJson = False,
) -> None:
    """Cache and export many articles. A failure stops none of the rest, and a second run fetches only what is missing.

    \b
    Examples:
      wechat-article-reader batch --from links.csv --export markdown --output notes
      wechat-article-reader batch saved-pages --export markdown --images --json
    """
    from ...core.domain.results import Done, Failed
    from ...core.export.options import ExportOptions
    from ...core.ingest.selection import Selection
    from ..counts import counted
    from ..lists import with_list
    from ..one_article import line_notices
    from ..views import MARKS

    def show(line: Done | Failed) -> None:
        mark = _mark(line) if refresh else ""
        counts.marks.update(filter(None, [mark]))
        if isinstance(line, Failed):
            return counts.fail(line, MARKS.get(mark, ""))
        counts.add(line_notices(line, chosen))
        name = line.export.path if line.export else line.article.title or ""
        words = chain(line.article.article_id[:8], MARKS.get(mark, ""), name, separator="  ")
        return say_json(line.as_json()) if as_json else say(words)

    if not sources and from_file is None:
        raise typer.BadParameter(local(tr("Give links or saved pages, or --from FILE.")))
    selection = Selection(
        with_list(sources, from_file), album=album, **filter_flags, refresh=refresh, keep_original=keep_original
    )
    chosen = ExportOptions.of(format=export, **export_flags)
    with options.opened_reader(context) as reader, counted(as_json) as counts:
        if output == "-":
            raise InvalidArgument(tr("Many articles need a folder or one file as --output, not stdout."))
        summaries: Summaries = "wanted" if summary or chosen.summary else "stored"
        result = reader.run(
            selection,
            chosen,
            _target(chosen, output, force),
            summaries=summaries,
            report=show,
            progress=counts.progress,
        )
        counts.conclude(result, chosen.images != "none")


def _target(chosen: "ExportOptions", output: str | None, force: bool) -> "Target | None":
    """Any option that adds something to a file implies that there is one."""
    from ...core.export.target import Target

    wanted = (
        output or chosen.format or chosen.summary or chosen.look or chosen.media or chosen.images not in (None, "none")
    )
    return Target(output, force=force) if wanted else None


def _mark(line: "Done | Failed") -> str:
    """Name what a refresh has found, whatever then became of the export."""
    return line.article.status if line.article else "gone" if isinstance(getattr(line, "error", None), GONE) else ""
