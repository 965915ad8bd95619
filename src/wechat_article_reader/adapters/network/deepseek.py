"""One chat completion from DeepSeek, or from any OpenAI-compatible address, through the openai SDK."""

import json
from collections.abc import Callable
from typing import Any, cast

import httpx
import openai

from ...core.domain.errors import SummaryFailed
from ...core.domain.port_values import Watch
from ...core.domain.text import one_line, shortened, visible
from .pacing import Deadline, DeadlinePassed
from .proxy import proxy_for
from .retrying import Transient, with_retries
from .transport import describe_failure, open_client, trusted_certificates

RETRIES = 2
MAX_OUTPUT_TOKENS = 8_192

_STATUSES = {
    400: "The service refused the request (HTTP 400), as its filter may for ordinary news. Read the article instead.",
    401: "The service does not accept the key (HTTP 401). Check DEEPSEEK__API_KEY.",
    402: "The account has no balance (HTTP 402). Top it up, then try again.",
    404: "The service knows no such address or model (HTTP 404). Check DEEPSEEK__BASE_URL and DEEPSEEK__MODEL.",
    429: "The service is rate limiting this key (HTTP 429). Try again in a minute.",
}
_ENDINGS = {
    "length": "The model's reply was cut off at its output limit. Nothing was stored; try a smaller max_length.",
    "content_filter": "The service's content filter withheld the reply. Read the article instead.",
}


class DeepSeekModel:
    def __init__(self, base_url: str, key: str, model: str, timeout: float) -> None:
        self._base_url, self._key, self._model, self._timeout = base_url, key, model, timeout
        self._trust = trusted_certificates()

    def complete(self, instructions: str, text: str, watch: Watch, count_tokens: Callable[[int], None]) -> str:
        deadline = Deadline(self._timeout, watch.waiting)

        def attempt() -> str:
            watch.request()
            return _content(self._post(instructions, text, deadline), count_tokens)

        try:
            return with_retries(attempt, RETRIES, deadline)
        except DeadlinePassed:
            raise SummaryFailed(
                f"The call timed out: no reply came within {self._timeout:g} s (DEEPSEEK__TOTAL_TIMEOUT). Try again."
            ) from None

    def _post(self, instructions: str, text: str, deadline: Deadline) -> str:
        proxy = proxy_for(self._base_url)
        # DeepSeek thinks by default, which spends the output limit. Other services refuse the unknown field.
        extra = {"thinking": {"type": "disabled"}} if "deepseek" in (self._base_url + self._model).lower() else None
        with open_client(proxy, self._trust, deadline, public_only=False) as http:
            http.event_hooks["request"].append(self._own_headers)
            client = openai.OpenAI(
                api_key=self._key, base_url=self._base_url, max_retries=0, http_client=cast(Any, http)
            )
            try:
                return client.chat.completions.with_raw_response.create(
                    model=self._model,
                    messages=[{"role": "system", "content": instructions}, {"role": "user", "content": text}],
                    response_format={"type": "json_object"},
                    max_tokens=MAX_OUTPUT_TOKENS,
                    temperature=0.2,
                    extra_body=extra,
                ).text
            except openai.APIStatusError as error:
                raise self._refusal(error) from None
            except (openai.APIConnectionError, httpx.HTTPError) as error:
                deadline.check()  # the SDK wraps whatever is raised under it, a passed deadline or a cancellation too
                cause = describe_failure(error.__cause__ or error, httpx.URL(self._base_url).host, proxy)
                raise SummaryFailed(cause.replace(self._key, "***")) from None

    def _own_headers(self, request: httpx.Request) -> None:
        """The SDK adds headers from `OPENAI_*` variables. Those belong to another service, so all are replaced."""
        request.headers = httpx.Headers(
            {
                "Host": request.url.netloc.decode(),
                "Authorization": f"Bearer {self._key}",
                "Accept": "application/json",
                "Content-Type": "application/json",
                "Content-Length": str(len(request.content)),
                "User-Agent": "wechat-article-reader",
                # The SDK reads this one back from the request, to hand over the reply unparsed.
                "X-Stainless-Raw-Response": "true",
            }
        )

    def _refusal(self, error: openai.APIStatusError) -> Exception:
        status = error.status_code
        message = _STATUSES.get(status, f"The service answered HTTP {status}. Try again later.")
        if status != 401 and isinstance(error.body, dict) and (said := error.body.get("message")):
            message += f" It said: {shortened(one_line(str(said).replace(self._key, '***')), 200)}"
        failure = SummaryFailed(message)
        return (
            Transient(failure, error.response.headers.get("Retry-After")) if status == 429 or status >= 500 else failure
        )


def _content(body: str, count_tokens: Callable[[int], None]) -> str:
    blank = Transient(SummaryFailed("The model's reply was empty. Nothing was stored; try again."))
    if not body.strip():  # a queued request gets blank lines, and may get nothing else
        raise blank
    try:
        completion = json.loads(body)
    except ValueError:
        completion = None
    match completion:
        case {"usage": {"total_tokens": int(tokens)}} if 0 <= tokens < 2**31:
            count_tokens(tokens)
    match completion:
        case {"choices": [{"finish_reason": str(ending)}, *_]} if ending != "stop":
            raise SummaryFailed(_ENDINGS.get(ending, "The service stopped before the reply was whole. Try again."))
        case {"choices": [{"message": {"content": str(content)}}, *_]} if content.strip():
            return visible(content)
        case {"choices": [{"message": dict()}, *_]}:
            raise blank
    raise SummaryFailed("The answer is not a chat completion. Check DEEPSEEK__BASE_URL, or try again.")
