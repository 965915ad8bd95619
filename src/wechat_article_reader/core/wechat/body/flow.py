"""Collect what the walk over a body meets into lines, and into the lists, quotes and tables around them."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from ...domain.document import IMAGE_SLOT, LABEL, Code, Item, List, Node, Paragraph, Quote, Run
from .blanks import with_blanks
from .lines import Entry, Line, Piece, make_line, to_nodes
from .link_budget import LinkBudget
from .list_markers import drop_typed_markers, hides_markers
from .listings import Listing, typed_line
from .pictures import LOST_PICTURE
from .styles import Attributes, Style
from .tables import DraftCell, table_entries

# Deeper lists, quotes and tables keep their text and lose their nesting: parsers stop following it.
MAX_NESTING = 24
CONTAINER_TAGS = frozenset("blockquote ul ol li table tr td th".split())

_START = re.compile(r"\s*([0-9]{1,8})\s*")


@dataclass(slots=True)
class _Open:
    tag: str
    attributes: Attributes
    entries: list[Entry] = field(default_factory=list)
    items: list[list[Entry]] = field(default_factory=list)
    rows: list[list[DraftCell]] = field(default_factory=list)
    unmarked_items: bool = False


class Flow:
    def __init__(self, log: list[Piece] | None = None) -> None:
        """`log` gets all the pieces and runs, in reading order."""
        self._log = log
        self.pieces: list[Piece] = []
        """The line in progress. The walk appends to it directly, because it does so for every text node."""
        self.entries: list[Entry] = []
        self.quoted: dict[int, Line] = {}
        """For each quote or list of one line, by its id, that line: authors also set headings that way."""
        self.links = LinkBudget()
        self.in_fixed_width = False
        """Set by the walk when the line in progress has a piece in such type."""
        self.has_underline = False
        """Likewise, when it has an underlined piece."""
        self._open = [_Open("", {}, self.entries)]
        self._after_break = False
        self._listing: Listing | None = None

    def end_line(self, *, soft: bool = False) -> None:
        """End the line at the edge of a block or, `soft`, at a `<br>`. Two breaks in a row end the paragraph."""
        self._after_break = bool(self.pieces or (soft and self._listing)) and self._add_pieces(soft) and soft

    def end_run(self) -> None:
        """End the line, and the run of lines in type of a fixed width that it may belong to."""
        self.end_line()
        self._end_listing()

    def add(self, node: Node) -> None:
        self.end_run()
        self.entries.append(node)

    def add_line(self, runs: list[Run]) -> None:
        self.add(Paragraph(tuple(runs)))
        if self._log is not None:
            self._log += runs

    def open(self, tag: str, attributes: Attributes) -> Callable[[], None] | None:
        """Start a container, and return what closes it. None where it is only a block."""
        self.end_run()
        parent = self._open[-1]
        if tag == "tr" and parent.tag == "table":
            parent.rows.append([])
        if tag in ("td", "th"):
            if parent.tag != "table" or not parent.rows:
                return None
        elif tag == "tr" or (len(self._open) > MAX_NESTING and not (tag == "li" and parent.tag in ("ul", "ol"))):
            return None
        self._open.append(_Open(tag, attributes))
        self.entries = self._open[-1].entries
        return self._close

    def open_reading(self, style: Style) -> Callable[[], None]:
        """`<ruby>春<rt>chūn</rt></ruby>` gives `春（chūn）`. Returns what closes the bracket."""
        self.pieces.append(bracket := ("（", style))
        after = len(self.pieces)

        def close() -> None:
            if len(self.pieces) >= after and self.pieces[after - 1] is bracket:
                opening = "".join(piece[0] for piece in self.pieces[after : after + 4]).lstrip()
                if not opening or opening[0] in "(（":  # empty, or in brackets already
                    del self.pieces[after - 1]
                    return
            self.pieces.append(("）", style))

        return close

    def _close(self) -> None:
        self.end_run()
        done = self._open.pop()
        parent = self._open[-1]
        self.entries = parent.entries
        if done.tag in ("td", "th"):
            parent.rows[-1].append(DraftCell(done.tag == "th", done.attributes, done.entries))
        elif done.tag == "table":
            self.entries += done.entries + table_entries(done.rows)
        elif done.tag == "blockquote" and done.entries:
            self.entries.append(quote := Quote(to_nodes(done.entries)))
            if len(done.entries) == 1 and isinstance(line := done.entries[0], Line):
                self.quoted[id(quote)] = line
        elif done.tag == "li" and parent.tag in ("ul", "ol"):
            self._adopt_strays(parent, self._open[-2])
            parent.items.append(done.entries)
            parent.unmarked_items |= hides_markers("li", done.attributes)
        else:
            if done.tag == "li":
                done.items, done.entries = [done.entries], []
            self._adopt_strays(done, parent)
            self._add_list(done)

    def _adopt_strays(self, holder: _Open, outer: _Open) -> None:
        """WeChat nests a list beside its item: `<li>a</li><ul>…</ul>`. What precedes all items precedes the list."""
        (holder.items[-1] if holder.items else outer.entries).extend(holder.entries)
        holder.entries.clear()

    def _add_list(self, done: _Open) -> None:
        if not any(done.items):
            return
        stated = _START.fullmatch(done.attributes.get("start") or "")
        start = (int(stated[1]) if stated else 1) if done.tag == "ol" else None
        if done.unmarked_items or hides_markers(done.tag, done.attributes):
            start = drop_typed_markers(done.items, start)
        while not done.items[-1]:
            done.items.pop()
        # An empty numbered item stays, to keep the numbers after it.
        items = tuple(Item(to_nodes(item)) for item in done.items if item or start is not None)
        self.entries.append(made := List(items, start))
        # An inner list may be rebuilt, and another node would then get its id.
        last = done.items[-1]
        if len(self._open) == 1 and len(items) == len(last) == 1 and isinstance(line := last[0], Line):
            self.quoted[id(made)] = line

    def _add_pieces(self, soft: bool) -> bool:
        if self.has_underline:
            self.pieces[:], self.has_underline = with_blanks(self.pieces), False
        line = make_line(self.pieces)
        typed = typed_line(self.pieces) if self.in_fixed_width or (self._listing and not line) else None
        if self._log is not None:
            self._log += self.pieces
        self.pieces.clear()
        self.in_fixed_width = False
        if line is None:
            if self._listing and (soft or "\xa0" in (typed or "")):  # `<p><br></p>` or `<p>&nbsp;</p>`
                self._listing.lines.append("")
            return False
        if typed is not None:
            self._listing = self._listing or Listing()
            self._listing.add(typed, line)
        elif self._listing:
            self._end_listing()
        line.joined, line.runs = self._after_break, self.links.spend(line.runs)
        self.entries += _set_apart(line) if IMAGE_SLOT in line.text or LOST_PICTURE in line.text else [line]
        return True

    def _end_listing(self) -> None:
        if self._listing and (code := self._listing.as_code(nested=len(self._open) > 1)):
            self.entries[-self._listing.shown :] = [Code(code)]
        self._listing = None


def _is_picture(run: Run) -> bool:
    return run.image is not None or (run.marks == LABEL and run.text.startswith(LOST_PICTURE))


def _set_apart(line: Line) -> list[Entry]:
    """A small picture stays in its sentence only with words on both sides."""
    runs = line.runs
    words = [index for index, run in enumerate(runs) if not _is_picture(run) and run.text.strip()]
    first, end = (words[0], words[-1] + 1) if words else (0, 0)
    before, after = ([Paragraph((run,)) for run in edge if _is_picture(run)] for edge in (runs[:first], runs[end:]))
    if not (kept := runs[first:end]):
        return [*after]
    kept[0] = kept[0]._replace(text=kept[0].text.lstrip())
    kept[-1] = kept[-1]._replace(text=kept[-1].text.rstrip())
    return [*before, replace(line, runs=kept, text="".join(run.text for run in kept)), *after]
