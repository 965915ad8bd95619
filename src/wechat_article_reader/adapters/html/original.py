"""Write an author's layout as HTML, inside the element that `original.css` confines it to."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from urllib.parse import quote

from ...core.domain.document import Image, Node
from ...core.domain.layout import Background, Blocks, End, Picture, Piece, Start, Words
from .elements import Markup, escape

Source = Callable[[Image], str]
"""Gives the address of a picture as one file."""


def file_layout(pieces: Iterable[Piece], markup: Markup, source: Source) -> Iterator[str]:
    """Yield the layout for a file, in pieces, so that only one picture is in memory at a time."""

    def style(start: Start) -> dict[str, str]:
        return {"style": "".join(part if isinstance(part, str) else _url(source(part.image)) for part in start.css)}

    def shown(image: Image) -> dict[str, str]:
        address = source(image)
        return {"src": address, "loading": "lazy" if address.startswith("https:") else ""}

    return _written(pieces, markup, markup.blocks, style, shown)


def web_layout(
    pieces: Iterable[Piece], address_of: Callable[[Image], tuple[str, str]], passage: Callable[[Node], str]
) -> str:
    """Return the layout for the web page, whose policy allows no `style` and whose script loads the pictures.

    `address_of` gives a picture's id and address. A background is the variable `--ID`, which the script sets.
    `passage` writes a node of ours.
    """

    def style(start: Start) -> dict[str, str]:
        css = (p if isinstance(p, str) else f"var(--{address_of(p.image)[0]},{p.stand_in})" for p in start.css)
        addresses = (address_of(part.image)[1] for part in start.css if isinstance(part, Background))
        return {"data-style": "".join(css), "data-background": " ".join(addresses)}

    def shown(image: Image) -> dict[str, str]:
        return {"data-src": address_of(image)[1]}

    return "".join(_written(pieces, Markup(lambda _: ""), partial(map, passage), style, shown))


def _written(
    pieces: Iterable[Piece],
    markup: Markup,
    blocks: Callable[[Iterable[Node]], Iterable[str]],
    style: Callable[[Start], dict[str, str]],
    shown: Callable[[Image], dict[str, str]],
) -> Iterator[str]:
    yield '<div class="layout">'
    for piece in pieces:
        match piece:
            case str():
                yield escape(piece)
            case Start():
                target = markup.link(piece.link) if piece.link else None
                link = {"href": target, "rel": "noopener noreferrer"} if target else {}
                # A browser drops the line end that follows `<pre>`, so it is given one to drop.
                yield _tag(piece.tag, dict(piece.attributes) | link | style(piece)) + "\n" * (piece.tag == "pre")
            case End():
                yield f"</{piece.tag}>"
            case Picture(start, image):
                markup.check()
                yield _tag("img", shown(image) | dict(start.attributes) | style(start) | {"alt": image.alt})
            case Words() if piece.runs:
                yield from ('<span class="ours">', *markup.lines(piece.runs), "</span>")
            case Blocks():
                yield from ('<div class="ours">', *blocks(piece.nodes), "</div>")
    yield "</div>\n"


def _tag(tag: str, attributes: dict[str, str]) -> str:
    stated = (
        f' {name}="{escape(value)}"' for name, value in attributes.items() if value or name in ("alt", "reversed")
    )
    return f"<{tag}{''.join(stated)}>"


def _url(address: str) -> str:
    """Without quotes, brackets, spaces and backslashes, an address cannot end its `url()`."""
    return f"url({address if address.startswith('data:') else quote(address, '%/:?&=@!$*+,;~')})"
