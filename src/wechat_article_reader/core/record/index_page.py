"""Write a record's `index.html`, which runs no script and loads nothing from the network."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from html import escape
from importlib.resources import files
from itertools import groupby

from ..domain.document import Image
from ..domain.edition import Edition
from ..domain.messages import LANGUAGE, chain, local, tr
from ..domain.metadata import timestamp
from ..domain.results import HistoryEntry, Note
from ..ports import Html
from ..projection.export_text import UNTITLED, byline_of
from ..read import diff_html
from ..read.history_words import ORIGINS, steps, what_happened
from ..read.library import Opened
from . import layout

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src 'self' file: data:"
_WAITING_PICTURE = re.compile(r'<img data-src="([^"]*)"(?:[^>"]|"[^"]*")*>')
_KINDS = {"added": tr("Added"), "removed": tr("Removed"), "changed": tr("Changed")}
_ABOUT = (
    tr(
        "Times are China's (UTC+8), from the clock of the computer that made this record. Each is when something was "
        "seen: it may have happened earlier, and changes between two visits are unknown."
    ),
    tr(
        "A kept page is WeChat's whole answer. These are in pages.warc.gz, a standard web archive. The revisions here "
        "are drawn from the stored body, without scripts; pictures may have been downloaded later than their page."
    ),
    tr("To check the files, run these in the unpacked folder: sha256sum -c SHA256SUMS; warcio check pages.warc.gz"),
    tr(
        "Hashes prove only that nothing has changed since they were taken, not that WeChat sent these pages. Compare "
        "the SHA-256 of SHA256SUMS with the one that was lodged with a time-stamp service or a notary."
    ),
)


@dataclass(frozen=True)
class Contents:
    current: Opened
    history: list[HistoryEntry]
    revisions: Mapping[str, Opened]
    """In the order of their first entries."""
    editions: Mapping[str, Edition]
    pictures: Mapping[str, str]
    """The path in the ZIP for each picture's address."""
    notes: list[Note]
    made_at: float

    def name_of(self, revision: str) -> str:
        return tr("Revision {number}", number=list(self.revisions).index(revision) + 1)


def index_page(html: Html, contents: Contents) -> str:
    title = contents.current.metadata.title or UNTITLED
    css = diff_html.STYLESHEET + files(__package__).joinpath("record.css").read_text(encoding="utf-8")
    pieces = (
        html.head(local(tr("Record of “{title}”", title=title)), _POLICY, f"<style>\n{css}</style>\n"),
        f'<div class="prose record" lang="{LANGUAGE.get()}">\n',
        *_header(contents, title),
        *_history(contents),
        _tag("h2", tr("What this record shows, and what it cannot")),
        *(_tag("p", each, "small") for each in _ABOUT),
        *_changes(html, contents),
        "</div>\n",
        *(piece for revision in contents.revisions for piece in _revision(html, contents, revision)),
        "</body>\n</html>\n",
    )
    return "".join(pieces)


def provenance(opened: Opened, history: list[HistoryEntry]) -> str:
    """Say where a revision's text came from, and whether a kept page backs it."""
    own = [each for each in history if each.revision == opened.record.revision]
    imported = any(each.origin == "imported" for each in own)
    if opened.record.imported:
        return tr("It came from an imported page, which could have been edited by hand. Only its body is kept.")
    source = (
        tr("It was stored before origins were recorded: it may have been fetched or imported.")
        if opened.record.origin == "unknown"
        else tr("It was imported from a saved page, and also fetched from WeChat.")
        if imported
        else tr("It was fetched from WeChat.")
    )
    kept = any(each.original for each in own)
    return chain(source, tr("WeChat's whole answer is kept.") if kept else tr("Only its body is kept."))


def _tag(name: str, words: str, kind: str = "") -> str:
    opening = f'{name} class="{kind}"' if kind else name
    return f"<{opening}>{escape(local(words), quote=False)}</{name}>\n"


def _link(target: str, words: str) -> str:
    return f'<a href="{escape(target)}">{escape(local(words))}</a>'


def _revision_link(contents: Contents, revision: str) -> str:
    return _link(f"#revision-{revision}", contents.name_of(revision))


def _time(at: str) -> str:
    return f'<time datetime="{at}">{at[:10]} {at[11:19]}</time>'


