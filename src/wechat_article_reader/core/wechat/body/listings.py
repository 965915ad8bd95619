"""Code that only its type gives away: a run of lines in a font of fixed width."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from ...domain.document import CODE, STRIKE, SUBSCRIPT, SUPERSCRIPT, Run
from ...domain.text import HAN, visible
from .css import indent_of
from .lines import Line, Piece

# Code with Chinese comments stays well under this share of Chinese characters; prose is far above it.
_PROSE_SHARE = 0.4
# Punctuation of programs, an indent, or a command such as `cd garden` or a key such as `port: 80`.
_CODE_SIGN = re.compile(r"[=(){}\[\];<>$_\\#|]|^[ \t]+\S|^[a-z][\w.-]*+(?::| \S)", re.MULTILINE)
# A statement or a comment, in which any amount of Chinese may stand: `print("今天浇水")`.
_STATEMENT = re.compile(r"[=;{}]|[A-Za-z]\(|^(?:#|//) ")
_SENTENCE = re.compile(r"\W?[A-Z][^=_{}<>\\]{20,}[.!?][\"”’]?")
# Word sets the Chinese of a comment or a string in another font.
_OPENS_WORDS = re.compile(r"""#|//|/\*|["']""")
# In a fence `10<sup>3</sup>` would read `103`.
_NOT_IN_A_FENCE = STRIKE | SUBSCRIPT | SUPERSCRIPT
_MAX_LEVELS = 16
_FILE_LAYOUT = re.compile(r"(?<![ \t])[ \t]*+\n[ \t\n]*+")


@dataclass(slots=True)
class Listing:
    """The run of such lines that is in progress."""

    lines: list[str] = field(default_factory=list)
    indents: dict[int, int] = field(default_factory=dict)
    """For each line that is not blank, by its place, how far its CSS indents it. Word indents code so."""
    inline_code: bool = True
    """Each is a `<code>`, and so shows as code without a fence."""
    preformatted: bool = True
    """Each has `white-space: pre` or its kin."""

    @property
    def shown(self) -> int:
        """How many lines are not blank, and so are the latest entries of the flow."""
        return len(self.indents)

    def add(self, text: str, line: Line) -> None:
        self.indents[len(self.lines)] = indent_of(line.style.block_css, line.style.size)
        self.inline_code &= bool(line.style.marks & CODE)
        self.lines.append(text)
        self.preformatted &= line.style.keeps_lines

    def as_code(self, *, nested: bool) -> str | None:
        """One line must be preformatted, and stand outside any list or table. Several such need no sign of code."""
        text = tidy_code("\n".join(self.lines))
        if self.inline_code and "\n " not in self._indented():
            return None
        if self.shown == 1:
            return text if self.preformatted and not nested and reads_like_code(text) else None
        return self._indented() if reads_like_code(text) or (self.preformatted and not _is_prose(text)) else None

    def _indented(self) -> str:
        """Each distinct indent is a level of four spaces."""
        levels = {indent: min(level, _MAX_LEVELS) for level, indent in enumerate(sorted({*self.indents.values()}))}
        lines = list(self.lines)
        for place, indent in self.indents.items():
            lines[place] = "    " * levels[indent] + lines[place]
        return tidy_code("\n".join(lines))


def typed_line(pieces: Sequence[Piece]) -> str | None:
    """The line with its indentation, if it could be code. Code is not centred, and a fence could not hold a link."""
    texts = []
    any_font = False
    in_code_tag = set()
    for piece in pieces:
        if isinstance(piece, Run):
            return None
        text, style = piece
        refused = style.centred or style.heading or style.link or style.marks & _NOT_IN_A_FENCE
        if (refused or not (style.fixed_width or any_font)) and text.strip():
            return None
        if text.strip():
            in_code_tag.add(style.marks & CODE)
        any_font = any_font or _OPENS_WORDS.search(text) is not None
        texts.append(text)
    if len(in_code_tag) > 1:  # a sentence that quotes some code
        return None
    return " ".join(filter(None, _FILE_LAYOUT.split("".join(texts))))


def tidy_code(text: str) -> str:
    lines = visible(text.replace("\xa0", " ").replace("\f", " ").replace("\u2028", "\n")).split("\n")
    return "\n".join(line if line.strip() else "" for line in lines).strip("\n")


def is_chinese_prose(text: str) -> bool:
    text = "".join(text.split())
    return not text or len(re.findall(f"[{HAN}]", text)) > _PROSE_SHARE * len(text)


def reads_like_code(text: str) -> bool:
    """Authors also choose a typewriter's font for a letter, a verse or the number over a heading."""
    return _CODE_SIGN.search(text) is not None and not _is_prose(text)


def _is_prose(text: str) -> bool:
    lines = [line.strip() for line in text.split("\n") if line]
    if is_chinese_prose(text):
        return sum(map(_is_statement, lines)) <= max(len(lines) // 2, 1)
    return 2 * sum(len(line) for line in lines if _SENTENCE.fullmatch(line)) > len(text)


def _is_statement(line: str) -> bool:
    return not line.endswith("。") and _STATEMENT.search(line) is not None
