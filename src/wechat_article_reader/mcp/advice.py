"""Word a failure for an agent: its code, its cause, and what to call next among the tools that are served."""

import logging
from typing import Any

from fastmcp.exceptions import ToolError

from ..core.domain import errors
from ..core.domain.text import shortened
from .budget import as_text

MAX_MESSAGE_CHARS = 4_000

_SAVE_IT = (
    "Ask the user to do that, and to drop the saved file on this reader's web page. Then call {opener} with the same "
    "link: it is read from the cache. If the file states no link, list_articles has its id."
)
# The first that fits is used. `{tool}` is the tool that failed.
_ADVICE: dict[type[errors.ReaderError], str] = {
    errors.VerificationRequired: "Do not retry: only a person can pass it. " + _SAVE_IT,
    errors.RateLimited: "Tell the user, and call {tool} again only after that wait.",
    errors.InvalidUrl: "Call {opener} with one article's link, or list_articles to find a cached one.",
    errors.SourceError: "Tell the user. With another link from them, call {opener}.",
    errors.ArticleNotFound: "Call {opener} with its link, or list_articles for the ids.",
    errors.ReadingError: "Call {tool} again with corrected arguments.",
    errors.PathNotAllowed: "Call {tool} again with another path.",
    errors.ImageFailed: "Tell the user, and go on with the text from {reader}.",
    errors.SummaryError: "Tell the user, or call {reader} and summarise the text yourself.",
    errors.ReaderError: "Tell the user, and call {tool} again only once they have put it right.",
}
_LEAN_READERS = {"opener": "open_article", "reader": "open_article"}
_RELEASED_READERS = {"opener": "ingest_article", "reader": "read_article"}
# The core recovers through the released tools. These have the argument that open_article takes as `source`.
_SOURCES = {"ingest_article": "url", "get_cached_article": "article_id", "read_article": "article_id"}


def tool_error(error: errors.ReaderError, tool: str, *, lean: bool) -> ToolError:
    """`code: message`, and on a second line any call that recovers. With `lean`, only the lean tools are named."""
    recovery = _lean(error.recovery) if lean and error.recovery else error.recovery
    advice = next(words for kind, words in _ADVICE.items() if isinstance(error, kind))
    if error.retryable and not isinstance(error, errors.RateLimited):
        advice = "Call {tool} again in a while."
    elif recovery and "refused_album" in recovery:
        advice = "Tell the user. With an article's own link from them, call {opener}."
    elif recovery and "album" in recovery:
        advice = "open_article lists an album, and save_articles saves it."
    elif recovery and "tool" in recovery and not isinstance(error, errors.VerificationRequired | errors.RateLimited):
        advice = f"Call {recovery['tool']} as below."
    advice = advice.format(tool=tool, **(_LEAN_READERS if lean else _RELEASED_READERS))
    text = f"{shortened(worded(error), MAX_MESSAGE_CHARS)} {advice}" + (f"\n{as_text(recovery)}" if recovery else "")
    return ToolError(text, log_level=logging.DEBUG)


def worded(error: errors.ReaderError) -> str:
    setting = (error.recovery or {}).get("setting")
    return f"{error} (The user's setting: {setting}.)" if setting else str(error)


def _lean(recovery: dict[str, Any]) -> dict[str, Any]:
    if name := _SOURCES.get(recovery.get("tool", "")):
        return errors.next_call("open_article", source=recovery["arguments"][name])
    return recovery
