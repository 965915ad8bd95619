"""A protocol for each real outside thing. Adapters raise only the errors of `domain.errors`."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import BinaryIO, Protocol

from .domain.document import Image, Node
from .domain.edition import FileFormat
from .domain.errors import ReaderError
from .domain.port_values import Fetched, ImageInfo, Property, StoredSummary, Usage, Watch, Written
from .domain.records import Filing, Known, Record
from .domain.results import CacheSize, CropRegion, Deletion, Listing, RevisionRef
from .domain.snapshot import Snapshot


class ArticleStore(Protocol):
    def file(
        self, names: Sequence[str], title: str | None, anonymous: bool, decide: Callable[[Known], Filing]
    ) -> Filing:
        """In one transaction: gather what is known under these ids and this title, ask `decide`, and apply it.

        Only an `anonymous` page, one that states no identity, is offered identified articles of its title.
        """

    def mark_gone(self, article_id: str, code: str) -> None: ...
    def resolve(self, name: str) -> str | None:
        """The id of the article that has this id or alias."""

    def aliases(self, article_id: str) -> list[str]: ...
    def starting_with(self, prefix: str, limit: int) -> list[str]: ...
    def record(self, article_id: str, revision: str | None) -> Record | None: ...
    def snapshot(self, record: Record) -> Snapshot: ...
    def revisions(self, article_id: str, limit: int | None) -> list[RevisionRef]:
        """The current one first, then by when each was last seen."""

    def listing(self, words: Sequence[str], limit: int, offset: int) -> Listing: ...
    def delete(self, article_id: str, *, dry_run: bool) -> Deletion: ...
    def size(self) -> CacheSize: ...


class ImageStore(Protocol):
    def info(self, urls: Sequence[str]) -> dict[str, ImageInfo]: ...
    def data(self, url: str) -> bytes: ...
    def save(self, article_id: str, url: str, info: ImageInfo, data: bytes) -> None: ...


class ExportStore(Protocol):
    def claim(self, article_id: str, paths: Sequence[Path]) -> Path:
        """Reserve the first path that is no other article's, or else the last."""

    def written(self, path: Path, digest: str) -> Written | None: ...
    def digests(self, article_id: str) -> set[str]:
        """Of every file that was written for the article, wherever it was."""

    def names_in(self, folder: Path, article_id: str) -> set[str]:
        """The case-folded names that the article has claimed in this folder."""

    def remember(self, written: Written, digests: dict[Path, str]) -> None: ...


class SummaryStore(Protocol):
    def of(self, article_id: str) -> list[StoredSummary]:
        """Newest first."""

    def save(self, article_id: str, summary: StoredSummary) -> None: ...
    def spend_call(self, day: str, limit: int) -> bool:
        """Count one call, unless the day's limit is reached."""


class UsageStore(Protocol):
    def add(self, usage: Usage) -> None: ...
    def since(self, moment: datetime) -> list[Usage]: ...


class Fetcher(Protocol):
    def page(self, url: str, watch: Watch) -> Fetched: ...
    def image(self, url: str, max_bytes: int, watch: Watch) -> bytes: ...


class Files(Protocol):
    def resolve(self, path: Path) -> Path: ...
    def is_folder(self, path: Path) -> bool: ...
    def safe_name(self, name: str) -> str: ...
    def names(self, folder: Path) -> list[str]: ...
    def head(self, path: Path, size: int) -> bytes:
        """The first bytes of the file, if there is one."""

    def scratch(self) -> AbstractContextManager[BinaryIO]:
        """A file without a name, for work in progress."""

    def digest(self, path: Path) -> str | None:
        """None where nothing has this name."""

    def write(self, path: Path, data: bytes | BinaryIO) -> None:
        """All of it appears under the name, or none."""


class Yaml(Protocol):
    def properties(self, text: str) -> dict[str, Property]:
        """The top-level keys, in order. Raises `InvalidFile` for a text that is no YAML mapping."""


class Vault(Protocol):
    def listing(self, folder: Path) -> tuple[list[str], dict[str, ReaderError]]:
        """Every file below the folder, relative and with `/`, and why any folder could not be listed.

        Hidden folders and symbolic links are left out.
        """

    def read(self, path: Path) -> bytes | None:
        """None where no file has this name."""

    def replace(self, path: Path, old: bytes | None, new: bytes) -> bool:
        """Write all of it or nothing, and only if the file still holds `old`, or for None, if the name is free."""

    def remove(self, path: Path) -> None:
        """Remove a file, and its folder if that is empty then."""


class Pixels(Protocol):
    def inspect(self, data: bytes) -> ImageInfo: ...
    def require_drawable(self, data: bytes) -> None: ...
    def for_model(self, data: bytes, crop: CropRegion | None, aim: int = ...) -> tuple[bytes, str]:
        """A still picture that a model accepts, and its media type. It has at most `aim` bytes if that is legible."""


class Html(Protocol):
    def passage(self, node: Node, source_of: Callable[[Image], str]) -> str: ...
    def stylesheet(self) -> str: ...


class Model(Protocol):
    def complete(self, instructions: str, text: str, watch: Watch, count_tokens: Callable[[int], None]) -> str: ...


@dataclass(frozen=True, slots=True)
class Ports:
    """All the adapters. Only `Reader` sees this: it hands each feature the ones that the feature uses."""

    articles: ArticleStore
    images: ImageStore
    exports: ExportStore
    summaries: SummaryStore
    usage: UsageStore
    fetcher: Fetcher
    files: Files
    vault: Vault
    yaml: Yaml
    pixels: Pixels
    html: Html
    formats: Mapping[str, FileFormat]
