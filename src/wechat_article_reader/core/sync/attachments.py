"""Follow a note's links to its pictures and media, and remove the pictures that nothing links to."""

import hashlib
import json
import posixpath
import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import unquote

from .embeds import PICTURE_NAME, Embed, embeds_in
from .folder import Folder, folded, is_searched

_AS_EXPORTED = re.compile(r"[^/]+\.assets")
_MAY_LINK = (".md", ".markdown", ".mdx", ".html", ".htm", ".canvas", ".base", ".excalidraw", ".txt", ".org", ".tex")
_TEMPORARY = re.compile(r"\.[0-9a-f]{12}\.tmp")
_MANIFEST = "manifest.json"


@dataclass(frozen=True, slots=True)
class Linked:
    embed: Embed
    expected: str
    """Where the link leads, read from the note's own folder."""
    file: str | None
    """The file, wherever it is."""
    shows: bool
    retyped: bool = False
    """The link is broken, and not by a move: someone has typed in it."""

    @property
    def is_picture(self) -> bool:
        return PICTURE_NAME.fullmatch(self.embed.name) is not None


def linked_files(folder: Folder, note: str, body: str, written_as: str) -> list[Linked]:
    """Follow each link to one of our files. `written_as` is the folder in the links that we last wrote, if known."""
    return [_followed(folder, note, embed, written_as) for embed in embeds_in(body) if embed.identity]


def _followed(folder: Folder, note: str, embed: Embed, written_as: str) -> Linked:
    expected, prefix = folder.beside(note, embed.target), embed.target.rpartition("/")[0]
    if folder.has(expected):
        return Linked(embed, expected, expected, shows=True)
    file, in_obsidian = folder.find_by_name(embed.target)
    # A link that Obsidian wrote need only work there. One that is still as we wrote it must work in any viewer.
    is_ours = bool(prefix) and (prefix == written_as or _AS_EXPORTED.fullmatch(prefix) is not None)
    own, homes = _folder_names(prefix), (_folder_names(written_as), _folder_names(posixpath.dirname(file or "")))
    was_moved = not own or in_obsidian or expected in folder.paths or any(home[-len(own) :] == own for home in homes)
    retyped = not was_moved and bool(written_as or folder.named(embed.name))
    return Linked(embed, expected, file, in_obsidian and not is_ours, retyped)


def _folder_names(path: str) -> list[str]:
    return [name for name in folded(unquote(path)).split("/") if name not in ("", ".", "..")]


def folders_of(linked: Iterable[Linked]) -> list[str]:
    """Return those that hold the files, the one with most first: a picture that articles share may be anywhere."""
    counts = Counter(posixpath.dirname(each.file) for each in linked if each.file and is_searched(each.file))
    return [name for name, _ in counts.most_common()]


@dataclass(frozen=True, slots=True)
class MediaHome:
    """Where a note's audio and video go: its folder of assets, unless the note already plays one from elsewhere."""

    folder: Folder
    home: str
    linked: Sequence[Linked]
    trust_links: bool = False
    """A file that the note links to counts as found, even if it is missing."""

    def find(self, stem: str) -> str | None:
        played = (each for each in self.linked if posixpath.splitext(each.embed.name)[0] == stem)
        found = [each.file or (each.expected if self.trust_links else "") for each in played]
        at_home = self.folder.named(posixpath.basename(self.home), stem)
        found += [path for path in at_home if folded(posixpath.dirname(path)) == folded(self.home)]
        return next((posixpath.relpath(f"/{path}", f"/{self.home}") for path in found if path), None)

    def write(self, name: str, chunks: Iterator[bytes]) -> None:
        self.folder.stream(posixpath.join(self.home, name), chunks)


def is_drawn_on(folder: Folder, path: str) -> bool:
    """Whether a picture no longer has the bytes that its name stands for. It is the user's then."""
    return not _digest(folder, path).startswith(_stated_digest(path))


def unused(folder: Folder, picture_folders: set[str], used: set[str]) -> list[str]:
    """Return the pictures with names like ours, in the folders that our notes have used, that no note of ours shows."""
    ours = set(map(folded, picture_folders))
    return [
        path
        for path in folder.paths
        if _stated_digest(path) and folded(posixpath.dirname(path)) in ours and folded(path) not in used
    ]


def restorable(folder: Folder, paths: Iterable[str], cached: Container[str]) -> list[str]:
    """Return those that the cache, which has pictures of these digests, could put back just as they are."""
    return [
        path for path in paths if (digest := _digest(folder, path)) in cached and digest[:8] == _stated_digest(path)
    ]


def remove_unmentioned(folder: Folder, candidates: list[str], vault: Folder) -> None:
    """Remove each that no file in the `vault` around the folder may mean."""
    prefix = folder.root.relative_to(vault.root)
    meant = set(_mentions(vault))
    emptied = set()
    for path in candidates:
        if posixpath.basename(path) not in meant and folded((prefix / path).as_posix()) not in meant:
            folder.remove(path)
            emptied.add(posixpath.join(posixpath.dirname(path), _MANIFEST))
    for path in emptied & folder.paths.keys():  # an export's manifest lists pictures that are now gone
        with suppress(ValueError, TypeError):
            if [*json.loads(folder.read(path) or b"")] == ["article_id", "revision", "images"]:
                folder.remove(path)


def temporary_files(folder: Folder) -> list[str]:
    """Return those that a crash left behind."""
    return [path for path in folder.paths if _TEMPORARY.fullmatch(posixpath.basename(path))]


def _mentions(vault: Folder) -> Iterator[str]:
    """Yield the path of each picture that a link plainly leads to, and the name of each that is otherwise mentioned."""
    for path in [path for path in vault.paths if path.lower().endswith(_MAY_LINK)]:
        text = (vault.read(path) or b"").replace(b"\0", b"").decode(errors="replace")  # UTF-16 too
        if not (names := Counter(found[0] for found in PICTURE_NAME.finditer(text))):
            continue
        for embed in embeds_in(text):
            if embed.identity and (file := vault.beside(path, embed.target)) in vault.paths:
                names[embed.name] -= 1
                yield folded(file)
        yield from +names


def _stated_digest(path: str) -> str:
    return name["digest"] if (name := PICTURE_NAME.fullmatch(posixpath.basename(path))) else ""


def _digest(folder: Folder, path: str) -> str:
    return hashlib.sha256(folder.read(path) or b"").hexdigest()
