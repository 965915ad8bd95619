"""Keep text literal in Markdown, with a backslash only where something would otherwise be read as syntax."""

import html
import json
import re
from functools import lru_cache
from urllib.parse import quote

from ..domain.bare_addresses import addresses_in

_ENTITY = r"&(?=#?\w{1,32};)"
# These mean nothing in GFM. To Obsidian they are a #tag, a [[link, [^footnotes or ^[such, a [!callout, a block's ^id,
# and the start of a <%template, which a plugin runs even after a backslash: so the backslash goes before the `%`.
_TAG_START = r"[^\s!-,.:-@\[-^`{-~]"
_OBSIDIAN = (
    rf"(?<!\S)#(?=[0-9]*+{_TAG_START})|(?<![\w/&])#(?=[0-9]*+\w)"
    r"|\[(?=[\[^!])|\^(?=\[|[A-Za-z0-9-]++\s*+$)|(?<=<)%"
)
_ALWAYS = rf"\\(?=[!-/:-@\[-`{{-~]|$)|<(?=[A-Za-z/!?]|[^\s<>]{{1,64}}@)|{_ENTITY}|(?<=\])\(|{_OBSIDIAN}"
_SYNTAX_IN_HTML = re.compile(rf"{_OBSIDIAN}|%(?=%)|=(?==)|[$\n]")  # a blank line would end the HTML block
_UNSAFE_IN_YAML = re.compile("(?<=[<%])%|(?<=\\[)\\[|[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_PAIRED = {
    "*": r"(?<! )\*|\*(?! )",
    "_": r"(?<![^\W_])_|_(?![^\W_])",
    "`": "`",
    "~": "~",
    "$": r"\$",
    "=": "=(?==)",
    "%": "%(?=%)",
}
_SPECIAL = re.compile(r"[\\<&\[\]*_`~$=%#^]")
_OPEN_UNDERSCORES = re.compile(r"(?<!\w)_++(?!\s)")
_MATH = re.compile(r"\$\$|\$[^\s$](?:[^$]*[^\s$])?\$")
_OPENS_HIGHLIGHT = re.compile(r"==[^\s=]")
# A heading, quote or item; a rule; what underlines a heading or a table's header; a fence; a task's box.
_LINE_START = re.compile(
    r"#{1,6}(?: |$)|>|[-+*](?: |$)|([_*])(?: *\1){2,}+$|=++$|[|: ]*+-[-|: ]*+$|```++[^`]*+$|~~~|\[[ xX]\](?: |$)"
)
_DEFINITION = re.compile(r"\[(?:[^\]\\]|\\.)*+\]:", re.DOTALL)
_NUMBERED = re.compile(r"[0-9]{1,9}(?=[.)](?: |$))")
# GFM links these too, and would take a backslash or a delimiter after them into the link.
_AUTOLINK = r"(?<=www)\.|(?:(?<=[fF][tT][pP])|(?<=[hH][tT][tT][pP])|(?<=[hH][tT][tT][pP][sS])):(?=//)"


def risky_characters(text: str, delimiters: str) -> str:
    """Those that act only in pairs, and that could find a partner in this paragraph or among its own `delimiters`."""
    if not _SPECIAL.search(text):
        return ""
    risky = [char for char in "*`~" if char in text and (char in delimiters or text.count(char) > 1)]
    # The bracket that closes a bare address lets an underscore after it open, as a delimiter does.
    if "_" in text and text.count("_") > 1 and (delimiters or "://" in text or _OPEN_UNDERSCORES.search(text)):
        risky.append("_")
    if "$" in text and ("$" in delimiters or (delimiters and text.count("$") > 1) or _MATH.search(text)):
        risky.append("$")
    if "==" in text and _may_highlight(text, delimiters):
        risky.append("=")
    if "%%" in text:
        risky.append("%")
    return "".join(risky)


def escape(text: str, risky: str, *, in_link: bool = False, ends_line: bool = False) -> str:
    if not (_SPECIAL.search(text) or "://" in text or "www." in text):
        return text
    pattern = _pattern(risky, in_link)
    parts, at = [], 0
    for start, url in () if in_link else addresses_in(text):
        end = start + len(url)
        if re.search(_ENTITY, url):
            continue
        # A bare address runs to the next space, so one that is followed by anything else needs its brackets.
        apart = text[end : end + 1] == " " or (ends_line and end == len(text))
        bare = apart and not _pattern(risky, False, False).search(url) and not url.endswith("]")
        parts += [pattern.sub(_backslash, text[at:start]), url if bare else _autolink(url)]
        at = end
    return "".join([*parts, pattern.sub(_backslash, text[at:])])


def escape_line_start(line: str) -> str:
    if _LINE_START.match(line):
        return "\\" + line
    return f"{number[0]}\\{line[number.end() :]}" if (number := _NUMBERED.match(line)) else line


def escape_block_start(text: str) -> str:
    """`[1]: words` would be read as the definition of a link, and vanish."""
    return "\\" + text if _DEFINITION.match(text) else text


def destination(url: str) -> str:
    """An address as the target of a link. Chinese stays readable."""
    url = re.sub(r"""[\s<>\\`"|$^]|\[(?=\[)|%(?=%)""", lambda char: quote(char[0]), url)
    if "(" in url or ")" in url:
        url = re.sub(r"[()]", _backslash, url)
    return re.sub(_ENTITY, "&amp;", url)


def html_text(text: str) -> str:
    """For an HTML block, where a backslash is only a backslash. A `$` that is left there belongs to a formula."""
    return _SYNTAX_IN_HTML.sub(
        lambda found: f"&#{ord(found[0])};", html.escape(text, quote=False).replace('"', "&quot;")
    )


def yaml_string(text: str) -> str:
    """JSON is YAML, and `\\u0025` is `%` in both. So `<% … %>` keeps its value, and no plugin finds it in the file."""
    return _UNSAFE_IN_YAML.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(text, ensure_ascii=False))


def fence_for(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])


def _may_highlight(text: str, delimiters: str) -> bool:
    """Obsidian reads `==words==` so. Among marks and links, any `==` may come to stand before a sign of ours."""
    if delimiters:
        return "=" in delimiters or text.count("==") > 1
    opening = _OPENS_HIGHLIGHT.search(text)
    return opening is not None and "==" in text[opening.end() :]


@lru_cache(maxsize=256)
def _pattern(risky: str, in_link: bool, autolinks: bool = True) -> re.Pattern[str]:
    extra = [r"[\[\]]|^[!^]"] if in_link else [_AUTOLINK] if autolinks else []
    return re.compile("|".join([_ALWAYS, *(_PAIRED[char] for char in risky), *extra]))


def _backslash(found: re.Match[str]) -> str:
    return "\\" + found[0]


def _autolink(url: str) -> str:
    """Nothing can be escaped between `<` and `>`."""
    return f"[{escape(url, '*_~$=%', in_link=True)}]({destination(url)})" if "[[" in url or "%%" in url else f"<{url}>"
