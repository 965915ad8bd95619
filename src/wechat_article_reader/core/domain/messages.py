"""Words for a person. They are English wherever they are used as text, and a front translates them as it shows them."""

import gettext
import re
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Literal, Self

Language = Literal["en", "zh"]
LANGUAGE: ContextVar[Language] = ContextVar("language", default="en")
"""The language of whoever is being served: the CLI sets it once, and the web server for each request."""
_FULL_WIDTH = {"": "", ",": "，", ";": "；", ":": "："}
_CATALOGUES = Path(__file__).parents[2] / "locale"


class Message(str):
    """English text that remembers its template and values. An f-string or `+` forgets them: use `tr` or `chain`."""

    forms: tuple[str, ...]
    values: dict[str, object]

    def __deepcopy__(self, _: object) -> Self:
        return self


def tr(template: str, /, **values: object) -> Message:
    """`tr("{path} is a folder.", path=path)`. The template must be a literal, so that the catalogue can list it."""
    return _message((template,), values)


def tr_n(singular: str, plural: str, count: int, /, **values: object) -> Message:
    """`tr_n("{count} image", "{count} images", 3)`."""
    return _message((singular, plural), {"count": count, **values})


def chain(*parts: str, separator: str = " ") -> Message:
    """Several messages as one. Empty parts are left out."""
    values: dict[str, object] = {f"part{index}": part for index, part in enumerate(parts) if part}
    return _message((separator.join(f"{{{name}}}" for name in values),), values)


def local(text: str) -> str:
    """A message in the current language. Other text, such as an article's, is returned as it is."""
    if not isinstance(text, Message) or LANGUAGE.get() == "en" or not text:
        return text
    values = {name: local(value) if isinstance(value, str) else value for name, value in text.values.items()}
    return _filled(catalogue(LANGUAGE.get()), _punctuated(text.forms, values), values)


@cache
def catalogue(language: Language) -> gettext.NullTranslations:
    return gettext.translation("messages", _CATALOGUES, [language], fallback=True)


def _message(forms: tuple[str, ...], values: dict[str, object]) -> Message:
    message = Message(_filled(gettext.NullTranslations(), forms, values))
    message.forms, message.values = forms, values
    return message


def _punctuated(forms: tuple[str, ...], values: dict[str, object]) -> tuple[str, ...]:
    """Join a chain's Chinese parts as Chinese is written: `已保存，共 3 篇。请核对。`"""

    def joint(part: re.Match[str]) -> str:
        name, mark = part.groups()
        last = str(values[name])[-1:]
        is_chinese = last in "。！？：；）" or (mark and "一" <= last <= "鿿")
        return f"{{{name}}}{_FULL_WIDTH[mark]}" if is_chinese else part[0]

    return tuple(re.sub(r"\{(part\d+)\}([,;:]?) ", joint, form) for form in forms)


def _filled(words: gettext.NullTranslations, forms: tuple[str, ...], values: dict[str, object]) -> str:
    count = values.get("count")
    if len(forms) == 2 and isinstance(count, int):
        return words.ngettext(forms[0], forms[1], count).format_map(values)
    return words.gettext(forms[0]).format_map(values)
