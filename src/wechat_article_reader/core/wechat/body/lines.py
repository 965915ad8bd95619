"""Lines: the text between two breaks with the look that it had, until headings are found and paragraphs are made."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from ...domain.document import BOLD, CODE, LABEL, SUPERSCRIPT, Item, List, Node, Paragraph, Run, is_picture
from ...domain.text import HAN, is_clean, visible
from .styles import Style

_SPACE = re.compile("[ \t-\r\x85\xa0\u2028\u2029]+")
_WIDE = f"[{HAN}\u3001-\u303f\uff01-\uff5e]"
# A line end in the file between two Chinese characters is the file's layout, and shows no space.
_WRAPPED = f"(?<={_WIDE})[ \t]*+\n[ \t\n]*+(?={_WIDE})"  # slow to compile, and seldom needed
_BLANK = " \u3000\u2002\u2003\u2009\u200a\u202f\u200c\u200d\u3164\u2800"
_PLAIN = Style()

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
    texts: list[str] = []
    most, main, last = -1, None, _PLAIN
    for piece in pieces:
        if isinstance(piece, Run):
            runs += [Run("".join(texts), last.marks, last.link), piece] if texts else [piece]
            texts = []
            continue
        text, style = piece
        # A space or a raised `[12]` says nothing of the line's look.
        if len(text) > most and (weight := 0 if text.isspace() or style.marks & SUPERSCRIPT else len(text)) > most:
            most, main = weight, style
        if texts and (style.marks != last.marks or style.link != last.link):
            runs.append(Run("".join(texts), last.marks, last.link))
            texts = []
        texts.append(text)
        last = style
    if texts:
        runs.append(Run("".join(texts), last.marks, last.link))
    text = runs[0].text if len(runs) == 1 else "".join([run.text for run in runs])
    if not is_clean(text) or "  " in text or text != text.strip(_BLANK):
        runs = _collapse(runs) if text.strip() else []
        text = "".join([run.text for run in runs])
    return Line(runs, text, main or _PLAIN, _is_bold(runs)) if text else None


def to_nodes(entries: Iterable[Entry]) -> tuple[Node, ...]:
    """Join lines into paragraphs, and lists that only continue one another into one."""
    nodes: list[Node] = []
    runs: list[Run] = []
    has_list = False
    for entry in entries:
        if isinstance(entry, Line) and entry.joined and runs:
            runs += [Run("\n"), *entry.runs]
            continue
        if runs:
            nodes.append(Paragraph(tuple(runs)))
        if isinstance(entry, Line):
            runs = list(entry.runs)
        else:
            runs, has_list = [], has_list or isinstance(entry, List)
            nodes.append(entry)
    if runs:
        nodes.append(Paragraph(tuple(runs)))
    return _join_lists(nodes) if has_list else tuple(nodes)


def _join_lists(nodes: list[Node]) -> tuple[Node, ...]:
    kept: list[Node] = []
    items: dict[int, list[Item]] = {}  # of each list, by its place in `kept`
    last: Node | None = None  # the node before, pictures aside: they may be left out
    place = 0
    for node in nodes:
        if isinstance(node, List):
            if isinstance(last, List) and (node.start is None) == (last.start is None):
                if kept[-1] is last and (last.start is None or node.start == last.start + len(items[place])):
                    items[place] += node.children
                    continue
                node = replace(node, follows_list=node.start is not None and not last.follows_list)
            items[place := len(kept)] = list(node.children)
        kept.append(node)
        last = last if is_picture(node) else node
    return tuple(
        replace(node, children=tuple(items[at])) if isinstance(node, List) else node for at, node in enumerate(kept)
    )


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
            text = re.sub(_WRAPPED, "", before + text + (after or " "))[1:-1]
        if not is_clean(text) or "  " in text:
            text = _SPACE.sub(" ", visible(_SPACE.sub(" ", text)))  # a form feed parts words, though it is a control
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
    """All its words are. A number, a bullet, code or a label of ours beside them need not be."""
    bold = False
    for run in runs:
        if run.marks & BOLD:
            bold = True
        elif not run.marks & (CODE | LABEL) and any(map(str.isalpha, run.text)):
            return False
    return bold
