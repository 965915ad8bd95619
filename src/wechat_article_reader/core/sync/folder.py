"""The folder during one run: its files, and where a picture's link leads."""

import posixpath
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from ..domain.errors import ExportFailed, PathNotAllowed
from ..domain.messages import tr
from ..export.replaced import copy_name
from ..media.saved import MEDIA_NAME
from ..ports import Files, Vault
from .embeds import PICTURE_NAME


def folded(path: str) -> str:
    """Return the path as Windows and macOS compare it: without case, and with accents composed."""
    return unicodedata.normalize("NFC", path).casefold()


def is_note_name(path: str) -> bool:
    return path.lower().endswith((".md", ".markdown")) and not posixpath.basename(path).startswith(".")


def is_searched(path: str) -> bool:
    """Whether a path lies below the folder, and in no hidden one."""
    return not any(part.startswith(".") or not part for part in path.split("/")[:-1])


def relative_to_note(note: str, path: str) -> str:
    return posixpath.relpath(f"/{path}", posixpath.dirname(f"/{note}"))


def changed_meanwhile() -> ExportFailed:
    return ExportFailed(tr("The note was moved or written to while it was being synced. Sync again."), retryable=True)


class Folder:
    """Paths are relative to `root`, with `/`. In a dry run nothing is written, but names are taken all the same."""

    def __init__(self, vault: Vault, files: Files, root: Path, *, dry_run: bool) -> None:
        self._vault, self._files, self.root, self.dry_run = vault, files, root, dry_run
        listed, self.failures = vault.listing(root)
        """Why a file or folder could not be read, by its path."""
        self._unlisted = list(self.failures)
        self.paths: dict[str, int] = {}
        """The size of each file."""
        self._taken: set[str] = set()
        self._assets: dict[tuple[str, ...], list[str]] = defaultdict(list)
        for path, size in listed.items():
            self._enter(path, size)

    def read(self, path: str) -> bytes | None:
        return self._vault.read(self.root / path)

    def is_unread(self, path: str) -> bool:
        """Whether the file, or a folder that may hold it, could not be read."""
        return path in self.failures or any(path.startswith(each) for each in self._unlisted)

    def has(self, path: str) -> bool:
        """Whether a file with any content is there. `//host/x` is not tried: Windows would ask another machine."""
        if path in self.paths:
            return self.paths[path] > 0
        return not path.startswith("/") and bool(self._files.head(self.root / path, 1))

    def is_taken(self, path: str) -> bool:
        return folded(path) in self._taken or self._files.digest(self.root / path) is not None

    def write(self, path: str, old: bytes | None, new: bytes) -> bool:
        """Write the file, unless it no longer holds `old`. Returns whether it did."""
        target = self.inside(path)
        if done := self.dry_run or self._vault.replace(target, old, new):
            self._enter(path, len(new))
        return done

    def put(self, path: str, data: bytes) -> None:
        """Write a file that is missing or empty."""
        self.write(path, b"" if path in self.paths else None, data)

    def copy(self, source: str, path: str) -> None:
        target = self.inside(path)
        if not self.dry_run:
            self._vault.copy(self.root / source, target)
        self._enter(path, 1)

    def stream(self, path: str, chunks: Iterator[bytes]) -> None:
        self._files.write(self.inside(path), chunks)
        self._enter(path, 1)

    def keep_copy(self, path: str, data: bytes) -> Path:
        """Keep the user's version of a file that is about to be replaced, and return where."""
        self.write(copy := copy_name(Path(path), data), None, data)
        return self.root / copy

    def remove(self, path: str) -> None:
        if not self.dry_run:
            self._vault.remove(self.root / path)
        del self.paths[path]

    def inside(self, path: str) -> Path:
        """Return the whole path of a file that may be written."""
        parent = (self.root / path).parent
        if not self._files.resolve(parent).is_relative_to(self.root):
            raise PathNotAllowed(tr("{path} is a link that leads out of the folder. Choose another name.", path=parent))
        return self.root / path

    def beside(self, note: str, target: str) -> str:
        """Return where a link leads in any Markdown viewer. Obsidian leaves a `%` in a name as it is."""
        decoded, literal = (
            posixpath.normpath(posixpath.join(posixpath.dirname(note), each.replace("\\", "/")))
            for each in (unquote(target), target.replace("%20", " "))
        )
        return literal if literal in self.paths else decoded

    def find_by_name(self, target: str) -> tuple[str | None, bool]:
        """Return a file with the link's last folder and name, and whether Obsidian finds it by the link.

        Obsidian takes any end of a path: `001-9f86d081.png`, or one from the top of a vault that may lie above `root`.
        """
        wanted = "/" + folded(unquote(target).replace("\\", "/")).lstrip("/")
        named = self.named(*wanted[1:].split("/")[-2:])
        for path in named if "/../" not in wanted else ():
            if (own := "/" + folded(path)).endswith(wanted) or wanted.endswith(own):
                return path, True
        return next(iter(named), None), False

    def named(self, *end: str) -> list[str]:
        """Return our pictures and media by their name, their folder and name, or their folder and stem."""
        return [path for path in self._assets.get(tuple(map(folded, end)), []) if self.paths.get(path)]

    def _enter(self, path: str, size: int) -> None:
        name = posixpath.basename(path)
        if path not in self.paths and (PICTURE_NAME.fullmatch(name) or MEDIA_NAME.fullmatch(name)):
            parts = tuple(folded(path).split("/"))
            for end in {parts[-1:], parts[-2:], (*parts[-2:-1], posixpath.splitext(name)[0])}:
                self._assets[end].append(path)
        self.paths[path] = size
        self._taken.add(folded(path))
