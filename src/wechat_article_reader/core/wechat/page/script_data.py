"""Read values out of a page's JavaScript without running it: object literals, and assignments of strings."""

import html
import re
from collections.abc import Iterator
from typing import Any

from ...domain.errors import TooLarge
from ...domain.messages import tr
from .markup import occurrences, script_end

MAX_TOKENS = 300_000

# A whole simple entry such as `mid: '7' * 1,`, or only its key, or any other token.
_TOKEN = re.compile(
    rb"""[^\w"'{}\[\],/]*+(?:(\w++)\s*+:(?: (?:JsDecode\()?'([^']*+)(?<!\\)'[) *1]*+,)?|(\w++|//[^\n]*+|.))""",
    re.DOTALL,
)
_COLON = re.compile(rb"\s*:")
_STRING = rb"""(?:"(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+')"""
_STRINGS = re.compile(_STRING)
_STRING_OR_REST = re.compile(rb"""(%b)|["'].*""" % _STRING)  # a quote that is never closed takes its line
# `= "" || htmlDecode("x")`, or `= xml ? getXmlValue("title") : "x"`.
_ASSIGNED = re.compile(rb"\s*=\s*(?:\w+\s*\?[^:;\n]{0,300}:\s*)?((?:(?:\w+Decode\()?%b\)?\s*(?:\|\|\s*)?)++)" % _STRING)
_ESCAPE = re.compile(r"\\(?:x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|(.))", re.DOTALL)
_LETTERS = {"n": "\n", "r": "\r", "t": "\t"}
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|\w{2,32});")


class UnfinishedScript(Exception):
    """The page ends in the middle of an object."""


class ScriptObject:
    """An object or array literal, read only as far as the keys that are asked for. Strings stay bytes until then."""

    def __init__(self, page: bytes, start: int) -> None:
        self._page, self._start, self._end = page, start, script_end(page, start)
        self._root: list[Any] = []
        self._steps = _read(page, start, self._root)
        next(self._steps, None)

    def get(self, key: str) -> Any:
        values = self._root[0]
        if (
            key not in values
            and self._end < len(self._page)
            and self._page.find(key.encode(), self._start, self._end) < 0
        ):
            return None  # without this, a key that is absent would cost reading all the rest
        while key not in values and next(self._steps, False):
            pass
        return values.get(key)

    def last(self, key: str) -> Any:
        """Return the object under a key that occurs only once, however late, without reading what comes before it."""
        at = self._page.rfind(opening := f"{key}: {{".encode(), self._start, self._end)
        return self.get(key) if at < 0 else ScriptObject(self._page, at + len(opening) - 1).whole()

    def whole(self) -> Any:
        for _ in self._steps:
            pass
        return self._root[0]


def variable(page: bytes, name: str, outside: slice = slice(0, 0)) -> str:
    """Return the first non-empty string given to a name. Library code reuses the names, but not for strings."""
    for prefix in ("var ", "window.", "d."):
        for at in occurrences(page, needle := (prefix + name).encode()):
            chain = _ASSIGNED.match(page, at + len(needle))
            stands_alone = not page[at - 1 : at].isalnum() and not outside.start <= at < outside.stop
            if chain and stands_alone and (value := first_string(chain[1])):
                return unescape_entities(text_of(value)).strip()
    return ""


def first_string(script: bytes) -> bytes:
    return next((found[1][1:-1] for found in _STRING_OR_REST.finditer(script) if len(found[1] or b"") > 2), b"")


def text_of(value: object) -> str:
    """Return a script string with its escapes undone. Anything else is empty."""
    return unescape_script(value.decode()) if isinstance(value, bytes) else ""


def unescape_script(text: str) -> str:
    if "\\" not in text:
        return text
    text = _ESCAPE.sub(lambda m: _LETTERS.get(m[3], m[3]) if m[3] else chr(int(m[1] or m[2], 16)), text)
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # `\ud83d\ude00` is one character


def unescape_entities(text: str) -> str:
    """Unescape only entities that have their semicolon: `&timestamp` in an address is not `×tamp`."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def _read(page: bytes, at: int, root: list[Any]) -> Iterator[bool]:
    """Fill `root` with the literal at `at`, pausing after it opens and after each of its own entries."""
    stack: list[Any] = [root]
    key: str | None = None
    for _ in range(MAX_TOKENS):
        if not (token := _TOKEN.match(page, at)):
            raise UnfinishedScript
        at, inside, (name, simple, word) = token.end(), stack[-1], token.groups()
        value: Any = None
        if simple is not None and isinstance(inside, dict):
            inside.setdefault(name.decode(), simple)
            word = b","
        if word == b",":
            key = None
            if len(stack) == 2:
                yield True
        elif name:
            key = key or name.decode()
        elif word in b"\"'":
            end = _string_end(page, at, word)
            value, at = page[at:end], end + 1
            if key is None and (colon := _COLON.match(page, at)):
                key, value, at = value.decode(errors="replace"), None, colon.end()
        elif word in b"{[":
            value = {} if word == b"{" else []
            stack.append(value)
        elif word in b"}]":
            stack.pop()
            key = None
            if len(stack) == 1:
                return
        elif word.isdigit():
            value = word
        if value is None:
            continue
        if isinstance(inside, list):
            inside.append(value)
        elif key:
            inside.setdefault(key, value)  # `'7' * 1` is its first value
        if not isinstance(value, bytes):
            key = None
            if len(stack) == 2:
                yield True
    raise TooLarge(tr("The page's data has more than {limit:,} parts, far beyond any real article.", limit=MAX_TOKENS))


def _string_end(page: bytes, start: int, quote: bytes) -> int:
    end = page.find(quote, start)
    if end > start and page[end - 1] == ord("\\"):  # rare: WeChat writes quotes as \x27
        found = _STRINGS.match(page, start - 1)
        end = found.end() - 1 if found else -1
    if end < 0:
        raise UnfinishedScript
    return end
