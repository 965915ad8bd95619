"""The parts of exporting, each built, and its module loaded, when it is first used. Most commands need one or none."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .export.options import Formats
    from .export.render import Producer, SummaryOf
    from .export.to_disk import Exporter
    from .export.to_stream import Archiver
    from .images.cache import ImageCache
    from .media.saver import MediaSaver, Refetch
    from .ports import ArticleStore, ExportStore, Fetcher, Files, ImageStore, Vault, Yaml
    from .read.library import Library
    from .sync.syncer import Syncer


@dataclass
class ExportParts:
    files: Files
    vault: Vault
    yaml: Yaml
    formats: Formats
    folder: Path
    articles: ArticleStore
    exports: ExportStore
    pictures: ImageStore
    library: Library
    images: ImageCache
    last_summary: SummaryOf
    fetcher: Fetcher
    refetch: Refetch

    @cached_property
    def media(self) -> MediaSaver:
        from .media.saver import MediaSaver

        return MediaSaver(self.fetcher, self.refetch)

    @cached_property
    def producer(self) -> Producer:
        from .export.render import Producer

        return Producer(self.library, self.images)

    @cached_property
    def exporter(self) -> Exporter:
        from .export.ownership import Ownership
        from .export.to_disk import Exporter

        ownership = Ownership(self.files, self.exports, self.articles, self._synced_note)
        return Exporter(self.files, self.formats, ownership, self.producer, self.media, self.last_summary, self.folder)

    @cached_property
    def archiver(self) -> Archiver:
        from .export.to_stream import Archiver

        return Archiver(self.files, self.producer, self.media)

    @cached_property
    def syncer(self) -> Syncer:
        from .sync.drafts import Drafts
        from .sync.syncer import Syncer

        drafts = Drafts(self.images, self.media, self.formats["markdown"])
        return Syncer(
            self.vault, self.yaml, self.files, self.articles, self.exports, self.pictures, self.library, drafts
        )

    def _synced_note(self, folder: Path, article_id: str) -> Path | None:
        from .export.replaced import STATE_FILE

        return self.syncer.note_of(folder, article_id) if self.files.head(folder / STATE_FILE, 1) else None
