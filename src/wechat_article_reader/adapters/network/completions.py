"""Read what a model service answered: the reply, or its own reason for giving none."""

import json
import re
from collections.abc import Callable

from ...core.domain.errors import SummaryFailed
from ...core.domain.messages import chain, tr
from ...core.domain.text import HAN, one_line, shortened, visible, word_count
from .connection_errors import without_key
from .retry import Transient, is_passing

# Each optional field, and how an error names it: "'max_tokens' is not supported", "json_object is not allowed".
_FIELDS = {
    "response_format": r"response.?format|json.?(object|mode)",
    "max_tokens": r"max_?(new_|output_?|completion_)?tokens",
    "temperature": r"temperature",
    "thinking": r"thinking",
}

_NO_BALANCE = tr("The summary service's account has no balance. Top it up, then summarise again.")
_FILTERED = tr("The summary service's content filter refused this article, as it may for ordinary news.")
_STATUSES = {
    401: tr("The summary service does not accept the key. Check it in the settings."),
    402: _NO_BALANCE,
    404: tr("The summary service knows no such address or model. Check both in the settings."),
    429: tr("The summary service is rate limiting this key. Try again in a minute."),
}
_SETTINGS = {401: "DEEPSEEK__API_KEY", 404: "DEEPSEEK__BASE_URL, DEEPSEEK__MODEL"}
# Words that say more than the status does: OpenAI, Kimi and Zhipu report an empty account as a 429.
_SIGNS = {
    r"insufficient.(quota|balance)|exceeded_current_quota|余额不足|欠费": _NO_BALANCE,
    r"Content Exists Risk|content_filter|data_inspection_failed": _FILTERED,
}
_FAULT = tr("The summary service has a fault. Try again later.")
_REFUSED = tr("The summary service refused the request.")
_REASON_KEYS = ("error", "errors", "message", "msg", "detail")
_MAX_REASON_CHARS = 300

_WHOLE_ENDINGS = ("stop", "eos", "end_turn", "")
_ENDINGS = {
    "length": tr("The model's reply was cut off at its output limit. Nothing was stored; ask for a shorter summary."),
    "content_filter": _FILTERED,
}

# The thriftiest tokenizers spend about this on a Chinese character, and all spend a token or more on any other word.
_TOKENS_PER_CHARACTER = 0.6
# A count is proof of a cut if it is below this share of that estimate, or below the estimate and a context's size.
_SURELY_CUT = 0.6
_CONTEXT_SIZES = (2_000, 2_048, 4_000, 4_096, 8_000, 8_192, 16_384, 32_768)
# No context is too small for so short a prompt, and a gateway that does not count may report any small number.
_ALWAYS_FITTING_TOKENS = 1_000


def rejected_fields(status: int, body: str) -> set[str]:
    named = {field for field, sign in _FIELDS.items() if re.search(sign, body, re.IGNORECASE)}
    return named if status in (400, 422) else set()


def refusal(status: int, body: str, key: str) -> SummaryFailed:
    signed = next((words for sign, words in _SIGNS.items() if re.search(sign, body, re.IGNORECASE)), None)
    words = signed or _STATUSES.get(status) or (_FAULT if is_passing(status) else _REFUSED)
    reason = "" if status == 401 else _reason(body, key)  # a 401 quotes a part of the key
    said = chain(f"HTTP {status}", reason, separator=": ")
    recovery = {"setting": _SETTINGS[status]} if status in _SETTINGS and not signed else None
    return SummaryFailed(chain(words, _aside(said)), recovery, retryable=is_passing(status) and not signed)


def content_of(body: str, prompt: str, key: str, count_tokens: Callable[[int], None]) -> str:
    blank = Transient(SummaryFailed(tr("The model's reply was empty. Nothing was stored; try again."), retryable=True))
    if not body.strip():  # a queued request gets blank lines, and may get nothing else
        raise blank
    completion = _parsed(body)
    match completion:
        case {"usage": {"total_tokens": int(tokens)}} if 0 <= tokens < 2**31:
            count_tokens(tokens)
    match completion:
        case {"usage": {"prompt_tokens": int(tokens)}} if _was_cut(prompt, tokens):
            message = tr(
                "The prompt was cut: the model read only {tokens:,} tokens, which is a part of the article. "
                "Nothing was stored. Give the model a longer context (in Ollama, num_ctx), or use another model.",
                tokens=tokens,
            )
            raise SummaryFailed(message)
        case {"choices": [{"finish_reason": str(ending)}, *_]} if ending in _ENDINGS:
            raise SummaryFailed(_ENDINGS[ending])
        case {"choices": [{"finish_reason": str(ending)}, *_]} if ending.lower() not in _WHOLE_ENDINGS:
            message = tr("The summary service stopped before the reply was whole. Try again.")
            raise SummaryFailed(chain(message, _aside(_reason(ending, key))), retryable=True)
        case {"choices": [{"message": {"content": str(content)}}, *_]} if content.strip():
            return visible(content)
        case {"choices": [{"message": dict()}, *_]}:
            raise blank
        case {"error": _}:
            message = tr("The summary service's answer is an error, not a chat completion.")
            raise SummaryFailed(chain(message, _aside(_reason(body, key))))
    message = tr("The answer is not a chat completion. Check the address in the settings.")
    raise SummaryFailed(chain(message, _aside(_reason(body, key))), {"setting": "DEEPSEEK__BASE_URL"})


def _was_cut(prompt: str, tokens: int) -> bool:
    characters = len(re.findall(f"[{HAN}]", prompt))
    estimate = characters * _TOKENS_PER_CHARACTER + word_count(prompt) - characters
    fills_a_context = tokens in _CONTEXT_SIZES or tokens + 1 in _CONTEXT_SIZES
    return estimate > _ALWAYS_FITTING_TOKENS and 0 < tokens < estimate * (1 if fills_a_context else _SURELY_CUT)


def _parsed(body: str) -> object:
    try:
        return json.loads(body)
    except (ValueError, RecursionError):
        return body


def _aside(words: str) -> str:
    return f"({words})" if words else ""


def _reason(body: str, key: str) -> str:
    if title := re.search(r"<title>([^<]*)", body, re.IGNORECASE):  # a gateway's error page
        body = title[1]
    return shortened(one_line(without_key(_words(_parsed(body)), key)), _MAX_REASON_CHARS)


def _words(value: object, depth: int = 8) -> str:
    """The words in `{"error": {"message": "…"}}`, `[{"error": "…"}]`, `{"detail": [{"msg": "…"}]}` and their like."""
    match value:
        case str():
            return value
        case list() if depth:
            return "; ".join(filter(None, (_words(each, depth - 1) for each in value)))
        case dict():
            return _words([value[name] for name in _REASON_KEYS if value.get(name)] or list(value.values()), depth)
    return ""
