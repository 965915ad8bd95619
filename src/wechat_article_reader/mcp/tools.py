"""The six tools that answer in JSON. Their docstrings are what a model reads to choose among them."""

from typing import Annotated, Any

from fastmcp import Context, FastMCP
from fastmcp.tools import ToolResult
from pydantic import Field, TypeAdapter

from ..core.domain.port_values import Progress
from ..core.domain.results import Article, CropRegion, Export, Page, Result, Summary
from ..core.export.target import Caller
from ..core.read.json_page import DEFAULT_LISTED, MAX_LISTED, MAX_PAGE_CHARS, MIN_PAGE_CHARS
from ..core.reader import Reader
from ..core.summary.service import DEFAULT_LENGTH, MAX_LENGTH, MIN_LENGTH
from . import answers
from .budget import as_text, fitted, trimmed
from .calls import OR_AS_JSON, hints, run
from .lean_tools import Words

ArticleId = Annotated[str, Field(description="From ingest_article.")]
Revision = Annotated[str, Field(description="The reading_revision of the result that the cursor or image id is from.")]
TocLevel = Annotated[int, Field(ge=1, le=6, description="List headings down to this level; 2 is the top.")]
Limit = Annotated[int, Field(ge=1, le=MAX_LISTED, description="Fewer are listed if the result would be too large.")]
ListCursor = Annotated[int | None, Field(description="From the list's `next`.")]
IncludeImages = Annotated[bool, Field(description="Show the images, not only captions.")]


