"""Run the synchronous core under an asynchronous tool call: progress, cancellation and errors."""

import asyncio
import json
import logging
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Event
from typing import Any, TypeVar

import pydantic
from fastmcp import Context
from fastmcp.exceptions import ToolError, ValidationError
from fastmcp.server.middleware import CallNext, Middleware, MiddlewareContext
from fastmcp.tools import ToolResult

from ..core.domain.errors import ReaderError, invalid_argument
from ..core.domain.port_values import Progress
from .advice import tool_error

T = TypeVar("T")


class _Cancelled(Exception):
    """Raised inside the core, from its progress callback, once the client has given up."""


def hints(*, read_only: bool = False, network: bool = False, replaces: bool = False) -> dict[str, bool]:
    """A tool that writes only our own cache is read-only: some clients ask the user before each call of any other."""
    return {"readOnlyHint": read_only, "destructiveHint": replaces, "idempotentHint": True, "openWorldHint": network}


def _unwrapped(value: object) -> object:
    with suppress(ValueError, RecursionError):
        return json.loads(value) if isinstance(value, str) else value
    return value


OR_AS_JSON = pydantic.BeforeValidator(_unwrapped)
"""Some clients send an object or a list as a string of JSON."""


async def run(context: Context, work: Callable[[Progress], T]) -> T:
    loop, cancelled, furthest = asyncio.get_running_loop(), Event(), -1
    reports: asyncio.Queue[tuple[int, int, str] | None] = asyncio.Queue()

    def progress(done: int, total: int, message: str) -> None:
        nonlocal furthest
        if cancelled.is_set():
            raise _Cancelled
        if done > furthest:  # the protocol wants each report to be further than the last
            furthest = done
            loop.call_soon_threadsafe(reports.put_nowait, (done, total, str(message)))

    # Each call has a thread of its own. In a shared pool, fetches that wait their turn would hold up a cached read.
    thread = ThreadPoolExecutor(1)
    task = loop.run_in_executor(thread, work, progress)
    task.add_done_callback(lambda _: reports.put_nowait(None))
    try:
        while report := await reports.get():
            await context.report_progress(*report)
        return task.result()
    except ReaderError as error:
        raise ToolError(str(error), log_level=logging.DEBUG) from error  # `Advising` words it
    finally:
        cancelled.set()
        task.cancel()
        thread.shutdown(wait=False)


class Advising(Middleware):
    """Every failure is `code: message` and the next step, also for bad arguments, which pydantic words at length."""

    def __init__(self, lean: Collection[str]) -> None:
        """The failures of these tools name no tool outside the lean set."""
        self._lean = lean

    async def on_call_tool(self, context: MiddlewareContext[Any], call_next: CallNext[Any, ToolResult]) -> ToolResult:
        tool = context.message.name
        try:
            return await call_next(context)
        except (ToolError, ValidationError) as error:
            cause = error.__cause__
            if isinstance(error, ValidationError) and isinstance(cause, pydantic.ValidationError):
                cause = invalid_argument(cause.errors())
            if not isinstance(cause, ReaderError):
                raise
            raise tool_error(cause, tool, lean=tool in self._lean) from None
