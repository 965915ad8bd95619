"""What became of an article's audio and video, and how their files are named."""

import hashlib
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from ..domain.document import Player
from ..domain.errors import ReaderError
from ..domain.messages import chain, tr_n
from ..domain.results import Note
from ..wechat.body.embeds import MediaCard, MediaKind

MEDIA_NAME = re.compile(r"(?:audio|video)-[0-9a-f]{8}\.\w+")
_MAX_NAMED_FAILURES = 5


@dataclass(frozen=True, slots=True)
class MediaFile:
    kind: MediaKind
    name: str
    """Relative to the folder of assets."""


@dataclass(frozen=True, slots=True)
class SavedMedia:
    files: Mapping[str, MediaFile] = field(default_factory=dict)
    """By the card's id. Those that were there already are among them."""
    failures: Sequence[ReaderError] = ()

    def players(self, link_to: Callable[[str], str]) -> dict[str, Player]:
        """Return a player for each file, by the card's id. `link_to` gives the link for a file's name."""
        return {key: Player(file.kind, link_to(file.name)) for key, file in self.files.items()}


def file_stem(card: MediaCard) -> str:
    """Return a name that depends only on the id, so that the file is found again after any edit of the article."""
    return f"{card.kind}-{hashlib.sha256(card.id.encode()).hexdigest()[:8]}"


def media_notes(failures: Sequence[ReaderError]) -> list[Note]:
    if not failures:
        return []
    counted = tr_n(
        "{count} audio or video file was not saved.", "{count} audio or video files were not saved.", len(failures)
    )
    return [Note("media_failed", chain(counted, *(str(each) for each in failures[:_MAX_NAMED_FAILURES])), "export")]
