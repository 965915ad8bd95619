"""What GFM cannot express, such as merged cells, as plain HTML on lines that no Markdown parser will take apart."""

from html import escape

from ..domain.document import (
    CODE,
    COLUMN_PIXELS,
    MATH,
    Align,
    Cell,
    Code,
    Formula,
    Heading,
    List,
    Node,
    Paragraph,
    Rule,
    Run,
)
from .escapes import html_text
from .inline import Pictures, lines_of
from .spans import TAGS, Span, nest
from .style_tags import with_style

_TAGS = {"Quote": "blockquote", "Item": "li", "Row": "tr", "Table": "table"}


def html_of(node: Node, pictures: Pictures) -> str:
    match node:
        case Paragraph() | Heading():
            return "<br>".join(_inline(nest(line)) for line in lines_of(node.runs, pictures))
        case Code():
            return f"<pre><code>{html_text(node.text)}</code></pre>"
        case Formula():
            return f"$${_tex(node.text)}$$"
        case Rule():
            return "<hr>"
        case Cell():
            tag = "th" if node.header else "td"
            spans = {"colspan": node.colspan, "rowspan": node.rowspan}
            attributes = "".join(f' {name}="{count}"' for name, count in spans.items() if count > 1)
            attributes += f' style="text-align:{side}"' if (side := shared_align(node)) else ""
        case List():
            tag, attributes = ("ul", "") if node.start is None else ("ol", f' start="{node.start}"')
        case _:
            tag, attributes = _TAGS[type(node).__name__], ""
    edge = "\n" if tag == "table" else ""
    parts, after_paragraph = [], False
    for child in node.children:
        if part := html_of(child, pictures):
            parts += ["<br>" if after_paragraph and isinstance(child, Paragraph) else "", part, edge]
            after_paragraph = isinstance(child, Paragraph)
    return f"<{tag}{attributes}>{edge}{''.join(parts)}</{tag}>"


def shared_align(cell: Cell) -> Align:
    """Return `center` or `right` if all the paragraphs in the cell have it."""
    sides = {node.align for node in cell.children if isinstance(node, Paragraph)}
    return sides.pop() if sides in ({"center"}, {"right"}) else None


def _inline(content: list[Span | Run]) -> str:
    return "".join(_run(item) if isinstance(item, Run) else _span(item) for item in content)


def _span(span: Span) -> str:
    if span.link:
        return f'<a href="{html_text(span.link)}">{_inline(span.content)}</a>'
    return f"<{TAGS[span.mark]}>{_inline(span.content)}</{TAGS[span.mark]}>"


def _run(run: Run) -> str:
    if run.image:
        share = run.image.share
        width = f' width="{round(share * COLUMN_PIXELS)}"' if share and share < 1 else ""
        return f'<img src="{html_text(run.image.url)}" alt="{html_text(run.image.alt)}"{width}>'
    if player := run.player:
        return f'<{player.kind} controls src="{html_text(player.url)}">{html_text(run.text)}</{player.kind}>'
    if run.marks & CODE and run.text.lstrip().startswith("$="):  # a plugin runs code that opens so
        opening, dollar, rest = run.text.partition("$")
        return f"<code>{html_text(opening + dollar)}</code><code>{html_text(rest)}</code>"
    if run.marks & MATH:
        return f"${_tex(run.text)}$"
    return f"<code>{html_text(run.text)}</code>" if run.marks & CODE else with_style(html_text(run.text), run.style)


def _tex(source: str) -> str:
    """The only `$` in the table are those around formulas."""
    return escape(source, quote=False).replace("$", "&#36;").replace("\n", "&#10;")
