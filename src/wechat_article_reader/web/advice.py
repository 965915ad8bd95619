"""Errors in words for the page's user, who knows no ids and has no terminal."""

from ..core.domain import errors
from ..core.domain.messages import tr

_WORDS: dict[type[errors.ReaderError], str] = {
    errors.ArticleNotFound: tr("This article is no longer in your library."),
    errors.ArticleAmbiguous: tr("This address is incomplete. Open the article from the library."),
    errors.RevisionNotFound: tr("Your library does not have this revision of the article."),
    errors.ImageNotFound: tr("The article has no such image. Reload the page."),
    errors.ReadingChanged: tr("The article has changed since this page was opened. Reload the page."),
    errors.SummaryNotConfigured: tr("Summaries need a key. Enter it in Settings."),
    errors.NotAttempted: tr("Not tried yet, because WeChat had refused three requests in a row."),
    errors.VerificationRequired: tr("WeChat asks for verification. Open it in your browser, and use the bookmark."),
}
# Asking again gives the same answer.
_FINAL = (
    *errors.GONE,
    errors.InvalidUrl,
    errors.LinkExpired,
    errors.LinkRejected,
    errors.NotAnArticle,
    errors.EmptyArticle,
    errors.TooLarge,
    errors.ReadingError,
)


def explain(error: errors.ReaderError) -> str:
    """Return the cause and the next step."""
    return error.message if "refused_album" in (error.recovery or {}) else _WORDS.get(type(error), error.message)


def retry_can_help(error: errors.ReaderError) -> bool:
    return not isinstance(error, _FINAL)
