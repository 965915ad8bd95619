"""What an author changed between two revisions: by paragraph, and inside a paragraph by word."""

import re
from bisect import bisect_right
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from typing import Literal, NamedTuple

from ..domain.document import Heading, Node, Paragraph, Run, plain
from ..domain.history import revisions_back_from
from ..domain.results import Change, Diff
from ..domain.text import HAN
from ..projection.export_text import UNTITLED, byline_of
from ..projection.markdown import markdown_of
from ..projection.sections import OPENING
from .library import Library, Opened

# Two paragraphs that share less than this of their characters are one removed and another added.
MIN_LIKENESS = 0.5
# How far ahead to look for the new form of a paragraph.
_REACH = 20
# Comparing costs the product of the two lengths. Past this, the commonest items are not used to align the two.
_MAX_EXACT_PAIRS = 4_000_000
# Unchanged text between two changes is shown only this far from each.
_CONTEXT_CHARS = 60
WORD = f"[^\\W_{HAN}]+|."
"""Each Chinese character is a word, and so is each run of other letters or digits."""
_MARKDOWN_WORD = re.compile(rf"!\[\]\([^\s)]*\)|\]\([^\s)]*\)|{WORD}", re.DOTALL)

Kind = Literal["added", "removed", "changed"]
Stretch = tuple[Literal["same", "removed", "added"], str]


class NodeChange(NamedTuple):
    kind: Kind
    section: str
    before: Node | None
    after: Node | None


class _Part(NamedTuple):
    """One block of the body as its author marked it up, and as our outline shows it."""

    section: str
    markdown: str
    authored: Node
    shown: Node


def diff(library: Library, name: str, earlier: str | None, later: str | None) -> Diff:
    old, new = compared(library, name, earlier, later)
    changes = [
        Change(kind, section, _markdown(before), _markdown(after))
        for kind, section, before, after in (node_changes(old, new) if old else ())
    ]
    earlier = old.record.revision if old else None
    return Diff(
        article_id=new.record.article_id, from_revision=earlier, to_revision=new.record.revision, changes=changes
    )


def compared(library: Library, name: str, earlier: str | None, later: str | None) -> tuple[Opened | None, Opened]:
    """Open both revisions. `later` defaults to the current one, and `earlier` to the one before it in the history."""
    new = library.open(name, later)
    record = new.record
    if earlier is None:
        before, others = revisions_back_from(library.sightings(record.article_id), record.revision)
        earlier = next(iter(before + others if record.current else before), None)
    return None if earlier is None else library.open(record.article_id, earlier), new


def node_changes(old: Opened, new: Opened) -> Iterator[NodeChange]:
    """Yield the blocks that differ. They are compared without our outline, whose judgement is no change."""
    before, after = _parts(old), _parts(new)
    for kind, start, end, new_start, new_end in opcodes([p.markdown for p in before], [p.markdown for p in after]):
        if kind != "equal":
            yield from _paired(before[start:end], after[new_start:new_end])


def word_changes(before: str, after: str) -> list[Stretch]:
    """Return both Markdown texts in one row. A picture, or a link's address, changes as a whole."""
    old, new = _MARKDOWN_WORD.findall(before), _MARKDOWN_WORD.findall(after)
    stretches: list[Stretch] = []
    for kind, start, end, new_start, new_end in opcodes(old, new):
        stretches.append(("same" if kind == "equal" else "removed", "".join(old[start:end])))
        stretches.append(("added", "" if kind == "equal" else "".join(new[new_start:new_end])))
    return [stretch for stretch in stretches if stretch[1]]


def marked(change: Change, styles: Mapping[str, Callable[[str], str]] | None = None) -> str:
    """Return the change as `kept [-old-]{+new+}`, as git writes it, or in the `removed` and `added` styles given."""
    styles = {"same": _abridged, **(styles or {"removed": "[-{}-]".format, "added": "{{+{}+}}".format})}
    return "".join(styles[kind](text) for kind, text in word_changes(change.before, change.after))


def opcodes(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[tuple[str, int, int, int, int]]:
    return list(SequenceMatcher(None, old, new, autojunk=len(old) * len(new) > _MAX_EXACT_PAIRS).get_opcodes())


def _abridged(text: str) -> str:
    return f"{text[:_CONTEXT_CHARS]} … {text[-_CONTEXT_CHARS:]}" if len(text) > 3 * _CONTEXT_CHARS else text


def _markdown(node: Node | None) -> str:
    return markdown_of(node, lambda image: (image.url, "")) if node else ""


def _parts(opened: Opened) -> list[_Part]:
    title = Heading((Run(opened.metadata.title or UNTITLED),), 1)
    header = (title, Paragraph((Run(byline_of(opened.metadata)),)))
    parts = [_Part(OPENING, _markdown(node), node, node) for node in header]
    shown = dict(_spans(opened.content.document.nodes))
    headings = [(start, plain(node)) for (start, _), node in shown.items() if isinstance(node, Heading)]
    for span, node in _spans(opened.content.authored):
        above = bisect_right(headings, span[0], key=lambda heading: heading[0])
        counterpart = shown.get(span, node) if span[0] < span[1] else node
        parts.append(_Part(headings[above - 1][1] if above else OPENING, _markdown(node), node, counterpart))
    return [part for part in parts if part.markdown]


def _spans(nodes: Iterable[Node]) -> Iterator[tuple[tuple[int, int], Node]]:
    """Yield each node with its start and end, in characters other than spaces. The outline moves none of those."""
    end = 0
    for node in nodes:
        start, end = end, end + len("".join(plain(node).split()))
        yield (start, end), node


def _paired(old: list[_Part], new: list[_Part]) -> Iterator[NodeChange]:
    at = 0
    for part in old:
        likeness = {
            place: SequenceMatcher(None, part.markdown, other.markdown).quick_ratio()
            for place, other in enumerate(new[at : at + _REACH], at)
        }
        best = max(likeness, key=likeness.__getitem__, default=None)
        if best is None or (likeness[best] < MIN_LIKENESS and not len(old) == len(new) == 1):
            yield NodeChange("removed", part.section, part.shown, None)
            continue
        yield from (NodeChange("added", each.section, None, each.shown) for each in new[at:best])
        yield _changed(part, new[best])
        at = best + 1
    yield from (NodeChange("added", each.section, None, each.shown) for each in new[at:])


def _changed(old: _Part, new: _Part) -> NodeChange:
    """Show both as the reader does, unless its outline would add a difference or hide the author's."""
    judged_alike = len({(type(each), getattr(each, "level", 0)) for each in (old.shown, new.shown)}) == 1
    if judged_alike and _markdown(old.shown) != _markdown(new.shown):
        return NodeChange("changed", new.section, old.shown, new.shown)
    return NodeChange("changed", new.section, old.authored, new.authored)
