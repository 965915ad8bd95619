"""Describe a cached article, and read it a page at a time."""

from contextlib import suppress
from dataclasses import asdict, dataclass, replace

from ..domain.errors import InvalidArgument, InvalidCursor, ReadingChanged, ReadingError, next_call, require_range
from ..domain.messages import tr
from ..domain.metadata import timestamp
from ..domain.results import Arguments, Article, ImagesPage, Page, RevisionRef, SectionsPage
from ..domain.text import quoted
from ..projection.export_text import page_header
from ..projection.notes import images_note
from ..projection.page_breaks import page_end
from .library import Opened

MIN_PAGE_CHARS, MAX_PAGE_CHARS = 1_000, 20_000
DEFAULT_LISTED, MAX_LISTED = 20, 5_000


@dataclass(frozen=True, slots=True)
class Lists:
    """Which parts of an article's two lists to give."""

    toc_level: int = 2
    sections_cursor: int | None = None
    images_cursor: int | None = None
    sections_limit: int = DEFAULT_LISTED
    images_limit: int = DEFAULT_LISTED

    def __post_init__(self) -> None:
        require_range("toc_level", self.toc_level, 1, 6)
        require_range("sections_limit", self.sections_limit, 1, MAX_LISTED)
        require_range("images_limit", self.images_limit, 1, MAX_LISTED)


@dataclass(frozen=True, slots=True)
class Reading:
    cursor: int = 0
    max_chars: int = MAX_PAGE_CHARS
    include_images: bool = False
    section: str | None = None
    section_start_cursor: int | None = None

    def __post_init__(self) -> None:
        require_range("max_chars", self.max_chars, MIN_PAGE_CHARS, MAX_PAGE_CHARS)


def require_unchanged(opened: Opened, expected: str | None, recovery: Arguments | None = None) -> None:
    """`expected` is a reading revision. Without a `recovery`, the way on is to look at the article again."""
    if expected is not None and expected != opened.reading_revision:
        raise ReadingChanged(
            tr(
                "The article is now at {current}, not {expected}, so earlier cursors and image ids no longer hold. "
                "Start again with the new revision.",
                current=opened.reading_revision,
                expected=quoted(expected),
            ),
            recovery or next_call("get_cached_article", article_id=opened.record.article_id),
        )


def describe(opened: Opened, revisions: list[RevisionRef], lists: Lists) -> Article:
    record, projection = opened.record, opened.content.projection
    sections = opened.content.outline.down_to(lists.toc_level)
    first = _list_cursor("sections_cursor", lists.sections_cursor, len(sections))
    end = first + lists.sections_limit
    more = _arguments(opened, replace(lists, sections_cursor=end, images_cursor=None)) if end < len(sections) else None
    first_image = _list_cursor("images_cursor", lists.images_cursor, len(projection.images))
    return Article(
        **opened.identity(*images_note(len(projection.images), shown=False, scope="article")),
        **vars(opened.metadata),
        url=record.url,
        gone=record.gone,
        reading_revision=opened.reading_revision,
        word_count=projection.words,
        block_count=len(projection.blocks),
        image_count=len(projection.images),
        first_cached_at=timestamp(record.first_cached_at),
        fetched_at=timestamp(record.fetched_at),
        revisions=revisions,
        sections_page=SectionsPage(sections[first:end], len(sections), more),
        images_page=_images(opened, range(len(projection.images)), first_image, lists),
        next_read=_arguments(opened, Reading()),
    )


def read(opened: Opened, expected: str | None, reading: Reading, shrink: float = 1) -> Page:
    """`shrink` divides the page and its lists for a front with a byte budget, and leaves `next_read` as asked."""
    projection, outline = opened.content.projection, opened.content.outline
    if expected not in (None, opened.reading_revision):
        require_unchanged(opened, expected, _restart(opened, reading))
    section = outline.select(reading.section, reading.section_start_cursor)
    first, stop = (section.start_cursor, section.end_cursor) if section else (0, len(projection.blocks))
    start = reading.cursor or first
    if reading.cursor and not first <= start < stop:
        raise InvalidCursor(
            tr(
                "Cursor {cursor} is outside the text, which is {first} to {last}.",
                cursor=start,
                first=first,
                last=stop - 1,
            ),
            next_call("read_article", **_arguments(opened, replace(reading, cursor=0))),
        )
    if reading.cursor and expected is None:
        raise InvalidArgument(tr("A cursor holds only with the reading revision that it came with. Give that too."))
    header = "" if start else page_header(opened.metadata)
    room = int(reading.max_chars / shrink) - (len(header) + 2 if header else 0)
    end = page_end(projection, start, stop, room, reading.include_images) if start < stop else stop
    markdown = "\n\n".join(filter(None, (header, projection.markdown(start, end, reading.include_images))))
    images, sections = projection.image_indexes(start, end), outline.touching(start, end)
    listed = max(int(DEFAULT_LISTED / shrink), 1)
    following = replace(reading, cursor=end, section_start_cursor=first if section else None)
    return Page(
        **opened.identity(*images_note(len(images), shown=reading.include_images, scope="page")),
        reading_revision=opened.reading_revision,
        cursor=start,
        next_cursor=end if end < stop else None,
        has_more=end < stop,
        end_of_article=end == len(projection.blocks),
        next_read=_arguments(opened, following) if end < stop else None,
        content_markdown=markdown,
        chars=len(markdown),
        word_count=sum(block.words for block in projection.blocks[start:end]),
        block_count=end - start,
        section_title=section.title if section else None,
        section_end_cursor=stop if section else None,
        sections_in_page=sections[:listed],
        omitted_sections=len(sections[listed:]),
        images=_images(opened, images, images.start, Lists(images_limit=listed)),
        image_count=len(images),
        omitted_images=0 if reading.include_images else len(images),
    )


def _restart(opened: Opened, reading: Reading) -> Arguments:
    """The same read from its start. A section is kept only if its title still names one."""
    fresh = replace(reading, cursor=0, section=None, section_start_cursor=None)
    with suppress(ReadingError):
        opened.content.outline.select(reading.section, None)
        fresh = replace(fresh, section=reading.section)
    return next_call("read_article", **_arguments(opened, fresh))


def _images(opened: Opened, among: range, first: int, lists: Lists) -> ImagesPage:
    end = min(first + lists.images_limit, among.stop)
    more = _arguments(opened, replace(lists, images_cursor=end, sections_cursor=None)) if end < among.stop else None
    return ImagesPage(opened.content.projection.images[first:end], len(among), more)


def _arguments(opened: Opened, options: Lists | Reading) -> Arguments:
    given = {name: value for name, value in asdict(options).items() if value is not None}
    return {"article_id": opened.record.article_id, "expected_reading_revision": opened.reading_revision, **given}


def _list_cursor(name: str, cursor: int | None, total: int) -> int:
    if cursor and not 0 < cursor <= total:
        raise InvalidCursor(
            tr("{name} {cursor} is outside the list, whose length is {total}.", name=name, cursor=cursor, total=total)
        )
    return cursor or 0
