"""Tell pictures from emoji and decoration, whether they are `<img>` elements or backgrounds."""

import re
from itertools import islice

from selectolax.lexbor import LexborNode

from ...domain.document import IMAGE_SLOT, LABEL, Image, Run
from ...domain.image_address import image_address
from ...domain.text import one_line, shortened
from ..page.attributes import pixels
from .styles import Attributes

MAX_ADDRESS_CHARS = 800
MAX_ALT_CHARS = 120
# Icons, bullets and the title bars of code blocks are lower or narrower than this, in CSS pixels.
MIN_POSTER_SIDE = 100
# A picture up to this wide can sit inside a sentence, as a formula or a symbol does.
MAX_INLINE_WIDTH = 300
# A box that has shown no words after this many elements and texts is taken to have none.
_MAX_SEARCHED_NODES = 100
# A `data:` address this short is a clear pixel that holds a place.
_MAX_SPACER_CHARS = 1_000
LOST_PICTURE = "【图片】"
LAZY_BACKGROUND = "data-lazy-bgimg"
"""Where WeChat's script keeps a background's address, while the style holds a picture of one pixel."""

_EMOJI = re.compile(r"we-emoji|^https://res\.wx\.qq\.com/.*(?:emoji|emotion|smiley)")
_EMOJI_NAME = re.compile(r"/(?:u([0-9A-Fa-f]{4,5})|([A-Za-z]+))(?:@\dx)?\.\w+(?:\?|$)")
_GENERIC_ALT = re.compile(
    r"(?:图片|图像|image|img|picture|photo|undefined|null)?[\W\d_]*|.*\.(?:png|jpe?g|gif|webp)", re.I
)
_BACKGROUND = re.compile(r"""background(?:-image)?\s*:[^;]{0,200}?url\(\s*["']?([^"')]+)""", re.IGNORECASE)
_URL = re.compile(r"url\([^()]*\)", re.IGNORECASE)
_SIDE = re.compile(r";\s*(width|height)\s*:\s*(\d{1,5})(?:\.\d+)?px")
_TILES = re.compile(r"(?<!no-)\brepeat\b(?!\s*:)", re.IGNORECASE)
_FILLS = re.compile(r"background(?:-size)?\s*:[^;]{0,400}?(?:cover|contain|100%)", re.IGNORECASE)


def picture_run(attributes: Attributes, link: str | None) -> Run | None:
    """An image, an emoji's text, words of ours for a picture that is lost, or None for a spacer."""
    sources = [attributes.get(name) or "" for name in ("data-src", "src", "href", "xlink:href")]
    url = next(filter(None, map(image_address, sources)), None)
    alt = one_line(attributes.get("alt") or "")
    if url and _EMOJI.search(url):
        return Run(alt if alt not in ("", "图片") else _emoji_text(url), link=link)
    alt = "" if _GENERIC_ALT.fullmatch(alt) else alt
    if url is None or len(url) > MAX_ADDRESS_CHARS:
        return Run(LOST_PICTURE + alt, LABEL, link) if url or _stood_here(sources, attributes) else None
    width = pixels(attributes.get("data-w"))
    ratio = re.fullmatch(r"[0-9]{1,3}(?:\.[0-9]+)?", attributes.get("data-ratio") or "")
    height = round(width * float(ratio[0])) if width and ratio else None
    return Run(IMAGE_SLOT, 0, link, Image(url, shortened(alt, MAX_ALT_CHARS), width=width, height=height))


def _stood_here(sources: list[str], attributes: Attributes) -> bool:
    """Its file lies beside a saved page or inside it, or SingleFile could not get it: `<img data-w=9 src="data:,">`."""
    if "data:," in sources and "data-w" in attributes:
        return True
    return any(len(source) > _MAX_SPACER_CHARS if source.startswith("data:") else source for source in sources)


def fits_in_line(attributes: Attributes) -> bool:
    width = _sides(attributes.get("style") or "").get("width") or pixels(attributes.get("data-w"))
    return width is not None and width <= MAX_INLINE_WIDTH


def poster_run(node: LexborNode, attributes: Attributes, link: str | None) -> Run | None:
    """A background that is content: on a drawing, in a large box of its own, or filling one. Not a texture or icon."""
    css = attributes.get("style") or ""
    address = attributes.get(LAZY_BACKGROUND) or (found[1] if (found := _BACKGROUND.search(css)) else None)
    css = _URL.sub("", css)  # `url(data:image/gif;base64,…)` would end its declaration early
    sides = _sides(css)
    if not address or min(sides.values(), default=MIN_POSTER_SIDE) < MIN_POSTER_SIDE:
        return None
    sized = "height" in sides or re.search(r"padding-(?:top|bottom)\s*:\s*[\d.]+%|aspect-ratio", css)
    # In `<section data-lazy-bgimg="…"></section>` the background is all that there is to see.
    whole_box = _FILLS.search(css) or (LAZY_BACKGROUND in attributes and not _TILES.search(css))
    if node.tag == "svg" or sized or (whole_box and not _has_words(node)):
        return picture_run({"src": address}, link)
    return None


def _has_words(node: LexborNode) -> bool:
    return any(
        (each.text_content or "").strip() for each in islice(node.traverse(include_text=True), _MAX_SEARCHED_NODES)
    )


def _sides(css: str) -> dict[str, int]:
    return {name: int(size) for name, size in _SIDE.findall(";" + css.lower())}


def _emoji_text(url: str) -> str:
    name = _EMOJI_NAME.search(url)
    if name and name[1] and int(name[1], 16) >= 0x2000 and chr(int(name[1], 16)).isprintable():
        return chr(int(name[1], 16))
    return f"[{name[2] if name and name[2] else '表情'}]"
