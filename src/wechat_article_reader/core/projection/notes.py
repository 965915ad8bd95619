"""Content notes: what a reader should know about the text, limited to what was observed."""

import re
from collections import Counter
from itertools import accumulate

from ..domain.document import Document, Text, plain
from ..domain.messages import chain, tr, tr_n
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
    messages = {
        "mostly_images": images and _has_fewer_words(document, images * MIN_WORDS_PER_IMAGE) and tr_n(
            "The article has {count} image and little text. It may hold the content.",
            "The article has {count} images and little text. They may hold its content.",
            images,
        ),
        "embedded_media": document.embeds and tr(
            "Embedded items appear as one line each, without their content: {kinds}.", kinds=_counted(document.embeds)
        ),
        "content_missing": document.missing and tr_n(
            "{count} picture, formula or text on the page could not be kept. A placeholder marks its place.",
            "{count} pictures, formulas or texts on the page could not be kept. Placeholders mark their places.",
            document.missing,
        ),
        "paid_preview": document.paid_preview and tr(
            "This is the free preview of a paid article. The rest was not on the page."
        ),
        "shared_article": _origin(snapshot),
        "headings_inferred": document.inferred_headings and tr_n(
            "{count} heading was inferred from styling or numbering. No word changed.",
            "{count} headings were inferred from styling or numbering. No word changed.",
            document.inferred_headings,
        ),
        "recommendations_suspected": _ends_in_recommendations(document) and tr(
            "The ending seems to recommend other articles. It was kept."
        ),
        "metadata_missing": _unstated(snapshot),
    }  # fmt: skip
    return [Note(code, message) for code, message in messages.items() if isinstance(message, str)]


def images_note(count: int, *, shown: bool, scope: Scope) -> list[Note]:
    if scope == "article":
        message = tr_n(
            "{count} image is listed, but nothing in it was read.",
            "{count} images are listed, but nothing in them was read.",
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


def _counted(kinds: tuple[str, ...]) -> str:
    return chain(*(tr("{kind} ({count})", kind=kind, count=n) for kind, n in Counter(kinds).items()), separator=", ")


def _origin(snapshot: Snapshot) -> str | None:
    if snapshot.metadata.kind == "share":
        return tr("The account shares another account's article, named in the text.")
    return tr("The account reposts another account's article, named in the text.") if snapshot.origin_account else None


def _ends_in_recommendations(document: Document) -> bool:
    return any(
        isinstance(node, Text) and _RECOMMENDS.fullmatch(plain(node)) for node in document.nodes[-_LAST_NODES:-1]
    )


def _unstated(snapshot: Snapshot) -> str | None:
    stated = snapshot.metadata
    # A post without a title goes by its text.
    facts = {tr("title"): stated.title or snapshot.text, tr("account"): stated.account, tr("date"): stated.published}
    names = [name for name, value in facts.items() if not value]
    return tr("The page does not state: {names}.", names=chain(*names, separator=", ")) if names else None


def _has_fewer_words(document: Document, limit: int) -> bool:
    return all(words < limit for words in accumulate(word_count(plain(node)) for node in document.nodes))
