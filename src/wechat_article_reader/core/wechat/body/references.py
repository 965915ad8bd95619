"""Link each `[1]` to its address. WeChat allows few outside links, so authors list them at the end instead."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from ...domain.bare_addresses import WEB_OR_MAIL, trimmed
from ...domain.document import Container, List, Node, Run, Text, runs_in
from ...domain.markers import markers_in, may_hold_marker
from ...domain.transform import with_runs
from ..page.attributes import link_target
from .link_budget import LinkBudget

_BRACKETED = re.compile(r"[\[［【]([0-9]{1,3})[\]］】]")
_NUMBERED = re.compile(r"([0-9]{1,3})(?:[.．、)）]|\s)")
_LIST_TITLE = re.compile(
    r"\W*(?:(?:参考|引用|相关|文中)(?:资料|链接|文献|文章|来源)?|(?:资料)?来源|脚注|注释|references?|sources|links|notes)\W*",
    re.IGNORECASE,
)
# With a style of its own, it is known to end where that does.
_WHOLE_ADDRESS = re.compile(r"https?://[^\s，。；：（）]+")
_NAME = re.compile(r"[a-z0-9_]{3,}")
# What may stand before an address that has a line of its own, as in `链接：https://e.com/`.
_LABEL = re.compile(r"\W*(?:\w{0,4}(?:链接|地址|网址|来源|原文|url|link|source|available at))?\W*", re.IGNORECASE)


class _Line(NamedTuple):
    node: Text
    runs: list[Run]
    text: str
    item: int | None
    """The number of the list item that it opens."""


class _Source(NamedTuple):
    number: int
    address: str | None
    words: frozenset[str]


def link_references(nodes: tuple[Node, ...]) -> tuple[Node, ...]:
    """No word changes. A marker takes the next source of its number, since each section may have a list of its own."""
    if not may_hold_marker("".join([run.text for run in runs_in(nodes)])):
        return nodes
    lines = list(_lines(nodes, None))
    sources = dict(_sources(lines))
    if not any(source.address for source in sources.values()):
        return nodes
    below: dict[int, _Source] = {}
    budget = LinkBudget()
    for place in reversed(range(len(lines))):
        runs = lines[place].runs
        runs[:] = [part for index, run in enumerate(runs) for part in _linked(run, not index, below, budget)]
        if source := sources.get(place):
            below[source.number] = source
            budget.allow(source.address or "")
    changed = {
        key: [run for line in group for run in (Run("\n"), *line.runs)][1:]
        for key, group in groupby(lines, lambda line: id(line.node.runs))
    }
    return with_runs(nodes, lambda runs: changed[id(runs)])


def _lines(nodes: Iterable[Node], item: int | None) -> Iterator[_Line]:
    for node in nodes:
        if isinstance(node, Text):
            for is_break, group in groupby(node.runs, lambda run: run.text == "\n"):
                if not is_break:
                    runs = list(group)
                    yield _Line(node, runs, "".join([run.text for run in runs]), item)
                    item = None
        elif isinstance(node, List) and node.start is not None:
            for number, child in enumerate(node.children, node.start):
                yield from _lines(child.children, number)
        elif isinstance(node, Container):
            yield from _lines(node.children, None)


def _sources(lines: Sequence[_Line]) -> Iterator[tuple[int, _Source]]:
    """Each line such as `[1] words address`, with its place. Under `参考资料`, `1. words address` too."""
    expected = None  # the next number under such a title
    for place, line in enumerate(lines):
        if bracketed := _BRACKETED.match(line.text):
            number, expected = int(bracketed[1]), None
        elif expected and expected == (int(typed[1]) if (typed := _NUMBERED.match(line.text)) else line.item):
            number, expected = expected, expected + 1
        else:
            expected = 1 if _LIST_TITLE.fullmatch(line.text) else expected
            continue
        address = _address_of(line, lines[place + 1 : place + 3])
        yield place, _Source(number, address, frozenset(_NAME.findall(f"{line.text} {address or ''}".lower())))


def _address_of(line: _Line, following: Sequence[_Line]) -> str | None:
    """None for a book, and for a source with several addresses. The words and the address may each have a line."""
    found, alone = _addresses(line), _BRACKETED.fullmatch(line.text)
    for below in following:
        if found or below.item or _BRACKETED.match(below.text) or _NUMBERED.match(below.text):
            break
        written = WEB_OR_MAIL.search(below.text)
        if not (alone or (written and _LABEL.fullmatch(below.text.replace(written[0], "", 1)))):
            break
        found, alone = _addresses(below), None
    return found.pop() if len(found) == 1 else None


def _addresses(line: _Line) -> set[str]:
    styled = [run.text.strip() for run in line.runs if run.marks and _WHOLE_ADDRESS.fullmatch(run.text.strip())]
    written = (link_target(trimmed(each)) for each in styled or WEB_OR_MAIL.findall(line.text))
    return {run.link for run in line.runs if run.link} or set(filter(None, written))


def _linked(run: Run, opens_line: bool, sources: dict[int, _Source], budget: LinkBudget) -> list[Run]:
    """`[1]` becomes a link as a whole, and in `[1,2]` each number does. `numpy[1]` does if its source names numpy."""
    if run.link or not may_hold_marker(run.text):
        return [run]
    parts, at = [], 0
    for marker, variable in markers_in(run, opens_line=opens_line):
        numbers = list(re.finditer("[0-9]+", marker[0]))
        for number in numbers:
            source = sources.get(int(number[0]))
            address = source.address if source and (not variable or variable.lower() in source.words) else None
            if address and budget.pays_for(address):
                start, end = (marker.start() + edge for edge in number.span()) if numbers[1:] else marker.span()
                parts += [Run(run.text[at:start], run.marks), Run(run.text[start:end], run.marks, address)]
                at = end
    return [part for part in (*parts, Run(run.text[at:], run.marks)) if part.text]
