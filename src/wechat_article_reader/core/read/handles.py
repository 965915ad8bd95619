"""The short names by which an agent asks for an article, and for a place in it."""

import hashlib
import re
from contextlib import suppress

from ..domain.errors import ArticleAmbiguous, ArticleNotFound, InvalidCursor, ReadingChanged, next_call
from ..domain.link import parse_link
from ..domain.messages import tr
from ..domain.text import quoted
from .library import Library, Opened, looks_like_id

SHORT_ID_CHARS = 8
_RESUME = re.compile(r"([0-9a-f]{6})-([0-9]{1,9})(?:-([0-9]{1,9}))?")


def cached(library: Library, source: str, revision: str | None = None) -> Opened:
    """Open the cached article that has this id or link."""
    return library.open(cached_name(library, source), revision)


def cached_name(library: Library, source: str) -> str:
    """Return the id under which to look up a source, which must be cached if it is a link."""
    if looks_like_id(source):
        return source
    link = parse_link(source)
    if not library.resolve(link.key):
        raise ArticleNotFound(tr("This link has not been fetched yet."), next_call("open_article", source=link.url))
    return link.key


def short_id(library: Library, article_id: str) -> str:
    """The start of the id, or all of it where another article's starts alike."""
    with suppress(ArticleAmbiguous):
        library.resolve(article_id[:SHORT_ID_CHARS])
        return article_id[:SHORT_ID_CHARS]
    return article_id


def resume_at(reading_revision: str, cursor: int, section_start: int | None = None) -> str:
    """`3fa85f-12` is block 12 of that revision. `3fa85f-12-9` also stops at the end of the section that starts at 9."""
    return f"{_stamp(reading_revision)}-{cursor}" + ("" if section_start is None else f"-{section_start}")


def resume_point(opened: Opened, resume: str, source: str) -> tuple[int, int | None]:
    """The cursor and the section's start that `resume` holds."""
    anew = next_call("open_article", source=source)
    if not (found := _RESUME.fullmatch(resume.strip())):
        raise InvalidCursor(tr("{resume} is no value of resume. Copy one exactly.", resume=quoted(resume)), anew)
    if found[1] != _stamp(opened.reading_revision):
        raise ReadingChanged(tr("The article has changed since that page was read. Start again."), anew)
    return int(found[2]), int(found[3]) if found[3] else None


def _stamp(reading_revision: str) -> str:
    return hashlib.sha256(reading_revision.encode()).hexdigest()[:6]
