"""The usage ledger: an honest account of what ran, in metadata only."""

from __future__ import annotations

import math
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta

from .domain import results
from .domain.errors import ReaderError, StorageError, require_range
from .domain.port_values import Usage, Watch
from .ports import UsageStore

OPERATIONS = ("fetch", "image", "summary")


@contextmanager
def measured(ledger: UsageStore, operation: str) -> Iterator[Usage]:
    usage, started = Usage(operation), time.monotonic()
    try:
        yield usage
    except BaseException as error:
        usage.outcome = error.code if isinstance(error, ReaderError) else "interrupted"
        raise
    finally:
        usage.elapsed_ms = round((time.monotonic() - started) * 1000)
        if usage.outcome != StorageError.code:  # a damaged cache is left as it is
            with suppress(StorageError):  # the account of the work must never fail the work
                ledger.add(usage)


def counting(usage: Usage, check: Callable[[], None]) -> Watch:
    """A watch that counts attempts, and gives `check` the chance to cancel before each and while waiting."""

    def request() -> None:
        check()
        usage.attempts += 1

    return Watch(request, check)


def report(ledger: UsageStore, cache: results.CacheSize, days: int) -> results.Report:
    require_range("days", days, 1, 36_500)
    rows = defaultdict(list)
    for usage in ledger.since(datetime.now(UTC) - timedelta(days=days)):
        rows[usage.operation].append(usage)
    return results.Report(days=days, cache=cache, operations=[_summed(name, rows[name]) for name in OPERATIONS])


def _summed(operation: str, rows: list[Usage]) -> results.OperationReport:
    times = sorted(row.elapsed_ms for row in rows if row.attempts)
    tokens = [row.tokens for row in rows if row.tokens is not None]
    return results.OperationReport(
        operation=operation,
        count=len(rows),
        # A cached image is no download, and has no row.
        cache_hits=None if operation == "image" else sum(row.cache_hit for row in rows),
        failures=dict(Counter(row.outcome for row in rows if row.outcome != "ok")),
        retries=sum(max(row.attempts - 1, 0) for row in rows),
        p50_ms=_percentile(times, 0.5),
        p95_ms=_percentile(times, 0.95),
        tokens=sum(tokens) if tokens else None,
    )


def _percentile(ordered: list[int], share: float) -> int | None:
    return ordered[math.ceil(share * len(ordered)) - 1] if ordered else None
