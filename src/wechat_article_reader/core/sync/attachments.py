"""Follow a note's links to its pictures, and remove the pictures that nothing links to."""

import hashlib
import json
import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from .folder import Folder, folded, is_searched
from .note_text import PICTURE_NAME, picture_targets

_NAME = re.compile(PICTURE_NAME)
_AS_EXPORTED = re.compile(r"[^/]+\.assets")
_MAY_LINK = (".md", ".markdown", ".mdx", ".html", ".htm", ".canvas", ".base", ".excalidraw", ".txt", ".org", ".tex")
_LEFT_BY_A_CRASH = re.compile(r"\.[0-9a-f]{12}\.tmp")
_MANIFEST = "manifest.json"


@dataclass(frozen=True, slots=True)
class Linked:
    expected: str
    """Where the link leads, read from the note's own folder."""
    file: str | None
    """The picture, wherever it is."""
    shows: bool


def linked_pictures(folder: Folder, note: str, body: str, written_as: str) -> list[Linked]:
    """A link that Obsidian wrote need only work there. One that is still as we wrote it must work in any viewer."""
    found = []
    for target in picture_targets(body):
        expected, prefix = folder.beside(note, target), target.rpartition("/")[0]
        if folder.has(expected):
            found.append(Linked(expected, expected, shows=True))
            continue
        file, in_obsidian = folder.namesake(target)
        is_ours = bool(prefix) and (prefix == written_as or _AS_EXPORTED.fullmatch(prefix) is not None)
        found.append(Linked(expected, file, in_obsidian and not is_ours))
    return found


def folders_of(linked: Iterable[Linked]) -> list[str]:
    """Those that hold the pictures, the one with most first: a picture that many articles share may be anywhere."""
    counts = Counter(posixpath.dirname(each.file) for each in linked if each.file and is_searched(each.file))
    return [name for name, _ in counts.most_common()]


def unused(folder: Folder, picture_folders: set[str], used: set[str]) -> list[str]:
    """Files with names like ours, in the folders that our notes have used, that no note of ours shows."""
    ours = set(map(folded, picture_folders))
    return [
        path
        for path in folder.paths
        if _NAME.fullmatch(posixpath.basename(path))
        and folded(posixpath.dirname(path)) in ours
        and folded(path) not in used
    ]


def sweep(folder: Folder, candidates: list[str], vault: Folder) -> None:
    """Remove each that no file in the `vault` around the folder may mean, and that still has the bytes of its name."""
    prefix = folder.root.relative_to(vault.root)
    meant = set(_mentions(vault))
    emptied = set()
    for path in candidates:
        name = posixpath.basename(path)
        if name not in meant and folded((prefix / path).as_posix()) not in meant and _is_as_named(folder, path):
            folder.remove(path)
            emptied.add(posixpath.join(posixpath.dirname(path), _MANIFEST))
    for path in emptied & folder.paths.keys():  # an export's manifest lists pictures that are now gone
        with suppress(ValueError, TypeError):
            if [*json.loads(folder.read(path) or b"")] == ["article_id", "revision", "images"]:
                folder.remove(path)


def crash_leavings(folder: Folder) -> list[str]:
    return [path for path in folder.paths if _LEFT_BY_A_CRASH.fullmatch(posixpath.basename(path))]


def _mentions(vault: Folder) -> Iterator[str]:
    """The path of each picture that a link plainly leads to, and the name of each that is mentioned in another way."""
    for path in [path for path in vault.paths if path.lower().endswith(_MAY_LINK)]:
        text = (vault.read(path) or b"").decode(errors="replace")
        if not (names := Counter(found[0] for found in _NAME.finditer(text))):
            continue
        for target in picture_targets(text):
            if (file := vault.beside(path, target)) in vault.paths:
                names[posixpath.basename(file)] -= 1
                yield folded(file)
        yield from +names


def _is_as_named(folder: Folder, path: str) -> bool:
    """A picture that the user drew on is theirs."""
    return posixpath.basename(path)[len("001-") :].startswith(hashlib.sha256(folder.read(path) or b"").hexdigest()[:8])
