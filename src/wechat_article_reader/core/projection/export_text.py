"""The words around the body: front matter, title, byline and a summary."""

import json
from collections.abc import Mapping

from ..domain.article import Byline
from ..domain.document import BOLD, Item, List, Node, Paragraph, Quote, Rule, Run
from ..domain.results import Note, Summary
from ..domain.text import one_line
from .inline import inline, literal
from .markdown import heading, joined, markdown_of

UNTITLED = "无标题"


def front_matter(values: Mapping[str, str | list[str] | None]) -> str:
    """Each value is written as JSON, which is YAML that no parser can take for a number, a date or more keys."""
    lines = (f"{key}: {json.dumps(value, ensure_ascii=False)}\n" for key, value in values.items() if value is not None)
    return f"---\n{''.join(lines)}---\n"


def title_line(byline: Byline) -> str:
    return heading(1, literal(byline.title or UNTITLED))


def page_header(byline: Byline) -> str:
    words = " · ".join(dict.fromkeys(filter(None, (byline.account, byline.author, byline.date))))
    return "\n\n".join(filter(None, (title_line(byline), words and inline([Run(words)], None))))


def summary_quote(summary: Summary) -> str:
    """A summary as one block quote, so that it adds no heading and is never taken for the author's words."""
    points = []
    for index, point in enumerate(summary.key_points):
        quotes = (Quote((_words(found.quote),)) for found in summary.evidence if found.point == index)
        remark = "" if point.has_evidence else "（无原文依据 · no evidence found）"
        points.append(Item((_words(point.text + remark), *quotes)))
    label = Paragraph((Run(f"AI 摘要 · model-written summary ({one_line(summary.model)})", BOLD),))
    nodes: list[Node] = [label, *map(_words, filter(str.strip, summary.summary.split("\n"))), List(tuple(points))]
    return markdown_of(Quote(tuple(nodes)), None)


def _words(text: str) -> Paragraph:
    return Paragraph((Run(one_line(text)),))


def export_markdown(byline: Byline, facts: Mapping[str, str | None], notes: list[Note], *parts: str) -> str:
    """A whole Markdown file: front matter, the title, and the parts that are not empty."""
    stated = {"title": byline.title, "account": byline.account, "author": byline.author, "published": byline.published}
    matter = front_matter({**stated, **facts, "notes": [note.code for note in notes]})
    return "\n".join([matter, "\n\n".join(filter(None, (title_line(byline), *parts))), ""])


def footer(source: str | None, read_more: str | None, notes: list[Note]) -> str:
    """For a file without front matter: where the article is from, and what the reader should know."""
    links = [
        Paragraph((Run(words, link=url),)) for words, url in (("微信原文", source), ("阅读原文", read_more)) if url
    ]
    items = tuple(Item((paragraph,)) for paragraph in (*links, *(_words(note.message) for note in notes)))
    return joined((Rule(), List(items)), None) if items else ""
