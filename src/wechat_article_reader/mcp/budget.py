"""Keep each whole serialised result within the byte budget."""

import json
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from ..core.domain.errors import TooLarge
from ..core.domain.results import Result, Summary

# Room for the JSON-RPC envelope and the fields that the protocol adds.
ENVELOPE_BYTES = 1_024
_MAX_SHRINK = 2**15


def as_text(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def fitted(make: Callable[[int], Result], budget: int) -> dict[str, Any]:
    """The fullest result that fits. `make` is given a divisor for whatever can shrink, starting with 1."""
    shrink = 1
    while shrink <= _MAX_SHRINK:
        value = make(shrink).as_json()
        # Clients differ in which they read, so a result holds its value twice: structured, and as text.
        size = len(json.dumps([value, as_text(value)], ensure_ascii=False).encode()) + ENVELOPE_BYTES
        if size <= budget:
            return value
        shrink += max(1, shrink // 2)
    raise TooLarge(f"The result cannot fit {budget:,} bytes. Raise MCP__MAX_RESULT_BYTES.")


def trimmed(summary: Summary, shrink: int) -> Summary:
    """Fewer quotes, counted as dropped. Each point's first quote goes last."""
    firsts = {found.point: found for found in reversed(summary.evidence)}
    ranked = sorted(summary.evidence, key=lambda found: firsts[found.point] is not found)
    kept = sorted(ranked[: len(ranked) // shrink], key=lambda found: found.point)
    points = [
        replace(point, has_evidence=any(found.point == index for found in kept))
        for index, point in enumerate(summary.key_points)
    ]
    dropped = summary.dropped_quotes + len(ranked) - len(kept)
    return replace(summary, key_points=points, evidence=kept, dropped_quotes=dropped)
