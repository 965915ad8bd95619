"""Decide which cached article an arriving page is, and whether it is a new revision. The store applies the result."""

import hashlib
from collections.abc import Callable
from dataclasses import replace

from ..domain.link import derive_id
from ..domain.records import Filing, Known, StoredArticle, StoredRevision
from ..domain.results import Status
from ..domain.snapshot import Snapshot
from ..read.library import Content
from .arrival import Arrival
from .compare import dates_agree, is_poorer, merged, same_version

Convert = Callable[[Snapshot], Content]
_SHORT_LINK_RANK = 3
# Comparing means converting. An older revision than these is compared only if it has the page's source or name.
_ALWAYS_COMPARED = 4


def decide(arrival: Arrival, known: Known, convert: Convert, *, live: bool) -> Filing:
    """`live` says that the page came from WeChat just now. A saved page may be of any age."""
    related = _related(arrival, known, convert)
    identified = [each for each in related if not each.provisional]
    article_id = arrival.identity or next((each.article_id for each in identified + related), None)
    article_id = article_id or _new_id(arrival, known)
    same = [each for each in related if each.article_id == article_id]
    same += [each for each in related if each.provisional and each.article_id != article_id]
    status, revision, snapshot = _revision(arrival, [r for each in same for r in each.revisions], convert, live)
    links = [(link.rank, link.url) for link in arrival.links] + [(each.url_rank, each.url) for each in same]
    rank, url = max(links, key=lambda link: link[0], default=(-1, None))
    content = convert(snapshot)
    return Filing(
        status=status,
        article_id=article_id,
        provisional=not (arrival.identity or identified),
        url=url,
        url_rank=rank,
        aliases=tuple(name for name in arrival.names if name not in known.by_name and name != article_id),
        absorbed=tuple(each.article_id for each in same if each.article_id != article_id),
        revision=revision,
        snapshot=snapshot,
        listed=content.metadata,
        image_urls=tuple(image.url for image in content.images),
        seen_live=live,
    )


def _related(arrival: Arrival, known: Known, convert: Convert) -> list[StoredArticle]:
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


def _new_id(arrival: Arrival, known: Known) -> str:
    """A page without a link goes by its content, which an account may also have posted on another day."""
    if arrival.article_id not in known.by_name:
        return arrival.article_id
    return derive_id(f"content:{arrival.label}:{arrival.content.metadata.date}")


def _revision(
    arrival: Arrival, stored: list[StoredRevision], convert: Convert, live: bool
) -> tuple[Status, str, Snapshot]:
    page = arrival.content.snapshot
    if not stored:
        return "new", arrival.label, page
    for age, revision in enumerate(stored):
        snapshot = revision.snapshot()
        has_its_source = (snapshot.html, snapshot.text, snapshot.pictures) == (page.html, page.text, page.pictures)
        if age >= _ALWAYS_COMPARED and revision.name != arrival.label and not has_its_source:
            continue
        content = convert(snapshot)
        is_current = revision is stored[0]
        if same_version(arrival.content, content) or (is_current and is_poorer(arrival.content, content, live=live)):
            stated = (page.metadata, snapshot.metadata) if live else (snapshot.metadata, page.metadata)
            snapshot = replace(snapshot, post_data=snapshot.post_data or page.post_data)
            return "unchanged" if is_current else "changed", revision.name, merged(snapshot, *stated)
    name = arrival.label
    while any(name == revision.name for revision in stored):  # only marks changed, such as a price struck out
        name = hashlib.sha256(name.encode()).hexdigest()[:16]
    return "changed", name, merged(page, page.metadata, stored[0].snapshot().metadata)
