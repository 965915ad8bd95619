"""A sketch of the HTML parser's stack of open elements: enough to know how deep it gets and how much it copies.

The names of the sets are those of the HTML standard's "tree construction".
"""

from collections import Counter, defaultdict
from typing import NamedTuple

MAX_ALIKE = 3
"""Of formatting tags that are alike, the parser copies no more than this."""
_MAX_UNTANGLED = 8  # the blocks out of which the parser moves a formatting element that ends inside them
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
# A start tag, the open element that it ends, and the group that it cannot reach past: `<li>甲<li>乙`.
_ENDS_P = ((b"p", _ANY_SCOPE),)
_ENDS_CELL = ((b"td", b"table"), (b"th", b"table"))
_IMPLIED_ENDS: dict[bytes, tuple[tuple[bytes, bytes], ...]] = {
    **dict.fromkeys(_BLOCKS, _ENDS_P),
    b"li": ((b"li", _ANY_LIST), *_ENDS_P),
    **dict.fromkeys((b"dd", b"dt"), ((b"dd", _ANY_LIST), (b"dt", _ANY_LIST), *_ENDS_P)),
    **dict.fromkeys((b"td", b"th"), _ENDS_CELL),
    b"tr": ((b"tr", b"table"), *_ENDS_CELL),
    **{name: ((name, b"table"),) for name in (b"tbody", b"thead", b"tfoot")},
    **{name: ((name, _ANY_SCOPE),) for name in (b"table", b"button")},
}
# These end only the innermost element: `<h2>甲<h3>乙`.
_SIBLINGS = dict.fromkeys(_HEADINGS, _HEADINGS) | {b"option": _names("option")}
# An end tag, and the group of elements that it cannot reach past.
_BARRIERS = dict.fromkeys(_SPECIAL, _ANY_SCOPE) | dict.fromkeys(_TABLE_PARTS, b"table")
_BARRIERS |= {b"svg": _ANY_LIST, b"math": _ANY_LIST, b"li": _ANY_ITEM_SCOPE}


class _Element(NamedTuple):
    name: bytes
    attributes: bytes
    size: int
    """The bytes of a copy, if it is a formatting element."""


_ENDED = _Element(b"", b"", 0)  # holds the place of an element that ended while others inside it stay open


def copy_bytes(attributes: bytes, count: int) -> int:
    """Return the memory that one copy of an element takes."""
    return _NODE_BYTES * (2 + count) + len(attributes)


class OpenElements:
    def __init__(self) -> None:
        self.copied_bytes = 0
        self._stack: list[_Element] = []
        self._places: defaultdict[bytes, list[int]] = defaultdict(list)  # by name and by group
        self._open_bytes = 0
        self._loose: Counter[_Element] = Counter()  # formatting that another element's end closed

    @property
    def depth(self) -> int:
        return len(self._stack)

    @property
    def in_drawing(self) -> bool:
        """Tell whether this is inside `<svg>` or `<math>`, where `<title/>` is an empty element."""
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
            for ended, barrier in _IMPLIED_ENDS.get(name, ()):
                if self._innermost(ended) >= max(self._innermost(barrier), 0):
                    self._close(self._innermost(ended))
            if self._stack and self._stack[-1].name in _SIBLINGS.get(name, ()):
                self._close(self.depth - 1)
            if name == b"a":
                self.end(name)
            if name not in _BLOCKS and name not in _TABLE_PARTS:
                self.reopen()
            if name in VOID:
                return
        self._open(_Element(name, attributes, copy_bytes(attributes, count) if name in FORMATTING else 0))

    def end(self, name: bytes) -> None:
        if name in FORMATTING:
            self.reopen()
        place = self._innermost(_ANY_HEADING if name in _HEADINGS else name)
        if place >= max(self._innermost(_BARRIERS.get(name, _ANY_SPECIAL)), 0):
            self._close(place)
        elif name in FORMATTING and place > self._innermost(_ANY_SCOPE):
            # `<b><p>甲</b>`: the parser ends the `<b>`, and puts a copy of it into each block that it was open over.
            self.copied_bytes += self._open_bytes * min(self.depth - place, _MAX_UNTANGLED)
            if self.depth - place <= _MAX_UNTANGLED:
                self._open_bytes -= self._stack[place].size
                self._stack[place] = _ENDED
                self._places[_ENDED.name].append(self._places[name].pop())

    def reopen(self) -> None:
        """Reopen formatting as the parser does: after `<p><b>甲</p>`, the next text goes into a copy of the `<b>`."""
        if self._loose:
            for element in reversed(list(self._loose.elements())):
                self._open(element)
                self.copied_bytes += element.size
            self._loose.clear()

    def _innermost(self, name: bytes) -> int:
        places = self._places.get(name)
        return places[-1] if places else -1

    def _open(self, element: _Element) -> None:
        for group in _GROUPS.get(element.name, (element.name,)):
            self._places[group].append(len(self._stack))
        self._stack.append(element)
        self._open_bytes += element.size

    def _close(self, place: int) -> None:
        """End the element at this place, and all inside it."""
        while len(self._stack) > place or (self._stack and self._stack[-1] is _ENDED):
            element = self._stack.pop()
            for group in _GROUPS.get(element.name, (element.name,)):
                self._places[group].pop()
            self._open_bytes -= element.size
            # Formatting ends for good with its cell.
            if element.size and self.depth > place > self._innermost(_ANY_CELL) and self._loose[element] < MAX_ALIKE:
                self._loose[element] += 1
