"""Runs of text as Markdown. Emphasis uses delimiters where every GFM parser reads them, and a tag where not."""

import re
from collections.abc import Callable, Sequence

from ..domain.document import BOLD, CODE, COLUMN_PIXELS, ITALIC, LABEL, MATH, STRIKE, Image, Run
from ..domain.image_address import SAVED
from .edges import DELIMITED, is_punctuation, is_sign, punctuation_outside
from .escapes import destination, escape, escape_block_start, escape_line_start, fence_for, risky_characters
from .spans import TAGS, Span, nest
from .style_tags import with_style

Pictures = Callable[[Image], tuple[str, str]] | None
"""Gives an image's address and any words to follow it. No address gives a placeholder. None leaves images out."""

_DELIMITERS = {BOLD: "**", ITALIC: "*", STRIKE: "~~"}
_USES = {BOLD: "*", ITALIC: "*", STRIKE: "~", CODE: "`", MATH: "$"}
_EDGE = " "
_ALL_PAIRED = "*_`~$=%"
_BACKSLASHED = re.compile(r"\\([!-/:-@\[-`{-~])")
_PLACEHOLDER = "【图片】"


def remote(image: Image) -> tuple[str, str]:
    """A picture that came as bytes with a saved page has no address that a viewer could load."""
    return "" if image.url.startswith(SAVED) else image.url, ""


def stand_in(image: Image) -> str:
    """What remains of an image that is left out: its description, unless a caption under it says that already."""
    return _PLACEHOLDER + image.alt if image.alt and not image.caption else ""


def lines_of(runs: Sequence[Run], pictures: Pictures) -> list[list[Run]]:
    """The runs of each line that shows anything."""
    lines: list[list[Run]] = [[]]
    for run in runs:
        if run.text == "\n":
            lines.append([])
        elif not run.image:
            lines[-1].append(run)
        else:
            url, remark = pictures(run.image) if pictures else ("", "")
            if url:
                lines[-1].append(run._replace(image=run.image._replace(url=url)))
            elif (words := stand_in(run.image)) or pictures or run.link:  # a link needs words to be on
                lines[-1].append(Run(words or _PLACEHOLDER, LABEL, run.link))
            lines[-1] += [Run(remark, LABEL)] if remark else []
    return [line for line in lines if line]


def inline(runs: Sequence[Run], pictures: Pictures, *, starts_block: bool = True, line_break: str = "  \n") -> str:
    spaced = line_break != "<br>"  # white space follows each line
    if len(runs) == 1 and not any((run := runs[0])[1:]):  # only text, as in most paragraphs
        line = escape(run.text.strip(), risky_characters(run.text, ""), ends_line=spaced)
        return escape_block_start(escape_line_start(line)) if starts_block else line
    lines = lines_of(runs, pictures)
    marks = marked = 0
    for run in runs:
        marks |= run.marks
        marked |= bool(run.link or run.image or run.style or run.player or run.marks & ~LABEL)
    delimiters = "".join(char for mark, char in _USES.items() if marks & mark) + "<" * marked
    text = "".join([run.image.alt if run.image else run.text for run in runs])
    if "==" in text and any("==" in (run.link or "") for run in runs):  # as in `?__biz=MzA0MA==`
        delimiters += "="
    risky = risky_characters(text, delimiters)
    if marks & DELIMITED and len(runs) > 1:
        lines = list(map(punctuation_outside, lines))
    written = [_write(nest(line), risky, _EDGE, _EDGE, top=spaced).strip() for line in lines]
    if not starts_block:
        return line_break.join(filter(None, written))
    return escape_block_start(line_break.join(map(escape_line_start, filter(None, written))))


def literal(text: str) -> str:
    """Plain words, such as a title, on one line."""
    return inline([Run(text)], None, starts_block=False)


def _write(
    content: list[Span | Run],
    risky: str,
    before: str,
    after: str,
    *,
    in_link: bool = False,
    top: bool = False,
    stars: bool = False,
) -> str:
    """`before` and `after` are the characters around the content; `stars` says that it is inside `*` or `**`."""
    if len(content) == 1 and isinstance(only := content[0], Run):
        return _run(only, risky, in_link=in_link, ends_line=top)
    parts: list[str] = []
    for index, item in enumerate(content):
        last = index == len(content) - 1
        if isinstance(item, Run):
            parts.append(_run(item, risky, in_link=in_link, ends_line=top and last))
        elif item.link:
            if parts and parts[-1].endswith(("!", "^", "[")):  # with the link's `[` each would open something else
                parts[-1] = _last_escaped(parts[-1])
            parts.append(f"[{_write(item.content, risky, '[', ']', in_link=True)}]({destination(item.link)})")
        else:
            parts.append("")  # decided below, once its neighbours are known
    # Bold chooses first, so that where two marks touch it is the other that becomes a tag.
    spans = [(item.mark, index, item) for index, item in enumerate(content) if isinstance(item, Span) and item.mark]
    for _, index, span in sorted(spans, key=lambda entry: entry[:2]):
        left = (parts[index - 1][-1:] or ">") if index else before
        right = (parts[index + 1][:1] or "<") if index + 1 < len(parts) else after
        parts[index] = _emphasis(span, risky, left, right, in_link=in_link, stars=stars)
    return "".join(parts)


