"""Facts about plain text: what counts as a word, and what has no place in it."""

import re

HAN = "\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
_WORD = f"[{HAN}]|[^\\W_{HAN}]+"  # slow to compile, so that waits for its first use
# Controls drive terminals, direction overrides disguise text, and lone surrogates cannot be encoded.
CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_INVISIBLE = re.compile(f"{CONTROL.pattern[:-1]}\xad\u200b\u200e\u200f\u2060\ufeff\ufffc\ufffe\uffff]")


def word_count(text: str) -> int:
    """Each Chinese character is one word, and so is each run of other letters or digits."""
    return len(re.findall(_WORD, text))


def is_clean(text: str) -> bool:
    """All of it shows, and its only white space is the plain space. Python takes U+FFFC for printable."""
    return text.isprintable() and "\ufffc" not in text


def visible(text: str) -> str:
    """The text without characters that show nothing. Joiners stay: emoji and some scripts need them."""
    return text if is_clean(text) else _INVISIBLE.sub("", text)


def one_line(text: str) -> str:
    return " ".join(visible(" ".join(text.split())).split())


def one_line_tex(tex: str) -> str:
    """Return it without its comments: on one line, the `%` of `x % why⏎ + y` would hide the rest of the formula too."""
    return one_line(re.sub(r"(?<!\\)%.*\n", "", tex) if "\n" in tex else tex)


def shortened(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def quoted(text: str) -> str:
    """A caller's words as an error message repeats them: on one line and of bounded length."""
    return f'"{shortened(one_line(text), 120)}"'
