"""A note as it is in the folder now."""

from dataclasses import dataclass
from typing import Self

from ..export.seen_at import stated_time
from ..ports import Yaml
from .attachments import Linked, linked_files
from .folder import Folder
from .front_matter import stated
from .note_text import NoteText, fingerprint
from .state import NoteState


@dataclass(frozen=True, slots=True)
class Note:
    path: str
    data: bytes
    text: NoteText
    revision: str | None
    seen_at: float | None
    """Both as its front matter states them."""
    linked: list[Linked]
    state: NoteState
    """What the folder remembers of its article."""

    @classmethod
    def of(cls, folder: Folder, yaml: Yaml, path: str, data: bytes, state: NoteState) -> Self:
        text = NoteText.of(data)
        linked = linked_files(folder, path, text.body, state.links)
        return cls(path, data, text, stated(yaml, text.matter, "revision"), stated_time(text.matter), linked, state)

    @property
    def retyped(self) -> set[str]:
        return {each.embed.target for each in self.linked if each.retyped}

    @property
    def pictures(self) -> list[Linked]:
        return [each for each in self.linked if each.is_picture]

    @property
    def shows_all(self) -> bool:
        return all(each.shows for each in self.linked)

    def fingerprint(self, revision: str) -> str:
        return fingerprint(self.text.body, revision, self.retyped)
