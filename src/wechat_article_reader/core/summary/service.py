"""Make, reuse and serve summaries, within the limits on input and on calls."""

from dataclasses import dataclass
from datetime import UTC, date, datetime

from ..domain import errors
from ..domain.article import timestamp
from ..domain.port_values import Progress, StoredSummary, SummaryKey
from ..domain.results import Summary, SummaryRequest
from ..ports import Outside
from ..projection.notes import images_note
from ..read.library import Opened
from ..usage import counting, measured
from . import prompt
from .evidence import SummaryInput, check

DEFAULT_LENGTH, MIN_LENGTH, MAX_LENGTH = 1_200, 10, 5_000


@dataclass(frozen=True, slots=True)
class SummaryService:
    """Where summaries come from. The key itself never enters the core."""

    endpoint: str
    model: str
    has_key: bool
    max_input_chars: int
    daily_call_limit: int


def summarize(
    outside: Outside, service: SummaryService, opened: Opened, max_length: int, progress: Progress
) -> Summary:
    errors.require_range("max_length", max_length, MIN_LENGTH, MAX_LENGTH)
    article_id, source = opened.record.article_id, SummaryInput(opened.content)
    key = SummaryKey(source.hash, service.endpoint, service.model, prompt.VERSION, max_length)
    with measured(outside, "summary") as usage:
        if stored := outside.summaries.find(article_id, key):
            usage.cache_hit = True
            return _served(opened, source, stored, cached=True)
        if not service.has_key:
            raise errors.SummaryNotConfigured(
                "Summaries need a key. Set WECHAT_ARTICLE_READER_DEEPSEEK__API_KEY in the environment or in the "
                "settings file that `check` names. Reading and exporting work without one."
            )
        _require_fitting(service, opened, source)
        progress(0, 1, "Summarising")
        if not outside.summaries.spend_call(date.today().isoformat(), service.daily_call_limit):
            raise errors.BudgetExceeded(
                f"Today's {service.daily_call_limit} summary calls are used. Wait, or raise DEEPSEEK__DAILY_CALL_LIMIT."
            )

        def count_tokens(tokens: int) -> None:
            usage.tokens = (usage.tokens or 0) + tokens

        watch = counting(usage, lambda: progress(0, 1, "Summarising"))
        reply = outside.model.complete(prompt.instructions(max_length), source.text, watch, count_tokens)
        stored = StoredSummary(key, reply, datetime.now(UTC))
        summary = _served(opened, source, stored, cached=False)  # raises for a reply that must not be stored
        outside.summaries.save(article_id, stored)
        return summary


def request(service: SummaryService, opened: Opened, max_length: int) -> SummaryRequest:
    errors.require_range("max_length", max_length, MIN_LENGTH, MAX_LENGTH)
    source = SummaryInput(opened.content)
    _require_fitting(service, opened, source)
    return SummaryRequest(
        **opened.identity(),
        endpoint=service.endpoint,
        model=service.model,
        input=source.text,
        input_hash=source.hash,
        instructions=prompt.instructions(max_length),
    )


def newest(outside: Outside, opened: Opened) -> Summary | None:
    source = SummaryInput(opened.content)
    stored = outside.summaries.newest(opened.record.article_id, source.hash)
    return _served(opened, source, stored, cached=True) if stored else None


def _require_fitting(service: SummaryService, opened: Opened, source: SummaryInput) -> None:
    if not opened.content.projection.words:
        raise errors.NothingToSummarize("The article has no text. Look at its images or open it in WeChat instead.")
    if len(source.text) > service.max_input_chars:
        first = {"article_id": opened.record.article_id, "expected_reading_revision": opened.reading_revision}
        raise errors.ArticleTooLong(
            f"The text has {len(source.text):,} characters and the limit is {service.max_input_chars:,} "
            "(DEEPSEEK__MAX_INPUT_CHARS). Nothing was sent. Read it by sections, or export it.",
            errors.next_call("read_article", **first),
        )


def _served(opened: Opened, source: SummaryInput, stored: StoredSummary, *, cached: bool) -> Summary:
    text, claimed = prompt.parse_reply(stored.reply, stored.key.max_length)
    points, evidence, dropped = check(source, claimed)
    return Summary(
        **opened.identity(*images_note(len(opened.content.projection.images), shown=False, scope="article")),
        reading_revision=opened.reading_revision,
        summary=text,
        key_points=points,
        evidence=evidence,
        dropped_quotes=dropped,
        input_hash=source.hash,
        model=stored.key.model,
        generated_at=timestamp(stored.generated_at),
        cached=cached,
    )
