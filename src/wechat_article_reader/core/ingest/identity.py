"""Decide which cached article an arriving page is, and whether it is a new revision. The store applies the result."""

import hashlib
import time
from collections.abc import Callable
from dataclasses import replace

from ..domain.history import Sighting
from ..domain.link import derive_id
from ..domain.records import Candidates, Filing, StoredArticle, StoredRevision
from ..domain.snapshot import Snapshot
from ..read.library import Content
from .arrival import Arrival
from .compare import dates_agree, is_poorer, merged, same_version

Convert = Callable[[Snapshot], Content]
_SHORT_LINK_RANK = 3
# Comparing means converting. An older revision than these is compared only if it has the page's source or name.
_ALWAYS_COMPARED = 4
# Files that were copied or unpacked together get times this close, in any order.
_SAME_TIME_SECONDS = 1


def decide(arrival: Arrival, known: Candidates, convert: Convert, sighting: Sighting) -> Filing:
    """Return what the cache must hold now. `sighting` says when and how the page was seen."""
    live = sighting.origin == "fetched"
    related = _related(arrival, known, convert)
    identified = [each for each in related if not each.provisional]
    article_id = arrival.identity or next((each.article_id for each in identified + related), None)
    article_id = article_id or _new_id(arrival, known)
    same = [each for each in related if each.article_id == article_id]
    same += [each for each in related if each.provisional and each.article_id != article_id]
    stored = [revision for each in same for revision in each.revisions]
    revision, snapshot, whole = _revision(arrival, stored, convert, sighting)
    content, gone = convert(snapshot), any(each.gone for each in same)
    before = stored[0] if stored else None
    differs = before is None or revision != before.name
    sighting = replace(sighting, revision=revision)
    current, adds_entry = revision, differs or (gone and live)
    if before and differs and not live:
        sighting = replace(sighting, late=gone or _saved_before(sighting.at, before))
        adds_entry = not any(_is_repeat(sighting, entry) for each in same for entry in each.history())
        if sighting.late and not _is_fuller(content, before, convert):
            current = before.name
    links = [(link.rank, link.url) for link in arrival.links] + [(each.url_rank, each.url) for each in same]
    rank, url = max(links, key=lambda link: link[0], default=(-1, None))
    return Filing(
        status="new" if before is None else "unchanged" if current == before.name else "changed",
        article_id=article_id,
        provisional=not (arrival.identity or identified),
        url=url,
        url_rank=rank,
        aliases=tuple(name for name in arrival.names if name not in known.by_name and name != article_id),
        absorbed=tuple(each.article_id for each in same if each.article_id != article_id),
        current=current,
        revision=revision,
        snapshot=snapshot,
        listed=content.metadata,
        image_urls=tuple(image.url for image in content.images),
        sighting=sighting,
        adds_entry=adds_entry,
        # The time of a file says nothing of an article that was gone by then: the file was only copied.
        confirms_text=whole and (live or not gone),
    )


def _saved_before(saved_at: float, revision: StoredRevision) -> bool:
    """Whether the page was saved before this revision was last seen. Where the times cannot tell, it was not."""
    if revision.seen_at > time.time():  # the clock has been set back
        return False
    if revision.imported:
        return saved_at <= revision.seen_at - _SAME_TIME_SECONDS
    return saved_at < (revision.seen_at if saved_at % 1 else int(revision.seen_at))  # a header states only the second


def _is_repeat(page: Sighting, entry: Sighting) -> bool:
    """Whether the entry is of this very file. Only saved anew, and as the newest, would it show a return."""
    is_same_file = (entry.origin, entry.revision, entry.sha256) == (page.origin, page.revision, page.sha256)
    return is_same_file and (page.late or entry.at == page.at)


def _is_fuller(copy: Content, current: StoredRevision, convert: Convert) -> bool:
    """Whether an older saved page has what the current revision lacks: the paid part, or an import's pictures."""
    return is_poorer(convert(current.snapshot()), copy, live=not current.imported)


def _related(arrival: Arrival, known: Candidates, convert: Convert) -> list[StoredArticle]:
    """The articles that its identity or links name, then those with its content where nothing tells them apart."""
    names = [arrival.identity, *(link.key for link in arrival.links)]
    found = {each.article_id: each for name in names if name and (each := known.by_name.get(name))}
    same_words = known.by_name.get(arrival.content_id)
    published = arrival.content.metadata.published
    has_short_link = any(link.rank == _SHORT_LINK_RANK for link in arrival.links)
    for article in filter(None, [same_words, *known.by_title]):
        if article.article_id in found or (has_short_link and article.url_rank == _SHORT_LINK_RANK):
            continue  # its own short link would have named it above
        dated = [each for each in article.revisions if dates_agree(published, each.published)]
        if any(article is same_words or same_version(arrival.content, convert(each.snapshot())) for each in dated):
            found[article.article_id] = article
    return list(found.values())


def _new_id(arrival: Arrival, known: Candidates) -> str:
    """A page without a link goes by its content, which an account may also have posted on another day."""
    if arrival.article_id not in known.by_name:
        return arrival.article_id
    return derive_id(f"content:{arrival.label}:{arrival.content.metadata.date}")


def _revision(
    arrival: Arrival, stored: list[StoredRevision], convert: Convert, sighting: Sighting
) -> tuple[str, Snapshot, bool]:
    """Return the page's revision, the Snapshot to store for it, and whether the page has all of its text."""
    page, live = arrival.content.snapshot, sighting.origin == "fetched"
    if not stored:
        return arrival.label, page, True
    for age, revision in enumerate(stored):
        snapshot = revision.snapshot()
        has_its_source = (snapshot.html, snapshot.text, snapshot.pictures) == (page.html, page.text, page.pictures)
        if age >= _ALWAYS_COMPARED and revision.name != arrival.label and not has_its_source:
            continue
        content = convert(snapshot)
        whole = same_version(arrival.content, content)
        if whole or (revision is stored[0] and is_poorer(arrival.content, content, live=live)):
            stated = (page.metadata, snapshot.metadata) if live else (snapshot.metadata, page.metadata)
            is_newer = live or not _saved_before(sighting.at, revision)  # only the latest signatures are valid
            videos = (page.videos if is_newer else ()) or snapshot.videos or page.videos
            snapshot = replace(snapshot, post_data=snapshot.post_data or page.post_data, videos=videos)
            return revision.name, merged(snapshot, *stated), whole
    name = arrival.label
    while any(name == revision.name for revision in stored):  # only marks changed, such as a price struck out
        name = hashlib.sha256(name.encode()).hexdigest()[:16]
    return name, merged(page, page.metadata, stored[0].snapshot().metadata), True
