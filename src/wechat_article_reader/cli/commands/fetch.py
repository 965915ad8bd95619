"""The commands that bring articles in: `fetch` and `batch`."""

from typing import Annotated

import typer

from ...core.domain.errors import GONE, InvalidArgument, ReaderError
from ...core.domain.messages import chain, local, tr
from ...core.domain.results import Article
from .. import options
from ..output import notice, progress_bar, say, say_json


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
    from ..inputs import batch_of
    from ..jobs import ExportJob, finish
    from ..views import show_article, show_notes, show_summary

    options.require_consistent(output, as_json, with_summary, no_summary)
    job = ExportJob(
        export, output, images, download_images, local_images, embed_images, no_images, force, with_summary, False
    )
    with options.opened_reader(context) as reader, progress_bar() as progress:
        job.require_possible(reader)
        article = batch_of(reader).open(source, refresh=refresh, progress=progress)
        outcome = finish(reader, article, reader.summary_service.has_key and not no_summary, job, progress)
    if as_json:
        say_json(outcome.as_json())
    elif output != "-":
        show_article(outcome.article)
        if outcome.export:
            say(outcome.export.path)
        if outcome.summary:
            say("")
            show_summary(outcome.summary)
        show_notes([note for note in outcome.article.content_notes if note.code != "images_not_read"])
    for line in job.notices(article, outcome.export):
        notice(line)
    if outcome.summary_error:
        notice(chain(str(outcome.summary_error), tr("(The article itself is cached.)")))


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
    from ..counts import counted
    from ..inputs import batch_of, may_be_many, named_sources
    from ..jobs import ExportJob, finish
    from ..views import MARKS

    if not sources and from_file is None:
        raise typer.BadParameter(local(tr("Give links or saved pages, or --from FILE.")))
    inputs = named_sources(sources or [], from_file)
    job = ExportJob(
        export, output, images, download_images, local_images, embed_images, no_images, force, with_summary, False
    )
    with options.opened_reader(context) as reader:
        job.require_possible(reader)
        if output == "-" or (reader.file_format(output or "") and (album or may_be_many(inputs))):
            raise InvalidArgument(tr("In a batch --output must be a folder: the articles would replace each other."))
        run = batch_of(reader)
        with counted(run, as_json) as counts, progress_bar(len(inputs)) as bar:
            for source, article in run.run(inputs, refresh=refresh, albums=album, progress=bar):
                mark = _mark(article) if refresh else ""
                counts.marks.update(filter(None, [mark]))
                try:
                    if isinstance(article, ReaderError):
                        raise article
                    outcome = finish(
                        reader, article, summary, job, lambda _, __, words: bar(run.done, run.total, words)
                    )
                except ReaderError as error:
                    counts.fail(source, error, MARKS.get(mark, ""))
                    continue
                counts.done += 1
                counts.notices |= dict.fromkeys(job.notices(article, outcome.export))
                if as_json:
                    say_json({"input": source, **outcome.as_json()})
                else:
                    name = outcome.export.path if outcome.export else article.title or ""
                    say(chain(article.article_id[:8], MARKS.get(mark, ""), name, separator="  "))
                if outcome.summary_error:
                    notice(chain(str(outcome.summary_error), f"[{source}]"))


def _mark(found: Article | ReaderError) -> str:
    """What a refresh has found, whatever then becomes of the export."""
    return found.status if isinstance(found, Article) else "gone" if isinstance(found, GONE) else ""
