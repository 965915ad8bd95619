"""Read the body of an answer: whole and within a limit, or as a stream of chunks."""

import re
import zlib
from collections.abc import Iterator
from contextlib import suppress

import httpx

from ...core.domain import errors
from ...core.domain.messages import tr
from ...core.domain.text import quoted
from .connection_errors import BREAKDOWNS
from .timers import Deadline

# A redirect's or a refusal's body is of no use, but up to this size reading it is cheaper than a new connection.
MAX_SKIPPED_BYTES = 4_096
# A long download may take any time, as long as this much comes within each timeout.
CHUNK_BYTES = 64 * 2**10

_RANGE = re.compile(r"bytes 0-(\d{1,15})/(\d{1,15})")


def is_whole(response: httpx.Response) -> bool:
    """Tell whether the body is all that was asked for. The video host may answer 206 with `bytes 0-99/100`."""
    part = _RANGE.fullmatch(response.headers.get("Content-Range", ""))
    if response.status_code == 206:
        return not response.headers.get("Content-Range") or bool(part and int(part[1]) + 1 == int(part[2]))
    return response.status_code == 200


def stated_size(response: httpx.Response) -> int | None:
    stated = response.headers.get("Content-Length", "")
    return int(stated) if stated.isdecimal() and "Transfer-Encoding" not in response.headers else None


def chunks(response: httpx.Response, deadline: Deadline) -> Iterator[bytes]:
    for chunk in response.iter_raw(CHUNK_BYTES):
        yield chunk
        deadline.renew()


def read_body(response: httpx.Response, max_bytes: int, setting: str | None = None) -> bytes:
    """Return the body, inflated in bounded steps: httpx inflates a whole chunk, and accepts gzip that is cut off."""
    encoding = response.headers.get("Content-Encoding", "identity").strip().lower()
    if encoding not in ("identity", "gzip", "deflate"):
        message = tr("The answer is encoded as {encoding}, which was not asked for.", encoding=quoted(encoding))
        raise errors.NetworkError(message, retryable=False)
    body, received, inflater = bytearray(), 0, None
    for chunk in response.iter_raw():
        if encoding != "identity" and not inflater:
            # Some servers send `deflate` without zlib's header. No raw stream starts as that or gzip's does.
            is_raw = encoding == "deflate" and chunk[0] != 0x1F and chunk[0] & 0x0F != zlib.DEFLATED
            inflater = zlib.decompressobj(-zlib.MAX_WBITS if is_raw else zlib.MAX_WBITS | 32)
        received += len(chunk)
        body += inflater.decompress(chunk, max_bytes + 1 - len(body)) if inflater else chunk
        if max(len(body), received) > max_bytes:
            message = tr("The answer has more than {limit:,} bytes, and was dropped.", limit=max_bytes)
            raise errors.TooLarge(message, {"setting": setting} if setting else None)
    if inflater and not inflater.eof:
        raise zlib.error(tr("the compressed answer ended early"))
    return bytes(body)


def skip_body(response: httpx.Response) -> None:
    if (size := stated_size(response)) is not None and size <= MAX_SKIPPED_BYTES:
        with suppress(*BREAKDOWNS):
            list(response.iter_raw())
