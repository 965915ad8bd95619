"""The words around the body: front matter, title, byline, a notice, a summary and the closing lines."""

from collections.abc import Mapping, Sequence

from ..domain.document import BOLD, Item, List, Node, Paragraph, Quote, Rule, Run
from ..domain.edition import Edition
from ..domain.messages import chain, local, tr
from ..domain.metadata import Metadata
from ..domain.records import Record
from ..domain.results import Note, Summary
from ..domain.text import one_line
from .escapes import yaml_string
from .formula_tables import with_drawn_formulas
from .inline import inline, literal, remote
from .markdown import heading, joined
from .notes import clock_time

UNTITLED = "无标题"
SUMMARY_LABEL = "AI 摘要 · model-written summary"
SUMMARY_OUTDATED = "summary_outdated"


def markdown_text(edition: Edition) -> str:
    """A whole Markdown file: front matter, the title, the summary if there is one, and the body."""
    body = joined(with_drawn_formulas(edition.summary + edition.body), remote)
    text = "\n\n".join(filter(None, (title_line(edition.metadata), body)))
    return f"{front_matter(facts_of(edition))}\n{text}\n"


def facts_of(edition: Edition) -> dict[str, str | list[str]]:
    """The front matter's keys and values. A field that is added to Metadata appears under its own name."""
    stated = dict(vars(edition.metadata))
    del stated["kind"]
    stated["album"] = (album := stated["album"]) and (album.title or album.url)
    byline = {name: stated.pop(name) for name in ("title", "account", "author", "published")}
    facts = byline | {"source": edition.url, "read_more": stated.pop("read_more_url")} | stated
    facts |= {"article_id": edition.article_id, "revision": edition.revision, "notes": [n.code for n in edition.notes]}
    return {name: value for name, value in facts.items() if value is not None}


def front_matter(values: Mapping[str, str | list[str]]) -> str:
    return "".join(["---\n", *(f"{key}: {yaml_value(value)}\n" for key, value in values.items()), "---\n"])


def yaml_value(value: str | list[str]) -> str:
    """As JSON, which is YAML that no parser can take for a number, a date or more keys."""
    return yaml_string(value) if isinstance(value, str) else f"[{', '.join(map(yaml_string, value))}]"


def title_line(metadata: Metadata) -> str:
    return heading(1, literal(metadata.title or UNTITLED))


def byline_of(metadata: Metadata) -> str:
    return " · ".join(dict.fromkeys(filter(None, (metadata.account, metadata.author, metadata.date))))


def page_header(metadata: Metadata) -> str:
    words = byline_of(metadata)
    return "\n\n".join(filter(None, (title_line(metadata), words and inline([Run(words)], None))))


def summary_quote(summary: Summary) -> Quote:
    """A summary as one block quote, so that it adds no heading and is never taken for the author's words."""
    points = []
    for index, point in enumerate(summary.key_points):
        quotes = (Quote((_words(found.quote),)) for found in summary.evidence if found.point == index)
        remark = "" if point.has_evidence else "（无原文依据 · no evidence found）"
        points.append(Item((_words(point.text + remark), *quotes)))
    label = Paragraph((Run(f"{SUMMARY_LABEL} ({one_line(summary.model)})", BOLD),))
    warnings = [local(note.message) for note in outdated_notes(summary)]
    lines = map(_words, filter(str.strip, [*warnings, *summary.summary.split("\n")]))
    return Quote((label, *lines, List(tuple(points))) if points else (label, *lines))


def outdated_notes(summary: Summary | None) -> list[Note]:
    return [note for note in summary.content_notes if note.code == SUMMARY_OUTDATED] if summary else []


def _words(text: str) -> Paragraph:
    return Paragraph((Run(one_line(text)),))


def footer(source: str | None, read_more: str | None, lacks: Sequence[str]) -> tuple[Node, ...]:
    """Return the end of a file without front matter: where the article is from, and what the file lacks."""
    links = [
        Paragraph((Run(words, link=url),)) for words, url in (("微信原文", source), ("阅读原文", read_more)) if url
    ]
    items = tuple(Item((paragraph,)) for paragraph in (*links, *map(_words, map(local, lacks))))
    return (Rule(), List(items)) if items else ()


def notice_quote(notes: Sequence[Note], record: Record) -> Quote:
    """Return the notes as a block quote, followed by which copy this is and where it came from."""
    first, last = clock_time(record.first_seen_at or record.fetched_at), clock_time(record.seen_at or record.fetched_at)
    seen = chain(
        tr("Revision {revision}, first seen at {time}.", revision=record.revision, time=first),
        tr("It was last seen at {time}.", time=last) if last != first else "",
        tr("It comes from a saved page.") if record.imported else "",
    )
    said = (Paragraph((Run(local(note.message), BOLD),)) for note in notes)
    address = [Paragraph((Run(record.url, link=record.url),))] if record.url else []
    return Quote((*said, _words(local(seen)), *address))
