"""The ways in which authors number their sections."""

import re
import unicodedata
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
    "ordinal": (3, rf"第({_HAN})(?:\s*[，,、：:]|(?=\w{{1,4}}[：:]))"),  # `第一，` and `第一个原因：`
    "subject": (3, rf"第({_HAN})(?![天日年次])(?=\w{{1,4}}[，,])"),  # `第一个原因，`
    "han in brackets": (2, rf"[(（]\s*({_HAN})\s*[)）]"),
    "han": (1, rf"({_HAN}){_END}"),
    "third level": (5, r"\d{1,2}\.\d{1,2}\.(\d{1,2})(?![\d.%])"),
    "second level": (4, r"\d{1,2}\.(\d{1,2})(?![\d%]|\s*[万亿元倍])"),
    "digit in brackets": (6, r"[(（]?(\d{1,2})\s*[)）]"),
    "padded": (1, r"(0\d)(?![\d月:])"),
    "digit": (3, rf"(?:no\.|step\s*|q)?(\d{{1,2}})(?!\s+[年月日个万亿岁点])(?:、|\ufe0f?\u20e3|{_END}(?!\d\d?\b))"),
    "letter": (3, r"(?-i:([A-H]))[.、．]"),
    "roman": (1, "([Ⅰ-Ⅻ])"),
    "circled": (7, "([①-⒛⓫-⓾❶-➓㈠-㈩㉑-㉟㊀-㊉])"),
    "named": (3, rf"(?!.?[图表注周期])[^\W\d]{{2,4}}?\s?({_HAN}|\d)[：:](?!\d)"),  # 误区一：
}
_NUMBER = re.compile(rf"[^\w(（]{{0,3}}(?:{'|'.join(pattern for _, pattern in _SCHEMES.values())})", re.IGNORECASE)


class Number(NamedTuple):
    scheme: str
    value: int
    alone: bool
    """No words follow it on its line."""
    rank: int


def leading_number(text: str) -> Number | None:
    if not (found := _NUMBER.match(text)) or not (group := found.lastindex):
        return None
    alone = not any(map(str.isalnum, text[found.end() :]))
    scheme, (rank, _) = list(_SCHEMES.items())[group - 1]
    return Number(scheme, _value(found[group].lower().translate(_FORMAL)), alone, rank)


def _value(written: str) -> int:
    if written.isdecimal():
        return int(written)
    if written in _WORDS:
        return _WORDS.index(written) + 1
    if written[0] in _DIGITS + "十":
        tens, ten, ones = written.rpartition("十")
        return 10 * bool(ten) * (_DIGITS.find(tens) + 1) + (_DIGITS.find(ones) + 1 if ones else 0)
    return int(unicodedata.numeric(written[0], ord(written[0]) - ord("a") + 1))
