"""The `export` command: one article to a file, many to a folder, or many as one book."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from ...core.domain.errors import InvalidArgument, ReaderError
from ...core.domain.messages import local, tr
from ...core.domain.results import Done, Failed, Format
from .. import options
from ..output import notice, progress_bar, say, say_json

if TYPE_CHECKING:
    from ...core.export.runner import Summaries


def export(
    context: typer.Context,
    articles: Annotated[
        list[str] | None, typer.Argument(metavar="ARTICLE", help="Ids, links, albums, saved pages or folders.")
    ] = None,
    everything: options.Everything = False,
    words: options.Filter = "",
    album: options.Albums = False,
    file_format: Annotated[Format | None, typer.Option("--format", help="Default: markdown.")] = None,
    revision: Annotated[str | None, typer.Option(help="An earlier revision, from `info`.")] = None,
    title: Annotated[str | None, typer.Option(help="The title of a book.")] = None,
    output: options.Output = None,
    images: options.Images = False,
    download_images: options.DownloadImages = False,
    local_images: options.LocalImages = False,
    embed_images: options.EmbedImages = False,
    no_images: options.NoImages = False,
    force: options.Force = False,
    with_summary: options.WithSummary = False,
    no_summary: Annotated[bool, typer.Option("--no-summary", help="Take the summary out of the file.")] = False,
    as_json: options.AsJson = False,
) -> None:
    """Write articles to files. Many articles to one .epub file are a book.

    \b
    Examples:
      wechat-article-reader export 3fa85f64 --output report.docx
      wechat-article-reader export --all --output notes --local-images
      wechat-article-reader export 3fa85f64 --album --output series.epub
    """
    from ...core.export.target import Target
    from ...core.ingest.selection import Selection
    from ..counts import counted
    from ..single import export_notices, run_one

    def show(line: Done | Failed) -> None:
        if isinstance(line, Failed):
            return counts.fail(line)
        counts.done += 1
        if line.export and line.export.path not in shown:
            shown.add(line.export.path)
            say_json(line.export.as_json()) if as_json else say(line.export.path)
        return counts.notices.update(dict.fromkeys(export_notices(line, chosen)))

    options.require_consistent(output, as_json, with_summary, no_summary)
    if not (articles or everything or words):
        raise typer.BadParameter(local(tr("Give articles, or --all, or --filter WORDS.")))
    others = {
        "format": file_format,
        "title": title,
        "revision": revision,
        "summary": with_summary or (False if no_summary else None),
    }
    chosen = options.export_options(images, download_images, local_images, embed_images, no_images, **others)
    selection, target, shown = (
        Selection(articles or [], everything, words, album),
        Target(output, force=force),
        set[str](),
    )
    summaries: Summaries = "required" if with_summary else "stored"
    with options.opened_reader(context) as reader:
        if not (title or selection.names_many or reader.named_by(selection, lambda _: None) != articles):
            try:
                with progress_bar() as progress:
                    reader.export_format(output, format=file_format, images=chosen.images)
                    one = Selection(
                        [reader.article(reader.identify(selection.sources[0], progress=progress)).article_id]
                    )
                    line = run_one(reader, one, chosen, target, summaries, progress)
                if line.export:
                    say_json(line.export.as_json()) if as_json else say(line.export.path)
                for remark in export_notices(line, chosen):
                    notice(remark)
                return
            except ReaderError as error:
                if "album" not in (error.recovery or ()):  # an album's saved page stands for many
                    raise
        if revision:
            raise InvalidArgument(tr("--revision is for one article, and not for a book."))
        if output == "-":
            raise InvalidArgument(tr("Many articles need a folder as --output, or one .epub file to become a book."))
        with counted(as_json) as counts:
            result = reader.run(selection, chosen, target, summaries=summaries, report=show, progress=counts.progress)
            if book := result.book:
                say_json(book.as_json()) if as_json else say(book.path)
            counts.notices |= dict.fromkeys(
                note.message for note in [*(book.content_notes if book else []), *result.notes]
            )
