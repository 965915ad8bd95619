"""Which articles a caller wants, and what it is given for each."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

from ..domain.errors import ReaderError
from ..domain.filters import Filters
from ..domain.link import album_link
from ..domain.messages import tr, tr_n
from ..domain.results import Album, Article, Note


@dataclass(frozen=True, slots=True)
class Selection:
    sources: Sequence[str | Album] = ()
    """Links, albums, ids, saved pages and folders of them, in order. A listed `Album` costs no request."""
    _: KW_ONLY
    all: bool = False
    """Also every cached article, in order of publication."""
    filter: str = ""
    """Also the cached articles with these words in their title, account or author."""
    album: bool = False
    """Each article stands for its whole album."""
    since: str | None = None
    until: str | None = None
    match: str | None = None
    items: str | None = None
    refresh: bool = False
    keep_original: bool = False
    single: bool = False
    """Its one source must be an article: an album or a folder is refused."""
    local_files: bool = True
    """False for a caller who may not read this machine's files."""

    @property
    def filters(self) -> Filters:
        return Filters.parse(self.since, self.until, self.match, self.items)

    @property
    def names_many(self) -> bool:
        """Whether it plainly stands for more than one article. A folder or an album's saved page shows that later."""
        many = self.all or self.album or self.filter or len(self.sources) != 1 or is_album(self.sources[0])
        return bool(many) and not self.single


@dataclass(frozen=True, slots=True)
class Chosen:
    """One article of a selection, with its `article` or an `error`. One that was skipped has neither."""

    source: str
    title: str | None = None
    """As its album or the cache lists it."""
    album: Album | None = None
    """Whole, also where the selection takes a part."""
    position: int | None = None
    named: bool = False
    """The caller named this very article, and not an album or the cache."""
    article: Article | None = None
    error: ReaderError | None = None


def is_album(source: str | Album) -> bool:
    return isinstance(source, Album) or album_link(source) is not None


def unlisted_note(album: Album) -> list[Note]:
    listed = len(album.items) + album.outside + album.undated
    words = tr(
        "WeChat lists only {listed} of the {stated} articles of {title}. The others may be deleted or hidden.",
        title=album.title or album.url,
        listed=listed,
        stated=listed + album.unlisted,
    )
    return [Note("album_incomplete", words)] if album.unlisted else []


def album_notes(album: Album) -> list[Note]:
    return unlisted_note(album) + left_out_notes(album.outside, album.undated)


def left_out_notes(outside: int, undated: int) -> list[Note]:
    words = {
        "outside_selection": outside
        and tr_n("{count} article is outside the selection.", "{count} articles are outside the selection.", outside),
        "undated": undated
        and tr_n("{count} undated article was left out.", "{count} undated articles were left out.", undated),
    }
    return [Note(code, message) for code, message in words.items() if isinstance(message, str)]
