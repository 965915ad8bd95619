"""Some editors hide a list's own markers and type them into each item. Markdown would then show both."""

import re

from .css import effects_of
from .lines import Entry, Line
from .styles import Attributes

_BULLET = re.compile(r"[•·●▪◦]\s*+(?=\S)")
_NUMBER = re.compile(r"([0-9]{1,8})(?:[.．](?![0-9])|[、)）])\s*+(?=\S)")


def hides_markers(tag: str, attributes: Attributes) -> bool:
    effects = effects_of(attributes.get("style") or "")
    return "no marker" in effects or (tag == "li" and effects.get("display") in ("block", "flex"))


def drop_typed_markers(items: list[list[Entry]], start: int | None) -> int | None:
    """Take the markers off if every item has one, and return the number that the list then starts at."""
    pattern = _BULLET if start is None else _NUMBER
    typed = []
    for item in items:
        if not (item and isinstance(line := item[0], Line) and (marker := pattern.match(line.text))):
            return start
        typed.append((line, marker))
    if start is not None:
        numbers = [int(marker[1]) for _, marker in typed]
        if numbers != list(range(numbers[0], numbers[0] + len(numbers))):
            return start
        start = numbers[0]
    for line, marker in typed:
        _cut(line, marker.end())
    return start


def _cut(line: Line, count: int) -> None:
    line.text = line.text[count:]
    while count >= len(line.runs[0].text):
        count -= len(line.runs.pop(0).text)
    line.runs[0] = line.runs[0]._replace(text=line.runs[0].text[count:])
