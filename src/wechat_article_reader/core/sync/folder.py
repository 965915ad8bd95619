"""The folder during one run: its files, the notes among them, and where a picture's link leads."""

import posixpath
import re
import unicodedata
from collections import defaultdict
from pathlib import Path
from urllib.parse import unquote

from ..domain.errors import PathNotAllowed, ReaderError
from ..domain.messages import tr
from ..ports import Files, Vault, Yaml
from .front_matter import stated
from .note_text import PICTURE_NAME, NoteText


def folded(path: str) -> str:
    """Windows and macOS take names for one that differ only in case, or in how an accent is composed."""
    return unicodedata.normalize("NFC", path).casefold()


def is_note_name(path: str) -> bool:
    return path.lower().endswith((".md", ".markdown")) and not posixpath.basename(path).startswith(".")


def is_searched(path: str) -> bool:
    """Whether a path lies below the folder, and in no hidden one."""
    return not any(part.startswith(".") or not part for part in path.split("/")[:-1])


class Folder:
    """Paths are relative to `root`, with `/`. In a dry run nothing is written, but names are taken all the same."""

    def __init__(self, vault: Vault, files: Files, root: Path, *, dry_run: bool) -> None:
        self._vault, self._files, self.root, self.dry_run = vault, files, root, dry_run
        listed, self.failures = vault.listing(root)
        """Why a file or folder could not be read, by its path."""
        self.paths: dict[str, None] = {}
        self._taken: set[str] = set()
        self._pictures: dict[tuple[str, ...], list[str]] = defaultdict(list)
        for path in listed:
            self._enter(path)

    def notes(self, yaml: Yaml) -> dict[str, list[str]]:
        """The notes by the `article_id` that each states. A file that cannot be read joins `failures`."""
        found = defaultdict(list)
        for path in filter(is_note_name, self.paths):
            try:
                data = self.read(path) or b""
            except ReaderError as error:
                self.failures[path] = error
                continue
            if b"article_id" in data and (article_id := stated(yaml, NoteText.of(data).matter, "article_id")):
                found[article_id].append(path)
        return dict(found)

    def read(self, path: str) -> bytes | None:
        return self._vault.read(self.root / path)

    def text(self, path: str) -> NoteText:
        return NoteText.of(self.read(path) or b"")

    def is_unread(self, path: str) -> bool:
        return any(path.startswith(failed) for failed in self.failures)

    def has(self, path: str) -> bool:
        """A path from the root of a disk is not tried: on Windows `//host/x` would ask another machine."""
        return path in self.paths or (not path.startswith("/") and self.read(path) is not None)

    def is_taken(self, path: str) -> bool:
        return folded(path) in self._taken or self._files.digest(self.root / path) is not None

    def write(self, path: str, old: bytes | None, new: bytes) -> bool:
        """False if the file no longer holds `old`."""
        parent = (self.root / path).parent
        if not self._files.resolve(parent).is_relative_to(self.root):
            raise PathNotAllowed(tr("{path} is a link that leads out of the folder. Choose another name.", path=parent))
        if done := self.dry_run or self._vault.replace(self.root / path, old, new):
            self._enter(path)
        return done

    def remove(self, path: str) -> None:
        self._vault.remove(self.root / path)
        del self.paths[path]

    def beside(self, note: str, target: str) -> str:
        """Where a link leads in any Markdown viewer. Obsidian leaves a `%` in a name as it is."""
        decoded, literal = (
            posixpath.normpath(posixpath.join(posixpath.dirname(note), each.replace("\\", "/")))
            for each in (unquote(target), target.replace("%20", " "))
        )
        return literal if literal in self.paths else decoded

    def namesake(self, target: str) -> tuple[str | None, bool]:
        """A picture with the link's last folder and file name, and whether Obsidian finds it by the link.

        Obsidian takes any end of a path: `001-9f86d081.png`, or one from the top of a vault that may lie above `root`.
        """
        wanted = "/" + folded(unquote(target).replace("\\", "/")).lstrip("/")
        named = self._pictures.get(tuple(wanted[1:].split("/")[-2:]), [])
        for path in named if "/../" not in wanted else ():
            if (own := "/" + folded(path)).endswith(wanted) or wanted.endswith(own):
                return path, True
        return next(iter(named), None), False

    def _enter(self, path: str) -> None:
        if path not in self.paths and re.fullmatch(PICTURE_NAME, posixpath.basename(path)):
            parts = tuple(folded(path).split("/"))
            for end in {parts[-1:], parts[-2:]}:
                self._pictures[end].append(path)
        self.paths[path] = None
        self._taken.add(folded(path))
