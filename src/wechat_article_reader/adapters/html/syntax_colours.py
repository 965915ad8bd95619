"""Colour for code, from what most languages share.

A full grammar for each language is not used: such lexers backtrack, and one for C takes seconds on 4,000 spaces.
Here a pattern either takes all that it has looked at, or looks only a bounded way ahead.
"""

import re
from collections.abc import Iterator
from functools import cache

_KEYWORDS = (
    "and as assert async await bool boolean break case catch char class const continue def default defer del do done "
    "double elif else enum except export extends false False fi final finally float fn for from func function if impl "
    "implements import in int interface is lambda let long match mut namespace new nil None not null or package pass "
    "private protected pub public raise return self static struct switch then this throw throws true True try typedef "
    "use using val var void while with yield"
)
_SQL_KEYWORDS = (
    "alter and as asc between by case create delete desc distinct drop else end exists from group having in index "
    "inner insert into is join key left like limit not null on or order primary right select set table then union "
    "update values when where with"
)
_SLASHES = r"(?<!:)//.*|/\*(?s:.*?)(?:\*/|\Z)"
_HASH = r"(?<!\S)#.*"
_COMMENTS = {
    _SLASHES: "c c# c++ cpp cs csharp css dart go golang java javascript js json jsx kotlin less objectivec php rust "
    "scala scss swift ts tsx typescript",
    _HASH: "bash cmake dockerfile makefile nginx perl powershell py python r ruby sh shell toml yaml yml zsh",
    r"(?<!\S)-- .*": "haskell lua mysql sql",
    r"<!--(?s:.*?)(?:-->|\Z)": "html svg vue xml",
}
# Most editors state no language. The space then tells `# a remark` from `#include` and `#fff`.
_ANY_COMMENT = r"(?<!\S)(?:#|//) .*"
_STRING = r'"""(?s:.*?)(?:"""|\Z)|(?<!\w)[bfr]?(?P<quote>["\'`])(?:(?!(?P=quote))[^\\\n]|\\.){0,300}+(?P=quote)'
_PROSE = {"markdown", "md", "plain", "plaintext", "text", "txt"}


def coloured(code: str, language: str) -> Iterator[tuple[str, str]]:
    """The code in pieces, each with its kind: `comment`, `string`, `keyword`, `number`, `name` or none."""
    language, at = language.lower(), 0
    comment = next((pattern for pattern, names in _COMMENTS.items() if language in names.split()), _ANY_COMMENT)
    for found in () if language in _PROSE else _pattern(comment, language.endswith("sql")).finditer(code):
        yield from [("", code[at : found.start()])] * (found.start() > at)
        yield str(found.lastgroup), found[0]
        at = found.end()
    yield from [("", code[at:])] * (at < len(code))


@cache
def _pattern(comment: str, sql: bool) -> re.Pattern[str]:
    keywords = f"(?i:{'|'.join(_SQL_KEYWORDS.split())})" if sql else "|".join(_KEYWORDS.split())
    kinds = {
        "comment": comment,
        "string": _STRING,
        "keyword": rf"(?<![\w./-])(?:{keywords})(?![\w/-])",
        "number": r"(?<![\w.])(?:0x[0-9a-fA-F]++|\d++(?:\.\d++)?)(?![\w.])",
        "name": r"\b[A-Za-z_]\w*+(?=\()|(?:(?<=\W<)|(?<=^<)|(?<=</))[A-Za-z][\w-]*+",
    }
    return re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in kinds.items()))
