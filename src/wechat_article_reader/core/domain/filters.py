"""Narrow a choice of articles by date, title and position, as people type those."""

import calendar
import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, datetime
from typing import Literal

from .errors import InvalidArgument
from .messages import tr
from .metadata import BEIJING
from .results import Album
from .text import quoted, visible

Verdict = Literal["kept", "outside", "undated"]
# `2025-03-01`, `2025/3/1`, `2025年3月1日`, or only the month or year.
_DATE = re.compile(r"([0-9]{4})(?:年|[-/.年]([0-9]{1,2})(?:月|[-/.月]([0-9]{1,2})[日号]?)?)?")
# `15`, `1-10`, or `30-` for all from there on.
_RANGE = re.compile(r"([0-9]{1,9})(?:([-~–—至到])([0-9]{1,9})?)?")


@dataclass(frozen=True, slots=True)
class Filters:
    first_day: date | None = None
    last_day: date | None = None
    words: tuple[str, ...] = ()
    positions: tuple[range, ...] = ()

    @classmethod
    def parse(
        cls, since: str | None = None, until: str | None = None, match: str | None = None, items: str | None = None
    ) -> "Filters":
        first, last = _days(since)[0] if since else None, _days(until)[1] if until else None
        if first and last and first > last:
            raise InvalidArgument(tr("The period starts on {first}, after its end on {last}.", first=first, last=last))
        return cls(first, last, tuple(_folded(match or "").split()), _positions(items) if items else ())

    def judge(self, title: str | None, published: str | None, position: int | None = None) -> Verdict:
        """Positions apply only to an article that has one."""
        if position and self.positions and not any(position in each for each in self.positions):
            return "outside"
        if not all(word in _folded(title or "") for word in self.words):
            return "outside"
        if not (self.first_day or self.last_day):
            return "kept"
        if not published:
            return "undated"
        moment = datetime.fromisoformat(published)
        day = (moment.astimezone(BEIJING) if moment.tzinfo else moment).date()
        return "kept" if (self.first_day or day) <= day <= (self.last_day or day) else "outside"

    def narrow(self, album: Album) -> Album:
        """Return the album with only the items that pass. They keep their positions."""
        verdicts = [self.judge(item.title, item.published, item.position) for item in album.items]
        items = [item for item, verdict in zip(album.items, verdicts, strict=True) if verdict == "kept"]
        return replace(album, items=items, outside=verdicts.count("outside"), undated=verdicts.count("undated"))


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", visible(text)).casefold()


def _days(text: str) -> tuple[date, date]:
    """Return the first and the last day of a day, a month or a year."""
    if found := _DATE.fullmatch("".join(_folded(text).split())):
        year, month, day = (int(part) if part else None for part in found.groups())
        with suppress(ValueError):
            first = date(year or 0, 1 if month is None else month, 1 if day is None else day)
            return first, date(first.year, month or 12, day or calendar.monthrange(first.year, month or 12)[1])
    raise InvalidArgument(tr("{text} is no date. Write it as 2025-03-01, 2025-03 or 2025.", text=quoted(text)))


def _positions(text: str) -> tuple[range, ...]:
    parts = re.findall(r"[^\s,、;]+", re.sub(r"\s*([-~–—至到])\s*", r"\1", _folded(text)))
    matches = [_RANGE.fullmatch(part) for part in parts]
    ranges = [range(int(m[1]), int(m[3] or (2**31 if m[2] else m[1])) + 1) for m in matches if m]
    if not parts or len(ranges) < len(parts) or not all(each and each.start for each in ranges):
        raise InvalidArgument(tr("{text} names no positions. Write them as 1-10,15.", text=quoted(text)))
    return tuple(ranges)
