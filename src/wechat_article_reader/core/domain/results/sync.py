"""What became of a note in a synced folder."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

from .article import Gone, Result

Outcome = Literal["added", "updated", "unchanged", "edited", "conflict", "removed"]


@dataclass(frozen=True, kw_only=True)
class Synced(Result):
    article_id: str
    title: str | None
    path: str
    outcome: Outcome
    gone: Gone | None
    remark: str = ""
    """What a person should be told beside it, such as how to see the author's side of a conflict. Not in the JSON."""

    def as_json(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if name != "remark"}
