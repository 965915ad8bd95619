"""Walk a body's elements once, without recursion, and tell the flow what each one means."""

import re
from collections.abc import Callable
from functools import partial

from selectolax.lexbor import LexborNode

from ...domain.document import MATH, Code, Formula, Rule, Run
from ...domain.text import one_line, visible
from ..page.attributes import link_target
from .code import GUTTER_CLASS, code_parts, is_code_block, is_gutter, language_of
from .embeds import PLAYER_FURNITURE, Embed, embed_kind, embed_runs
from .flow import CONTAINER_TAGS, Flow
from .lines import Line
from .pictures import fits_in_line, picture_run, poster_run
from .styles import Attributes, Style

# A frame marks a heading only if it holds little else: a number, the words and a subtitle.
MAX_FRAMED_ENTRIES = 3

_PLAIN_TAGS = frozenset("span p section strong em b i div font h1 h2 h3 h4 h5 h6 figure figcaption sup sub".split())
_NO_CONTENT = frozenset("script style template noscript title desc defs metadata head select -comment".split())
_KATEX = frozenset({"katex", "katex-display"})
_SPECIAL_CLASSES = PLAYER_FURNITURE | _KATEX
_INNER_LINE_END = re.compile(r"(?<=\S)[ \t]*+\n(?=\s*+\S|\n*+\Z)")


class Walk:
    def __init__(self) -> None:
        self.flow = Flow()
        self.embeds: list[str] = []
        self.paid_preview = False
        self._special_classes: dict[str, bool] = {}

    def read(self, root: LexborNode) -> None:
        """The root's own style is ignored: WeChat hides it until a script has run."""
        flow, pieces = self.flow, self.flow.pieces
        stack: list[tuple[LexborNode, Style, Callable[[], None] | None]] = []
        node, style = root.first_child, Style()
        while True:
            if node is None:
                if not stack:
                    break
                node, style, close = stack.pop()
                if close:
                    close()
            elif (text := node.text_content) is not None:
                if style.keeps_lines and "\n" in text:
                    self._kept_lines(text, style)
                elif style.shown and style.size and (pieces or not text.isspace()):
                    pieces.append((text, style))
            elif (tag := node.tag or "") == "br":
                flow.end_line(soft=True)
            elif tag not in _NO_CONTENT:
                attributes = node.attributes
                inner = style.child(tag, attributes.get("style"))
                if tag == "a":
                    inner = self._link(attributes.get("href") or "", inner)
                if tag == "mp-pay-preview-filter":
                    self.paid_preview = True
                ordinary = tag in _PLAIN_TAGS and not (inner.pictured or inner.listing or self._has_meaning(attributes))
                if not (inner.gone or "hidden" in attributes) and (
                    ordinary or self._enter(node, tag, attributes, inner)
                ):
                    stack.append((node, style, self._open(tag, attributes, inner) if inner.block else None))
                    node, style = node.first_child, inner
                    continue
            node = node.next
        flow.end_line()

    def add_embed(self, kind: Embed, attributes: Attributes) -> None:
        self.embeds.append(kind.name)
        self.flow.add_line(embed_runs(kind, attributes))

    def _link(self, href: str, style: Style) -> Style:
        if not (target := link_target(href)) and href.startswith(("http://", "https://")) and not style.gone:
            self.flow.pieces.append((f" {href} ", style))  # too long for a link, so it stays as text
        return style.linked(target)

    def _has_meaning(self, attributes: Attributes) -> bool:
        if classes := attributes.get("class"):
            if (special := self._special_classes.get(classes)) is None:
                special = self._special_classes[classes] = _is_special(classes)
            if special:
                return True
        return "data-formula" in attributes

    def _open(self, tag: str, attributes: Attributes, style: Style) -> Callable[[], None]:
        if tag in CONTAINER_TAGS and (close := self.flow.open(tag, attributes)):
            return close
        self.flow.end_line()
        return partial(self._close_frame, len(self.flow.entries)) if style.framed else self.flow.end_line

    def _close_frame(self, first: int) -> None:
        self.flow.end_line()
        if len(self.flow.entries) - first <= MAX_FRAMED_ENTRIES:
            for entry in self.flow.entries[first:]:
                if isinstance(entry, Line):
                    entry.framed = True

    def _enter(self, node: LexborNode, tag: str, attributes: Attributes, style: Style) -> bool:
        """Deal with an element that is more than styled text. True if its children are still to be read."""
        classes = attributes.get("class") or ""
        if tex := _tex(node, attributes, classes):
            own_line = style.block or "katex-display" in classes
            if attributes.get("data-formula-type", "block" if own_line else "") in ("block", "block-equation"):
                self.flow.add(Formula(tex))
            else:
                self.flow.pieces.append(Run(one_line(tex), MATH))
        elif tag in ("img", "image"):
            if style.shown:
                self._add_picture(attributes, style.link)
        elif tag == "hr":
            self.flow.add(Rule())
        elif (tag in ("pre", "code") or style.listing) and is_code_block(node, tag, style):
            for part in code_parts(node):
                if isinstance(part, str):
                    self.flow.add(Code(part, language_of(node)))
                else:
                    self._add_picture(part.attributes, style.link)
            self.flow.end_line()
        elif kind := embed_kind(tag, classes):
            self.add_embed(kind, attributes)
        elif PLAYER_FURNITURE.isdisjoint(classes.split()) and not is_gutter(node, classes):
            if style.pictured and (poster := poster_run(node, attributes.get("style") or "", style.link)):
                self.flow.add_line([poster])
            return True
        return False

    def _add_picture(self, attributes: Attributes, link: str | None) -> None:
        if not (run := picture_run(attributes, link)):
            return
        if run.image and not fits_in_line(attributes):
            self.flow.add_line([run])
        else:
            self.flow.pieces.append(run)

    def _kept_lines(self, text: str, style: Style) -> None:
        """Line ends that open a text, or close it before an indent, come from re-indenting the file."""
        if style.shown and style.size:
            first, *others = _INNER_LINE_END.sub("\u2028", text).split("\u2028")
            self.flow.pieces.append((first, style))
            for line in others:
                self.flow.end_line(soft=True)
                self.flow.pieces.append((line, style))


def _is_special(classes: str) -> bool:
    named = not _SPECIAL_CLASSES.isdisjoint(classes.split())
    return named or bool(GUTTER_CLASS.search(classes) or embed_kind("", classes))


def _tex(node: LexborNode, attributes: Attributes, classes: str) -> str:
    """Editors keep a formula's source in an attribute. KaTeX keeps it beside two renderings."""
    source = node.css_first("annotation") if classes in _KATEX else None
    return visible(source.text() if source else attributes.get("data-formula") or "").replace("\xa0", " ").strip()
