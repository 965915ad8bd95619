"""The command that finds words in an article: `find`."""

from typing import Annotated

import typer

from ...core.domain.messages import tr, tr_n
from .. import options
from ..output import notice, progress_bar, say, say_json

_HITS = 100


def find(
    context: typer.Context,
    article: options.ArticleName,
    text: Annotated[str, typer.Argument(help="The words to find. Case, width, spaces and Markdown marks are ignored.")],
    limit: Annotated[int, typer.Option(help="The most hits to show.")] = _HITS,
    revision: options.Revision = None,
    as_json: options.AsJson = False,
) -> None:
    """Show where words stand in an article.

    \b
    Example:
      wechat-article-reader find 3fa85f64 "水温"
    """
    with options.opened_reader(context) as reader, progress_bar() as progress:
        found = reader.find(reader.identify(article, progress=progress), text, limit=limit, revision=revision)
    if as_json:
        return say_json(found.as_json())
    for hit in found.hits:
        say(f"{hit.cursor:>5}  [{' '.join(hit.section_title.split())}]  {hit.snippet}")
    notice(tr_n("{count} hit.", "{count} hits.", found.total))
    if near := found.nearest:
        notice(
            tr(
                "The nearest passage, which is no match, is at {cursor}: {words}",
                cursor=near.cursor,
                words=near.snippet,
            )
        )
    if found.total > len(found.hits):
        notice(tr("Only the first {shown} are shown. --limit shows more.", shown=len(found.hits)))
    if found.hits:
        flags = f"--cursor {found.hits[0].cursor} --expected-reading-revision {found.reading_revision}"
        flags += f" --revision {revision}" if revision else ""
        notice(tr("To read from the first, give `read` these options: {options}", options=flags))
    return None