def _emphasis(span: Span, risky: str, left: str, right: str, *, in_link: bool, stars: bool) -> str:
    only = span.content[0] if len(span.content) == 1 else None
    if span.mark == BOLD and isinstance(only, Span) and only.mark == ITALIC and not stars:
        inner = _write(only.content, risky, "*", "*", in_link=in_link, stars=True)
        if _flanks(left, inner[0]) and _flanks(right, inner[-1]):
            return f"***{inner}***"
    if delimiter := _DELIMITERS.get(span.mark):
        inner = _write(
            span.content, risky, delimiter[0], delimiter[0], in_link=in_link, stars=stars or "*" in delimiter
        )
        last = inner[-1]
        if last in "*~" and isinstance(span.content[-1], Run):  # text, not a delimiter: escaped, it is punctuation
            inner, last = _last_escaped(inner), "\\"
        if _flanks(left, inner[0]) and _flanks(right, last):
            return f"{delimiter}{inner}{delimiter}"
    inner = _write(span.content, risky, ">", "<", in_link=in_link, stars=stars)
    return f"<{TAGS[span.mark]}>{inner}</{TAGS[span.mark]}>"


def _last_escaped(markdown: str) -> str:
    before = markdown[:-1]
    return markdown if (len(before) - len(before.rstrip("\\"))) % 2 else f"{before}\\{markdown[-1]}"


def _flanks(outer: str, inner: str) -> bool:
    """Whether a delimiter works between these characters."""
    if outer in "*~" or inner in "*~" or inner.isspace():  # delimiters that touch merge, and cmark-gfm skips `~`
        return False
    return not is_sign(inner) or outer in " \u3000" or is_punctuation(outer)


def _run(run: Run, risky: str, *, in_link: bool, ends_line: bool) -> str:
    if image := run.image:
        alt = escape(image.alt or image.caption[:120], _ALL_PAIRED, in_link=True)
        width = f"|{round(image.share * COLUMN_PIXELS)}" if image.share and image.share < 1 else ""  # for Obsidian
        return f"![{alt}{width}]({destination(image.url)})"
    if run.player:  # Obsidian plays what is embedded, and takes what follows a `|` for a size
        return f"![{escape(run.text.replace('|', '｜'), _ALL_PAIRED, in_link=True)}]({destination(run.player.url)})"
    if run.marks & MATH:
        return f"${tex(run.text.strip())}$" if run.text.strip() else run.text
    if run.marks & CODE and run.text.strip():
        return _code(run.text, in_link=in_link)
    if run.style:  # Obsidian's editor reads no Markdown inside a tag, and would show a backslash
        escaped = escape(run.text, risky, in_link=in_link)
        return with_style(_BACKSLASHED.sub(lambda found: f"&#{ord(found[1])};", escaped), run.style)
    return escape(run.text, risky, in_link=in_link, ends_line=ends_line)


def _code(text: str, *, in_link: bool) -> str:
    # Between backticks nothing can be escaped: `]:` could turn a link into a definition, and a plugin runs `<%`.
    if (in_link and "]:" in text) or "<%" in text:
        return f"<code>{escape(text, _ALL_PAIRED, in_link=True)}</code>"
    if text.lstrip().startswith("$="):  # another runs code that opens so, even in a tag: so it becomes two
        return f"<code>{text.partition('$')[0]}\\$</code>{_code(text.partition('$')[2], in_link=in_link)}"
    fence = fence_for(text, 1)
    padded = "`" in (text[0], text[-1]) or text[0] == text[-1] == " "
    return f"{fence} {text} {fence}" if padded else f"{fence}{text}{fence}"


def tex(source: str) -> str:
    """TeX that can neither end its formula nor, in a parser without formulas, open a tag, link, template or code."""
    source = re.sub(r"(\\.)|\$|\\$", lambda found: found[1] or ("\\$" if found[0] == "$" else "\\ {}"), source)
    return re.sub(r"<(?=[A-Za-z/!?%])|\](?=[(:])|`(?=`)", r"\g<0> ", source)
