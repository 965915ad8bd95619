"""What an export is asked to be: its format, and what becomes of its pictures."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PurePath
from typing import Literal

from ..domain.errors import InvalidArgument
from ..domain.file_format import FileFormat
from ..domain.messages import tr
from ..domain.results import Summary

Formats = Mapping[str, FileFormat]
Caller = Literal["user", "agent", "remote"]
"""A user's folders are made as needed. An agent's must exist, and its relative paths stay in the export folder.
A remote agent stays there altogether."""


@dataclass(frozen=True, slots=True)
class ExportRequest:
    format: FileFormat
    include_images: bool = False
    download_images: bool = False
    embed_images: bool = False
    no_images: bool = False
    summary: Summary | None = None
    no_summary: bool = False
    cached_only: bool = False
    """Nothing is downloaded: a picture that the cache lacks counts as failed."""
    alone: bool = False
    """No folder of assets can go with the file."""

    def __post_init__(self) -> None:
        if self.no_images and (self.include_images or self.download_images or self.embed_images):
            raise InvalidArgument(tr("Images were both asked for and left out. Choose one."))
        if self.embed_images and not (self.format.can_embed or self.format.holds_pictures):
            raise InvalidArgument(
                tr("A {name} file cannot hold its images. Choose html, or keep them beside it.", name=self.format.name)
            )

    @property
    def holds_images(self) -> bool:
        return self.embed_images or (self.format.holds_pictures and not self.no_images)

    @property
    def shows_images(self) -> bool:
        return self.include_images or self.holds_images


def format_of(formats: Formats, path: str | PurePath) -> FileFormat | None:
    suffix = PurePath(path).suffix.lower()
    return next((each for each in formats.values() if each.suffix == suffix), None)


def chosen_format(formats: Formats, asked: str | None, named: FileFormat | None = None) -> FileFormat:
    """`named` is the format that the file's name ends in."""
    if asked and asked not in formats:
        raise InvalidArgument(tr("format must be one of: {names}.", names=", ".join(formats)))
    if named and asked and named.name != asked:
        raise InvalidArgument(
            tr(
                "The format is {name}, but the file's name ends in {suffix}. Change either.",
                name=asked,
                suffix=named.suffix,
            )
        )
    return named or formats[asked or "markdown"]
