"""Make an SVG picture harmless. Opened from disk it is a web page: it could run script, and name files to load."""

import re
from xml.dom.minidom import Document, Element, Node, parseString
from xml.parsers.expat import ExpatError

from ..domain.errors import ImageFailed
from ..domain.messages import tr

MEDIA_TYPE = "image/svg+xml"
_SVG, _XHTML = "http://www.w3.org/2000/svg", "http://www.w3.org/1999/xhtml"
_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?=<)")
_MAX_DEPTH = 200
_SCRIPTS = ("script", "handler", "listener")
# Diagram tools write labels as `<foreignObject><div xmlns="…/xhtml">words</div></foreignObject>`.
_LABELS = frozenset(
    "a b body br code div em font h1 h2 h3 h4 h5 h6 hr i li ol p pre s section span strong style sub sup table tbody "
    "td th thead tr u ul".split()
)
_LEADS_OUT = re.compile(r"on.*|href|base|ping|background", re.IGNORECASE)
# Where an element's `href` may lead. Any other element may only name a part of the same file: `<use href="#star">`.
_TARGETS = {"a": ("#", "https://", "http://"), "image": ("#", "data:image/"), "feImage": ("#", "data:image/")}


def is_markup(data: bytes) -> bool:
    return _START.match(data) is not None


def harmless(data: bytes) -> bytes:
    """The same bytes, unless they are an SVG from which something had to be taken."""
    if not is_markup(data):
        return data
    document = _parsed(data)
    return document.toxml("utf-8") if _strip(document, 0) or data[:1].isspace() else data


def drawing(data: bytes) -> Element:
    """The harmless `<svg>` element."""
    _strip(document := _parsed(data), 0)
    assert document.documentElement
    return document.documentElement


def _parsed(data: bytes) -> Document:
    try:
        document = parseString(data.lstrip())
    except (ExpatError, ValueError, LookupError):  # the last two are for an encoding that the parser lacks
        raise _no_svg() from None
    if not (root := document.documentElement) or (root.namespaceURI, root.localName) != (_SVG, "svg"):
        raise _no_svg()
    return document


def _no_svg() -> ImageFailed:
    return ImageFailed(tr("The data is a web page or a broken SVG, not an image."))


def _strip(parent: Document | Element, depth: int) -> bool:
    """Says whether anything was removed."""
    if depth > _MAX_DEPTH:
        raise _no_svg()
    kept, changed = [], False
    for node in parent.childNodes:
        if isinstance(node, Element) and _only_draws(node):
            for name, value in node.attributes.items():
                if not _is_allowed(node, name, value):
                    node.removeAttribute(name)
                    changed = True
            changed |= _strip(node, depth + 1)
        elif node.nodeType not in (Node.TEXT_NODE, Node.CDATA_SECTION_NODE, Node.COMMENT_NODE):
            changed = True  # also `<?xml-stylesheet?>` and a DOCTYPE, each of which can bring script in
            continue
        kept.append(node)
    parent.childNodes[:] = kept  # type: ignore[assignment]
    return changed


def _only_draws(element: Element) -> bool:
    if element.namespaceURI == _XHTML:
        return element.localName in _LABELS
    # An animation can write an attribute later: `<set attributeName="href" to="javascript:…"/>`.
    animated = element.getAttribute("attributeName").rpartition(":")[2].strip()
    return element.namespaceURI == _SVG and element.localName not in _SCRIPTS and not _LEADS_OUT.fullmatch(animated)


def _is_allowed(element: Element, attribute: str, value: str) -> bool:
    name = attribute.rpartition(":")[2]
    if name == "href":
        return value.startswith(_TARGETS.get(element.localName or "", "#"))
    return attribute.startswith("xmlns:") or not _LEADS_OUT.fullmatch(name)
