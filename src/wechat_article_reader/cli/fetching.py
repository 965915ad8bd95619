"""The commands that bring articles in: `fetch` and `batch`."""

from collections import Counter
from typing import Annotated

import typer

from ..core.domain.errors import InvalidArgument, InvalidFile, ReaderError
from . import options
from .output import notice, progress_bar, say, say_json


def fetch(
    context: typer.Context,
    source: Annotated[str, typer.Argument(help="An article link (in quotes), or a saved .html or .mhtml page.")],
    refresh: options.Refresh = False,
    export: options.ExportAs = None,
    output: options.Output = None,
    images: options.Images = False,
    download_images: options.DownloadImages = False,
    force: options.Force = False,
    no_summary: Annotated[bool, typer.Option("--no-summary", help="Do not summarise although a key is set.")] = False,
    with_summary: options.WithSummary = False,
    as_json: options.AsJson = False,
) -> None:
    """Cache an article, and export it if asked. With a key set, it is also summarised.

    \b
    Examples:
      wechat-article-reader fetch "https://mp.weixin.qq.com/s/..." --export markdown --images
      wechat-article-reader fetch saved.html --output notes --images --download-images
    """
    from ..core.ingest.batch import Batch
    from .jobs import ExportJob, fetch_one, image_notices
    from .views import show_article, show_notes, show_summary

    if no_summary and with_summary:
        raise typer.BadParameter("--with-summary contradicts --no-summary.")
    if as_json and output == "-":
        raise typer.BadParameter("--json and --output - cannot share stdout.")
    job = ExportJob(export, output, images, download_images, force, with_summary)
    with options.opened_reader(context) as reader, progress_bar() as progress:
        summarize = reader.summary_service.has_key and not no_summary
        outcome = fetch_one(reader, Batch(reader), source, refresh, summarize, job, progress)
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
    for line in image_notices(job, outcome.article.image_count, outcome.export):
        notice(line)
    if outcome.summary_error:
        notice(f"{outcome.summary_error} (The article itself is cached.)")


def batch(
    context: typer.Context,
    sources: Annotated[list[str] | None, typer.Argument(help="Links, saved pages, or folders of saved pages.")] = None,
    from_file: Annotated[
        str | None, typer.Option("--from", metavar="FILE", help="A list, chat or CSV with links; - for stdin.")
    ] = None,
    summary: Annotated[bool, typer.Option("--summary", help="Summarise each article.")] = False,
    refresh: options.Refresh = False,
    export: options.ExportAs = None,
    output: options.Output = None,
    images: options.Images = False,
    download_images: options.DownloadImages = False,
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
    from ..core.ingest.batch import Batch
    from .jobs import ExportJob, fetch_one, image_notices

    if not sources and from_file is None:
        raise typer.BadParameter("Give links or saved pages, or --from FILE.")
    inputs = _inputs(sources or [], from_file)
    if output == "-" or (len(inputs) > 1 and (output or "").lower().endswith((".md", ".html"))):
        raise InvalidArgument("In a batch --output must be a folder: the articles would replace each other.")
    job = ExportJob(export, output, images, download_images, force, with_summary)
    done, failures, notices = 0, Counter[str](), dict[str, None]()
    try:
        with options.opened_reader(context) as reader, progress_bar(len(inputs)) as bar:
            links = Batch(reader)

            def progress(_done: int, _total: int, message: str) -> None:
                bar(done + failures.total(), len(inputs), message)

            for source in inputs:
                progress(0, 0, "Reading")
                try:
                    outcome = fetch_one(reader, links, source, refresh, summary, job, progress)
                except ReaderError as error:
                    failures[error.code] += 1
                    say_json({"input": source, "error": error.as_json()}) if as_json else notice(f"{error} [{source}]")
                    continue
                done += 1
                article = outcome.article
                notices |= dict.fromkeys(image_notices(job, article.image_count, outcome.export))
                if as_json:
                    say_json({"input": source, **outcome.as_json()})
                else:
                    say(f"{article.article_id[:8]}  {outcome.export.path if outcome.export else article.title}")
                if outcome.summary_error:
                    notice(f"{outcome.summary_error} [{source}]")
    finally:
        left = len(inputs) - done - failures.total()
        causes = ", ".join(f"{code} {count}" for code, count in failures.most_common())
        for line in notices:
            notice(line)
        counts = f"{done} done, {failures.total()} failed" + f" ({causes})" * bool(causes)
        notice(counts + f", {left} not reached" * bool(left) + ".")
    if failures:
        raise typer.Exit(1)


def _inputs(sources: list[str], from_file: str | None) -> list[str]:
    from ..core.ingest.batch import links_in, other_links_in
    from .sources import expand_folders, folder_of, read_list

    inputs = expand_folders(sources)
    if from_file and folder_of(from_file):
        inputs += expand_folders([from_file])
    elif from_file is not None:
        text = read_list(from_file)
        if not (links := links_in(text)):
            raise InvalidFile(f"{from_file} holds no link to mp.weixin.qq.com. It must be plain text, in UTF-8.")
        if others := other_links_in(text):
            notice(f"{others} link(s) to other sites in {from_file} were passed over.")
        inputs += links
    return inputs
