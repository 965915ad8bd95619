"""The one tree of exceptions: each has a stable code, and a message that names the cause and the next step."""

from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any, ClassVar

from .messages import chain, tr
from .text import one_line


class ReaderError(Exception):
    """The root of every failure that is not a bug. `recovery` holds what a program needs to carry on."""

    code: ClassVar[str]

    retryable = False
    """Whether the same call, made again later, may succeed."""

    def __init__(self, message: str, recovery: dict[str, Any] | None = None, *, retryable: bool | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.recovery = recovery
        if retryable is not None:
            self.retryable = retryable

    def __str__(self) -> str:
        return chain(self.code, self.message, separator=": ")

    def as_json(self) -> dict[str, Any]:
        return {"code": self.code, "message": self.message, "recovery": self.recovery}


def next_call(tool: str, **arguments: Any) -> dict[str, Any]:
    """A `recovery` that names the exact call to make next."""
    return {"tool": tool, "arguments": arguments}


class SourceError(ReaderError):
    """The link or file does not lead to a readable article."""


class InvalidUrl(SourceError):
    code = "invalid_url"


class InvalidFile(SourceError):
    code = "invalid_file"


class NotAnArticle(SourceError):
    code = "not_an_article"


class EmptyArticle(SourceError):
    code = "empty_article"


class LinkExpired(SourceError):
    code = "link_expired"


class LinkRejected(SourceError):
    code = "link_rejected"


class ArticleDeleted(SourceError):
    code = "article_deleted"


class ArticleBlocked(SourceError):
    code = "article_blocked"


class ArticleUnavailable(SourceError):
    code = "article_unavailable"


class AccountMigrated(SourceError):
    code = "account_migrated"


class VerificationRequired(SourceError):
    code = "verification_required"


class RateLimited(SourceError):
    code = "rate_limited"
    retryable = True


GONE = (ArticleDeleted, ArticleBlocked, AccountMigrated)
"""What a refresh meets once the article is no longer at its link."""


class RecordDamaged(ReaderError):
    """A record fails its checks. `recovery` names the `file` in it."""

    code = "record_damaged"


class FetchError(ReaderError):
    """The bytes could not be had, or were refused."""


class NetworkError(FetchError):
    code = "network_error"
    retryable = True


class UnsafeTarget(FetchError):
    code = "unsafe_target"


class TooLarge(FetchError):
    code = "too_large"


class ImageFailed(FetchError):
    code = "image_failed"


class MediaFailed(FetchError):
    code = "media_failed"


class NotAttempted(FetchError):
    code = "not_attempted"


class ReadingError(ReaderError):
    """The request does not match what is cached."""


class ArticleNotFound(ReadingError):
    code = "article_not_found"


class ArticleAmbiguous(ReadingError):
    code = "article_ambiguous"


class RevisionNotFound(ReadingError):
    code = "revision_not_found"


class ReadingChanged(ReadingError):
    code = "reading_changed"


class SectionNotFound(ReadingError):
    code = "section_not_found"


class SectionAmbiguous(ReadingError):
    code = "section_ambiguous"


class InvalidCursor(ReadingError):
    code = "invalid_cursor"


class ImageNotFound(ReadingError):
    code = "image_not_found"


class ImageNotCached(ReadingError):
    code = "image_not_cached"


class InvalidArgument(ReadingError):
    code = "invalid_argument"


class SummaryError(ReaderError):
    """No summary was made."""


class SummaryNotConfigured(SummaryError):
    code = "summary_not_configured"


class ArticleTooLong(SummaryError):
    code = "article_too_long"


class NothingToSummarize(SummaryError):
    code = "nothing_to_summarize"


class SummaryFailed(SummaryError):
    code = "summary_failed"


class BudgetExceeded(SummaryError):
    code = "budget_exceeded"


class MachineError(ReaderError):
    """Something on this machine is in the way."""


class PathNotAllowed(MachineError):
    code = "path_not_allowed"


class FileExists(MachineError):
    code = "file_exists"


class ExportFailed(MachineError):
    code = "export_failed"


class BrowserNotFound(MachineError):
    code = "browser_not_found"


class StorageError(MachineError):
    code = "storage_error"


class InvalidSettings(MachineError):
    code = "invalid_settings"


def require_range(name: str, value: int, lowest: int, highest: int = 2**31) -> None:
    if not lowest <= value <= highest:
        raise InvalidArgument(
            tr(
                "{name} must be from {lowest:,} to {highest:,}, not {value}.",
                name=name,
                lowest=lowest,
                highest=highest,
                value=value,
            )
        )


def invalid_argument(problems: Iterable[Mapping[str, Any]]) -> InvalidArgument:
    """From a validator's problems, each with the `loc` of an argument and a `msg`."""
    named = (
        f"{'.'.join(map(str, problem['loc']))[:80] or 'arguments'}: {problem['msg']}"
        for problem in islice(problems, 10)
    )
    return InvalidArgument(one_line("; ".join(named)) + ".")
