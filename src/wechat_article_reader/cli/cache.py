"""The commands about the cache as a whole: `list`, `delete` and `report`."""

import sys
from typing import Annotated

import typer

from ..core.domain.errors import InvalidArgument
from . import options
from .output import notice, say, say_json, say_table


def list_articles(
    context: typer.Context,
    words: Annotated[
        str, typer.Option("--filter", metavar="WORDS", help="Words in the title, account or author.")
    ] = "",
    limit: Annotated[int, typer.Option(help="How many to list.")] = 50,
    offset: Annotated[int, typer.Option(help="How many to skip.")] = 0,
    as_json: options.AsJson = False,
) -> None:
    """List the cached articles, newest first.

    \b
    Example:
      wechat-article-reader list --filter "周刊 2025"
    """
    with options.opened_reader(context) as reader:
        listing = reader.articles(filter=words, limit=limit, offset=offset)
    if as_json:
        return say_json(listing.as_json())
    rows = [
        (item.article_id[:8], item.published and item.published[:10], item.account, item.title)
        for item in listing.items
    ]
    if rows:
        say_table(("ID", "PUBLISHED", "ACCOUNT", "TITLE"), rows)
    more = f" Next: --offset {offset + limit}" if offset + limit < listing.total else ""
    return notice(f"{len(rows)} of {listing.total} article(s).{more}")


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
        what = (
            f"{result.title} ({result.article_id}): {result.revisions} revision(s), "
            f"{result.summaries} summary(ies), {result.images} image(s)"
        )
        if not dry_run:
            if not yes:
                notice(f"Delete {what}? [y/N]")
                if sys.stdin.readline().strip().lower() not in ("y", "yes"):
                    raise InvalidArgument("Nothing was deleted. Answer y, or add --yes.")
            result = reader.delete(result.article_id)
    say_json(result.as_json()) if as_json else say(f"{'Deleted' if result.deleted else 'Would delete'} {what}")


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
    say(
        f"Cache: {size.articles} article(s), {size.revisions} revision(s), {size.images} image(s), "
        f"{size.summaries} summary(ies), {size.bytes / 2**20:.1f} MiB\n\nLast {days} day(s):"
    )
    rows = [
        (
            *(each.operation, each.count, each.cache_hits, each.retries, each.p50_ms, each.p95_ms, each.tokens),
            ", ".join(f"{code} {count}" for code, count in each.failures.items()) or "none",
        )
        for each in result.operations
    ]
    return say_table(("OPERATION", "COUNT", "CACHED", "RETRIES", "P50 MS", "P95 MS", "TOKENS", "FAILURES"), rows)
