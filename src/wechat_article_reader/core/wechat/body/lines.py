"""Lines: the text between two breaks with the look that it had, until headings are found and paragraphs are made."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from ...domain.document import BOLD, CODE, List, Node, Paragraph, Run, is_picture
from ...domain.text import HAN, visible
from .styles import Style

_SPACE = re.compile("[ \t\r\n\f\xa0\u2028\u2029]+")
_WIDE = f"[{HAN}\u3001-\u303f\uff01-\uff5e]"
# A line end in the file between two Chinese characters is the file's layout, and shows no space.
_WRAPPED = re.compile(f"(?<={_WIDE})[ \t]*+\n[ \t\n]*+(?={_WIDE})")
_BLANK = " \u3000\u2002\u2003\u2009\u200a\u202f\u200c\u200d\u3164\u2800"

Piece = tuple[str, Style] | Run
"""Text as the page has it, or a finished run."""


@dataclass(slots=True)
class Line:
    runs: list[Run]
    text: str
    style: Style
    """That of most of its characters."""
    bold: bool
    joined: bool = False
    """Only a `<br>` parts it from the line before."""
    framed: bool = False
    caption: bool = False


Entry = Line | Node


def make_line(pieces: Sequence[Piece]) -> Line | None:
    """Merge pieces with equal marks, and collapse white space as a browser does. None if nothing shows."""
    runs: list[Run] = []
    most, main = -1, None
    pending, marks, link = "", 0, None
    for piece in pieces:
        if isinstance(piece, Run):
            runs += [Run(pending, marks, link), piece] if pending else [piece]
            pending = ""
            continue
        text, style = piece
        if len(text) > most and (main is None or not text.isspace()):
            most, main = 0 if text.isspace() else len(text), style
        if pending and (style.marks != marks or style.link != link):
            runs.append(Run(pending, marks, link))
            pending = ""
        pending, marks, link = pending + text, style.marks, style.link
    if pending:
        runs.append(Run(pending, marks, link))
    text = "".join([run.text for run in runs])
    if not text.isprintable() or "  " in text or text != text.strip(_BLANK):
        runs = _collapse(runs) if text.strip() else []
        text = "".join([run.text for run in runs])
    return Line(runs, text, main or Style(), _is_bold(runs)) if text else None


def to_nodes(entries: Iterable[Entry]) -> tuple[Node, ...]:
    """Join lines into paragraphs, and lists that only continue one another into one."""
    nodes: list[Node] = []
    runs: list[Run] = []
    last: Node | None = None  # the node before, pictures aside: they may be left out
    for entry in entries:
        if isinstance(entry, Line) and entry.joined and runs:
            runs += [Run("\n"), *entry.runs]
            continue
        if runs:
            nodes.append(last := Paragraph(tuple(runs)))
        runs = list(entry.runs) if isinstance(entry, Line) else []
        if isinstance(entry, Line):
            continue
        if isinstance(entry, List) and isinstance(last, List) and (entry.start is None) == (last.start is None):
            continues = last.start is None or entry.start == last.start + len(last.children)
            if continues and nodes[-1] is last:
                nodes.pop()
                entry = replace(last, children=last.children + entry.children)
            elif entry.start is not None:
                entry = replace(entry, follows_list=not last.follows_list)
        nodes.append(entry)
        last = last if is_picture(entry) else entry
    return (*nodes, Paragraph(tuple(runs))) if runs else tuple(nodes)


def _collapse(groups: list[Run]) -> list[Run]:
    runs: list[Run] = []
    for index, run in enumerate(groups):
        if run.image:
            runs.append(run)
            continue
        text = run.text
        if "\n" in text and (runs or text.strip()):
            before = runs[-1].text[-1] if runs else " "
            after = groups[index + 1].text.lstrip()[:1] if index + 1 < len(groups) else ""
            text = _WRAPPED.sub("", before + text + (after or " "))[1:-1]
        if not text.isprintable() or "  " in text:
            text = _SPACE.sub(" ", visible(text))
        if not runs:
            text = text.lstrip(_BLANK)
        elif runs[-1].text.endswith(" "):
            text = text.lstrip(" ")
        if text:
            runs.append(Run(text, run.marks, run.link))
    while runs and not runs[-1].text.rstrip(_BLANK):
        runs.pop()
    if runs:
        runs[-1] = runs[-1]._replace(text=runs[-1].text.rstrip(_BLANK))
    return runs


def _is_bold(runs: list[Run]) -> bool:
    """All its words are. A number, a bullet or code beside them need not be."""
    bold = False
    for run in runs:
        if run.marks & BOLD:
            bold = True
        elif not run.marks & CODE and any(map(str.isalpha, run.text)):
            return False
    return bold
