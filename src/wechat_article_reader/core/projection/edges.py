"""`**注意：**盖好` is not bold to any parser, and `**注意**：盖好` is. So such punctuation leaves its mark."""

import re
import string
import unicodedata

from ..domain.document import BOLD, CODE, ITALIC, MATH, STRIKE, SUBSCRIPT, SUPERSCRIPT, Run

DELIMITED = BOLD | ITALIC | STRIKE
_SIGNS = re.compile(r"[\W_]*")
# Every parser takes `。` for punctuation, so that alone need move. A doubled `……` or `——` stays whole.
_ONE_SIGN = re.compile(r"(.)\1*")
_PAIRS = {"”": "“", "’": "‘", "》": "《", "）": "（", "】": "【", "」": "「", "』": "『", ")": "(", '"': '"'}
_ENDS_IN_ADDRESS = re.compile(r"(?<!\S)(?=\S*?://)\S*+(?<=[!-~])\Z")


def is_sign(char: str) -> bool:
    """Inside a delimiter, it needs space or punctuation outside."""
    return unicodedata.category(char)[0] in "PSC"


def is_punctuation(char: str) -> bool:
    """To every parser. They disagree on symbols such as `￥`, so those get no credit."""
    return char in string.punctuation or (unicodedata.category(char)[0] == "P" and char < "\U00010000")


def is_word_edge(run: Run, edge: int) -> bool:
    """Whether the run is written with something other than space or punctuation at its start (0) or end (-1)."""
    char = run.text[edge]
    return _is_text(run) and char not in " \u3000" and not is_punctuation(char)


def punctuation_outside(runs: list[Run]) -> list[Run]:
    """The same characters. Signs between the end of a mark and a word next to it lose that mark."""
    result: list[Run] = []
    for index, run in enumerate(runs):
        if not (run.marks & DELIMITED and _is_text(run)):
            result.append(run)
            continue
        text = run.text
        opening = _ending_at(run, runs[index - 1], -1) if index else 0
        closing = _ending_at(run, runs[index + 1], 0) if index + 1 < len(runs) else 0
        head = _signs(text) if opening else 0
        tail = _signs(text[head:][::-1]) if closing and not _ENDS_IN_ADDRESS.search(text) else 0
        # Both of a pair move, or neither: `《**农书**》`, not `**《农书**》`, and `（**注**）：`.
        if head == 1 and _is_enclosed(text[: len(text) - tail]):
            tail, closing = tail + 1, opening | closing
        elif (head, tail) == (0, 1) and _is_enclosed(text):
            head, opening = 1, opening | closing
        end = len(text) - tail
        parts = ((text[:head], opening), (text[head:end], 0), (text[end:], closing))
        result += [Run(part, run.marks & ~lost) for part, lost in parts if part]
    return result


def _is_text(run: Run) -> bool:
    """All else is written between signs of its own: brackets, backticks, dollars or tags."""
    return not (run.link or run.image or run.style or run.player or run.marks & (CODE | MATH | SUPERSCRIPT | SUBSCRIPT))


def _ending_at(run: Run, neighbour: Run, edge: int) -> int:
    """The marks of `run` that stop against a word of its neighbour."""
    return run.marks & ~neighbour.marks & DELIMITED if is_word_edge(neighbour, edge) else 0


def _signs(text: str) -> int:
    """How many characters must leave the start of a mark."""
    if not (text and is_sign(text[0])):
        return 0
    found = (_ONE_SIGN if is_punctuation(text[0]) else _SIGNS).match(text)
    return found.end() if found else 0


def _is_enclosed(text: str) -> bool:
    return len(text) > 2 and _PAIRS.get(text[-1]) == text[0] and text[-1] not in text[1:-1]
