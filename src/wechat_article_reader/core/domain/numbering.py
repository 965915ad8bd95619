"""The ways in which authors number their sections."""

import re
from typing import NamedTuple

_DIGITS = "一二三四五六七八九"
_FORMAL = str.maketrans("壹贰叁肆伍陆柒捌玖拾", _DIGITS + "十")
_WORDS = "one two three four five six seven eight nine ten".split()
_HAN = "[一二三四五六七八九十壹贰叁肆伍陆柒捌玖拾]{1,3}"
_END = r"(?:\s*[、.．,，:：|｜丨/)）】\]—-]|\s|$)"

# From the outermost to the innermost, as Chinese style guides order them. Equal ranks are peers.
_SCHEMES = {
    "chapter": (0, rf"第\s*({_HAN}|\d{{1,2}})\s*(?:章|篇|部分|幕|讲|课)"),
    "part": (0, rf"(?:part|chapter|section)[\s.]*(\d{{1,2}}|{'|'.join(_WORDS)})(?![\da-z])"),
    "clause": (2, rf"第\s*({_HAN}|\d{{1,2}})\s*节"),
    "step": (3, rf"第\s*({_HAN}|\d{{1,2}})\s*[步点条招]"),
    "han in brackets": (2, rf"[(（]\s*({_HAN})\s*[)）]"),
    "han": (1, rf"({_HAN}){_END}"),
    "third level": (5, r"\d{1,2}\.\d{1,2}\.(\d{1,2})(?![\d.%])"),
    "second level": (4, r"\d{1,2}\.(\d{1,2})(?![\d%]|\s*[万亿元倍])"),
    "digit in brackets": (6, r"[(（]?(\d{1,2})\s*[)）]"),
    "padded": (1, r"(0\d)(?![\d月:])"),
    "digit": (3, rf"(?:no\.|step\s*|q)?(\d{{1,2}})(?!\s+[年月日个万亿岁点]){_END}(?!\d\d?\b)"),
    "letter": (3, r"(?-i:([A-H]))[.、．]"),
    "circled": (7, "([①-⑳])"),
}
_NUMBER = re.compile(rf"[^\w(（]{{0,3}}(?:{'|'.join(pattern for _, pattern in _SCHEMES.values())})", re.IGNORECASE)
_NAMES = list(_SCHEMES)


class Number(NamedTuple):
    scheme: str
    value: int
    alone: bool
    """No words follow it on its line."""

    @property
    def rank(self) -> int:
        return _SCHEMES[self.scheme][0]


def leading_number(text: str) -> Number | None:
    if not (found := _NUMBER.match(text)) or not (group := found.lastindex):
        return None
    alone = not any(map(str.isalnum, text[found.end() :]))
    return Number(_NAMES[group - 1], _value(found[group].lower().translate(_FORMAL)), alone)


def _value(written: str) -> int:
    if written.isdecimal():
        return int(written)
    if written in _WORDS:
        return _WORDS.index(written) + 1
    if written[0] in _DIGITS + "十":
        tens, ten, ones = written.rpartition("十")
        return 10 * bool(ten) * (_DIGITS.find(tens) + 1) + (_DIGITS.find(ones) + 1 if ones else 0)
    return ord(written[0]) - ord("a" if written.isascii() else "①") + 1
