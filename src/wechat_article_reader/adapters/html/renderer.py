"""The article in the web page. WeChat's HTML never reaches a browser, and the sanitiser runs last."""

from collections.abc import Callable, Sequence

import nh3

from ...core.domain.document import Image, Node
from ...core.domain.edition import Edition
from ...core.domain.layout import Piece
from . import exported, mathml
from .elements import Markup, image_tag
from .original import web_layout

_TAGS = "p br hr h1 h2 h3 h4 h5 h6 blockquote ul ol li pre code table thead tbody tr th td a img strong em del sup sub"
_CLEANER = nh3.Cleaner(
    tags={*_TAGS.split(), "span", "div", "mark", "u", *mathml.TAGS},
    attributes={
        "*": {"class", "data-style"},
        "a": {"href"},
        "img": {"data-src", "alt"},
        "ol": {"start"},
        **{tag: {"data-text"} for tag in ("span", "div")},
        **{tag: {"colspan", "rowspan"} for tag in ("td", "th")},
        **{tag: set(mathml.ATTRIBUTES) for tag in mathml.TAGS},
    },
    set_tag_attribute_values={"img": {"referrerpolicy": "no-referrer", "loading": "lazy"}},
    url_schemes={"http", "https", "mailto"},
)


class HtmlRenderer:
    def passage(self, node: Node, source_of: Callable[[Image], str]) -> str:
        markup = Markup(
            lambda image: image_tag(image, source_of(image), attribute="data-src"), style_attribute="data-style"
        )
        return _CLEANER.clean("".join(markup.blocks([node])))

    def layout(self, pieces: Sequence[Piece], address_of: Callable[[Image], tuple[str, str]]) -> str:
        return web_layout(pieces, address_of, lambda node: self.passage(node, lambda image: address_of(image)[1]))

    def stylesheet(self) -> str:
        return exported.stylesheet()

    def head(self, title: str, policy: str, more_head: str) -> str:
        return exported.head(title, policy, more_head=more_head)

    def article(self, edition: Edition, source_of: Callable[[Image], str]) -> str:
        return "".join(exported.article(edition, Markup(lambda image: image_tag(image, source_of(image))), source_of))
