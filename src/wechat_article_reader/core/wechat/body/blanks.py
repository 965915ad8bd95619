"""Keep the blank of a fill-in question, which authors draw as underlined spaces."""

from collections.abc import Sequence
from itertools import groupby

from ...domain.document import Run
from .lines import Piece

_MIN_SPACES = 2
_BLANK = "＿＿"


def with_blanks(pieces: Sequence[Piece]) -> list[Piece]:
    """`一年有<u>&nbsp;&nbsp;</u>季` gives `一年有＿＿季`.

    Spaces that pad underlined words, or that fill a line, are no blank.
    """
    if not any(piece[0].strip() for piece in pieces):
        return list(pieces)
    result: list[Piece] = []
    for underlined, group in groupby(pieces, lambda piece: not isinstance(piece, Run) and piece[1].underlined):
        members = list(group)
        text = "".join([piece[0] for piece in members]) if underlined else ""
        # A browser collapses plain spaces, so only the others are sure to have been seen.
        if text.isspace() and text.count("\xa0") + text.count("\u3000") >= _MIN_SPACES:
            members = [(_BLANK, first[1])] if not isinstance(first := members[0], Run) else members
        result += members
    return result
