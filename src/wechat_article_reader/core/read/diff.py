"""What an author changed between two revisions: by paragraph, and inside a paragraph by word."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Literal, NamedTuple

from ..domain.document import Heading, plain
from ..domain.results import Change, Diff
from ..domain.text import HAN
from ..projection.export_text import byline_of, title_line
from ..projection.inline import literal
from ..projection.markdown import markdown_of
from ..projection.sections import OPENING
from .library import Library, Opened

# Two paragraphs that share less than this of their characters are one removed and another added.
MIN_LIKENESS = 0.5
# How far ahead to look for the new form of a paragraph.
_REACH = 20
# Comparing costs the product of the two lengths. Past this, the commonest items are not used to align the two.
_MAX_EXACT_PAIRS = 4_000_000
_WORD = re.compile(f"[^\\W_{HAN}]+|.", re.DOTALL)

Stretch = tuple[Literal["same", "removed", "added"], str]


class _Part(NamedTuple):
    section: str
    markdown: str


def diff(library: Library, name: str, earlier: str | None, later: str | None) -> Diff:
    new = library.open(name, later)
    article_id, revision = new.record.article_id, new.record.revision
    if earlier is None:
        names = [each.revision for each in library.revisions(article_id)]
        earlier = next(iter(names[names.index(revision) + 1 :]), None)
    changes = [] if earlier is None else list(_changes(_parts(library.open(article_id, earlier)), _parts(new)))
    return Diff(article_id=article_id, from_revision=earlier, to_revision=revision, changes=changes)


def word_changes(before: str, after: str) -> list[Stretch]:
    """Both texts in one row. Each Chinese character is a word, and so is each run of other letters or digits."""
    old, new = _WORD.findall(before), _WORD.findall(after)
    stretches: list[Stretch] = []
    for kind, start, end, new_start, new_end in _opcodes(old, new):
        stretches.append(("same" if kind == "equal" else "removed", "".join(old[start:end])))
        stretches.append(("added", "" if kind == "equal" else "".join(new[new_start:new_end])))
    return [stretch for stretch in stretches if stretch[1]]


def _parts(opened: Opened) -> list[_Part]:
    section = OPENING
    parts = [_Part(section, title_line(opened.metadata)), _Part(section, literal(byline_of(opened.metadata)))]
    for node in opened.content.document.nodes:
        section = plain(node) if isinstance(node, Heading) else section
        parts.append(_Part(section, markdown_of(node, lambda image: (image.url, ""))))
    return [part for part in parts if part.markdown]


def _changes(old: list[_Part], new: list[_Part]) -> Iterator[Change]:
    for kind, start, end, new_start, new_end in _opcodes([p.markdown for p in old], [p.markdown for p in new]):
        if kind != "equal":
            yield from _paired(old[start:end], new[new_start:new_end])


def _paired(old: list[_Part], new: list[_Part]) -> Iterator[Change]:
    at = 0
    for part in old:
        likeness = {
            place: SequenceMatcher(None, part.markdown, other.markdown).quick_ratio()
            for place, other in enumerate(new[at : at + _REACH], at)
        }
        best = max(likeness, key=likeness.__getitem__, default=None)
        if best is None or (likeness[best] < MIN_LIKENESS and not len(old) == len(new) == 1):
            yield Change("removed", part.section, part.markdown, "")
            continue
        yield from (Change("added", each.section, "", each.markdown) for each in new[at:best])
        yield Change("changed", new[best].section, part.markdown, new[best].markdown)
        at = best + 1
    yield from (Change("added", each.section, "", each.markdown) for each in new[at:])


def _opcodes(old: list[str], new: list[str]) -> list[tuple[str, int, int, int, int]]:
    return list(SequenceMatcher(None, old, new, autojunk=len(old) * len(new) > _MAX_EXACT_PAIRS).get_opcodes())
