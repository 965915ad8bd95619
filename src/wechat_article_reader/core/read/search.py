"""Find words in an article, whatever their case, width, spacing or Markdown marks."""

import html
import re
import unicodedata
from bisect import bisect_right
from dataclasses import asdict, dataclass
from itertools import accumulate, islice
from typing import Any

from ..domain.errors import InvalidArgument, require_range
from ..domain.messages import tr
from ..domain.results import Result
from ..domain.text import one_line, visible
from .library import Opened

DEFAULT_HITS = 100
MAX_TEXT_CHARS = 10_000
CONTEXT_CHARS = 24
MAX_SNIPPET_CHARS = 200
_QUOTES = str.maketrans("“”‘’", "\"\"''")
_MARKS = "*_`~\\|[]"
# What Markdown has around the words, apart from those single marks.
_SYNTAX = re.compile(
    r"""^[ ]*+```.*\n(?P<code>(?s:.*?))\n[ ]*+```++$           # fences, between which `# x` is no heading
    | ^[ >]*+(?:(?:\#{1,6}|[-+*]|[0-9]{1,9}[.)])[ ]++)*+       # `> - ## ` at the start of a line, and after it
        (?:```.*|[-|: ]{3,}$)?                                 # one fence, a rule, or the line under a table's header
    | \[图[ ][0-9]+\]
    | (?<=\])\((?:[^\s()]|\([^\s()]*+\))*+\)                   # a link's address
    | </?(?:strong|em|del|su[bp]|code|br|table|t[rdh])\b[^<>]*+>
    | <(?=https?://)(?P<address>[^<>\s]++)>
    | (?<!\\)\$\$?(?P<formula>[^$]++)(?<!\\)\$\$?""",
    re.MULTILINE | re.VERBOSE,
)


@dataclass(frozen=True)
class Hit:
    section_title: str
    cursor: int
    snippet: str


@dataclass(frozen=True, kw_only=True)
class Found(Result):
    article_id: str
    reading_revision: str
    total: int
    hits: list[Hit]
    nearest: Hit | None = None
    """Where there is no hit, the passage that is most like the text. It is no match."""

    def as_json(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value is not None}


class _Folding(dict[int, str]):
    """A table for `str.translate` that gives each character's plain form: `Ａ` gives `a`, and a space nothing."""

    def __missing__(self, code: int) -> str:
        plain = unicodedata.normalize("NFKD", visible(chr(code))).casefold().translate(_QUOTES)
        return self.setdefault(code, "".join(plain.split()))


def find(opened: Opened, text: str, limit: int) -> Found:
    """The text is looked for as it stands, as `C#` or `a_b` must be, and only then as Markdown."""
    require_range("limit", limit, 1)
    require_range(tr("the length of the text"), len(text), 0, MAX_TEXT_CHARS)
    if not text.translate(_Folding()):
        raise InvalidArgument(tr("Give the words to find."))
    unmarked = html.unescape(
        _SYNTAX.sub(lambda found: found["code"] or found["formula"] or found["address"] or "", text)
    )
    total, hits = _search(opened, text, _Folding(), limit)
    if not total:
        total, hits = _search(opened, unmarked, _Folding(dict.fromkeys(map(ord, _MARKS), "")), limit)
    nearest = None if total else _nearest(opened, unmarked)
    return Found(
        article_id=opened.record.article_id,
        reading_revision=opened.reading_revision,
        total=total,
        hits=hits,
        nearest=nearest,
    )


def _nearest(opened: Opened, text: str) -> Hit | None:
    """Return the stretch of a block that shares most pairs of characters with the text, or else most characters."""
    folding = _Folding(dict.fromkeys(map(ord, _MARKS), ""))
    wanted, blocks = text.translate(folding), opened.content.projection.blocks
    pieces = set(wanted) | {wanted[at : at + 2] for at in range(len(wanted))}
    width = len(wanted) + len(wanted) // 2

    def score(words: str) -> int:
        shared = pieces & {words[at : at + size] for at in range(len(words)) for size in (1, 2)}
        return sum(len(piece) ** 2 for piece in shared)

    folded = [block.text.translate(folding) for block in blocks]
    scores = {
        (cursor, start): score(words[start : start + width])
        for cursor, words in enumerate(folded)
        for start in range(0, len(words), max(width // 3, 1))
    }
    if not any(scores.values()):
        return None
    cursor, start = max(scores, key=scores.__getitem__)
    ends = list(accumulate(len(folding[ord(char)]) for char in blocks[cursor].text))
    snippet = _snippet(blocks[cursor].text, bisect_right(ends, start), bisect_right(ends, start + width))
    return Hit(opened.content.outline.around(cursor).title, cursor, snippet)


def _search(opened: Opened, text: str, folding: _Folding, limit: int) -> tuple[int, list[Hit]]:
    if not (wanted := text.translate(folding)):
        return 0, []
    blocks = [block.text for block in opened.content.projection.blocks]
    folded = [block.translate(folding) for block in blocks]
    starts, whole = list(accumulate(map(len, folded), initial=0)), "".join(folded)

    def place(offset: int) -> tuple[int, int]:
        """The block, and the character in it, from which this one of `whole` came."""
        cursor = bisect_right(starts, offset) - 1
        ends = list(accumulate(len(folding[ord(char)]) for char in blocks[cursor]))
        return cursor, bisect_right(ends, offset - starts[cursor])

    hits = []
    for found in islice(re.finditer(re.escape(wanted), whole), limit):
        (cursor, start), (last, end) = place(found.start()), place(found.end() - 1)
        passage = " ".join(blocks[cursor : last + 1])
        snippet = _snippet(passage, start, len(passage) - len(blocks[last]) + end + 1)
        hits.append(Hit(opened.content.outline.around(cursor).title, cursor, snippet))
    return whole.count(wanted), hits


def _snippet(passage: str, start: int, end: int) -> str:
    start, end, half = max(start - CONTEXT_CHARS, 0), end + CONTEXT_CHARS, MAX_SNIPPET_CHARS // 2
    words = one_line(passage[start:end])
    if len(words) > MAX_SNIPPET_CHARS:
        words = f"{words[:half]}…{words[-half:]}"
    return "…" * (start > 0) + words + "…" * (end < len(passage))
