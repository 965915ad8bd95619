"""What changed in an article, and when."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

from .article import Result


@dataclass(frozen=True)
class Change:
    """`before` and `after` are Markdown. One is empty where something was added or removed."""

    kind: Literal["added", "removed", "changed"]
    section_title: str
    before: str
    after: str


@dataclass(frozen=True, kw_only=True)
class Diff(Result):
    article_id: str
    from_revision: str | None
    """`from` in JSON. None where there is no earlier revision."""
    to_revision: str
    changes: list[Change]

    def as_json(self) -> dict[str, Any]:
        return {name.removesuffix("_revision"): value for name, value in asdict(self).items()}
