"""Content notes: what a reader should know about the text, limited to what was observed."""

import re
from collections import Counter
from itertools import accumulate

from ..domain.document import Document, Text, plain
from ..domain.results import Note, Scope
from ..domain.snapshot import Snapshot
from ..domain.text import word_count

# With fewer words than this for each picture, the pictures carry the article.
MIN_WORDS_PER_IMAGE = 20
_RECOMMENDS = re.compile(
    r"\W*(?:推荐阅读|相关阅读|延伸阅读|(?:往期|近期|热门|精彩|更多|相关|历史)(?:精彩|热门)?(?:推荐|回顾|文章|精选|内容)|猜你喜欢)\W*"
)
_LAST_NODES = 40


def article_notes(snapshot: Snapshot, document: Document, images: int) -> list[Note]:
    notes = []
    if images and _has_fewer_words(document, images * MIN_WORDS_PER_IMAGE):
        notes.append(
            Note("mostly_images", f"The article has {images} image(s) and little text. They may hold its content.")
        )
    if document.embeds:
        kinds = ", ".join(f"{count} {kind}" for kind, count in Counter(document.embeds).items())
        notes.append(Note("embedded_media", f"Embedded items appear as one line each, without their content: {kinds}."))
    if document.paid_preview:
        notes.append(Note("paid_preview", "This is the free preview of a paid article. The rest was not on the page."))
    if snapshot.metadata.kind == "share" or snapshot.origin_account:
        how = "shares" if snapshot.metadata.kind == "share" else "reposts"
        notes.append(Note("shared_article", f"The account {how} another account's article, named in the text."))
    if document.inferred_headings:
        message = f"{document.inferred_headings} heading(s) were inferred from styling or numbering. No word changed."
        notes.append(Note("headings_inferred", message))
    if any(isinstance(node, Text) and _RECOMMENDS.fullmatch(plain(node)) for node in document.nodes[-_LAST_NODES:-1]):
        notes.append(Note("recommendations_suspected", "The ending seems to recommend other articles. It was kept."))
    # A post without a title goes by its text.
    stated = vars(snapshot.metadata) | {"title": snapshot.metadata.title or snapshot.text or None}
    if missing := [name for name in ("title", "account", "published") if stated[name] is None]:
        notes.append(Note("metadata_missing", f"The page does not state: {', '.join(missing)}."))
    return notes


def images_note(count: int, *, shown: bool, scope: Scope) -> list[Note]:
    fate = "are linked, but nothing in them was read" if shown else "were left out; only their captions remain"
    if scope == "article":
        fate = "are listed, but nothing in them was read"
    return [Note("images_not_read", f"{count} image(s) {fate}.", scope)] if count else []


def _has_fewer_words(document: Document, limit: int) -> bool:
    return all(words < limit for words in accumulate(word_count(plain(node)) for node in document.nodes))
