"""What a folder remembers. It is a file in the folder, so it moves with the notes and outlives the cache."""

import json
from dataclasses import dataclass, field

from ..domain.errors import InvalidFile
from ..domain.messages import tr
from .folder import Folder
from .name_template import DEFAULT_NAME

HOME = ".wechat-article-reader"
MEMORY_FILE = f"{HOME}/sync.json"
_FORMAT = 1


@dataclass
class Known:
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
class Memory:
    name: str = DEFAULT_NAME
    attachments: str = ""
    tags: list[str] = field(default_factory=list)
    albums: list[str] = field(default_factory=list)
    gone: list[str] = field(default_factory=list)
    """Articles of its albums that were gone before they were ever fetched. Only a refresh asks for them again."""
    picture_folders: set[str] = field(default_factory=set)
    """Where notes have had their pictures. Nothing is removed anywhere else."""
    articles: dict[str, Known] = field(default_factory=dict)


class MemoryFile:
    """The file is written only when the memory has changed."""

    def __init__(self, folder: Folder) -> None:
        self._folder, self._where = folder, str(folder.root / MEMORY_FILE)
        self._on_disk = folder.read(MEMORY_FILE)
        self.memory = load_memory(self._on_disk, self._where)
        self._saved = _dump(self.memory)

    def save(self) -> None:
        while (data := _dump(self.memory)) != self._saved:
            if self._folder.write(MEMORY_FILE, self._on_disk, data):
                self._on_disk = self._saved = data
            else:
                self._take_in_another_run()

    def _take_in_another_run(self) -> None:
        if (present := self._folder.read(MEMORY_FILE)) == self._on_disk:  # the name is a folder's
            raise InvalidFile(tr("{path} is no file. Move it away.", path=self._where))
        other, self._on_disk = load_memory(present, self._where), present
        self.memory.albums += [url for url in other.albums if url not in self.memory.albums]
        self.memory.picture_folders |= other.picture_folders
        for article_id, known in other.articles.items():
            self.memory.articles.setdefault(article_id, known).written |= known.written


def load_memory(data: bytes | None, where: str) -> Memory:
    if data is None:
        return Memory()
    try:
        stored = json.loads(data)
        if stored["format"] > _FORMAT:
            raise InvalidFile(tr("{path} was written by a newer version of this program. Upgrade it.", path=where))
        articles = {
            article_id: Known(**each | {"path": _text(each["path"]), "written": set(each["written"].split())})
            for article_id, each in stored["articles"].items()
        }
        tags, albums, gone, folders = (
            [*map(_text, stored[key])] for key in ("tags", "albums", "gone", "picture_folders")
        )
        return Memory(_text(stored["name"]), _text(stored["attachments"]), tags, albums, gone, set(folders), articles)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise InvalidFile(
            tr(
                "{path} is damaged. Restore it, or delete it: no note is harmed, but the folder forgets its options, "
                "its albums and which notes you removed.",
                path=where,
            )
        ) from error


def _dump(memory: Memory) -> bytes:
    """Sorted and indented, so that a folder kept in git shows small changes."""
    articles = {
        article_id: vars(known) | {"written": " ".join(sorted(known.written))}
        for article_id, known in sorted(memory.articles.items())
    }
    stored = {
        "format": _FORMAT,
        **vars(memory),
        "picture_folders": sorted(memory.picture_folders),
        "articles": articles,
    }
    return (json.dumps(stored, ensure_ascii=False, indent=1) + "\n").encode(errors="backslashreplace")


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(value)
    return value
