"""The `export` command: articles to a file each, or many to one book or list."""

from typing import Annotated, Any

import typer

from ...core.domain.choices import Format
from ...core.domain.errors import InvalidArgument, ReaderError
from ...core.domain.messages import local, tr
from .. import options
from ..output import notice, progress_bar, say, say_json


def export(
    context: typer.Context,
    articles: Annotated[
        list[str] | None, typer.Argument(metavar="ARTICLE", help="Ids, links, albums, saved pages or folders.")
    ] = None,
    *,
    everything: options.Everything = False,
    words: options.Filter = "",
    album: options.Albums = False,
    filter_flags: dict[str, Any],
    file_format: Annotated[Format | None, typer.Option("--format", help="Default: markdown.")] = None,
    revision: options.Revision = None,
    title: Annotated[str | None, typer.Option(help="The title of a book.")] = None,
    output: options.Output = None,
    export_flags: dict[str, Any],
    force: options.Force = False,
    no_summary: Annotated[bool, typer.Option("--no-summary", help="Take the summary out of the file.")] = False,
    as_json: options.AsJson = False,
) -> None:
    """Write articles to files. Many to one file are a book, or in .xlsx and .csv a list.

    \b
    Examples:
      wechat-article-reader export 3fa85f64 --output report.docx
      wechat-article-reader export --all --output notes --local-images
      wechat-article-reader export 3fa85f64 --album --items 1-12 --output series.pdf
    """
    from ...core.domain.results import BookExport, Done, Export, Failed
    from ...core.export.options import ExportOptions
    from ...core.export.runner import Summaries
    from ...core.export.target import Target
    from ...core.ingest.selection import Selection
    from ..counts import counted
    from ..one_article import line_notices, run_one

    def show_file(made: Export | BookExport | None) -> None:
        if made and made.path not in shown:
            shown.add(made.path)
            say_json(made.as_json()) if as_json else say(made.path)

    def show(line: Done | Failed) -> None:
        if isinstance(line, Failed):
            return counts.fail(line)
        counts.add(line_notices(line, chosen))
        return show_file(line.export)

    options.require_consistent(output, as_json, export_flags["summary"], no_summary)
    if not (articles or everything or words):
        raise typer.BadParameter(local(tr("Give articles, or --all, or --filter WORDS.")))
    flags: dict[str, Any] = export_flags | {"format": file_format, "title": title, "revision": revision}
    flags["summary"] = False if no_summary else flags["summary"]
    chosen, target = ExportOptions.of(**flags), Target(output, force=force)
    selection = Selection(articles or [], all=everything, filter=words, album=album, **filter_flags)
    summaries: Summaries = "required" if chosen.summary else "stored"
    shown = set[str]()
    with options.opened_reader(context) as reader:
        if articles and not (
            title or selection.names_many or any(filter_flags.values()) or reader.pages_in(articles[0])
        ):
            try:
                with progress_bar() as progress:
                    reader.export_format(output, format=file_format, images=chosen.images, look=chosen.look)
                    article_id = reader.article(reader.identify(articles[0], progress=progress)).article_id
                    line, book = run_one(
                        reader, Selection([article_id], single=True), chosen, target, summaries, progress
                    )
                show_file(line.export or book)
                for remark in line_notices(line, chosen):
                    notice(remark)
                return
            except ReaderError as error:
                if "album" not in (error.recovery or ()):  # an album's saved page stands for many
                    raise
        if output == "-":
            raise InvalidArgument(tr("Many articles need a folder or one file as --output, not stdout."))
        with counted(as_json) as counts:
            result = reader.run(selection, chosen, target, summaries=summaries, report=show, progress=counts.progress)
            counts.conclude(result, chosen.images != "none")
