"""List an album (合集) whole, or not at all."""

from dataclasses import replace

from ..domain.errors import LinkRejected, NetworkError, ReaderError, TooLarge
from ..domain.link import AlbumLink
from ..domain.messages import chain, tr, tr_n
from ..domain.port_values import Progress
from ..domain.results import Album
from ..ports import Fetcher, UsageStore
from ..usage import counting, measured
from ..wechat.page.album import Entry, Reply, read_reply, request_url

# A column with an article every day reaches this after 27 years.
MAX_ALBUM_ARTICLES = 10_000


def list_album(fetcher: Fetcher, usage_store: UsageStore, link: AlbumLink, progress: Progress) -> Album:
    """Every article of the album, in its author's order: by number, and then those without one, oldest first."""
    found: dict[tuple[int, int], Entry] = {}

    def ask(after: Entry | None, total: int) -> Reply:
        with measured(usage_store, "fetch") as usage:
            watch = counting(usage, lambda: progress(len(found), max(total, len(found) + 1), tr("Listing the album")))
            return read_reply(fetcher.page(request_url(link, after), watch).body)

    first = reply = ask(None, 0)
    if not first.entries and not first.title:
        raise LinkRejected(tr("WeChat lists no album at this link. Check in a browser that the link opens."))
    stated = first.count or 0
    while new := {entry.cursor: entry for entry in reply.entries if entry.cursor not in found}:
        found |= new
        if max(len(found), stated) > MAX_ALBUM_ARTICLES:
            raise TooLarge(tr("The album has more than {limit:,} articles.", limit=MAX_ALBUM_ARTICLES))
        if not reply.continues:
            break
        try:
            reply = ask(reply.entries[-1], stated)
        except ReaderError as error:
            raise type(error)(chain(_broke_off(len(found)), error.message), error.recovery) from error
    else:
        # WeChat did not say that the list had ended: it gave nothing, as it does past the end, or repeated itself.
        if len(found) < stated or (reply.entries and reply.continues and not stated):
            raise NetworkError(chain(_broke_off(len(found)), tr("WeChat did not give the rest. Try again later.")))
    entries = sorted(
        found.values(), key=lambda each: (not each.number, each.number or 0, each.item.published or "", each.cursor)
    )
    items = [replace(entry.item, position=position) for position, entry in enumerate(entries, 1)]
    return Album(
        id=link.id,
        title=first.title,
        account=first.account,
        url=link.url,
        items=items,
        unlisted=max(stated - len(items), 0),
    )


def _broke_off(count: int) -> str:
    return tr_n(
        "The album's list broke off after {count} article, so it was not used.",
        "The album's list broke off after {count} articles, so it was not used.",
        count,
    )
