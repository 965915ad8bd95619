"""The six tools that answer in plain text, once. Their docstrings are what a model reads to choose among them."""

from typing import Annotated, Any

from fastmcp import Context, FastMCP
from fastmcp.tools import ToolResult
from pydantic import BeforeValidator, Field

from ..core.domain.errors import require_range
from ..core.domain.port_values import Progress
from ..core.domain.results import Done, Export, Failed, Look
from ..core.export.options import ExportOptions, Images
from ..core.export.target import Caller, Target
from ..core.ingest.selection import Selection
from ..core.reader import Reader
from . import answers
from .budget import ENVELOPE_BYTES
from .calls import OR_AS_JSON, hints, run

NAMES = ("open_article", "find_in_article", "view_images", "list_articles", "compare_revisions", "save_articles")
MAX_LISTED = 200

# Some clients send text that looks like a number, such as a year or an id of digits, as a number.
Words = Annotated[str, Field(coerce_numbers_to_str=True)]
Numbers = Annotated[list[int], BeforeValidator(lambda given: [given] if isinstance(given, int) else given), OR_AS_JSON]


def _only_type(schema: dict[str, Any]) -> None:
    """Leave `null` out of an optional argument's type, to keep the tool list short. It is still accepted."""
    schema |= schema.pop("anyOf")[0]


Short = Field(json_schema_extra=_only_type)
MaybeWords = Annotated[Words | None, Short]
Sources = Annotated[
    list[Words], BeforeValidator(lambda given: given if isinstance(given, list) else [given]), OR_AS_JSON
]


def add_lean_tools(server: FastMCP, reader: Reader, budget: int, caller: Caller) -> None:
    # The budget is for results that come twice. These come once, and Codex cuts the middle out of more than 40 KB.
    room = budget // 2 - ENVELOPE_BYTES

    @server.tool(output_schema=None, annotations=hints(read_only=True, network=True))
    async def open_article(
        context: Context,
        source: Annotated[Words, Field(description="An mp.weixin.qq.com link, or an id.")],
        section: Annotated[Words | None, Field(description="Read only under this heading.")] = None,
        resume: Annotated[str | None, Field(description="From a `next:` line or a hit.")] = None,
        refresh: bool = False,
        revision: MaybeWords = None,
    ) -> ToolResult:
        """Read a WeChat article as Markdown, or list an album. Ends with `end`, or `next:` and the next arguments."""

        def work(progress: Progress) -> str:
            page = reader.open(
                source,
                section=section,
                resume=resume,
                refresh=refresh,
                revision=revision,
                max_bytes=room,
                progress=progress,
            )
            return f"{page.text}\n\n{answers.last_line(page.next)}"

        return ToolResult([answers.text(await run(context, work))])

    @server.tool(output_schema=None, annotations=hints(read_only=True))
    async def find_in_article(
        context: Context,
        source: Words,
        text: Words,
    ) -> ToolResult:
        """Find one phrase in a cached article, or check a quote."""

        def work(_: Progress) -> str:
            found = reader.find(source, text, limit=answers.MAX_HITS)
            return answers.hits(found, reader.short_id(found.article_id))

        return ToolResult([answers.text(await run(context, work))])

    @server.tool(output_schema=None, annotations=hints(read_only=True, network=True))
    async def view_images(
        context: Context,
        source: Words,
        numbers: Numbers,
        part: int = 1,
    ) -> ToolResult:
        """See the pictures marked [图 N], by each N. Tall ones come in parts; `next:` gives the rest."""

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

    @server.tool(output_schema=None, annotations=hints(read_only=True))
    async def compare_revisions(
        context: Context, source: Words, earlier: MaybeWords = None, later: MaybeWords = None
    ) -> ToolResult:
        """List a cached article's revisions, and what its author changed."""

        def work(_: Progress) -> str:
            history = reader.history(source)
            diff = reader.diff(history.article_id, from_revision=earlier or None, to_revision=later or None)
            return answers.changes(history, diff, room)

        return ToolResult([answers.text(await run(context, work))])

    @server.tool(output_schema=None, annotations=hints(network=True, replaces=True))
    async def save_articles(
        context: Context,
        sources: Sources,
        path: Annotated[str, Field(description="A folder for notes, or one .docx .epub .pdf .html .xlsx .csv file.")],
        since: MaybeWords = None,
        until: MaybeWords = None,
        match: MaybeWords = None,
        items: MaybeWords = None,
        look: Annotated[Look | None, Short] = None,
        media: Annotated[bool | None, Short] = None,
    ) -> ToolResult:
        """Save links, ids and albums with their pictures. since, until: 2025-03. match: title words. items: 1-10,15."""

        def work(progress: Progress) -> str:
            require_range("the number of sources", len(sources), 1)
            selection = Selection(sources, since=since, until=until, match=match, items=items, local_files=False)
            images: Images = "embedded" if reader.file_format(path, caller=caller) == "html" else "local"
            options, files = ExportOptions(images=images, look=look, media=media), list[Export]()

            def keep(line: Done | Failed) -> None:
                files.extend([line.export] if isinstance(line, Done) and line.export else [])

            result = reader.run(
                selection, options, Target(path, new_folder=True, caller=caller), report=keep, progress=progress
            )
            return answers.saved(result, files, room)

        return ToolResult([answers.text(await run(context, work))])
