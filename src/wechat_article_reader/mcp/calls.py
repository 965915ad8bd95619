"""Run the synchronous core under an asynchronous tool call: progress, cancellation and errors."""

import asyncio
import logging
from collections.abc import Callable
from threading import Event
from typing import Any, TypeVar

import pydantic
from fastmcp import Context
from fastmcp.exceptions import ToolError, ValidationError
from fastmcp.server.middleware import CallNext, Middleware, MiddlewareContext
from fastmcp.tools import ToolResult

from ..core.domain.errors import ReaderError, invalid_argument
from ..core.domain.port_values import Progress
from ..core.domain.text import shortened
from .budget import as_text

MAX_MESSAGE_CHARS = 4_000

T = TypeVar("T")


class _Cancelled(Exception):
    """Raised inside the core, from its progress callback, once the client has given up."""


async def run(context: Context, work: Callable[[Progress], T]) -> T:
    loop, cancelled, furthest = asyncio.get_running_loop(), Event(), -1
    reports: asyncio.Queue[tuple[int, int, str] | None] = asyncio.Queue()

    def progress(done: int, total: int, message: str) -> None:
        nonlocal furthest
        if cancelled.is_set():
            raise _Cancelled
        if done > furthest:  # the protocol wants each report to be further than the last
            furthest = done
            loop.call_soon_threadsafe(reports.put_nowait, (done, total, message))

    task = loop.run_in_executor(None, work, progress)
    task.add_done_callback(lambda _: reports.put_nowait(None))
    try:
        while report := await reports.get():
            await context.report_progress(*report)
        return task.result()
    except ReaderError as error:
        raise tool_error(error) from None
    finally:
        cancelled.set()
        task.cancel()


def tool_error(error: ReaderError) -> ToolError:
    recovery = f"\n{as_text(error.recovery)}" if error.recovery else ""
    return ToolError(shortened(str(error), MAX_MESSAGE_CHARS) + recovery, log_level=logging.DEBUG)


class PlainArgumentErrors(Middleware):
    """Bad arguments get the same `code: message` as any other failure, without pydantic's prose."""

    async def on_call_tool(self, context: MiddlewareContext[Any], call_next: CallNext[Any, ToolResult]) -> ToolResult:
        try:
            return await call_next(context)
        except ValidationError as error:
            if not isinstance(error.__cause__, pydantic.ValidationError):
                raise
            raise tool_error(invalid_argument(error.__cause__.errors())) from None
