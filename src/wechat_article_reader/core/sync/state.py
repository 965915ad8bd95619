"""A folder's state. It is a file in the folder, so it moves with the notes and outlives the cache."""

import json
import time
from dataclasses import asdict, dataclass, field
from typing import Any, TypeVar

from ..domain.errors import InvalidFile
from ..domain.link import album_link
from ..domain.messages import tr
from ..domain.results import FolderOptions, FollowedAlbum
from ..export.replaced import STATE_FILE
from .folder import Folder

T = TypeVar("T")
_FORMAT = 1
_OPTIONS = "options"
_ALWAYS_STORED = ("name", "attachments", "tags")
_ALBUM_DETAILS = ("title", "since", "until", "match", "items")


@dataclass
class NoteState:
    """An article that has or had a note here."""

    path: str
    title: str | None = None
    revision: str = ""
    written: set[str] = field(default_factory=set)
    """A hash of each body, front-matter value and tag that this program wrote. All else is the user's."""
    links: str = ""
    """The folder in the picture links, as they were last written."""
    settled: str = ""
    """A hash of the note and the article when they were last compared. While it holds, no conversion is needed."""


@dataclass
class FolderState:
    options: FolderOptions = field(default_factory=FolderOptions)
    albums: dict[str, FollowedAlbum] = field(default_factory=dict)
    changed: dict[str, float] = field(default_factory=dict)
    """When the options, and each album by its id, were last changed. Of two copies of the state, the later counts."""
    gone: list[str] = field(default_factory=list)
    """Articles of its albums that were gone before they were ever fetched. Only a refresh asks for them again."""
    picture_folders: set[str] = field(default_factory=set)
    """Where notes have had their pictures. Nothing is removed anywhere else."""
    articles: dict[str, NoteState] = field(default_factory=dict)

    def set_options(self, options: FolderOptions) -> None:
        if options != self.options:
            self.options = options
            self._stamp(_OPTIONS)

    def follow(self, album: FollowedAlbum) -> None:
        if album != self.albums.get(album.id):
            self.albums[album.id] = album
            self._stamp(album.id)

    def unfollow(self, album_id: str) -> None:
        del self.albums[album_id]
        self._stamp(album_id)

    def merge(self, other: "FolderState") -> None:
        """Add what another copy of the state knows: the index, or the file as another computer has changed it."""
        later = {key: moment for key, moment in other.changed.items() if moment > self.changed.get(key, 0)}
        self.options = other.options if _OPTIONS in later else self.options
        self.albums = {key: each for key, each in self.albums.items() if key in other.albums or key not in later}
        self.albums |= {key: each for key, each in other.albums.items() if key in later or key not in self.changed}
        self.changed |= later
        self.gone += [key for key in other.gone if key not in self.gone]
        self.picture_folders |= other.picture_folders
        for article_id, theirs in other.articles.items():
            own = self.articles.setdefault(article_id, theirs)
            if not theirs.written < own.written:  # else ours is the one that has written since
                own.path, own.title, own.revision, own.links = theirs.path, theirs.title, theirs.revision, theirs.links
            own.written |= theirs.written

    def _stamp(self, key: str) -> None:
        self.changed[key] = round(max(time.time(), self.changed.get(key, 0) + 0.001), 3)  # another clock may be fast


class StateFile:
    """The file is written only when the state has changed."""

    def __init__(self, folder: Folder) -> None:
        self._folder, self._where = folder, str(folder.root / STATE_FILE)
        self._on_disk = folder.read(STATE_FILE)
        self.exists = self._on_disk is not None
        self.state = load_state(self._on_disk, self._where)
        self._saved = _encoded(self.state)

    def save(self) -> None:
        while (data := _encoded(self.state)) != self._saved:
            if self._folder.write(STATE_FILE, self._on_disk, data):
                self._on_disk = self._saved = data
            elif (present := self._folder.read(STATE_FILE)) == self._on_disk:  # the name is a folder's
                raise InvalidFile(tr("{path} is no file. Move it away.", path=self._where))
            else:  # a cloud drive has brought another computer's, which no lock of ours holds off
                self._on_disk = present
                self.state.merge(load_state(present, self._where))


def load_state(data: bytes | None, where: str) -> FolderState:
    if data is None:
        return FolderState()
    try:
        if (stored := json.loads(data))["format"] > _FORMAT:
            raise too_new(where)
        return from_json(stored)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise InvalidFile(
            tr(
                "{path} is damaged. Restore it, or delete it: no note is harmed, but a folder without an index forgets "
                "its options, its albums and which notes you removed.",
                path=where,
            )
        ) from error


def too_new(where: str) -> InvalidFile:
    return InvalidFile(tr("{path} was written by a newer version of this program. Upgrade it.", path=where))


def from_json(stored: dict[str, Any]) -> FolderState:
    """Read what `as_json` gives. Raises a built-in error for any other shape."""
    defaults, details = asdict(FolderOptions()) | {"look": ""}, stored.get("album_details", {})
    options: dict[str, Any] = {
        key: _of(type(default), stored[key]) for key, default in defaults.items() if key in stored
    }
    options["tags"] = [_of(str, tag) for tag in stored["tags"]]
    albums = {}
    for link in filter(None, (album_link(_of(str, url)) for url in stored["albums"])):
        given = {key: _of(str, value) for key, value in details.get(link.id, {}).items()}
        albums[link.id] = FollowedAlbum(id=link.id, url=link.url, **given)
    return FolderState(
        FolderOptions(**options),
        albums,
        {key: float(moment) for key, moment in stored.get("changed", {}).items()},
        [_of(str, key) for key in stored["gone"]],
        {_of(str, path) for path in stored["picture_folders"]},
        {
            article_id: NoteState(**each | {"path": _of(str, each["path"]), "written": set(each["written"].split())})
            for article_id, each in stored["articles"].items()
        },
    )


def as_json(state: FolderState) -> dict[str, Any]:
    """Return the file's content. A key that the first release did not have is left out until it is needed."""
    defaults, options = vars(FolderOptions()), vars(state.options)
    details = {
        album.id: {key: value for key in _ALBUM_DETAILS if (value := getattr(album, key))}
        for album in state.albums.values()
    }
    added = {"album_details": {key: each for key, each in details.items() if each}, "changed": state.changed}
    return {
        "format": _FORMAT,
        **{key: value for key, value in options.items() if key in _ALWAYS_STORED or value != defaults[key]},
        "albums": [album.url for album in state.albums.values()],
        **{key: value for key, value in added.items() if value},
        "gone": state.gone,
        "picture_folders": sorted(state.picture_folders),
        "articles": {
            article_id: vars(note) | {"written": " ".join(sorted(note.written))}
            for article_id, note in sorted(state.articles.items())
        },
    }


def _encoded(state: FolderState) -> bytes:
    """Return the file's bytes, sorted and indented so that a folder kept in git shows small changes."""
    return (json.dumps(as_json(state), ensure_ascii=False, indent=1) + "\n").encode(errors="backslashreplace")


def _of(kind: type[T], value: object) -> T:
    if not isinstance(value, kind):
        raise TypeError(value)
    return value
