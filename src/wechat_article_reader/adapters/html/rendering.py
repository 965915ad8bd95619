"""Render our own Markdown. WeChat's HTML never reaches a browser, and the sanitiser runs last."""

import re
from collections.abc import Sequence
from html import escape
from importlib.resources import files
from typing import Any

import nh3
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from .highlighting import highlighted

_MATH_TAGS = (
    "math mrow mi mn mo ms mtext mspace msup msub msubsup mfrac msqrt mroot mover munder munderover mtable mtr "
    "mtd mstyle mpadded mphantom menclose"
).split()
_MATH_ATTRIBUTES = set(
    "display mathvariant stretchy fence form accent linethickness width displaystyle columnalign".split()
)
_TAGS = (
    "p br hr h1 h2 h3 h4 h5 h6 blockquote ul ol li pre code table thead tbody tr th td a img strong em del s sup sub"
)
_CLEANER = nh3.Cleaner(
    tags={*_TAGS.split(), "span", "div", *_MATH_TAGS},
    attributes={
        "a": {"href"},
        "img": {"src", "data-src", "alt"},
        "ol": {"start"},
        "span": {"class", "data-text"},
        "div": {"class", "data-text"},
        "code": {"class"},
        **{tag: {"colspan", "rowspan"} for tag in ("td", "th")},
        **dict.fromkeys(_MATH_TAGS, _MATH_ATTRIBUTES),
    },
    set_tag_attribute_values={"img": {"referrerpolicy": "no-referrer", "loading": "lazy"}},
    url_schemes={"http", "https", "mailto"},
)
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src 'self' file: https:"


class HtmlRenderer:
    def __init__(self) -> None:
        options = {"html": True, "highlight": highlighted, "maxNesting": 200}
        self._parser = MarkdownIt("commonmark", options).enable(["table", "strikethrough"])
        self._parser.use(dollarmath_plugin, allow_labels=False, allow_space=False)
        self._parser.add_render_rule("math_inline", _formula)
        self._parser.add_render_rule("math_block", _formula)

    def fragment(self, markdown: str, *, deferred_images: bool = False) -> str:
        markup = self._parser.render(markdown)
        markup = re.sub(r"(?s)<table>.*?</table>", r'<div class="wide">\g<0></div>', markup)
        if deferred_images:
            markup = markup.replace('<img src="', '<img data-src="')
        return _CLEANER.clean(markup)

    def document(self, title: str, facts: dict[str, str], markdown: str) -> str:
        metas = "".join(f'<meta name="{name}" content="{escape(value)}">\n' for name, value in facts.items())
        return (
            '<!DOCTYPE html>\n<html lang="zh-CN">\n<head>\n<meta charset="utf-8">\n'
            f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
            '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
            f"{metas}<title>{escape(title)}</title>\n<style>\n{self.stylesheet()}</style>\n</head>\n"
            f'<body>\n<article class="prose exported">\n{self.fragment(markdown)}</article>\n</body>\n</html>\n'
        )

    def stylesheet(self) -> str:
        return files(__package__).joinpath("prose.css").read_text(encoding="utf-8")


def _formula(_: Any, tokens: Sequence[Any], index: int, *__: Any) -> str:
    """MathML, which browsers draw themselves. `data-text` lets the web page find a quote that crosses it."""
    tex, block = tokens[index].content.strip(), tokens[index].block
    try:
        markup = convert(tex.replace("<", r"\lt "), display="block" if block else "inline")  # it does not escape `<`
    except Exception:  # the converter has no root exception, and any failure means the same: show the TeX
        markup = f"<code>{escape(tex)}</code>"
    tag = "div" if block else "span"
    return f'<{tag} class="formula" data-text="{escape(tex)}">{markup}</{tag}>'
