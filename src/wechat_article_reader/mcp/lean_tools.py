"""The four tools that answer in plain text, once. Their docstrings are what a model reads to choose among them."""

from typing import Annotated

from fastmcp import Context, FastMCP
from fastmcp.tools import ToolResult
from pydantic import BeforeValidator, Field

from ..core.domain.port_values import Progress
from ..core.reader import Reader
from . import answers
from .budget import ENVELOPE_BYTES
from .calls import OR_AS_JSON, hints, run

NAMES = ("open_article", "find_in_article", "view_images", "list_articles")
MAX_LISTED = 200

# Some clients send text that looks like a number, such as a year or an id of digits, as a number.
Words = Annotated[str, Field(coerce_numbers_to_str=True)]
Numbers = Annotated[list[int], BeforeValidator(lambda given: [given] if isinstance(given, int) else given), OR_AS_JSON]


def add_lean_tools(server: FastMCP, reader: Reader, budget: int) -> None:
    # The budget is for results that come twice. These come once, and Codex cuts the middle out of more than 40 KB.
    room = budget // 2 - ENVELOPE_BYTES

    @server.tool(output_schema=None, annotations=hints(network=True))
    async def open_article(
        context: Context,
        source: Annotated[Words, Field(description="An mp.weixin.qq.com link, or an id.")],
        section: Annotated[Words | None, Field(description="A heading, or part of one: read only that.")] = None,
        resume: Annotated[str | None, Field(description="From a `next:` line or a hit.")] = None,
        refresh: Annotated[bool, Field(description="Fetch again although it is cached.")] = False,
    ) -> ToolResult:
        """Read a WeChat article as Markdown. Call this first. The last line is `end`, or `next:` and the arguments
        that give the rest."""

        def work(progress: Progress) -> str:
            page = reader.open(
                source, section=section, resume=resume, refresh=refresh, max_bytes=room, progress=progress
            )
            return f"{page.text}\n\n{answers.last_line(page.next)}"

        return ToolResult([answers.text(await run(context, work))])

    @server.tool(output_schema=None, annotations=hints(read_only=True))
    async def find_in_article(
        context: Context,
        source: Annotated[Words, Field(description="The id or link of a cached article.")],
        text: Annotated[Words, Field(description="One name or phrase.")],
    ) -> ToolResult:
        """Find where words stand in an article, or check a quote. Case, width, spaces and Markdown are ignored."""

        def work(_: Progress) -> str:
            found = reader.find(source, text, limit=answers.MAX_HITS)
            return answers.hits(found, reader.short_id(found.article_id))

        return ToolResult([answers.text(await run(context, work))])

    @server.tool(output_schema=None, annotations=hints(network=True))
    async def view_images(
        context: Context,
        source: Words,
        numbers: Annotated[Numbers, Field(description="Each N of [图 N] to see.")],
        part: Annotated[int, Field(description="The part of the first picture to start at.")] = 1,
    ) -> ToolResult:
        """See the pictures that the text marks as [图 N]. Tall ones come in parts; `next:` gives the rest."""

        def work(progress: Progress) -> ToolResult:
            gallery = reader.view_images(source, numbers, part=part, progress=progress)
            failures = [view.failure for view in gallery.views if view.failure]
            if len(failures) == len(gallery.views) and not gallery.next:
                raise failures[0]
            return ToolResult(answers.pictures(gallery))

        return await run(context, work)

    @server.tool(output_schema=None, annotations=hints(read_only=True))
    async def list_articles(
        context: Context,
        filter: Annotated[Words, Field(description="Words of the title, account or author.")] = "",
        limit: int = 20,
        offset: int = 0,
    ) -> ToolResult:
        """List the cached articles with their ids, the latest fetched first."""

        def work(_: Progress) -> str:
            listing = reader.articles(filter=filter, limit=min(limit, MAX_LISTED), offset=offset)
            items = {reader.short_id(item.article_id): item for item in listing.items}
            return answers.articles(items, listing.total, {"filter": filter, "limit": limit, "offset": offset}, room)

        return ToolResult([answers.text(await run(context, work))])
