"""The outcomes of a sync, as the page stores and shows them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from ..core.domain.errors import VerificationRequired
from ..core.domain.link import album_link, link_or_none
from ..core.domain.messages import chain, tr
from ..core.domain.results import Album, Failed, Gone, Synced
from ..core.reader import Reader
from .advice import explain
from .state import Words

_WRITTEN, _LEFT_ALONE = ("added", "updated", "merged"), ("unchanged", "edited")


@dataclass(frozen=True)
class Line:
    outcome: str
    """One of sync's, or `failed`, or `gone` for an unchanged note whose article is no longer at WeChat."""
    title: str | None
    remark: Words = ""
    article_id: str | None = None
    url: str | None = None
    gone: Gone | None = None
    changes: dict[str, str] = field(default_factory=dict)
    """The query of the page that shows what changed."""


@dataclass
class LastSync:
    path: str
    at: str
    lines: list[Line] = field(default_factory=list)
    warnings: list[Words] = field(default_factory=list)
    needs_verification: bool = False
    job: int = 0
    """The job's id, which stays the same when a sync is begun again after a restart."""

    @property
    def remarked(self) -> list[Line]:
        """The lines with a remark, such as on missing images, in the groups that the page may fold away."""
        return [line for line in self.lines if line.remark and line.outcome in ("added", "unchanged", "edited", "gone")]

    def include(self, interrupted: "LastSync") -> None:
        """Keep what an interrupted attempt wrote. The new attempt finds nothing to do for those notes."""
        written = {line.article_id: line for line in interrupted.lines if line.outcome in _WRITTEN and line.article_id}
        again = {line.article_id for line in self.lines if line.outcome in _WRITTEN}
        kept = {name: line for name, line in written.items() if name not in again}
        rest = [line for line in self.lines if line.article_id not in kept or line.outcome not in _LEFT_ALONE]
        self.lines = [*kept.values(), *rest]

    def add(self, reader: Reader, lines: Sequence[Synced | Failed], albums: Sequence[Album]) -> None:
        """Take the lines of a run. The albums give titles to the links that failed."""
        titles = {album.id: album.title for album in albums}
        titles |= {_key(item.url): item.title for album in albums for item in album.items}
        for line in lines:
            if isinstance(line, Failed):
                self.lines.append(_failure(reader, line, titles.get(_key(line.input))))
                self.needs_verification |= isinstance(line.error, VerificationRequired) and not album_link(line.input)
            else:
                self.lines.append(_outcome(reader, line))
                self.warnings += [line.warning] if line.warning else []

    def in_short(self) -> str:
        count = Counter("updated" if line.outcome == "merged" else line.outcome for line in self.lines)
        count["remarked"] = len(self.remarked)
        words = {
            "conflict": tr("{count} in conflict", count=count["conflict"]),
            "failed": tr("{count} failed", count=count["failed"]),
            "added": tr("{count} new", count=count["added"]),
            "updated": tr("{count} updated", count=count["updated"]),
            "remarked": tr("{count} worth a look", count=count["remarked"]),
        }
        return chain(*(words[name] for name in words if count[name]), separator=" · ") or tr("Nothing new.")


def _key(url: str) -> str:
    """The same for every spelling of an album's or an article's link."""
    return album.id if (album := album_link(url)) else link.key if (link := link_or_none(url)) else url


def _outcome(reader: Reader, line: Synced) -> Line:
    outcome = "gone" if line.gone and line.outcome == "unchanged" else line.outcome
    changes = {"from": line.from_revision, "to": line.to_revision} if line.from_revision and line.to_revision else {}
    # Where there is a link, the page's own words say it better: the remark names a command, or a hidden copy.
    remark = "" if outcome in ("conflict", "merged") and changes else line.remark
    return Line(outcome, line.title, remark, reader.cached_id(line.article_id), None, line.gone, changes)


def _failure(reader: Reader, line: Failed, listed_title: str | None) -> Line:
    album, article_id = album_link(line.input), reader.cached_id(line.input)
    title = line.title or listed_title or (article_id and reader.article(article_id).title) or line.input
    link = album or link_or_none(line.input)
    return Line("failed", title, explain(line.error), article_id, link.url if link else None)
