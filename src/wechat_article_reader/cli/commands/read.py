"""The commands about one article: `read`, `info` and `summarize`."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from ...core.domain.errors import InvalidArgument
from ...core.domain.messages import tr
from .. import options
from ..output import json_line, notice, printed_size, progress_bar, say, say_json

if TYPE_CHECKING:
    from ...core.domain.port_values import Progress
    from ...core.reader import Reader

_PAGE_CHARS = 20_000


@contextmanager
def _article(context: typer.Context, name: str) -> Iterator[tuple[Reader, str, Progress]]:
    with options.opened_reader(context) as reader, progress_bar() as progress:
        yield reader, reader.identify(name, progress=progress), progress


def read(
    context: typer.Context,
    article: options.ArticleName,
    section: Annotated[str | None, typer.Option(help="A section's title, or a unique part of it.")] = None,
    section_start_cursor: Annotated[int | None, typer.Option(help="A section, by its cursor in `info`.")] = None,
    cursor: Annotated[int, typer.Option(help="Go on from this block. Needs the next option.")] = 0,
    expected_reading_revision: Annotated[str | None, typer.Option(help="The revision that the cursor is from.")] = None,
    max_chars: Annotated[int, typer.Option(help="The size of a page: 1000 to 20000.")] = _PAGE_CHARS,
    max_bytes: Annotated[int | None, typer.Option(help="Keep all that is printed within this many bytes.")] = None,
    revision: options.Revision = None,
    images: options.Images = False,
    as_json: options.AsJson = False,
) -> None:
    """Print a page of an article, then the command for the next one.

    \b
    Examples:
      wechat-article-reader read 3fa85f64
      wechat-article-reader read "https://mp.weixin.qq.com/s/..." --section 结论
    """
    from ...core.domain.results import Page
    from ..terminal import say_markdown
    from ..views import next_command, note_line

    def printed(page: Page) -> tuple[str, list[str]]:
        """Return what goes to stdout, and the lines for stderr."""
        if as_json:
            return json_line(page.as_json()), []
        notes = [note_line(note) for note in page.content_notes if note.scope == "page" or not cursor]
        command = next_command(page, _PAGE_CHARS, context.obj, max_bytes)
        return page.content_markdown, notes + ([tr("Next page: {command}", command=command)] if command else [])

    with _article(context, article) as (reader, article_id, _):
        read_page = partial(
            reader.read,
            article_id,
            expected_reading_revision=expected_reading_revision,
            cursor=cursor,
            max_chars=max_chars,
            include_images=images,
            section=section,
            section_start_cursor=section_start_cursor,
            revision=revision,
        )
        shrink, (text, notices) = 1.0, printed(read_page())
        while max_bytes is not None and (size := printed_size([text, *notices])) > max_bytes:
            if shrink > max_chars:
                words = tr("The next block and its notes need {size} bytes. Give a larger --max-bytes.", size=size)
                raise InvalidArgument(words)
            shrink *= max(size / max(max_bytes, 1), 1.05)
            text, notices = printed(read_page(shrink=shrink))
    say(text) if as_json or max_bytes else say_markdown(text)
    for line in notices:
        notice(line)


def info(
    context: typer.Context,
    article: options.ArticleName,
    explain: Annotated[
        bool, typer.Option("--explain-outline", help="Say why each line is a heading, or is not.")
    ] = False,
    as_json: options.AsJson = False,
) -> None:
    """Show an article's byline, outline, images and revisions.

    \b
    Example:
      wechat-article-reader info 3fa85f64
    """
    from ...core.read.json_page import MAX_LISTED
    from ..views import show_candidates, show_details, show_notes

    with _article(context, article) as (reader, article_id, _):
        lines = reader.explain_outline(article_id) if explain else []
        if as_json:
            more = {"outline_candidates": [vars(line) for line in lines]} if explain else {}
            return say_json(reader.article(article_id).as_json() | more)
        if explain:
            return show_candidates(lines)
        result = reader.article(article_id, toc_level=6, sections_limit=MAX_LISTED, images_limit=MAX_LISTED)
    show_details(result)
    return show_notes(result.content_notes)


def summarize(
    context: typer.Context,
    article: options.ArticleName,
    max_length: Annotated[int, typer.Option(help="The summary's greatest length, in characters.")] = 1_200,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show what would be sent, and send nothing.")] = False,
    as_json: options.AsJson = False,
) -> None:
    """Summarise an article, with checked quotes. This sends its text to DeepSeek.

    \b
    Examples:
      wechat-article-reader summarize 3fa85f64 --dry-run
      wechat-article-reader summarize 3fa85f64 --max-length 300
    """
    from ...core.domain.results import Summary, SummaryRequest
    from ..views import show_notes, show_summary

    result: Summary | SummaryRequest
    with _article(context, article) as (reader, article_id, progress):
        if dry_run:
            result = reader.summary_request(article_id, max_length=max_length)
        else:
            result = reader.summarize(article_id, max_length=max_length, progress=progress)
    if as_json:
        say_json(result.as_json())
    elif isinstance(result, Summary):
        show_summary(result)
        show_notes(result.content_notes)
    else:
        say(f"endpoint: {result.endpoint}\nmodel: {result.model}\ninput_hash: {result.input_hash}")
        say(f"\n--- instructions ---\n{result.instructions}\n\n--- input ---\n{result.input}")
        notice(tr("Nothing was sent."))
