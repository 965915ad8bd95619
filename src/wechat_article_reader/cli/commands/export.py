"""The `export` command: one article to a file, many to a folder, or many as one book."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from ...core.domain.errors import InvalidArgument, ReaderError
from ...core.domain.messages import local, tr
from ...core.domain.results import Article, Export, Format, Summary
from .. import options
from ..output import notice, progress_bar, say, say_json

if TYPE_CHECKING:
    from ...core.domain.port_values import Progress
    from ...core.reader import Reader
    from ..jobs import ExportJob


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
    from ..inputs import cached_sources, may_be_many, named_sources
    from ..jobs import ExportJob
    from ..sources import article_id

    options.require_consistent(output, as_json, with_summary, no_summary)
    if not (articles or everything or words):
        raise typer.BadParameter(local(tr("Give articles, or --all, or --filter WORDS.")))
    job = ExportJob(
        file_format,
        output,
        images,
        download_images,
        local_images,
        embed_images,
        no_images,
        force,
        with_summary,
        no_summary,
    )
    sources = named_sources(articles or [], None)
    with options.opened_reader(context) as reader:
        job.require_possible(reader)
        if not (everything or words or album or title or may_be_many(sources) or sources != articles):
            try:
                with progress_bar() as progress:
                    article = reader.article(article_id(reader, sources[0], progress), revision=revision)
                    result = _one(reader, article, job, progress)
                return _show(job, article, result, as_json)
            except ReaderError as error:
                if "album" not in (error.recovery or ()):  # an album's saved page stands for many
                    raise
        if revision:
            raise InvalidArgument(tr("--revision is for one article, and not for a book."))
        sources += cached_sources(reader, words) if everything or words else []
        return _many(reader, sources, album, title, job, as_json)


def _one(reader: Reader, article: Article, job: ExportJob, progress: Progress) -> Export | None:
    return job.run(reader, article, _summary(reader, article, progress) if job.with_summary else None, progress)


def _summary(reader: Reader, article: Article, progress: Progress) -> Summary:
    stored = reader.stored_summary(article.article_id, revision=article.revision)
    return stored or reader.summarize(article.article_id, revision=article.revision, progress=progress)


def _show(job: ExportJob, article: Article, result: Export | None, as_json: bool) -> None:
    if result:
        say_json(result.as_json()) if as_json else say(result.path)
    for line in job.notices(article, result):
        notice(line)


def _many(reader: Reader, sources: list[str], albums: bool, title: str | None, job: ExportJob, as_json: bool) -> None:
    from ..counts import counted
    from ..inputs import batch_of

    named = reader.file_format(job.output or "")
    book = named == "epub" or (bool(title) and job.format == "epub" and job.output != "-")
    if not book and (named or title or job.output == "-"):
        raise InvalidArgument(tr("Many articles need a folder as --output, or one .epub file to become a book."))
    batch, chapters = batch_of(reader), dict[str, None]()
    with counted(batch, as_json) as counts, progress_bar(len(sources)) as bar:

        def progress(_done: int, _total: int, message: str) -> None:
            bar(batch.done, batch.total, message)

        for source, article in batch.run(sources, albums=albums, progress=bar):
            try:
                if isinstance(article, ReaderError):
                    raise article
                if book and job.with_summary:
                    _summary(reader, article, progress)
                if not book and article.article_id not in chapters and (result := _one(reader, article, job, progress)):
                    say_json(result.as_json()) if as_json else say(result.path)
                    counts.notices |= dict.fromkeys(job.notices(article, result))
            except ReaderError as error:
                counts.fail(source, error)
                continue
            counts.done += 1
            chapters[article.article_id] = None
        if book and (chapters or not counts.failures):
            title = title or next((each.title for each in batch.albums.values() if len(batch.albums) == 1), None)
            _book(reader, list(chapters), title, job, as_json, bar)
            if counts.failures:
                counts.notices[tr("The book lacks the articles that failed. Export it again once they are cached.")] = (
                    None
                )


def _book(reader: Reader, ids: list[str], title: str | None, job: ExportJob, as_json: bool, progress: Progress) -> None:
    switches = {"no_images": job.no_images, "with_summaries": job.with_summary, "force": job.force}
    book = reader.export_book(ids, job.output, title=title, progress=progress, **switches)
    say_json(book.as_json()) if as_json else say(book.path)
    for note in book.content_notes:
        notice(note.message)
