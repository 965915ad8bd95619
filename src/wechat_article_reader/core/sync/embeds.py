"""Find the pictures and players that a note embeds, by parsing its Markdown."""

import html
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline, html_inline, image

from ..media.saved import MEDIA_NAME

PICTURE_NAME = re.compile(r"\d{3}-(?P<digest>[0-9a-f]{8})\.(?:png|jpe?g|gif|webp|bmp|svg|avif)")
"""A picture is named by its place in the article and by the start of its SHA-256: `001-9f86d081.png`."""

_LINE_WITH_EMBED = re.compile(r"^.*(?:!\[|<img ).*", re.MULTILINE)
# `![[name.png|图 [1]]]` ends at its last bracket, but in `[![[name.png]]](link)` the last one is the link's.
_WIKI = re.compile(r"!\[\[(?P<target>[^\[\]|]+?)(?:\\?\|(?P<alt>.{0,1500}?))?\]\](?!\](?!\())")
_IMG = re.compile(r'<img src="(?P<target>[^"]*)" alt="(?P<alt>[^"]*)"(?P<more>[^>]*)>')
_SEPARATOR = re.compile(r"[/\\]|%2[fF]")


@dataclass(frozen=True, slots=True)
class Embed:
    start: int
    end: int
    target: str
    label: str
    """The description as it is written, with any size, title or further attributes."""

    @property
    def name(self) -> str:
        return _SEPARATOR.split(self.target)[-1]

    @property
    def identity(self) -> str | None:
        """What identifies one of our files wherever it lies and however it is numbered. None for any other target."""
        if "://" in self.target:
            return None
        picture = PICTURE_NAME.fullmatch(self.name)
        return picture["digest"] if picture else self.name if MEDIA_NAME.fullmatch(self.name) else None


@lru_cache(maxsize=8)
def embeds_in(text: str) -> tuple[Embed, ...]:
    """Return each `![…](…)`, `![[…]]` and `<img>`, in order. Only lines that may have one are parsed."""
    return tuple(embed for line in _LINE_WITH_EMBED.finditer(text) for embed in _in_line(line[0], line.start()))


def with_embeds(text: str, rewrite: Callable[[Embed], str | None]) -> str:
    """Return the text with each embed replaced by what `rewrite` gives for it, or left as it is for None."""
    parts, position = [], 0
    for embed in embeds_in(text):
        if (new := rewrite(embed)) is not None:
            parts += [text[position : embed.start], new]
            position = embed.end
    return "".join(parts) + text[position:]


def _in_line(line: str, offset: int) -> Iterator[Embed]:
    for token in _parser().inline.parse(line, _parser(), {}, []):
        if not token.meta:
            continue
        start, end = token.meta["span"]
        if token.type == "image":
            target, label = str(token.attrs["src"]), token.content + str(token.attrs.get("title", ""))
        elif token.type == "wiki":
            target, label = token.meta["target"], token.meta["alt"] or ""
        elif tag := _IMG.fullmatch(token.content):
            target, label = html.unescape(tag["target"]), tag["alt"] + tag["more"]
        else:
            continue
        yield Embed(offset + start, offset + end, target, label)


def _wiki(state: StateInline, silent: bool) -> bool:
    if not (found := _WIKI.match(state.src, state.pos, state.posMax)) or state.src.startswith("(", found.end()):
        return False
    if not silent:
        state.push("wiki", "", 0).meta.update(found.groupdict())
    state.pos = found.end()
    return True


def _with_span(rule: Callable[[StateInline, bool], bool]) -> Callable[[StateInline, bool], bool]:
    """Wrap a parser rule so that its token says where it stands, which markdown-it does not record."""

    def recording(state: StateInline, silent: bool) -> bool:
        start = state.pos
        if (matched := rule(state, silent)) and not silent:
            state.tokens[-1].meta["span"] = start, state.pos
        return matched

    return recording


class _Parser(MarkdownIt):
    def normalizeLink(self, url: str) -> str:
        return url


@cache
def _parser() -> MarkdownIt:
    parser = _Parser("zero", {"html": True}).enable(["escape", "backticks", "image", "html_inline"])
    parser.inline.ruler.at("image", _with_span(image))
    parser.inline.ruler.at("html_inline", _with_span(html_inline))
    parser.inline.ruler.before("image", "wiki", _with_span(_wiki))
    return parser
