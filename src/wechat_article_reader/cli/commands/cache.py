"""The commands about the cache as a whole: `list`, `delete` and `report`."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from ...core.domain.errors import InvalidArgument
from ...core.domain.messages import chain, tr, tr_n
from .. import options
from ..output import notice, say, say_json, say_table

if TYPE_CHECKING:
    from ...core.domain.results import CacheSize, Deletion


def list_articles(
    context: typer.Context,
    words: options.Filter = "",
    since: options.Since = None,
    until: options.Until = None,
    limit: Annotated[int, typer.Option(help="How many to list.")] = 50,
    offset: Annotated[int, typer.Option(help="How many to skip.")] = 0,
    as_json: options.AsJson = False,
) -> None:
    """List the cached articles, newest first.

    \b
    Example:
      wechat-article-reader list --filter "周刊 2025"
    """
    from ...core.ingest.selection import left_out_notes

    with options.opened_reader(context) as reader:
        listing = reader.articles(filter=words, since=since, until=until, limit=limit, offset=offset)
    if as_json:
        return say_json(listing.as_json())
    rows = [
        (
            item.article_id[:8],
            item.published and item.published[:10],
            item.account,
            chain(item.title or "", tr("[gone]") if item.gone else ""),
        )
        for item in listing.items
    ]
    if rows:
        say_table(("ID", tr("PUBLISHED"), tr("ACCOUNT"), tr("TITLE")), rows)
    more = tr("Next: --offset {offset}", offset=offset + limit) if offset + limit < listing.total else ""
    shown = tr_n("{shown} of {count} article.", "{shown} of {count} articles.", listing.total, shown=len(rows))
    return notice(chain(shown, *(note.message for note in left_out_notes(0, listing.undated)), more))


def delete(
    context: typer.Context,
    article_id: Annotated[str, typer.Argument(metavar="ID", help="An id, or a unique prefix of one.")],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would go.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")] = False,
    as_json: options.AsJson = False,
) -> None:
    """Remove an article from the cache. Its revisions, summaries and images go too; exported files stay.

    \b
    Example:
      wechat-article-reader delete 3fa85f64 --yes
    """
    with options.opened_reader(context) as reader:
        result = reader.delete(article_id, dry_run=True)
        what = chain(f"{result.title} ({result.article_id})", _parts(result), separator=": ")
        if not dry_run:
            if not yes:
                notice(tr("Delete {what}? [y/N]", what=what))
                if sys.stdin.readline().strip().lower() not in ("y", "yes"):
                    raise InvalidArgument(tr("Nothing was deleted. Answer y, or add --yes."))
            result = reader.delete(result.article_id)
    words = tr("Deleted {what}", what=what) if result.deleted else tr("Would delete {what}", what=what)
    say_json(result.as_json()) if as_json else say(words)


def report(
    context: typer.Context,
    days: Annotated[int, typer.Option(help="How far to look back. The ledger keeps 90 days.")] = 30,
    as_json: options.AsJson = False,
) -> None:
    """Show the cache's size and what ran. That is counts, failures, retries, times and tokens.

    \b
    Example:
      wechat-article-reader report --days 7
    """
    with options.opened_reader(context) as reader:
        result = reader.report(days=days)
    if as_json:
        return say_json(result.as_json())
    size = result.cache
    articles = tr_n("{count} article", "{count} articles", size.articles)
    say(
        tr("Cache: {contents}", contents=chain(articles, _parts(size), f"{size.bytes / 2**20:.1f} MiB", separator=", "))
    )
    say(chain("\n", tr_n("Last {count} day:", "Last {count} days:", days), separator=""))
    rows = [
        (
            *(each.operation, each.count, each.cache_hits, each.retries, each.p50_ms, each.p95_ms, each.tokens),
            ", ".join(f"{code} {count}" for code, count in each.failures.items()) or tr("none"),
        )
        for each in result.operations
    ]
    return say_table(
        (tr("OPERATION"), tr("COUNT"), tr("CACHED"), tr("RETRIES"), "P50 MS", "P95 MS", "TOKENS", tr("FAILURES")), rows
    )


def _parts(counts: "CacheSize | Deletion") -> str:
    return chain(
        tr_n("{count} revision", "{count} revisions", counts.revisions),
        tr_n("{count} summary", "{count} summaries", counts.summaries),
        tr_n("{count} image", "{count} images", counts.images),
        tr_n("{count} original", "{count} originals", counts.originals) if counts.originals else "",
        separator=", ",
    )
