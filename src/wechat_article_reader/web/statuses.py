"""Errors as responses: the contract's JSON for the API, and a page for a person."""

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from ..core.domain.errors import InvalidArgument, ReaderError
from ..core.domain.messages import tr
from .advice import explain
from .language import answer, render

_CODES = {
    400: "invalid_url invalid_file invalid_cursor invalid_argument section_ambiguous article_ambiguous",
    403: "path_not_allowed",
    404: "article_not_found revision_not_found section_not_found image_not_found image_not_cached",
    409: "reading_changed file_exists",
    410: "article_deleted link_expired account_migrated",
    413: "too_large article_too_long",
    422: "not_an_article empty_article link_rejected nothing_to_summarize record_damaged",
    429: "rate_limited budget_exceeded not_attempted",
    451: "article_blocked",
    500: "export_failed storage_error invalid_settings",
    502: "network_error unsafe_target image_failed media_failed summary_failed article_unavailable "
    "verification_required",
    503: "summary_not_configured browser_not_found",
}
STATUSES = {code: status for status, codes in _CODES.items() for code in codes.split()}


def respond_to(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        status, reason = error.status_code, error.detail.rstrip(".")
        refused = tr("The request was refused: {reason}.", reason=reason)
        error = InvalidArgument(tr("There is nothing at this address.") if status == 404 else refused)
    else:
        assert isinstance(error, ReaderError)
        status = STATUSES[error.code]
    if not request.url.path.startswith("/api/"):
        return render("error.html", status, cause=explain(error))
    is_for_page = request.url.path.startswith("/api/page/") or request.headers.get("sec-fetch-site") == "same-origin"
    return answer({"error": error.as_json() | ({"message": explain(error)} if is_for_page else {})}, status)
