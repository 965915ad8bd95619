"""The options of one sync, and how they change those that the folder remembers."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

from ..domain.errors import InvalidArgument
from ..domain.messages import tr
from ..domain.results import FolderOptions, Look
from ..domain.text import one_line
from .name_template import checked_path, checked_template

LOOKS: tuple[Look, ...] = ("plain", "styled")


@dataclass(frozen=True, slots=True, kw_only=True)
class SyncOptions:
    """None means as the folder remembers."""

    name: str | None = None
    attachments: str | None = None
    tags: Sequence[str] | None = None
    merge: bool | None = None
    index: bool | None = None
    look: Look | None = None
    media: bool | None = None
    unfollow: Sequence[str] = ()
    """Albums, by link, id or title."""
    force: bool = False
    dry_run: bool = False

    def applied_to(self, remembered: FolderOptions) -> FolderOptions:
        """Return the folder's new options. The remembered ones are checked too: a folder may come from anyone."""
        given = {each.name: value for each in fields(remembered) if (value := getattr(self, each.name)) is not None}
        chosen = replace(remembered, **given)
        if chosen.look and chosen.look not in LOOKS:
            raise InvalidArgument(tr("The look of a note is one of: {names}.", names=", ".join(LOOKS)))
        tags = (one_line(tag).lstrip("#") for tag in chosen.tags)
        return replace(
            chosen,
            name=checked_template(chosen.name),
            attachments=checked_path(chosen.attachments),
            tags=list(dict.fromkeys(filter(None, tags))),
            look=chosen.look or None,
        )
