"""Code that only its type gives away: a run of lines in a font of fixed width."""

import re
from collections.abc import Sequence

from ...domain.document import CODE, Run
from ...domain.text import HAN, visible
from .lines import Piece

_HAN = re.compile(f"[{HAN}]")
# Code with Chinese comments stays well under this share of Chinese characters; prose is far above it.
_PROSE_SHARE = 0.4
# Punctuation of programs, an indent, or a command such as `cd garden` or a key such as `port: 80`.
_CODE_SIGN = re.compile(r"[=(){}\[\];<>$_\\#|]|^[ \t]+\S|^[a-z][\w.-]*+(?::| \S)", re.MULTILINE)
_SENTENCE = re.compile(r"\W?[A-Z][^=_{}<>\\]{20,}[.!?][\"”’]?")
_FILE_LAYOUT = re.compile(r"(?<![ \t])[ \t]*+\n[ \t\n]*+")


def typed_line(pieces: Sequence[Piece]) -> str | None:
    """The line with its indentation, if it could be code. Code is not centred, and a fence could not hold a link."""
    texts = []
    for piece in pieces:
        if isinstance(piece, Run):
            return None
        text, style = piece
        plain = style.fixed_width and not (style.centred or style.heading or style.link or style.marks & CODE)
        if not plain and text.strip():
            return None
        texts.append(text)
    return " ".join(filter(None, _FILE_LAYOUT.split("".join(texts))))


def tidy_code(text: str) -> str:
    lines = visible(text.replace("\xa0", " ").replace("\u2028", "\n")).split("\n")
    return "\n".join(line if line.strip() else "" for line in lines).strip("\n")


def is_chinese_prose(text: str) -> bool:
    text = "".join(text.split())
    return not text or len(_HAN.findall(text)) > _PROSE_SHARE * len(text)


def reads_like_code(text: str) -> bool:
    """Authors also choose a typewriter's font for a letter, a verse or the number over a heading."""
    in_sentences = sum(len(line) for line in text.split("\n") if _SENTENCE.fullmatch(line.strip()))
    return 2 * in_sentences < len(text) and _CODE_SIGN.search(text) is not None and not is_chinese_prose(text)
