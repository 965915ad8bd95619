"""Walk a body's source once, without recursion, and copy what is allowed into a Layout."""

from dataclasses import replace
from functools import lru_cache
from hashlib import sha256
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ...domain.document import LABEL, Image, Paragraph, Run, runs_in
from ...domain.layout import VOID, Background, Blocks, End, Layout, Picture, Piece, Start, Words
from ...domain.snapshot import Snapshot
from ...domain.text import visible
from ...domain.transform import with_runs
from ..body.embeds import PLAYER_FURNITURE, embed_kind
from ..body.formulas import formula_source
from ..body.gutters import is_named_gutter
from ..body.pictures import LAZY_BACKGROUND, picture_run
from ..body.styles import BLOCK_TAGS, Attributes
from ..converter import read_body
from ..page.attributes import link_target
from .addresses import ID, picture_address
from .css import Css, safe_css
from .elements import BLOCK, safe_attributes, safe_tag, style_of

# Light words stay legible on this while the picture behind them is not shown.
_DARK_GROUND = "linear-gradient(#666,#666)"
_WHOLE_BOX = ("display:block;width:100%;",)


class _Context(NamedTuple):
    """What an element hands down to those inside it."""

    in_drawing: bool = False
    link: str | None = None
    light_text: bool = False
    backdrop: int | None = None
    """The index of the start tag whose picture lies behind the text."""


@lru_cache(maxsize=2)
def read_layout(snapshot: Snapshot) -> Layout | None:
    """Return the article's layout. A post has none: WeChat lays it out, not its author."""
    body = LexborHTMLParser(snapshot.html).body
    if snapshot.metadata.kind not in ("article", "share") or not body or not (first := body.first_child):
        return None
    copy = _Copy(snapshot, body)
    if snapshot.text or snapshot.origin_account or snapshot.origin_url:  # a sharer's remark, and whose article it is
        lead = read_body(replace(snapshot, html="<hr>"))
        copy.pieces.append(Blocks(lead.nodes))
    # The root's own style is ignored: WeChat hides it until a script has run.
    copy.read(first if first.is_element_node and first.id == "js_content" else body)
    animated = body.css_first("svg [attributeName], animateMotion") is not None
    images = tuple(image for piece in copy.pieces for image in _images_in(piece))
    return Layout(tuple(copy.pieces), images, copy.missing, animated)


