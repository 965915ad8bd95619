"""A protocol for each real outside thing. Adapters raise only the errors of `domain.errors`."""

from collections.abc import Mapping
from dataclasses import dataclass

from ..domain.file_format import FileFormat
from .files import Files, Vault, Yaml
from .graphics import Html, Pixels
from .network import Fetcher, Model
from .sources import SavedFiles
from .storage import ArticleStore, ExportStore, ImageStore, SummaryStore, UsageStore

__all__ = [
    "ArticleStore", "ExportStore", "Fetcher", "Files", "Html", "ImageStore", "Model",
    "Pixels", "Ports", "SavedFiles", "SummaryStore", "UsageStore", "Vault", "Yaml",
]  # fmt: skip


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
    saved_files: SavedFiles
    vault: Vault
    yaml: Yaml
    pixels: Pixels
    html: Html
    formats: Mapping[str, FileFormat]
