"""Content notes: what a reader should know about the text, limited to what was observed."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from itertools import accumulate

from ..domain.document import Document, Text, plain
from ..domain.messages import chain, tr, tr_n
from ..domain.metadata import BEIJING
from ..domain.results import Gone, Note, Scope
from ..domain.snapshot import Snapshot
from ..domain.text import word_count

# With fewer words than this for each picture, the pictures carry the article.
MIN_WORDS_PER_IMAGE = 20
_RECOMMENDS = re.compile(
    r"\W*(?:推荐阅读|相关阅读|延伸阅读|(?:往期|近期|热门|精彩|更多|相关|历史)(?:精彩|热门)?(?:推荐|回顾|文章|精选|内容)|猜你喜欢)\W*"
)
_LAST_NODES = 40
# The line that stands for one of these cards has all its words.
_WHOLE_CARDS = ("account", "place")
_GONE = {
    "article_deleted": tr("Its author has deleted this article from WeChat."),
    "article_blocked": tr("WeChat has blocked this article."),
    "account_migrated": tr("The account has moved, and this article is no longer at its address."),
}


def article_notes(snapshot: Snapshot, document: Document, images: int) -> list[Note]:
    return [
        *_note("mostly_images", _mostly_images(document, images)),
        *_note("embedded_media", _embedded(document.embeds)),
        *missing_note(document.missing),
        *_note("paid_preview", _preview(document)),
        *_note("shared_article", _origin(snapshot)),
        *_note("headings_inferred", _inferred(document.inferred_headings)),
        *_note("recommendations_suspected", _recommendations(document)),
        *_note("metadata_missing", _unstated(snapshot)),
    ]


def with_embeds(notes: Sequence[Note], embeds: Sequence[str]) -> list[Note]:
    """Return the notes for a copy in which only these kinds of embedded items are a line, since it plays the others."""
    message = _embedded(embeds)
    return [new for note in notes for new in (_note(note.code, message) if note.code == "embedded_media" else [note])]


def unavailable(notes: Sequence[Note], embeds: Sequence[str]) -> list[str]:
    """Return the messages that name what a reader would find only in WeChat."""
    notes = with_embeds(notes, [kind for kind in embeds if kind not in _WHOLE_CARDS])
    return [note.message for note in notes if note.code in ("embedded_media", "paid_preview")]


def missing_note(count: int) -> list[Note]:
    message = tr_n(
        "{count} item on the page, such as a picture or formula, could not be kept. A placeholder marks its place.",
        "{count} items on the page, such as pictures or formulas, could not be kept. Placeholders mark their places.",
        count,
    )
    return [Note("content_missing", message)] if count else []


def images_note(count: int, *, shown: bool, scope: Scope) -> list[Note]:
    if scope == "article":
        message = tr_n(
            "{count} image is listed, but nothing in it was read.",
            "{count} images are listed, but nothing in them was read.",
            count,
        )
    elif shown and scope == "export":
        message = tr_n(
            "{count} image is included, but nothing in it was read.",
            "{count} images are included, but nothing in them was read.",
            count,
        )
    elif shown:
        message = tr_n(
            "{count} image is linked, but nothing in it was read.",
            "{count} images are linked, but nothing in them was read.",
            count,
        )
    else:
        message = tr_n(
            "{count} image was left out; only its caption remains.",
            "{count} images were left out; only their captions remain.",
            count,
        )
    return [Note("images_not_read", message, scope)] if count else []


def still_note(animated: bool) -> list[Note]:
    message = tr("In WeChat, parts of this article move or change when tapped. Here they stay as they first appear.")
    return [Note("shown_still", message, "export")] if animated else []


def earlier_note(current: bool) -> list[Note]:
    message = tr("This is an earlier revision of the article, not its latest text.")
    return [] if current else [Note("earlier_revision", message, "export")]


def gone_note(gone: Gone | None) -> list[Note]:
    if not gone:
        return []
    found = tr("This was noticed at {time}.", time=clock_time(datetime.fromisoformat(gone.since).timestamp()))
    cause = _GONE.get(gone.code, tr("This article is no longer at its address."))
    return [Note("article_gone", chain(cause, found), "export")]


def clock_time(seconds: float) -> str:
    """Return a time for a person, in China's zone: `2025-10-09 16:53 (UTC+8)`."""
    return f"{datetime.fromtimestamp(seconds, BEIJING):%Y-%m-%d %H:%M} (UTC+8)"


def _note(code: str, message: str | None) -> list[Note]:
    return [Note(code, message)] if message else []


def _mostly_images(document: Document, images: int) -> str | None:
    counts = accumulate(word_count(plain(node)) for node in document.nodes)
    if not images or any(words >= images * MIN_WORDS_PER_IMAGE for words in counts):
        return None
    return tr_n(
        "The article has {count} image and little text. It may hold the content.",
        "The article has {count} images and little text. They may hold its content.",
        images,
    )


def _embedded(embeds: Sequence[str]) -> str | None:
    if not embeds:
        return None
    kinds = chain(*(tr("{kind} ({count})", kind=kind, count=n) for kind, n in Counter(embeds).items()), separator=", ")
    return tr("Embedded items appear as one line each, without their content: {kinds}.", kinds=kinds)


def _preview(document: Document) -> str | None:
    message = tr("This is the free preview of a paid article. The rest was not on the page.")
    return message if document.paid_preview else None


def _inferred(headings: int) -> str | None:
    message = tr_n(
        "{count} heading was inferred from styling or numbering. No word changed.",
        "{count} headings were inferred from styling or numbering. No word changed.",
        headings,
    )
    return message if headings else None


def _origin(snapshot: Snapshot) -> str | None:
    if snapshot.metadata.kind == "share":
        return tr("The account shares another account's article, named in the text.")
    return tr("The account reposts another account's article, named in the text.") if snapshot.origin_account else None


def _recommendations(document: Document) -> str | None:
    ending = (plain(node) for node in document.nodes[-_LAST_NODES:-1] if isinstance(node, Text))
    found = any(map(_RECOMMENDS.fullmatch, ending))
    return tr("The ending seems to recommend other articles. It was kept.") if found else None


def _unstated(snapshot: Snapshot) -> str | None:
    stated = snapshot.metadata
    # A post without a title goes by its text.
    facts = {tr("title"): stated.title or snapshot.text, tr("account"): stated.account, tr("date"): stated.published}
    names = [name for name, value in facts.items() if not value]
    return tr("The page does not state: {names}.", names=chain(*names, separator=", ")) if names else None
