"""Tell pictures from emoji and decoration, whether they are `<img>` elements or backgrounds."""

import re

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

_EMOJI = re.compile(r"we-emoji|res\.wx\.qq\.com/.*(?:emoji|emotion|smiley)")
_EMOJI_NAME = re.compile(r"/(?:u([0-9A-Fa-f]{4,5})|([A-Za-z]+))(?:@\dx)?\.\w+(?:\?|$)")
_GENERIC_ALT = re.compile(
    r"(?:图片|图像|image|img|picture|photo|undefined|null)?[\W\d_]*|.*\.(?:png|jpe?g|gif|webp)", re.I
)
_BACKGROUND = re.compile(r"""background(?:-image)?\s*:[^;]{0,200}?url\(\s*["']?([^"')]+)""", re.IGNORECASE)
_SIDE = re.compile(r";\s*(width|height)\s*:\s*(\d{1,5})(?:\.\d+)?px")
_FILLS = re.compile(r"background(?:-size)?\s*:[^;]{0,400}?(?:cover|contain|100%)", re.IGNORECASE)


def picture_run(attributes: Attributes, link: str | None) -> Run | None:
    """An image, an emoji's text, or None for a placeholder."""
    sources = [attributes.get(name) or "" for name in ("data-src", "src", "href", "xlink:href")]
    url = next(filter(None, map(image_address, sources)), None)
    alt = one_line(attributes.get("alt") or "")
    if url and _EMOJI.search(url):
        return Run(alt if alt not in ("", "图片") else _emoji_text(url), link=link)
    alt = "" if _GENERIC_ALT.fullmatch(alt) else alt
    if url is None or len(url) > MAX_ADDRESS_CHARS:
        # The file lies beside a saved page, or inside it: say that a picture stood here.
        real = url or any(len(source) > 1_000 if source.startswith("data:") else source for source in sources)
        return Run(f"【图片】{alt}", LABEL, link) if real else None
    width = pixels(attributes.get("data-w"))
    ratio = re.fullmatch(r"[0-9]{1,3}(?:\.[0-9]+)?", attributes.get("data-ratio") or "")
    height = round(width * float(ratio[0])) if width and ratio else None
    return Run(IMAGE_SLOT, 0, link, Image(url, shortened(alt, MAX_ALT_CHARS), width=width, height=height))


def fits_in_line(attributes: Attributes) -> bool:
    width = _sides(attributes.get("style") or "").get("width") or pixels(attributes.get("data-w"))
    return width is not None and width <= MAX_INLINE_WIDTH


def poster_run(node: LexborNode, css: str, link: str | None) -> Run | None:
    """A background that is content: on a drawing, in a large box of its own, or filling one. Not a texture or icon."""
    if not (found := _BACKGROUND.search(css)) or min(_sides(css).values(), default=MIN_POSTER_SIDE) < MIN_POSTER_SIDE:
        return None
    sized = "height" in _sides(css) or re.search(r"padding-(?:top|bottom)\s*:\s*[\d.]+%|aspect-ratio", css)
    if node.tag == "svg" or sized or (_FILLS.search(css) and not node.text().strip()):
        return picture_run({"src": found[1]}, link)
    return None


def _sides(css: str) -> dict[str, int]:
    return {name: int(size) for name, size in _SIDE.findall(";" + css.lower())}


def _emoji_text(url: str) -> str:
    name = _EMOJI_NAME.search(url)
    if name and name[1] and int(name[1], 16) >= 0x2000 and chr(int(name[1], 16)).isprintable():
        return chr(int(name[1], 16))
    return f"[{name[2] if name and name[2] else '表情'}]"
