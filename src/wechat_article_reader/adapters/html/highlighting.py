"""Colour for code blocks."""

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexer import RegexLexer, words
from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Keyword, Number, String, Text
from pygments.util import ClassNotFound

# Some lexers are slow on long input, and colour is not worth the wait.
MAX_HIGHLIGHTED_CHARS = 20_000

_KEYWORDS = (
    "async await break case catch class const continue def elif else except export false fn for from func function "
    "if import in let new null private public return static struct switch throw true try var void while with yield"
)


class _AnyLanguage(RegexLexer):
    """Most editors state no language, and guessing one misleads. This colours what most languages share."""

    tokens = {  # noqa: RUF012
        "root": [
            (r"(?<!\S)(?:#|//) .*", Comment),
            (r"""(?<!\w)(?:"[^"\n]*"|'[^'\n]*')""", String),
            (words(_KEYWORDS.split(), suffix=r"\b"), Keyword),
            (r"\d+(?:\.\d+)?\b", Number),
            (r"\w+|\W", Text),
        ]
    }


def highlighted(code: str, language: str, _attributes: str) -> str:
    """HTML for the code, or nothing to have it shown plain."""
    if len(code) > MAX_HIGHLIGHTED_CHARS:
        return ""
    try:
        lexer = get_lexer_by_name(language, stripnl=False)
    except ClassNotFound:
        lexer = _AnyLanguage(stripnl=False)
    return highlight(code, lexer, HtmlFormatter(nowrap=True))
