"""The albums that the user has added. Each is kept as WeChat last listed it."""

from pathlib import Path

from ..core.domain.errors import InvalidArgument
from ..core.domain.link import derive_id
from ..core.domain.messages import tr
from ..core.domain.results import Album
from . import state


class SeriesStore:
    """A file for each, so that two servers never overwrite one another's."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder / "series"

    def all(self) -> list[Album]:
        albums = (state.load(path, Album) for path in self._folder.glob("*.json"))
        return sorted(filter(None, albums), key=lambda album: (album.title or "", album.id))

    def find(self, series: str) -> Album | None:
        return state.load(self._path(series), Album)

    def get(self, series: str) -> Album:
        if album := self.find(series):
            return album
        raise InvalidArgument(tr("This series is not on the page. Paste its link in the library to add it."))

    def keep(self, album: Album) -> None:
        state.save(self._path(album.id), Album, album)

    def remove(self, series: str) -> None:
        state.remove(self._path(series))

    def _path(self, series: str) -> Path:
        return self._folder / f"{derive_id(series)}.json"
