"""Plain values that pass between the use cases and the adapters."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

Progress = Callable[[int, int, str], None]
"""Told how much is done, of what total, and in words what is happening. It may raise to cancel the work."""


def no_progress(done: int, total: int, message: str) -> None:
    """The callback of a caller who does not listen."""


@dataclass(frozen=True, slots=True)
class Watch:
    """How the caller of a slow adapter follows it. Either call may raise to stop it."""

    request: Callable[[], None]
    """Called before each attempt."""
    waiting: Callable[[], None]
    """Called several times a second while nothing else happens."""


@dataclass(frozen=True, slots=True)
class Fetched:
    body: bytes
    url: str
    """Where the redirects ended."""
    status: int = 200
    headers: tuple[tuple[str, str], ...] = ()
    """As they came, without cookies. `body` is already inflated, whatever they say of its encoding and length."""


@dataclass(frozen=True, slots=True)
class ImageInfo:
    media_type: str
    width: int
    height: int
    animated: bool
    size: int
    digest: str


@dataclass(frozen=True, slots=True)
class SummaryKey:
    input_hash: str
    endpoint: str
    model: str
    prompt_version: int
    max_length: int


@dataclass(frozen=True, slots=True)
class StoredSummary:
    key: SummaryKey
    reply: str
    """The model's JSON. Its quotes are checked each time that it is served."""
    generated_at: datetime
    revision: str | None
    """None where storage format 1 did not record which of several revisions it is about."""


@dataclass(frozen=True, slots=True)
class Written:
    """A file that an export wrote."""

    owner: str
    """The id of the article in it."""
    contents: frozenset[str] | None
    """The options that it was written with, such as `include_images`. Storage format 1 did not record them."""


@dataclass(slots=True)
class Usage:
    """One row of the ledger. It holds no text, title, address or key."""

    operation: str
    outcome: str = "ok"
    elapsed_ms: int = 0
    attempts: int = 0
    cache_hit: bool = False
    tokens: int | None = None


YamlValue = str | list[str] | None
"""A scalar as it is written, so that `2024` is no number; a list of scalars; or None for anything else."""


@dataclass(frozen=True, slots=True)
class Property:
    """One key of a front matter, and its offsets in the text."""

    value: YamlValue
    start: int
    key_end: int
    end: int
    last_item: tuple[int, int] | None
    """The start and end of a list's last item."""
