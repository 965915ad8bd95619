"""One chat completion from DeepSeek, or from any OpenAI-compatible address, through the openai SDK."""

from collections.abc import Callable
from contextlib import closing
from typing import Any, cast

import httpx
import openai

from ...core.domain.errors import SummaryFailed
from ...core.domain.messages import tr
from ...core.domain.port_values import Watch
from .completions import content_of, refusal, rejected_fields
from .connection_errors import BREAKDOWNS, explained
from .connections import Connections
from .proxy import proxy_for
from .retry import Transient, asked_pause, with_retries
from .timers import Deadline, DeadlinePassed

RETRIES = 2
MAX_OUTPUT_TOKENS = 8_192


class DeepSeekModel:
    def __init__(self, base_url: str, key: str, model: str, timeout: float) -> None:
        self._base_url, self._key, self._model, self._timeout = base_url, key, model, timeout
        # The fields that a summary can do without. One that the service rejects is left out from then on.
        self._optional: dict[str, object] = {
            "response_format": {"type": "json_object"},
            "max_tokens": MAX_OUTPUT_TOKENS,
            "temperature": 0.2,
        }
        if "deepseek" in (base_url + model).lower():  # it thinks by default, which spends the output limit
            self._optional["thinking"] = {"type": "disabled"}

    def complete(self, instructions: str, text: str, watch: Watch, count_tokens: Callable[[int], None]) -> str:
        deadline = Deadline(self._timeout, watch.waiting)

        def attempt() -> str:
            optional = self._optional
            while True:
                watch.request()
                answer = self._post(instructions, text, optional, deadline)
                if answer.is_success:
                    self._optional = optional
                    return content_of(answer.text, f"{instructions}\n{text}", self._key, count_tokens)
                rejected = rejected_fields(answer.status_code, answer.text) & optional.keys()
                if not rejected:
                    failure = refusal(answer.status_code, answer.text, self._key)
                    raise Transient(failure, asked_pause(answer.headers)) if failure.retryable else failure
                optional = {name: value for name, value in optional.items() if name not in rejected}

        try:
            return with_retries(attempt, RETRIES, deadline)
        except DeadlinePassed:
            message = tr(
                "The call timed out: no reply came within {seconds:g} s. Try again.",
                seconds=self._timeout,
            )
            raise SummaryFailed(message, {"setting": "DEEPSEEK__TOTAL_TIMEOUT"}, retryable=True) from None

    def _post(self, instructions: str, text: str, optional: dict[str, object], deadline: Deadline) -> httpx.Response:
        host, proxy = httpx.URL(self._base_url).host, proxy_for(self._base_url)
        with closing(Connections(public_only=False)) as connections, connections.client(host, proxy, deadline) as http:
            http.event_hooks["request"].append(self._own_headers)
            client = openai.OpenAI(
                api_key=self._key, base_url=self._base_url, max_retries=0, http_client=cast(Any, http)
            )
            try:
                answer = client.chat.completions.with_raw_response.create(
                    model=self._model,
                    messages=[{"role": "system", "content": instructions}, {"role": "user", "content": text}],
                    extra_body=optional,
                ).http_response
            except openai.APIStatusError as error:
                answer = error.response
            except (openai.APIConnectionError, httpx.HTTPError, *BREAKDOWNS) as error:
                deadline.check()  # the SDK may wrap what is raised under it, a passed deadline or a cancellation too
                cause = error.__cause__ if isinstance(error, openai.APIConnectionError) else None
                failure = explained(cause or error, host, proxy, self._key)
                raise SummaryFailed(failure.message, retryable=failure.retryable) from None
        return cast(httpx.Response, answer)

    def _own_headers(self, request: httpx.Request) -> None:
        """Replace all headers, since the SDK adds some from `OPENAI_*` variables, which are another service's."""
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
