"""Reference markers: the `[1]` in `选种指南[1]`, which points into a list of sources."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from .document import CODE, LABEL, MATH, SUPERSCRIPT, Run

_ONE = re.compile(r"[\[［【][0-9]{1,3}[\]］】]")
# On the line, `[1,2]` is more likely a range or an array.
_SEVERAL = re.compile(r"[\[［【][0-9]{1,3}(?:[,，、–~-] ?[0-9]{1,3}){0,9}[\]］】]")
# `items[1]` and `A[1]` are indexes. `GitHub[1]` is a name with its marker.
_VARIABLE = re.compile(r"(?<![A-Za-z0-9_])([a-z_][A-Za-z0-9_]*|[A-Z])(?:\[\w*\])*\Z")
_MAX_VARIABLE_CHARS = 40


def may_hold_marker(text: str) -> bool:
    return "]" in text or "】" in text or "］" in text


def markers_in(run: Run, *, opens_line: bool) -> Iterator[tuple[re.Match[str], str]]:
    """Each `[1]`, and the variable that it may rather be an index of. One that opens its line numbers that line."""
    if run.marks & (CODE | MATH | LABEL):
        return
    raised = run.marks & SUPERSCRIPT
    for found in (_SEVERAL if raised else _ONE).finditer(run.text, 1 if opens_line else 0):
        before = run.text[max(found.start() - _MAX_VARIABLE_CHARS, 0) : found.start()]
        yield found, variable[1] if not raised and (variable := _VARIABLE.search(before)) else ""


def without_markers(runs: Sequence[Run]) -> str:
    """The words of a heading or another line: `选种指南[1]` gives `选种指南`."""
    words = []
    kept = (run for index, run in enumerate(runs) if not (index and run.link and _ONE.fullmatch(run.text)))
    for index, (marks, group) in enumerate(groupby(kept, lambda run: run.marks)):  # links divide a `[1,2]`
        run, at = Run("".join(run.text for run in group), marks), 0
        for found, variable in markers_in(run, opens_line=not index):
            if not variable:
                words.append(run.text[at : found.start()])
                at = found.end()
        words.append(run.text[at:])
    return "".join(words).strip()
