"""Nest a line's flat runs into spans, so that each mark opens once and no link is broken in two."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from ..domain.document import BOLD, CODE, ITALIC, MATH, STRIKE, SUBSCRIPT, SUPERSCRIPT, Run, TextStyle
from .edges import DELIMITED, is_word_edge

TAGS = {BOLD: "strong", ITALIC: "em", STRIKE: "del", SUPERSCRIPT: "sup", SUBSCRIPT: "sub"}
_WRAPPING = sum(TAGS)


class Span(NamedTuple):
    """A mark or, with `mark` 0, a link, around some content."""

    mark: int
    content: "list[Span | Run]"
    link: str = ""


def nest(runs: Sequence[Run]) -> list[Span | Run]:
    """The runs that remain carry only `CODE` or `MATH`, an image, a style or a player."""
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
            run = runs[0]
            out.append(Run(run.text, run.marks & (CODE | MATH), None, run.image, run.style, run.player))
        at = end
    return _merged(out) if len(out) > 1 else out


def _reach(atoms: list[tuple[int, list[Run]]], at: int, mark: int) -> int:
    while at < len(atoms) and atoms[at][0] & mark:
        at += 1
    return at


def _merged(content: list[Span | Run]) -> list[Span | Run]:
    """Neighbouring runs of one kind become one, so that escaping sees `<` and `%` side by side."""
    merged: list[Span | Run] = []
    for kind, group in groupby(content, _kind_of_text):
        if kind is None:
            merged += group
        else:
            texts = [run.text for run in group if isinstance(run, Run)]
            merged.append(Run((" " if kind[0] == MATH else "").join(texts), kind[0], None, None, kind[1]))
    return merged


def _kind_of_text(item: Span | Run) -> tuple[int, TextStyle | None] | None:
    return (item.marks, item.style) if isinstance(item, Run) and not (item.image or item.player) else None


def _add_span(out: list[Span | Run], span: Span) -> None:
    """White space at a span's edges moves outside it: no delimiter may touch a space from within."""
    before, after = _take_space(span.content, 0), _take_space(span.content, -1)
    if before:
        out.append(before)
    if span.content:
        out.append(span)
    if after:
        out.append(after)


def _take_space(content: list[Span | Run], edge: int) -> Run | None:
    if not content or not isinstance(run := content[edge], Run) or run.marks or not run.text[edge].isspace():
        return None
    kept = run.text.rstrip() if edge else run.text.lstrip()
    if kept:
        content[edge] = run._replace(text=kept)
    else:
        del content[edge]
    return Run(run.text[len(kept) :] if edge else run.text[: len(run.text) - len(kept)], style=run.style)
