"""The pages about one article: its text, what changed in it, and its history."""

import math
from functools import partial
from itertools import groupby
from typing import get_args
from urllib.parse import urlencode

from starlette.requests import Request
from starlette.responses import Response

from ..core.domain.errors import SummaryError
from ..core.domain.results import Article, HistoryEntry, HtmlDiff, Look
from ..core.read import history_words
from ..core.read.json_page import MAX_LISTED
from ..core.reader import Reader
from . import arguments
from .endpoints import from_query
from .jobs import ARRIVALS
from .language import render

WORDS_PER_MINUTE = 400


def article_page(request: Request) -> Response:
    reader: Reader = request.app.state.reader
    name, revision = request.path_params["article_id"], request.query_params.get("revision") or None
    article = reader.article(name, revision=revision, toc_level=4, sections_limit=MAX_LISTED)
    newest = reader.article(name).revision if revision else article.revision
    look, arrived = _look(request), request.query_params.get("arrived", "")
    address = partial(_image_address, article.article_id, article.revision)
    passages = reader.passages(article.article_id, revision=article.revision, image_address=address, look=look)
    summary = reader.stored_summary(article.article_id, revision=article.revision)
    return render(
        "article.html",
        article=article,
        newest=newest,
        current=article.revision == newest,
        arrival=ARRIVALS.get(arrived, ""),
        changed=arrived == "changed",
        look=look,
        passages=passages,
        has_backgrounds=any("data-background=" in passage.html for passage in passages),
        minutes=max(1, math.ceil(article.word_count / WORDS_PER_MINUTE)),
        summary=summary,
        summarised=None if summary or article.revision != newest else _summarised_revision(reader, article),
        unfit=_why_no_summary(reader, article.article_id),
        service=reader.summary_service,
        formats=reader.formats,
    )


def changes_page(request: Request) -> Response:
    reader: Reader = request.app.state.reader
    article = reader.article(request.path_params["article_id"])
    address = partial(_image_address, article.article_id)
    diff = reader.diff_html(article.article_id, image_address=address, **dict(from_query(arguments.Compare, request)))
    return render(
        "changes.html",
        article=article,
        compared=_compared(reader.history(article.article_id).history, diff, request.query_params.get("at")),
        changes=[(title, list(group)) for title, group in groupby(diff.changes, lambda change: change.section_title)],
        has_images=any("<img " in change.html for change in diff.changes),
    )


def history_page(request: Request) -> Response:
    reader: Reader = request.app.state.reader
    article = reader.article(request.path_params["article_id"])
    entries = reader.history(article.article_id).history
    pairs = {
        index: step[:2] for step in history_words.steps(entries) for index, row in enumerate(entries) if row is step[2]
    }
    return render("history.html", article=article, entries=entries, pairs=pairs, words=history_words)


def _compared(entries: list[HistoryEntry], diff: HtmlDiff, at: str | None) -> list[tuple[str, str]]:
    """Each of the two revisions with its time. After A, B and A again, "B to A" must show A's second time."""
    wanted = diff.from_revision, diff.to_revision
    steps = [pair for *pair, _ in history_words.steps(entries) if tuple(each.revision for each in pair) == wanted]
    pair = next((pair for pair in steps if pair[1].at == at), steps[-1] if steps else None)
    times = {each.revision: each.at for each in reversed(entries)}
    times |= {each.revision: each.at for each in pair or entries if pair or each.revision == diff.to_revision}
    return [(revision, times.get(revision, "")) for revision in wanted if revision]


def _image_address(article_id: str, revision: str, image_id: str) -> str:
    return f"/api/article/image?{urlencode({'article_id': article_id, 'revision': revision, 'image_id': image_id})}"


def _look(request: Request) -> Look:
    """The look that the address names, or else the one that was last chosen in this browser."""
    looks: tuple[Look, ...] = get_args(Look)
    asked = request.query_params.get("look") or request.cookies.get("look")
    return next((look for look in looks if look == asked), "styled")


def _summarised_revision(reader: Reader, article: Article) -> str | None:
    others = (each.revision for each in article.revisions if each.revision != article.revision)
    return next((each for each in others if reader.stored_summary(article.article_id, revision=each)), None)


def _why_no_summary(reader: Reader, article_id: str) -> str:
    try:
        reader.summary_request(article_id)
    except SummaryError as error:
        return error.message
    return ""
