"""Walk a body's elements once, without recursion, and tell the flow what each one means."""

import re
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from selectolax.lexbor import LexborNode

from ...domain.document import LABEL, MATH, Code, Formula, Rule, Run
from ...domain.text import one_line_tex
from ..page.attributes import link_target
from .code import CodeParts, language_of, numbered_code, tagged_code
from .embeds import PLAYER_FURNITURE, UNKNOWN_CARD, Embed, embed_kind, embed_runs, program_mark
from .flow import CONTAINER_TAGS, Flow
from .formulas import KATEX, SOURCE_ATTRIBUTES, formula_source, is_drawn_formula, legible_part
from .gutters import GUTTER_CLASS, is_named_gutter, with_gutter
from .lines import Line
from .pictures import LAZY_BACKGROUND, fits_in_line, picture_run, poster_run
from .styles import NO_CONTENT, Attributes, Style

if TYPE_CHECKING:
    from .styled.boxes import Trace

# A frame marks a heading only if it holds little else: a number, the words and a subtitle.
MAX_FRAMED_ENTRIES = 3

_PLAIN_TAGS = frozenset("span p section strong em b i div font h1 h2 h3 h4 h5 h6 figure figcaption sup sub".split())
_SPECIAL_CLASSES = PLAYER_FURNITURE | KATEX
_SPECIAL_ATTRIBUTES = frozenset({*SOURCE_ATTRIBUTES, LAZY_BACKGROUND})
_INNER_LINE_END = re.compile(r"(?<=\S)[ \t]*+\n(?=\s*+\S|\n*+\Z)")