def add_reading_tools(server: FastMCP, reader: Reader, budget: int) -> None:
    def described(article_id: str, sections_limit: int, images_limit: int, **options: Any) -> dict[str, Any]:
        def make(shrink: int) -> Article:
            sections, images = max(sections_limit // shrink, 1), max(images_limit // shrink, 1)
            return reader.article(article_id, sections_limit=sections, images_limit=images, **options)

        return fitted(make, budget)

    @server.tool(output_schema=_schema(Article), annotations=hints(network=True))
    async def ingest_article(
        context: Context,
        url: Annotated[str, Field(description="An mp.weixin.qq.com article link. Local paths are not accepted.")],
        refresh: Annotated[bool, Field(description="Fetch again although it is cached.")] = False,
        toc_level: TocLevel = 2,
        sections_limit: Limit = DEFAULT_LISTED,
        images_limit: Limit = DEFAULT_LISTED,
    ) -> ToolResult:
        """Fetch and cache a WeChat article, and return its id, byline, outline and image list as JSON, but not its
        text: pass `next_read` to read_article for that. To just read an article, open_article costs less."""

        def work(progress: Progress) -> dict[str, Any]:
            article_id = reader.ingest(url, refresh=refresh, progress=progress).article_id
            return described(article_id, sections_limit, images_limit, toc_level=toc_level)

        return _result(await run(context, work))

    @server.tool(output_schema=_schema(Article), annotations=hints(read_only=True))
    async def get_cached_article(
        context: Context,
        article_id: ArticleId,
        toc_level: TocLevel = 2,
        sections_cursor: ListCursor = None,
        images_cursor: ListCursor = None,
        expected_reading_revision: Annotated[str | None, Field(description="Fail if the article has changed.")] = None,
        sections_limit: Limit = DEFAULT_LISTED,
        images_limit: Limit = DEFAULT_LISTED,
    ) -> ToolResult:
        """Call this for a deeper outline, or to continue a list of sections or images with its `next`. It returns what
        ingest_article does, from the cache only."""
        options = {
            "toc_level": toc_level,
            "sections_cursor": sections_cursor,
            "images_cursor": images_cursor,
            "expected_reading_revision": expected_reading_revision,
        }
        return _result(await run(context, lambda _: described(article_id, sections_limit, images_limit, **options)))

    @server.tool(output_schema=_schema(Page), annotations=hints(read_only=True))
    async def read_article(
        context: Context,
        article_id: ArticleId,
        expected_reading_revision: Revision,
        cursor: Annotated[int, Field(description="The block to start at; 0 is the start of the range.")] = 0,
        max_chars: Annotated[int, Field(ge=MIN_PAGE_CHARS, le=MAX_PAGE_CHARS)] = MAX_PAGE_CHARS,
        include_images: IncludeImages = False,
        section: Annotated[str | None, Field(description="A title from the outline, or a unique start of one.")] = None,
        section_start_cursor: Annotated[
            int | None, Field(description="A section's start_cursor, for equal titles.")
        ] = None,
    ) -> ToolResult:
        """Call this to read a cached article, or one section, as Markdown. Call it again with `next_read` until that
        is null: only then have you read it all."""

        def make(shrink: int) -> Page:
            return reader.read(
                article_id,
                expected_reading_revision=expected_reading_revision,
                cursor=cursor,
                max_chars=max_chars,
                include_images=include_images,
                section=section,
                section_start_cursor=section_start_cursor,
                shrink=shrink,
            )

        return _result(await run(context, lambda _: fitted(make, budget)))

    # It has no output schema: that would demand structured content, beside which some clients drop the image.
    @server.tool(output_schema=None, annotations=hints(network=True))
    async def read_article_image(
        context: Context,
        article_id: ArticleId,
        image_id: Annotated[str, Field(description="From the article's image list.")],
        expected_reading_revision: Revision,
        download_image: Annotated[bool, Field(description="Download the image if it is not cached.")] = False,
        send_to_model: Annotated[bool, Field(description="Return the pixels, not only metadata.")] = False,
        crop_region: Annotated[
            CropRegion | None, OR_AS_JSON, Field(description="For a still image, with send_to_model.")
        ] = None,
    ) -> ToolResult:
        """Call this with download_image and send_to_model to see an image whose content matters. For a very tall one,
        the metadata lists `slices`: pass each as crop_region to read it legibly."""
        options: dict[str, Any] = {
            "expected_reading_revision": expected_reading_revision,
            "download_image": download_image,
            "send_to_model": send_to_model,
            "crop_region": crop_region,
        }
        picture = await run(context, lambda progress: reader.image(article_id, image_id, progress=progress, **options))
        if picture.data is None:
            return _result(picture.as_json())
        return ToolResult(
            [answers.text(as_text(picture.as_json())), answers.image(picture.data, str(picture.media_type))]
        )


def add_output_tools(server: FastMCP, reader: Reader, budget: int, caller: Caller, *, lean: bool) -> None:
    """The two that the lean set has too. There they state no output schema, which would be half of the tool list."""
    name = Field(description=None if lean else "From ingest_article.")

    @server.tool(output_schema=None if lean else _schema(Export), annotations=hints(network=True, replaces=True))
    async def export_article(
        context: Context,
        article_id: Annotated[Words, name],
        path: Annotated[
            str,
            Field(description="A file or existing folder, absolute or in the export folder."),
        ],
        include_images: IncludeImages = False,
        download_images: Annotated[bool, Field(description="Download them, so that the file works offline.")] = False,
    ) -> ToolResult:
        """Write one cached article to .md, .html, .docx, .epub or .pdf. It replaces only its unedited files."""
        options: dict[str, Any] = {
            "include_images": include_images,
            "download_images": download_images,
            "caller": caller,
        }
        export = await run(context, lambda progress: reader.export(article_id, path, progress=progress, **options))
        return _result(export.as_json())

    @server.tool(output_schema=None if lean else _schema(Summary), annotations=hints(network=True))
    async def summarize_article(
        context: Context,
        article_id: Annotated[Words, name],
        max_length: Annotated[int, Field(ge=MIN_LENGTH, le=MAX_LENGTH, description="In characters.")] = DEFAULT_LENGTH,
    ) -> ToolResult:
        """Only if the user wants DeepSeek's summary: sends the text there, at a cost. Its quotes are checked."""

        def work(progress: Progress) -> dict[str, Any]:
            summary = reader.summarize(article_id, max_length=max_length, progress=progress)
            return fitted(lambda shrink: trimmed(summary, shrink), budget)

        return _result(await run(context, work))


def _schema(result: type[Result]) -> dict[str, Any]:
    return TypeAdapter(result).json_schema()


def _result(value: dict[str, Any]) -> ToolResult:
    return ToolResult([answers.text(as_text(value))], structured_content=value)
