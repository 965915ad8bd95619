"""A sketch of the HTML parser's stack of open elements: enough to know how deep it gets and how much it copies.

The names of the sets are those of the HTML standard's "tree construction".
"""

from collections import Counter, defaultdict

_NODE_BYTES = 200  # what the parser spends on an element or an attribute, beside its text


def _names(text: str) -> frozenset[bytes]:
    return frozenset(text.encode().split())


FORMATTING = _names("a b big code em font i nobr s small strike strong tt u")
VOID = _names("area base br col embed hr img input link meta param source track wbr")
_CELLS = _names("td th caption object template marquee applet")
_DRAWINGS = _names("svg math")
_HOLD_HTML = _names("foreignobject desc title mi mo mn ms mtext")
# No end tag reaches past one of these: in `<td></div>` the `</div>` is ignored.
_SCOPES = _CELLS | _HOLD_HTML | {b"table"}
_HEADINGS = _names("h1 h2 h3 h4 h5 h6")
_BLOCKS = _HEADINGS | _names(
    "address article aside blockquote center dd details dir div dl dt fieldset figcaption figure footer header hgroup "
    "hr li listing main menu nav ol p pre section summary ul"
)
_TABLE_PARTS = _names("table tbody thead tfoot tr td th caption colgroup")
_SPECIAL = _BLOCKS | _SCOPES | _TABLE_PARTS | _names("button form select noscript")
_LEAVE_DRAWING = _HEADINGS | _names(
    "b big blockquote br center code dd div dl dt em embed hr i img li listing menu meta nobr ol p pre ruby s small "
    "span strong strike sub sup table tt u ul var"
)
# A start tag, and the open elements that it ends: `<li>甲<li>乙`.
_IMPLIED_ENDS = {
    start.encode(): ends.encode().split()
    for starts, ends in (
        ("li", "li"), ("dd dt", "dd dt"), ("td th", "td th"), ("tr", "td th tr"), ("a", "a"), ("option", "option"),
        ("tbody thead tfoot", "td th tr tbody thead tfoot"),
    )
    for start in starts.split()
}  # fmt: skip
# Groups whose innermost open element is asked for. Each has a space in its name, which no tag has.
_MEMBERS = {
    (_ANY_SPECIAL := b"any special"): _SPECIAL,
    (_ANY_SCOPE := b"any scope"): _SCOPES | {b"button", b"select"},
    (_ANY_ITEM_SCOPE := b"any item scope"): _SCOPES | {b"ul", b"ol"},
    (_ANY_LIST := b"any list"): _SPECIAL - _names("address div p"),
    (_ANY_CELL := b"any cell"): _CELLS,
    (_ANY_HEADING := b"any heading"): _HEADINGS,
    (_ANY_DRAWING := b"any drawing"): _DRAWINGS,
    (_ANY_HOLDER := b"any holder"): _HOLD_HTML,
}
_GROUPS = {
    name: (name, *(group for group, names in _MEMBERS.items() if name in names)) for name in _SPECIAL | _DRAWINGS
}
# An end tag, and the group of elements that it cannot reach past.
_BARRIERS = dict.fromkeys(_SPECIAL, _ANY_SCOPE) | dict.fromkeys(_TABLE_PARTS, b"table")
_BARRIERS |= {b"svg": _ANY_LIST, b"math": _ANY_LIST, b"li": _ANY_ITEM_SCOPE}


def copy_bytes(attributes: bytes, count: int) -> int:
    """The memory that one copy of an element takes."""
    return _NODE_BYTES * (2 + count) + len(attributes)


class OpenElements:
    """Where it departs from the parser, it errs towards deeper and more."""

    def __init__(self) -> None:
        self.copied_bytes = 0
        self._stack: list[tuple[bytes, bytes, int]] = []  # each with its attributes, and the bytes of a copy of it
        self._places: defaultdict[bytes, list[int]] = defaultdict(list)  # by name and by group
        self._open_bytes = 0
        # Formatting elements that another's end tag closed. The parser opens a copy of each for the text that follows.
        self._loose: Counter[tuple[bytes, bytes, int]] = Counter()
        self._loose_bytes = 0
        self._last_loose: defaultdict[bytes, list[tuple[bytes, bytes, int]]] = defaultdict(list)

    @property
    def depth(self) -> int:
        return len(self._stack) + len(self._loose)

    @property
    def in_drawing(self) -> bool:
        """Inside `<svg>` or `<math>`, where `<title/>` is an empty element like any other."""
        return bool(self._places[_ANY_DRAWING]) and self._innermost(_ANY_DRAWING) > self._innermost(_ANY_HOLDER)

    def start(self, name: bytes, attributes: bytes, count: int) -> None:
        while name in _LEAVE_DRAWING and self.in_drawing:
            self._close(self._innermost(_ANY_DRAWING))
        if self.in_drawing or name in _DRAWINGS:
            if attributes.endswith(b"/"):
                return
        elif name in _TABLE_PARTS and name != b"table" and self._innermost(b"table") < 0:
            return
        else:
            for ended in _IMPLIED_ENDS.get(name, ()):
                if ended in _TABLE_PARTS or ended in FORMATTING or self._innermost(ended) >= self._innermost(_ANY_LIST):
                    self.end(ended)
            if name in _BLOCKS:
                self.end(b"p")
            if name in _HEADINGS and self._stack and self._stack[-1][0] in _HEADINGS:
                self._close(len(self._stack) - 1)
            if name in VOID:
                return
        size = copy_bytes(attributes, count) if name in FORMATTING else 0
        for group in _GROUPS.get(name, (name,)):
            self._places[group].append(len(self._stack))
        self._stack.append((name, attributes, size))
        self._open_bytes += size

    def end(self, name: bytes) -> None:
        place = self._innermost(_ANY_HEADING if name in _HEADINGS else name)
        if place < 0:
            if self._last_loose.get(name):
                self._count_loose(self._last_loose[name].pop(), -1)
        elif place >= self._innermost(_BARRIERS.get(name, _ANY_SPECIAL)):
            self._close(place)
        elif self._stack[place][2] and place > self._innermost(_ANY_SCOPE):
            # `<b><p>甲</b>`: the parser ends the `<b>`, and puts a copy of it into each block that it was open over.
            self.copied_bytes += self._open_bytes * min(len(self._stack) - place, 8)
            if len(self._stack) - place <= 8:
                self._forget(place)

    def _innermost(self, name: bytes) -> int:
        places = self._places.get(name)
        return places[-1] if places else -1

    def _close(self, place: int) -> None:
        """End the element at this place, and all inside it."""
        while len(self._stack) > place or (self._stack and not self._stack[-1][0]):
            element = name, _, size = self._stack.pop()
            for group in _GROUPS.get(name, (name,)):
                self._places[group].pop()
            self._open_bytes -= size
            # Formatting ends with its cell, and of three that are alike the parser forgets the first.
            if size and len(self._stack) > place > self._innermost(_ANY_CELL) and self._loose[element] < 3:
                self._last_loose[name].append(element)
                self._count_loose(element, 1)
        self.copied_bytes += self._loose_bytes

    def _forget(self, place: int) -> None:
        """End the element at this place, and leave those inside it open."""
        name, _, size = self._stack[place]
        self._places[b""].append(self._places[name].pop())
        self._stack[place] = (b"", b"", 0)
        self._open_bytes -= size

    def _count_loose(self, element: tuple[bytes, bytes, int], change: int) -> None:
        self._loose[element] += change
        self._loose_bytes += change * element[2]
        if not self._loose[element]:
            del self._loose[element]
