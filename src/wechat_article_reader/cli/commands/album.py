"""The `album` command."""

from typing import Annotated, Any

import typer

from ...core.domain.messages import chain, tr, tr_n
from .. import options
from ..output import notice, progress_bar, say, say_json, say_table


def album(
    context: typer.Context,
    source: Annotated[str, typer.Argument(help="An album's link (in quotes) or saved page, or one of its articles.")],
    filter_flags: dict[str, Any],
    as_json: options.AsJson = False,
) -> None:
    """List the articles of an album (合集) in its author's order, without fetching them.

    \b
    Examples:
      wechat-article-reader album "https://mp.weixin.qq.com/mp/appmsgalbum?..." --since 2025-03
    """
    from ...core.domain.filters import Filters
    from ...core.ingest.batch import Batch
    from ...core.ingest.selection import album_notes

    filters = Filters.parse(**filter_flags)
    with options.opened_reader(context) as reader, progress_bar() as progress:
        listed = filters.narrow(Batch(reader).album_of(source, progress))
    if as_json:
        say_json(listed.as_json())
    else:
        count = tr_n("{count} article", "{count} articles", len(listed.items))
        say(chain(listed.title or "", listed.account or "", count, separator=" · "))
        rows = [
            (item.position, (item.published or "")[:10], item.title, item.url or tr("(no link)"))
            for item in listed.items
        ]
        say_table(("#", tr("Date"), tr("Title"), tr("Link")), rows)
    for note in album_notes(listed):
        notice(note.message)