class _Copy:
    def __init__(self, snapshot: Snapshot, body: LexborNode) -> None:
        self.pieces: list[Piece] = []
        self.missing = 0
        self._bare = Snapshot(replace(snapshot.metadata, title=None, kind="article"))
        self._id_prefix = f"svg-{sha256(snapshot.html.encode(errors='replace')).hexdigest()[:8]}-"
        # A `<use>` may repeat only a path: groups that use each other would multiply without end.
        self._paths = {f"#{path.id}" for path in body.css("path[id]") if ID.fullmatch(path.id or "")}
        self._paragraphs: list[int] = []
        """The indexes of the open `<p>` tags."""
        self._behind_light_text: set[int | None] = set()

    def read(self, root: LexborNode) -> None:
        stack: list[tuple[LexborNode, _Context, int]] = []
        node, context = root.first_child, _Context()
        while node is not None or stack:
            if node is None:
                node, context, index = stack.pop()
                self._close(index)
            elif (text := node.text_content) is not None:
                self._add_text(text, context)
            elif node.is_element_node and (inner := self._open(node, context)):
                stack.append((node, context, len(self.pieces) - 1))
                node, context = node.first_child, inner
                continue
            node = node.next

    def _open(self, node: LexborNode, around: _Context) -> _Context | None:
        """Add what stands for the element. If that is a start tag, return the context for its children."""
        name, attributes = node.tag or "", node.attributes
        drawn, classes = around.in_drawing or name == "svg", attributes.get("class") or ""
        style = style_of(name, attributes, drawn=drawn)
        css = safe_css(style, self._id_prefix, attributes.get(LAZY_BACKGROUND) or "")
        if css.hidden or "hidden" in attributes or PLAYER_FURNITURE.intersection(classes.split()):
            return None
        if not around.in_drawing and self._add_converted(node, attributes, classes):
            return None
        if name in ("img", "image", "embed"):
            self._add_picture(attributes, css, around)
            return None
        if not (tag := safe_tag(name, in_drawing=around.in_drawing)) or is_named_gutter(node, classes):
            return None
        kept = safe_attributes(attributes, self._id_prefix, drawn=drawn)
        target = attributes.get("href") or attributes.get("xlink:href") or ""
        if tag == "use" and target in self._paths:
            kept["href"] = f"#{self._id_prefix}{target[1:]}"
        kept["class"] = " ".join(css.classes + ("snippet",) * ("code-snippet__fix" in classes))
        link = link_target(target) if tag == "a" else None
        tag = "span" if tag == "a" and not drawn and "href" not in attributes else tag
        index = len(self.pieces)
        self.pieces.append(Start(tag, tuple(kept.items()), css.parts, link))
        self._paragraphs += [index] if tag == "p" else []
        pictured = any(isinstance(part, Background) for part in css.parts)
        inner = _Context(
            in_drawing=drawn and tag != "foreignObject",
            link=link or around.link,
            light_text=around.light_text if css.light_text is None else css.light_text,
            backdrop=None if css.dark_ground else index if pictured else around.backdrop,
        )
        return None if tag in VOID else inner

    def _close(self, index: int) -> None:
        if self._paragraphs[-1:] == [index]:
            self._paragraphs.pop()
        start = self._start(index)
        if index in self._behind_light_text:
            css = (part if isinstance(part, str) else Background(part.image, _DARK_GROUND) for part in start.css)
            self.pieces[index] = start._replace(css=tuple(css))
        self.pieces.append(End(start.tag))

    def _add_text(self, text: str, context: _Context) -> None:
        self.pieces.append(visible(text))
        if context.light_text and text.strip():
            self._behind_light_text.add(context.backdrop)

    def _add_converted(self, node: LexborNode, attributes: Attributes, classes: str) -> bool:
        """Add a card, or a formula that only WeChat's page could draw, as the other looks show it."""
        tag = node.tag or ""
        is_formula = tag == "math" or formula_source(node, attributes, block=False)[0]
        if not (embed_kind(tag, classes) or (is_formula and not node.css_first("svg path, svg use"))):
            return False
        converted = read_body(replace(self._bare, html=node.html or ""))
        self.missing += converted.missing
        match with_runs(converted.nodes, lambda runs: map(self._without_foreign_picture, runs)):
            case [Paragraph(runs)] if is_formula and tag not in BLOCK_TAGS and not any(run.image for run in runs):
                self.pieces.append(Words(runs))
            case nodes:
                while self._paragraphs:  # a block would end them early
                    index = self._paragraphs.pop()
                    self.pieces[index] = self._start(index)._replace(tag=BLOCK)
                self.pieces.append(Blocks(tuple(nodes)))
        return True

    def _without_foreign_picture(self, run: Run) -> Run:
        """Return a link in place of a picture on another site, which is not to learn that the article is read."""
        if not run.image or picture_address(run.image.url):
            return run
        self.missing += 1
        return Run(f"【图片】{run.image.alt}", LABEL, run.image.url)

    def _add_picture(self, attributes: Attributes, css: Css, around: _Context) -> None:
        if not (run := picture_run(attributes, None)):
            return
        self.missing += run.marks == LABEL
        run = self._without_foreign_picture(run)
        start = Start("img", (("class", " ".join(css.classes)),), _WHOLE_BOX if around.in_drawing else css.parts)
        piece: Piece = Words((run._replace(link=None) if around.link else run,))
        if run.image:
            piece = Picture(start, run.image, around.link)
        elif not run.marks and (emoji := picture_address(attributes.get("data-src") or attributes.get("src") or "")):
            piece = Picture(start, Image(emoji, run.text), around.link, run.text)
        if around.in_drawing:  # `<image x="0" width="90">` becomes an `<img>` in a box of that size
            box = {"width": "100%", "height": "100%"} | safe_attributes(attributes, self._id_prefix, drawn=True)
            self.pieces += [Start("foreignObject", tuple(box.items())), piece, End("foreignObject")]
        else:
            self.pieces.append(piece)

    def _start(self, index: int) -> Start:
        start = self.pieces[index]
        assert isinstance(start, Start)
        return start


def _images_in(piece: Piece) -> list[Image]:
    match piece:
        case Start():
            return [part.image for part in piece.css if isinstance(part, Background)]
        case Picture():
            return [piece.image, *_images_in(piece.start)]
        case Blocks():
            return [run.image for run in runs_in(piece.nodes) if run.image]
    return []
