"""The commands about an article's past: `history`, `diff`, `record` and `verify`."""

import os
import sys
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from ...core.domain.messages import chain, tr, tr_n
from ...core.domain.text import CONTROL
from .. import options
from ..output import notice, progress_bar, say, say_json, say_table

if TYPE_CHECKING:
    from ...core.domain.results import Diff

_SHORT_HASH_CHARS = 12
_COLOURS = {
    "removed": partial(typer.style, fg="red", strikethrough=True),
    "added": partial(typer.style, fg="green", underline=True),
}


def history(context: typer.Context, article: options.ArticleName, as_json: options.AsJson = False) -> None:
    """List when an article was first seen, changed, gone or back.

    \b
    Example:
      wechat-article-reader history 3fa85f64
    """
    from ...core.read.history_words import described

    with options.opened_reader(context) as reader, progress_bar() as progress:
        result = reader.history(reader.identify(article, progress=progress))
        if as_json:
            return say_json(result.as_json())
        current = reader.article(result.article_id)
    rows = [
        (each.at, each.revision or each.code, each.sha256 and each.sha256[:_SHORT_HASH_CHARS], described(each))
        for each in result.history
    ]
    say_table((tr("SEEN"), tr("REVISION"), "SHA-256", tr("WHAT")), rows)
    seen = current.revisions[0].last_seen_at
    return notice(tr("Current revision: {revision}, last seen at {seen}.", revision=current.revision, seen=seen))


def diff(
    context: typer.Context,
    article: options.ArticleName,
    earlier: Annotated[str | None, typer.Option("--from", metavar="REVISION", help="Default: the one before.")] = None,
    later: Annotated[str | None, typer.Option("--to", metavar="REVISION", help="Default: the current one.")] = None,
    as_json: options.AsJson = False,
) -> None:
    """Show what the author changed between two revisions.

    \b
    Example:
      wechat-article-reader diff 3fa85f64
    """
    with options.opened_reader(context) as reader, progress_bar() as progress:
        result = reader.diff(reader.identify(article, progress=progress), from_revision=earlier, to_revision=later)
    say_json(result.as_json()) if as_json else _show_diff(result)


def record(
    context: typer.Context,
    article: options.ArticleName,
    output: Annotated[
        str | None, typer.Option("--output", "-o", metavar="PATH", help="A .zip file, or a folder.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the file if there is one.")] = False,
    as_json: options.AsJson = False,
) -> None:
    """Refresh an article, and write its history as one ZIP that others can open and check.

    \b
    Example:
      wechat-article-reader record 3fa85f64 --output record.zip
    """
    from ..views import show_notes

    with options.opened_reader(context) as reader, progress_bar() as progress:
        imported = reader.import_file(article)
        result = reader.record(imported.article_id if imported else article, output, force=force, progress=progress)
    if as_json:
        return say_json(result.as_json())
    say(f"{result.path}\nSHA-256: {result.sha256}")
    show_notes(result.notes)
    return notice(tr("To prove the record's date, lodge this hash with a time-stamp service or a notary."))


def verify(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A ZIP that `record` wrote.")],
    as_json: options.AsJson = False,
) -> None:
    """Check a record's hashes, and its revisions against its kept pages. This needs no cache and no network.

    \b
    Example:
      wechat-article-reader verify record.zip
    """
    from ...core.record import verify as records
    from ..views import show_notes

    result = records.verify(file)
    if as_json:
        return say_json(result.as_json())
    files = tr_n("{count} file", "{count} files", result.files)
    pages = tr_n("{count} kept page", "{count} kept pages", result.originals)
    say(tr("The record is intact: {files}, {pages}.", files=files, pages=pages))
    say(f"SHA-256: {result.sha256}")
    show_notes(result.notes)
    return notice(tr("Compare this hash with the one that was lodged: whoever changes a record can renew its hashes."))


def _show_diff(result: "Diff") -> None:
    """On a terminal what went is red and what came is green. Elsewhere they are `[-old-]` and `{+new+}`."""
    from ...core.read.diff import marked

    if result.from_revision is None:
        return notice(tr("There is no earlier revision. To look for a change, fetch the article with --refresh."))
    coloured, section = sys.stdout.isatty() and not os.environ.get("NO_COLOR"), None
    for change in result.changes:
        if change.section_title != section:
            say(f"{'' if section is None else chr(10)}@@ {(section := change.section_title)}")
        safe = replace(change, before=CONTROL.sub("", change.before), after=CONTROL.sub("", change.after))
        typer.echo(marked(safe, _COLOURS if coloured else None), color=coloured)
    counted = tr_n("{count} change", "{count} changes", len(result.changes))
    return notice(chain(f"{result.from_revision} → {result.to_revision}", counted, separator=": "))
