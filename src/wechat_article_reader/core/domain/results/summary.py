"""A summary with its evidence, and the request for one."""

from dataclasses import dataclass

from .article import ArticleResult


@dataclass(frozen=True)
class KeyPoint:
    text: str
    has_evidence: bool


@dataclass(frozen=True)
class Evidence:
    point: int
    quote: str
    input_start: int
    input_end: int
    cursor: int
    end_cursor: int
    section_title: str


@dataclass(frozen=True, kw_only=True)
class Summary(ArticleResult):
    reading_revision: str
    summary: str
    key_points: list[KeyPoint]
    evidence: list[Evidence]
    dropped_quotes: int
    input_hash: str
    model: str
    generated_at: str
    cached: bool


@dataclass(frozen=True, kw_only=True)
class SummaryRequest(ArticleResult):
    """All that a summary would send, and to where."""

    endpoint: str
    model: str
    input: str
    input_hash: str
    instructions: str
