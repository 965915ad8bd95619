"""A table that GFM cannot express, as plain HTML on lines that no Markdown parser will take apart."""

from html import escape

from ..domain.document import CODE, MATH, Cell, Code, Formula, Heading, List, Node, Paragraph, Rule, Run
from .inline import Pictures, lines_of
from .spans import TAGS, Span, nest

_TAGS = {"Quote": "blockquote", "Item": "li", "Row": "tr", "Table": "table"}


def html_of(node: Node, pictures: Pictures) -> str:
    match node:
        case Paragraph() | Heading():
            return "<br>".join(_inline(nest(line)) for line in lines_of(node.runs, pictures))
        case Code():
            return f"<pre><code>{_text(node.text)}</code></pre>"
        case Formula():
            return f"$${_text(node.text)}$$"
        case Rule():
            return "<hr>"
        case Cell():
            tag = "th" if node.header else "td"
            spans = {"colspan": node.colspan, "rowspan": node.rowspan}
            attributes = "".join(f' {name}="{count}"' for name, count in spans.items() if count > 1)
        case List():
            tag, attributes = ("ul", "") if node.start is None else ("ol", f' start="{node.start}"')
        case _:
            tag, attributes = _TAGS[type(node).__name__], ""
    edge = "\n" if tag == "table" else ""
    inside, after_paragraph = "", False
    for child in node.children:
        if part := html_of(child, pictures):
            inside += ("<br>" if after_paragraph and isinstance(child, Paragraph) else "") + part + edge
            after_paragraph = isinstance(child, Paragraph)
    return f"<{tag}{attributes}>{edge}{inside}</{tag}>"


def _inline(content: list[Span | Run]) -> str:
    return "".join(_run(item) if isinstance(item, Run) else _span(item) for item in content)


def _span(span: Span) -> str:
    if span.link:
        return f'<a href="{escape(span.link)}">{_inline(span.content)}</a>'
    return f"<{TAGS[span.mark]}>{_inline(span.content)}</{TAGS[span.mark]}>"


def _run(run: Run) -> str:
    if run.image:
        return f'<img src="{escape(run.image.url)}" alt="{escape(run.image.alt)}">'
    text = _text(run.text)
    return f"${text}$" if run.marks & MATH else f"<code>{text}</code>" if run.marks & CODE else text


def _text(text: str) -> str:
    return escape(text, quote=False).replace("\n", "&#10;")  # a blank line would end the HTML block
