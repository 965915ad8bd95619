"""The elements and attributes that an author's markup may keep. None of them runs, loads or submits anything."""

from ..body.styles import BLOCK_TAGS, Attributes
from .addresses import ID

BLOCK = "section"
"""Every block without a meaning of its own becomes this. Our pages never put it around an article, and the article
has none of the elements that they do, so no end tag of the author's can close one of ours."""

_HTML = frozenset(
    (
        "p h1 h2 h3 h4 h5 h6 blockquote pre center figure figcaption ul ol li dl dt dd hr br table caption colgroup "
        "col thead tbody tfoot tr th td a span font b strong i em u s strike del ins mark small big sub sup code kbd "
        "samp tt var cite q abbr ruby rt wbr"
    ).split()
)
_SVG = frozenset(
    (
        "svg g a defs use path rect circle ellipse line polyline polygon text tspan foreignObject linearGradient "
        "radialGradient stop clipPath mask"
    ).split()
)
_DROPPED = frozenset(
    "script style template noscript noembed noframes title head meta link base datalist rp input source track".split()
)
_HTML_ATTRIBUTES = frozenset(
    "align valign width height bgcolor color face size colspan rowspan span start reversed type value dir".split()
)
_SVG_ATTRIBUTES = frozenset(
    (
        "viewBox preserveAspectRatio width height x y dx dy x1 y1 x2 y2 cx cy r rx ry fx fy d points transform offset "
        "opacity fill-opacity fill-rule clip-rule stroke-width stroke-opacity stroke-linecap stroke-linejoin "
        "stroke-miterlimit stroke-dasharray stroke-dashoffset stop-color stop-opacity gradientUnits gradientTransform "
        "clipPathUnits maskUnits font-size font-family font-weight font-style text-anchor dominant-baseline "
        "letter-spacing display visibility"
    ).split()
)
# These can hold `url(…)`, so they go through the filter for CSS.
_PAINTS = ("fill", "stroke", "clip-path", "mask")


def safe_tag(tag: str, *, in_drawing: bool) -> str | None:
    """Return the tag that stands for this one, or None if the element goes with all that it holds."""
    if in_drawing or tag == "svg":
        return tag if tag in _SVG else "g" if tag == "switch" else None
    if tag in _DROPPED:
        return None
    return tag if tag in _HTML else BLOCK if tag in BLOCK_TAGS else "span"


def safe_attributes(attributes: Attributes, id_prefix: str, *, drawn: bool) -> dict[str, str]:
    """Return the allowed attributes. Only parts of a drawing keep an id, behind a prefix that no id of ours has."""
    allowed = _SVG_ATTRIBUTES if drawn else _HTML_ATTRIBUTES
    kept = {name: value or "" for name, value in attributes.items() if name in allowed}
    if drawn and ID.fullmatch(name := attributes.get("id") or ""):
        kept["id"] = id_prefix + name
    return kept


def style_of(tag: str, attributes: Attributes, *, drawn: bool) -> str:
    """Return an element's CSS with the attributes that count as such: `<path fill="red">` gives `fill:red;`."""
    stated = [f"{name}:{value};" for name in _PAINTS if (value := attributes.get(name))] if drawn else []
    if tag == "img" and (width := (attributes.get("width") or "").strip()):
        stated.append(f"width:{width}px;" if width[-1].isdigit() else f"width:{width};")
    return "".join(stated) + (attributes.get("style") or "")
