"""Nest a line's flat runs into spans, so that each mark opens once and no link is broken in two."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from ..domain.document import BOLD, CODE, ITALIC, MATH, STRIKE, SUBSCRIPT, SUPERSCRIPT, Run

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
    for link, group in groupby(runs, lambda run: run.link):
        members = list(group)
        if link is None:
            atoms += ((run.marks & _WRAPPING, [run]) for run in members)
        else:
            shared = _WRAPPING
            for run in members:
                shared &= run.marks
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
            _add_run(out, Run(runs[0].text, runs[0].marks & (CODE | MATH), None, runs[0].image))
        at = end
    return out


def _reach(atoms: list[tuple[int, list[Run]]], at: int, mark: int) -> int:
    while at < len(atoms) and atoms[at][0] & mark:
        at += 1
    return at


def _add_run(out: list[Span | Run], run: Run) -> None:
    last = out[-1] if out else None
    if isinstance(last, Run) and last.marks == run.marks and not (last.image or run.image):
        out[-1] = Run(last.text + " " * (run.marks == MATH) + run.text, run.marks)
    else:
        out.append(run)


def _add_span(out: list[Span | Run], span: Span) -> None:
    """White space at a span's edges moves outside it: no delimiter may touch a space from within."""
    before, after = _take_space(span.content, 0), _take_space(span.content, -1)
    if before:
        _add_run(out, Run(before))
    if span.content:
        out.append(span)
    if after:
        _add_run(out, Run(after))


def _take_space(content: list[Span | Run], edge: int) -> str:
    if not content or not isinstance(run := content[edge], Run) or run.marks or not run.text[edge].isspace():
        return ""
    kept = run.text.rstrip() if edge else run.text.lstrip()
    if kept:
        content[edge] = Run(kept)
    else:
        del content[edge]
    return run.text[len(kept) :] if edge else run.text[: len(run.text) - len(kept)]
