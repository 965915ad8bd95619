"""Nest a line's flat runs into spans, so that each mark opens once and no link is broken in two."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from ..domain.document import BOLD, CODE, ITALIC, MATH, STRIKE, SUBSCRIPT, SUPERSCRIPT, Run
from .edges import DELIMITED, is_word_edge

TAGS = {BOLD: "strong", ITALIC: "em", STRIKE: "del", SUPERSCRIPT: "sup", SUBSCRIPT: "sub"}
_WRAPPING = sum(TAGS)


class Span(NamedTuple):
    """A mark or, with `mark` 0, a link, around some content."""

    mark: int
    content: "list[Span | Run]"
    link: str = ""


def nest(runs: Sequence[Run]) -> list[Span | Run]:
    """The runs that remain carry only `CODE`, `MATH` or an image."""
    atoms: list[tuple[int, list[Run]]] = []
    end = 0
    for link, group in groupby(runs, lambda run: run.link):
        members = list(group)
        start, end = end, end + len(members)
        if link is None:
            atoms += ((run.marks & _WRAPPING, [run]) for run in members)
            continue
        shared = _WRAPPING
        for run in members:
            shared &= run.marks
        # No delimiter works between a link's bracket and a word, so a mark that stops there goes inside the link.
        for at, edge in ((start - 1, -1), (end, 0)):
            if 0 <= at < len(runs) and is_word_edge(runs[at], edge):
                shared &= runs[at].marks | ~DELIMITED
        atoms.append((shared, members))
    return _nest(atoms, 0)


def _nest(atoms: list[tuple[int, list[Run]]], applied: int) -> list[Span | Run]:
    out: list[Span | Run] = []
    at = 0
    while at < len(atoms):
        marks, runs = atoms[at]
        mark, end = 0, at + 1
        if marks & ~applied:
            mark, end = max(((m, _reach(atoms, at, m)) for m in TAGS if m & marks & ~applied), key=lambda pair: pair[1])
        if (link := runs[0].link) and end == at + 1:
            # A mark on a link alone goes inside it, where its delimiters always work.
            _add_span(
                out, Span(0, _nest([(r.marks & _WRAPPING, [r._replace(link=None)]) for r in runs], applied), link)
            )
        elif mark:
            _add_span(out, Span(mark, _nest(atoms[at:end], applied | mark)))
        else:
            out.append(Run(runs[0].text, runs[0].marks & (CODE | MATH), None, runs[0].image))
        at = end
    return _merged(out) if len(out) > 1 else out


def _reach(atoms: list[tuple[int, list[Run]]], at: int, mark: int) -> int:
    while at < len(atoms) and atoms[at][0] & mark:
        at += 1
    return at


def _merged(content: list[Span | Run]) -> list[Span | Run]:
    """Neighbouring runs of one kind become one, so that escaping sees `<` and `%` side by side."""
    merged: list[Span | Run] = []
    for marks, group in groupby(content, lambda item: item.marks if isinstance(item, Run) and not item.image else None):
        if marks is None:
            merged += group
        else:
            texts = [run.text for run in group if isinstance(run, Run)]
            merged.append(Run((" " if marks == MATH else "").join(texts), marks))
    return merged


def _add_span(out: list[Span | Run], span: Span) -> None:
    """White space at a span's edges moves outside it: no delimiter may touch a space from within."""
    before, after = _take_space(span.content, 0), _take_space(span.content, -1)
    if before:
        out.append(Run(before))
    if span.content:
        out.append(span)
    if after:
        out.append(Run(after))


def _take_space(content: list[Span | Run], edge: int) -> str:
    if not content or not isinstance(run := content[edge], Run) or run.marks or not run.text[edge].isspace():
        return ""
    kept = run.text.rstrip() if edge else run.text.lstrip()
    if kept:
        content[edge] = Run(kept)
    else:
        del content[edge]
    return run.text[len(kept) :] if edge else run.text[: len(run.text) - len(kept)]
