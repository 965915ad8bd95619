"""Change the runs of a document, and keep its shape."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

from .document import Container, Item, List, Node, Quote, Run, Table, Text, runs_in


def with_runs(nodes: Iterable[Node], change: Callable[[Sequence[Run]], Iterable[Run]]) -> tuple[Node, ...]:
    """What is left empty goes, except cells and numbered items, which keep the places of those after them."""
    kept: list[Node] = []
    for node in nodes:
        if isinstance(node, Text):
            kept += [replace(node, runs=runs)] if (runs := tuple(change(node.runs))) else []
        elif isinstance(node, Container):
            children: Any = with_runs(node.children, change)
            if isinstance(node, List) and node.start is None:
                children = tuple(item for item in children if isinstance(item, Item) and item.children)
            if isinstance(node, Table) and node.layout and not any(run.image for run in runs_in(children)):
                kept += [each for cell in children[0].children for each in cell.children]  # nothing to stand beside
                continue
            kept += [replace(node, children=children)] if children or not isinstance(node, Quote | List) else []
        else:
            kept.append(node)
    return tuple(kept)
