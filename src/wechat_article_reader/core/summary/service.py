"""Make, reuse and serve summaries, within the limits on input and on calls."""

from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime
from functools import partial

from ..domain import errors
from ..domain.in_flight import InFlight
from ..domain.messages import tr
from ..domain.metadata import timestamp
from ..domain.port_values import Progress, StoredSummary, SummaryKey, Usage
from ..domain.results import Note, Summary, SummaryRequest
from ..ports import Model, SummaryStore, UsageStore
from ..projection.export_text import SUMMARY_OUTDATED
from ..projection.notes import images_note
from ..read.library import Library, Opened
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
    client: Model = field(repr=False, compare=False)


class Summarizer:
    def __init__(self, store: SummaryStore, ledger: UsageStore, library: Library) -> None:
        self._store, self._ledger, self._library = store, ledger, library
        self._in_flight = InFlight[StoredSummary]()

    def summarize(self, service: SummaryService, opened: Opened, max_length: int, progress: Progress) -> Summary:
        errors.require_range("max_length", max_length, MIN_LENGTH, MAX_LENGTH)
        source = SummaryInput(opened.content)
        key = SummaryKey(source.hash, service.endpoint, service.model, prompt.VERSION, max_length)
        waiting = partial(progress, 0, 1, tr("Summarising"))

        def stored_or_made() -> StoredSummary:
            for stored in self._about(opened, source):
                if replace(stored.key, input_hash=source.hash) == key:
                    return stored
            _require_ready(service, opened, source)
            waiting()
            self._spend_call(service.daily_call_limit)
            reply = service.client.complete(
                prompt.instructions(max_length), source.text, counting(usage, waiting), partial(_count, usage)
            )
            prompt.parse_reply(reply, max_length)  # raises for a reply that must not be stored
            made = StoredSummary(key, reply, datetime.now(UTC), opened.record.revision)
            self._store.save(opened.record.article_id, made)
            return made

        with measured(self._ledger, "summary") as usage:
            stored = self._in_flight.once((opened.record.article_id, key), stored_or_made, waiting)
            usage.cache_hit = not usage.attempts
            return _served(opened, source, stored, cached=usage.cache_hit)

    def newest(self, opened: Opened, *, of_any_revision: bool = False) -> Summary | None:
        """With `of_any_revision`, that of another revision will do. Quotes that no longer stand are then dropped."""
        source = SummaryInput(opened.content)
        if found := self._about(opened, source):
            return _served(opened, source, found[0], cached=True)
        if not (of_any_revision and (found := self._store.of(opened.record.article_id))):
            return None
        summary = _served(opened, source, found[0], cached=True)
        outdated = Note(SUMMARY_OUTDATED, tr("The summary was made before the author's last change."), "export")
        return replace(summary, content_notes=[*summary.content_notes, outdated])

    def _about(self, opened: Opened, source: SummaryInput) -> list[StoredSummary]:
        """A summary belongs to its revision, however a later converter words that, and to any with the same text."""
        article_id, revision = opened.record.article_id, opened.record.revision
        return [
            stored
            for stored in self._store.of(article_id)
            if stored.key.input_hash == source.hash
            or (stored.revision or self._likeliest(article_id, stored)) == revision
        ]

    def _likeliest(self, article_id: str, stored: StoredSummary) -> str:
        """The revision with its very text, or else with most of its quotes, or else the one last seen before it."""
        claimed, made = prompt.parse_reply(stored.reply, stored.key.max_length)[1], timestamp(stored.generated_at)

        def fit(revision: str, seen: str) -> tuple[bool, int, bool, float]:
            source = SummaryInput(self._library.open(article_id, revision).content)
            apart = abs(datetime.fromisoformat(seen) - stored.generated_at).total_seconds()
            return source.hash == stored.key.input_hash, len(check(source, claimed)[1]), seen <= made, -apart

        revisions = self._library.revisions(article_id)
        return max(revisions, key=lambda each: fit(each.revision, each.first_seen_at)).revision

    def _spend_call(self, limit: int) -> None:
        if not self._store.spend_call(date.today().isoformat(), limit):
            raise errors.BudgetExceeded(
                tr("Today's limit of {limit} summary calls is reached. Wait, or raise the limit.", limit=limit),
                {"setting": "DEEPSEEK__DAILY_CALL_LIMIT"},
            )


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


def _count(usage: Usage, tokens: int) -> None:
    usage.tokens = (usage.tokens or 0) + tokens


def _require_ready(service: SummaryService, opened: Opened, source: SummaryInput) -> None:
    if not service.has_key:
        raise errors.SummaryNotConfigured(
            tr("Summaries need a key. Enter one in the web page's settings. Reading and exporting work without one."),
            {"setting": "DEEPSEEK__API_KEY"},
        )
    _require_fitting(service, opened, source)


def _require_fitting(service: SummaryService, opened: Opened, source: SummaryInput) -> None:
    if not opened.content.projection.words:
        raise errors.NothingToSummarize(tr("The article has no text. Look at its images or open it in WeChat instead."))
    if len(source.text) > service.max_input_chars:
        first = {"article_id": opened.record.article_id, "expected_reading_revision": opened.reading_revision}
        raise errors.ArticleTooLong(
            tr(
                "The text has {size:,} characters and the limit is {limit:,}. "
                "Nothing was sent. Read it by sections, or export it.",
                size=len(source.text),
                limit=service.max_input_chars,
            ),
            errors.next_call("read_article", **first) | {"setting": "DEEPSEEK__MAX_INPUT_CHARS"},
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