def _header(contents: Contents, title: str) -> Iterator[str]:
    record = contents.current.record
    state = _revision_link(contents, record.revision) + _tag("span", tr("last seen at"), "spaced")
    facts = {
        tr("Address"): _link(record.url, record.url) if record.url else _tag("span", tr("The saved page states none.")),
        tr("Published by"): escape(byline_of(contents.current.metadata)),
        tr("Latest text"): state + _time(timestamp(record.seen_at)),
        tr("Gone since"): _time(record.gone.since) if record.gone else "",
        tr("Record made"): _time(timestamp(contents.made_at)),
    }
    yield _tag("p", tr("Record of a WeChat article"), "small") + _tag("h1", title) + "<dl>\n"
    yield from (f"{_tag('dt', name)}<dd>{value}</dd>\n" for name, value in facts.items() if value)
    yield "</dl>\n"
    if contents.notes:
        yield from ('<ul class="lacks">\n', *(_tag("li", note.message) for note in contents.notes), "</ul>\n")


def _history(contents: Contents) -> Iterator[str]:
    columns = (tr("Time"), tr("What was seen"), tr("SHA-256 of the page"))
    yield _tag("h2", tr("History")) + "<table><thead><tr>" + "".join(_tag("th", each) for each in columns)
    yield "</tr></thead><tbody>\n"
    for entry in contents.history:
        shown = _revision_link(contents, entry.revision) if entry.revision else _tag("code", entry.code or "")
        what = _tag("strong", what_happened(entry)) + shown + _tag("div", ORIGINS[entry.origin], "small")
        hashes = _tag("code", entry.sha256, "hash") if entry.sha256 else _tag("div", tr("Not recorded"), "small")
        if not (kept := entry.original):
            hashes += _tag("div", tr("The page is not kept."), "small")
        elif (kept.at, kept.sha256) == (entry.at, entry.sha256):
            hashes += _tag("div", tr("This page is kept."), "small")
        else:
            later = tr("A later answer with the same text is kept, from {time}:", time=kept.at[:19].replace("T", " "))
            hashes += _tag("div", later, "small") + _tag("code", kept.sha256, "hash")
        yield f"<tr><td>{_time(entry.at)}</td><td>{what}</td><td>{hashes}</td></tr>\n"
    yield "</tbody></table>\n"


def _changes(html: Html, contents: Contents) -> Iterator[str]:
    def source(image: Image) -> str:
        return contents.pictures.get(image.url, image.url)

    def picture(tag: re.Match[str]) -> str:
        held = tag[1].startswith(layout.PICTURES)
        return f'<img src="{tag[1]}" alt="">' if held else f'【图片未下载】<span class="address">{tag[1]}</span>'

    pairs = [(old.revision or "", new.revision or "", entry) for old, new, entry in steps(contents.history)]
    yield _tag("h2", tr("What changed")) if pairs else ""
    for old, new, entry in pairs:
        when = tr("an imported copy, saved at") if entry.event == "copy" else tr("seen at")
        pair = f"{_revision_link(contents, old)} → {_revision_link(contents, new)}"
        yield f'<h3>{pair}<span class="small">{_tag("span", when, "spaced")}{_time(entry.at)}</span></h3>\n'
        changes = list(diff_html.html_changes(html, contents.revisions[old], contents.revisions[new], source))
        yield "" if changes else _tag("p", tr("There is no difference to show."), "small")
        for section, group in groupby(changes, lambda change: change.section_title):
            yield _tag("h4", section)
            for change in group:
                markup = _WAITING_PICTURE.sub(picture, change.html)
                yield f'<div class="change">{_tag("small", _KINDS[change.kind])}<div>{markup}</div></div>\n'


def _revision(html: Html, contents: Contents, revision: str) -> Iterator[str]:
    opened, edition = contents.revisions[revision], contents.editions[revision]
    first, last = (timestamp(at)[:19].replace("T", " ") for at in (opened.record.first_seen_at, opened.record.seen_at))
    seen = tr("First seen at {first}, and last at {last}.", first=first, last=last)
    yield f'<div class="prose record revision" id="revision-{revision}" lang="{LANGUAGE.get()}">\n'
    yield _tag("h2", chain(contents.name_of(revision), f"({revision})")) + _tag("p", edition.byline, "small")
    yield _tag("p", chain(seen, provenance(opened, contents.history), *edition.lacks), "small") + "</div>\n"
    # Only what its page states goes between the comments.
    body = html.article(replace(edition, byline="", closing=()), lambda image: contents.pictures.get(image.url, ""))
    yield layout.enclosed(revision, body) + "\n"
