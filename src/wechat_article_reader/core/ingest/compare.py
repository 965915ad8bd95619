"""Compare two copies of an article, both as today's converter reads them, and merge what they state."""

from collections.abc import Iterable
from dataclasses import fields, replace
from datetime import date
from typing import Any

from ..domain.document import LABEL, Node, plain, runs_in
from ..domain.image_address import SAVED
from ..domain.metadata import Metadata
from ..domain.snapshot import Snapshot
from ..domain.transform import with_runs
from ..projection.markdown import joined
from ..read.library import Content


def same_version(one: Content, other: Content) -> bool:
    """Whether the Markdown is the same, marks included, with or without our outline.

    A name that only one of them states is no difference.
    """
    return _names_agree(one.metadata, other.metadata) and (
        one.document == other.document
        or _markdown(one.document.nodes) == _markdown(other.document.nodes)
        or (_letters(one) == _letters(other) and _markdown(one.authored) == _markdown(other.authored))
    )


def is_poorer(copy: Content, stored: Content, *, live: bool) -> bool:
    """It is the preview of a paid article that is cached whole, or a saved page that lacks parts and adds no word."""
    if copy.document.paid_preview and not stored.document.paid_preview:
        return True
    if live or _stand_ins(copy) <= _stand_ins(stored) or not _names_agree(copy.metadata, stored.metadata):
        return False
    # A post's script writes its parts into the page, so a copy that was saved without scripts may lack some words.
    return _words(copy) == _words(stored) or (copy.metadata.kind != "article" and _words(copy) in _words(stored))


def dates_agree(one: str | None, other: str | None) -> bool:
    if not (one and other):
        return True
    days = abs(date.fromisoformat(one[:10]) - date.fromisoformat(other[:10])).days
    return days <= (1 if _has_zone(one) != _has_zone(other) else 0)  # a browser abroad may write the day before


def merged(body: Snapshot, preferred: Metadata, other: Metadata) -> Snapshot:
    """`body` with all that either copy states. Where both state a value, `preferred` wins."""
    values: dict[str, Any] = {
        field.name: getattr(preferred, field.name) or getattr(other, field.name) for field in fields(Metadata)
    }
    values["published"] = max(filter(None, (preferred.published, other.published)), key=_exactness, default=None)
    if preferred.album and other.album and not preferred.album.title and preferred.album.id == other.album.id:
        values["album"] = other.album
    values["kind"] = body.metadata.kind
    if not body.html:  # a post's title is part of its text
        values["title"] = body.metadata.title
    return replace(body, metadata=Metadata(**values))


def _names_agree(one: Metadata, other: Metadata) -> bool:
    pairs = ((one.title, other.title), (one.account, other.account), (one.author, other.author))
    return all(first == second or not (first and second) for first, second in pairs)


def _markdown(nodes: Iterable[Node]) -> str:
    return joined(nodes, lambda image: (image.url, ""))


def _letters(content: Content) -> str:
    return "".join("".join(map(plain, content.document.nodes)).split())


def _stand_ins(content: Content) -> int:
    """The places where words of ours, or a file from the saved page, stand for something on WeChat's servers."""
    runs = runs_in(content.document.nodes)
    return sum(run.image.url.startswith(SAVED) if run.image else bool(run.marks & LABEL) for run in runs)


def _words(content: Content) -> str:
    nodes = with_runs(content.document.nodes, lambda runs: (r for r in runs if not (r.image or r.marks & LABEL)))
    return "".join(joined(nodes, None).split())


def _has_zone(published: str) -> bool:
    return "+" in published


def _exactness(published: str) -> tuple[bool, int, bool]:
    """A page's script states the second. A browser's copy shows the minute or the day, in a zone of its own."""
    return _has_zone(published), len(published), published[17:19] not in ("", "00")
