"""The options of an export, as a caller gives them and as they are once the format is known."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import Any, Literal, Self, get_args

from ..domain.errors import InvalidArgument
from ..domain.file_format import FileFormat
from ..domain.messages import tr
from ..domain.results import Format, Look, Summary
from ..media.saved import SavedMedia

Formats = Mapping[str, FileFormat]
Images = Literal["none", "linked", "local", "embedded", "archived"]
"""Left out; shown from WeChat's addresses; shown from files beside it; held in the file; saved but not shown."""


@dataclass(frozen=True, slots=True, kw_only=True)
class ExportOptions:
    """None means as the file has it now, or for a new file, as is usual for its format."""

    format: Format | None = None
    images: Images | None = None
    look: Look | None = None
    media: bool | None = None
    """Save the account's own audio and video beside the file."""
    summary: bool | None = None
    title: str | None = None
    """Of a book."""
    revision: str | None = None
    """An earlier one, of a single article."""

    @classmethod
    def of(
        cls,
        include_images: bool = False,
        download_images: bool = False,
        embed_images: bool = False,
        no_images: bool = False,
        **others: Any,
    ) -> Self:
        """Make the options from the four image switches that the fronts offer."""
        if no_images and (include_images or download_images or embed_images):
            raise InvalidArgument(tr("Images were both asked for and left out. Choose one."))
        chosen = {
            "none": no_images,
            "embedded": embed_images,
            "local": include_images and download_images,
            "archived": download_images,
            "linked": include_images,
        }
        return cls(**dict[str, Any](images=next(filter(chosen.get, chosen), None)) | others)


@dataclass(frozen=True, slots=True)
class ExportRequest:
    """The options for one file of a known format. A combination that cannot be written is refused."""

    format: FileFormat
    options: ExportOptions = ExportOptions()
    summary: Summary | None = None
    media: SavedMedia = field(default_factory=SavedMedia)
    cached_only: bool = False
    """Nothing is downloaded: a picture that the cache lacks counts as failed."""
    alone: bool = False
    """No folder of assets can go with the file."""

    def __post_init__(self) -> None:
        name = self.format.name
        if self.options.images not in (None, *get_args(Images)):
            raise InvalidArgument(tr("images must be one of: {names}.", names=", ".join(get_args(Images))))
        if self.options.images == "embedded" and not (self.format.can_embed or self.format.holds_pictures):
            raise InvalidArgument(
                tr("A {name} file cannot hold its images. Choose html, or keep them beside it.", name=name)
            )
        if self.options.media and self.format.write_list:
            raise InvalidArgument(tr("The {name} format is a list, and has no audio or video.", name=name))
        if self.look not in self.format.looks:
            names = ", ".join(self.format.looks)
            raise InvalidArgument(tr("The look of a {name} file is one of: {names}.", name=name, names=names))

    def with_options(self, **changes: Any) -> Self:
        return replace(self, options=replace(self.options, **changes))

    @property
    def look(self) -> Look:
        return self.options.look or self.format.looks[0]

    @property
    def include_images(self) -> bool:
        return self.options.images in ("linked", "local")

    @property
    def download_images(self) -> bool:
        return self.options.images in ("local", "archived")

    @property
    def embed_images(self) -> bool:
        return self.options.images == "embedded"

    @property
    def holds_images(self) -> bool:
        return self.embed_images or (self.format.holds_pictures and self.options.images != "none")

    @property
    def has_image_files(self) -> bool:
        return self.download_images and not (self.holds_images or self.format.write_list)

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
