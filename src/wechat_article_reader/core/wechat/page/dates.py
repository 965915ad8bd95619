"""Read the dates that a page shows, and the time at which a browser saved it."""

import re
from datetime import UTC, date, datetime, timedelta, tzinfo

from ...domain.metadata import BEIJING

_DAYS_AGO = {"今天": 0, "昨天": 1, "前天": 2, "today": 0, "yesterday": 1}
# `2024-07-08 09:05`, `2024年7月8日`, `7月8日09:05`, `昨天09:05`, `3天前`
_DATE = re.compile(
    r"(?:(?P<year>\d{4})[-/年](?P<month>\d\d?)[-/月](?P<day>\d\d?)日?"
    rf"|(?P<recent_month>\d\d?)月(?P<recent_day>\d\d?)日|(?P<word>{'|'.join(_DAYS_AGO)})|(?P<days>\d\d?)天前)"
    r"(?:\s*(?P<hour>\d\d?):(?P<minute>\d\d))?"
)
# SingleFile opens a page with a comment that has `saved date: Mon Jul 08 2024 21:30:00 GMT+0800 (中国标准时间)`.
_SAVED_DATE = re.compile(rb"saved date: (\w{3} \w{3} \d\d? \d{4} [\d:]{8}) GMT([+-]\d{4})")
_HEAD_BYTES = 8_000


def shown_time(text: str, zone: tzinfo | None, saved_at: datetime | None = None) -> str | None:
    """Return the date in the text in ISO 8601. One that lacks its year or day needs the time of saving."""
    if not (shown := _DATE.search(text.lower())):
        return None
    try:
        if not (day := _day(shown, saved_at)) or day.year <= 2000:
            return None
        hour, minute = int(shown["hour"] or 0), int(shown["minute"] or 0)
        return datetime(day.year, day.month, day.day, hour, minute, tzinfo=zone).isoformat()
    except (ValueError, OverflowError):
        return None


def single_file_time(page: bytes) -> datetime | None:
    """Return when SingleFile saved the page, in the zone in which the browser also wrote the page's dates."""
    stated = _SAVED_DATE.search(page, 0, _HEAD_BYTES)
    return mail_time(b" ".join(stated.groups()).decode()) if stated else None


def mail_time(text: str) -> datetime | None:
    """Read `Mon, 8 Jul 2024 21:30:00 +0800`. Older browsers write UTC as `-0000`, and China's zone is then assumed."""
    from email.utils import parsedate_to_datetime

    try:
        moment = parsedate_to_datetime(text)
        return moment if moment.tzinfo else moment.replace(tzinfo=UTC).astimezone(BEIJING)
    except (ValueError, OverflowError):
        return None


def _day(shown: re.Match[str], saved_at: datetime | None) -> date | None:
    if shown["year"]:
        return date(int(shown["year"]), int(shown["month"]), int(shown["day"]))
    if not saved_at:
        return None
    if shown["recent_month"]:
        month_and_day = int(shown["recent_month"]), int(shown["recent_day"])
        latest = saved_at + timedelta(days=1)  # the browser's zone may be ahead of the one that is assumed
        return date(latest.year - (month_and_day > (latest.month, latest.day)), *month_and_day)
    return saved_at.date() - timedelta(days=int(shown["days"] or _DAYS_AGO[shown["word"]]))