class Walk:
    def __init__(self, trace: "Trace | None" = None) -> None:
        self.trace = trace
        self.flow = Flow(trace.pieces if trace else None)
        self.embeds: list[str] = []
        self.paid_preview = False
        self.missing = 0
        self._special_classes: dict[str, bool] = {}
        self._not_code: set[int] = set()
        """The elements inside one that was read through and is no code. Reading each again would be quadratic."""

    def read(self, root: LexborNode) -> None:
        """The root's own style is ignored: WeChat hides it until a script has run."""
        flow, pieces, trace = self.flow, self.flow.pieces, self.trace
        self._not_code.clear()
        stack: list[tuple[LexborNode, Style, Callable[[], None] | None]] = []
        node, style = root.first_child, trace.enter(root, {}, Style(), None) if trace else Style()
        while True:
            if node is None:
                if not stack:
                    break
                node, style, close = stack.pop()
                if close:
                    close()
            elif (text := node.text_content) is not None:
                if style.fixed_width:
                    self._typed_text(text, style)
                elif style.keeps_lines and "\n" in text:
                    self._kept_lines(text, style)
                elif style.shown and style.size and (pieces or not text.isspace() or "\xa0" in text):
                    pieces.append((text, style))
                    if style.underlined:
                        flow.has_underline = True
            elif (tag := node.tag or "") == "br":
                flow.end_line(soft=True)
            elif tag not in NO_CONTENT:
                attributes = node.attributes
                inner = style.child(tag, attributes.get("style"))
                if tag == "a":
                    inner = self._link(attributes.get("href") or "", inner)
                elif tag == "font" and (face := attributes.get("face")):
                    inner = style.child(tag, f"font-family: {face}; {attributes.get('style') or ''}")
                elif tag == "mp-pay-preview-filter":
                    self.paid_preview = True
                may_have_gutter = inner.row or inner.listing or tag == "table" or (inner.column and not style.row)
                ordinary = tag in _PLAIN_TAGS and not (inner.pictured or self._has_meaning(attributes))
                hidden = inner.gone or "hidden" in attributes
                if trace and not hidden:
                    inner = trace.enter(node, attributes, inner, style)
                if hidden:
                    pass
                elif may_have_gutter and (last := self._add_numbered_code(node, inner, style)):
                    node = last
                elif ordinary or self._enter(node, tag, attributes, inner, style):
                    close = self._open(tag, attributes, inner) if inner.block or tag == "rt" else None
                    if tag == "a" and inner.shown and (mark := program_mark(attributes)):
                        close = partial(self._close_program_link, self._traced(mark, node), close)
                    stack.append((node, style, close))
                    node, style = node.first_child, inner
                    continue
            node = node.next
        flow.end_run()

    def add_picture(self, run: Run | None, *, in_line: bool = False) -> None:
        """`run` is what `picture_run` gave."""
        if run is None:
            return
        self.missing += run.marks == LABEL
        if in_line:
            self.flow.pieces.append(run)
        else:
            self.flow.add_line(self.flow.links.spend([run]))

    def add_embed(self, kind: Embed, attributes: Attributes) -> None:
        self.embeds.append(kind.name)
        self.flow.add_line(embed_runs(kind, attributes))

    def _link(self, href: str, style: Style) -> Style:
        if not (target := link_target(href)) and href.startswith(("http://", "https://")) and not style.gone:
            self.flow.pieces.append((f" {href} ", style))  # too long for a link, so it stays as text
        if target:
            self.flow.links.allow(target)
        return style.linked(target)

    def _has_meaning(self, attributes: Attributes) -> bool:
        if classes := attributes.get("class"):
            if (special := self._special_classes.get(classes)) is None:
                special = self._special_classes[classes] = _is_special(classes)
            if special:
                return True
        return not _SPECIAL_ATTRIBUTES.isdisjoint(attributes)

    def _open(self, tag: str, attributes: Attributes, style: Style) -> Callable[[], None]:
        if tag == "rt":
            return self.flow.open_reading(style)
        if tag in CONTAINER_TAGS and (close := self.flow.open(tag, attributes)):
            return close
        self.flow.end_line()
        if style.framed or style.listing:
            return partial(self._close_styled, len(self.flow.entries), style)
        return self.flow.end_line

    def _close_program_link(self, mark: Run, close: Callable[[], None] | None) -> None:
        self.flow.pieces.append(mark)
        if close:
            close()

    def _close_styled(self, first: int, style: Style) -> None:
        self.flow.end_line()
        if style.fixed_width and len(self.flow.entries) - first > 1:  # a block of code of its own, not a line of one
            self.flow.end_run()
        if style.framed and len(self.flow.entries) - first <= MAX_FRAMED_ENTRIES:
            for entry in self.flow.entries[first:]:
                if isinstance(entry, Line):
                    entry.framed = True

    def _enter(self, node: LexborNode, tag: str, attributes: Attributes, style: Style, around: Style) -> bool:
        """Deal with an element that is more than styled text. True if its children are still to be read."""
        classes = attributes.get("class") or ""
        tex, own_line = formula_source(node, attributes, block=style.block)
        if tex and own_line:
            self.flow.add(Formula(tex))
        elif tex:
            self.flow.pieces.append(self._traced(Run(one_line_tex(tex), MATH), node))
        elif is_drawn_formula(tag, attributes):
            self.missing += 1
            self.flow.pieces.append(Run(f"【公式：{part}】" if (part := legible_part(node)) else "【公式】", LABEL))
        elif tag in ("img", "image", "embed"):
            if style.shown:
                self._add_image(node, attributes, style.link)
        elif tag == "hr":
            self.flow.add(Rule())
        elif tag in ("pre", "code") and (parts := self._tagged_code(node, style, around)) is not None:
            self._add_code(parts, language_of(node), style.link)
        elif kind := embed_kind(tag, classes):
            self.add_embed(kind, attributes)
            return kind is UNKNOWN_CARD and tag != "iframe"  # its words may be inside it
        elif PLAYER_FURNITURE.isdisjoint(classes.split()) and not is_named_gutter(node, classes):
            if (style.pictured or LAZY_BACKGROUND in attributes) and (run := poster_run(node, attributes, style.link)):
                self.add_picture(self._traced(run, node))
            return True
        return False

    def _tagged_code(self, node: LexborNode, style: Style, around: Style) -> CodeParts | None:
        if node.tag == "pre":
            return tagged_code(node, style, around)
        if node.mem_id in self._not_code:
            return None
        if (parts := tagged_code(node, style, around)) is None:
            self._not_code.update(each.mem_id for each in node.traverse())
        return parts

    def _add_numbered_code(self, node: LexborNode, style: Style, around: Style) -> LexborNode | None:
        """If code with line numbers starts here, add it, and return the last of its elements."""
        if node.tag == "pre" or node.mem_id in self._not_code or not (nodes := with_gutter(node, style, around)):
            return None
        if (parts := numbered_code(nodes, around)) is None:
            self._not_code.update(inner.mem_id for each in nodes for inner in each.traverse())
            return None
        self._add_code(parts, language_of(nodes[-1]), style.link)
        return nodes[-1]

    def _add_code(self, parts: CodeParts, language: str, link: str | None) -> None:
        for part in parts:
            if isinstance(part, str):
                self.flow.add(Code(part, language))
            else:
                self._add_image(part, part.attributes, link)
        self.flow.end_line()

    def _add_image(self, node: LexborNode, attributes: Attributes, link: str | None) -> None:
        if run := picture_run(attributes, link):
            self.add_picture(self._traced(run, node), in_line=not run.image or fits_in_line(attributes))

    def _traced(self, run: Run, node: LexborNode) -> Run:
        if self.trace:
            self.trace.note(run, node)
        return run

    def _typed_text(self, text: str, style: Style) -> None:
        """Text in type of a fixed width may be code, where every space and line end counts."""
        if style.shown and style.size:
            for index, line in enumerate(text.split("\n") if style.keeps_lines else [text]):
                if index:
                    self.flow.end_line(soft=True)
                if line:
                    self.flow.pieces.append((line, style))
                    self.flow.in_fixed_width = True

    def _kept_lines(self, text: str, style: Style) -> None:
        """In `<span>\\n  words\\n  </span>` the line ends come from re-indenting the file, and break no line."""
        if style.shown and style.size:
            first, *others = _INNER_LINE_END.sub("\u2028", text).split("\u2028")
            self.flow.pieces.append((first, style))
            for line in others:
                self.flow.end_line(soft=True)
                self.flow.pieces.append((line, style))


def _is_special(classes: str) -> bool:
    named = not _SPECIAL_CLASSES.isdisjoint(classes.split())
    return named or bool(GUTTER_CLASS.search(classes) or embed_kind("", classes))
