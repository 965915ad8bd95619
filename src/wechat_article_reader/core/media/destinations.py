"""The places that audio and video are streamed to: a folder of assets on disk, or one in a ZIP."""

import shutil
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol
from zipfile import ZipFile, ZipInfo

from ..ports import Files


class Destination(Protocol):
    def find(self, stem: str) -> str | None:
        """Return the name of the file that has this stem, if there is one."""

    def write(self, name: str, chunks: Iterator[bytes]) -> None:
        """Write the file whole. If `chunks` raises, nothing may appear under the name."""


@dataclass(frozen=True, slots=True)
class InFolder:
    files: Files
    folder: Path

    def find(self, stem: str) -> str | None:
        names = (name for name in sorted(self.files.names(self.folder)) if name.rpartition(".")[0] == stem)
        return next((name for name in names if self.files.head(self.folder / name, 1)), None)

    def write(self, name: str, chunks: Iterator[bytes]) -> None:
        self.files.write(self.folder / name, chunks)


@dataclass(frozen=True, slots=True)
class InArchive:
    files: Files
    archive: ZipFile
    folder: str

    def find(self, stem: str) -> str | None:
        paths = (path for path in self.archive.namelist() if path.rpartition(".")[0] == f"{self.folder}/{stem}")
        return next((path.rpartition("/")[2] for path in paths), None)

    def write(self, name: str, chunks: Iterator[bytes]) -> None:
        with self.files.scratch() as file:  # an entry that has been begun cannot be taken back
            for chunk in chunks:
                file.write(chunk)
            entry = ZipInfo(f"{self.folder}/{name}", time.localtime()[:6])
            entry.file_size, entry.external_attr = file.tell(), 0o644 << 16
            file.seek(0)
            with self.archive.open(entry, "w") as inside:
                shutil.copyfileobj(file, inside)
