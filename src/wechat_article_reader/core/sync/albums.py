"""The albums that a folder follows: their filters, and where each article stands in them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from ..domain.errors import InvalidArgument, ReaderError
from ..domain.filters import Filters
from ..domain.link import album_link, link_or_none
from ..domain.messages import tr
from ..domain.port_values import Progress
from ..domain.results import Album, Failed, FollowedAlbum
from ..domain.text import quoted
from ..ingest.batch import Batch
from ..ingest.selection import Selection
from ..ports import ArticleStore
from .index import Chapter
from .state import FolderState

FILTERS = ("since", "until", "match", "items")


def followed_as(state: FolderState, album: Album, asked: Selection) -> FollowedAlbum:
    """Return the album with the filters that were given and, for the others, those that the folder remembers."""
    given = {name: value.strip() for name in FILTERS if (value := getattr(asked, name)) is not None}
    before = state.albums.get(album.id) or FollowedAlbum(id=album.id, url=album.url)
    filters_of(chosen := replace(before, title=album.title, **given))  # together they may contradict each other
    return chosen


def filters_of(album: FollowedAlbum) -> Filters:
    return Filters.parse(album.since, album.until, album.match, album.items)


def find_followed(state: FolderState, name: str) -> str:
    """Return the id of the followed album that has this link, id or title."""
    wanted = link.id if (link := album_link(name)) else name.strip()
    found = [album.id for album in state.albums.values() if wanted in (album.id, album.title)]
    if len(found) != 1:
        known = ", ".join(quoted(album.title or album.id) + f" ({album.id})" for album in state.albums.values())
        words = tr(
            "{name} is not one album that this folder follows. It follows: {known}",
            name=quoted(name),
            known=known or "-",
        )
        raise InvalidArgument(words)
    return found[0]


@dataclass(frozen=True, slots=True)
class Listings:
    """Lists each album once in a run. It joins `batch.albums` only when the run takes its articles."""

    state: FolderState
    articles: ArticleStore
    batch: Batch
    report: Callable[[Failed], None]
    progress: Progress
    places: dict[str, tuple[Album, int]] = field(default_factory=dict)
    """The album and position of each article, as far as `list_first` has found them."""
    _listed: dict[str, Album | None] = field(default_factory=dict)

    def get(self, url: str) -> Album | None:
        """Return the album, or report why it cannot be listed."""
        key = link.id if (link := album_link(url)) else url
        if key not in self._listed:
            try:
                self._listed[key] = self.batch.albums.pop(self.batch.album(url, progress=self.progress).id)
            except ReaderError as error:
                self._listed[key] = None
                self.report(Failed(input=url, error=error))
        return self._listed[key]

    def list_first(self, asked: Selection) -> Selection:
        """List the albums first, so that an article which is named by itself gets its album's name and position."""
        sources = [self.get(each) if isinstance(each, str) and album_link(each) else each for each in asked.sources]
        for followed in self.state.albums.values():
            self.get(followed.url)
        for album in filter(None, self._listed.values()):
            for position, _, name in self._chapters(album):
                self.places.setdefault(name, (album, position))
        return replace(asked, sources=[each for each in sources if each is not None])

    def chapters(self) -> dict[str, list[Chapter]]:
        """Return the chosen articles of each followed album that the run has taken."""
        taken = ((album, self.batch.albums.get(key)) for key, album in self.state.albums.items())
        return {own.id: [*self._chapters(filters_of(own).narrow(album))] for own, album in taken if album}

    def _chapters(self, album: Album) -> Iterator[Chapter]:
        for item in album.items:
            key = link.key if (link := link_or_none(item.url)) else ""
            yield item.position, item.title, self.articles.resolve(key) or key
