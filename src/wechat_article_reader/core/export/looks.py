"""The nodes that show an article's body in a look."""

from ..domain.document import Node
from ..domain.results import Look
from ..read.library import Content
from ..wechat.body.walk import Walk
from ..wechat.converter import walked


def nodes_for(content: Content, look: Look) -> tuple[Node, ...]:
    """Return the body, with the same words and pictures in the same order in every look."""
    return tuple(node for node, _ in counted_nodes_for(content, look))


def counted_nodes_for(content: Content, look: Look) -> list[tuple[Node, int]]:
    """Return each node with how many of the plain document's it stands for: several, for a row of pictures."""
    if look == "plain" or not content.snapshot.html:  # a post has no styles
        return [(node, 1) for node in content.document.nodes]
    # Imported late: plain reading needs no CSS parser.
    from ..wechat.body.styled.boxes import Trace
    from ..wechat.body.styled.overlay import styled_nodes

    walked(content.snapshot, Walk(trace := Trace()))
    return styled_nodes(content.document.nodes, trace)
