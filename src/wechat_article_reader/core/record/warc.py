"""Write kept answers as a WARC file, and read those of a file that nobody vouches for."""

import gzip
import io
from collections.abc import Iterator
from datetime import UTC, datetime
from http import HTTPStatus
from typing import IO

from warcio.archiveiterator import WARCIterator
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import BufferWARCWriter

from ..domain.history import Original
from .layout import WARC

MAX_PAGE_BYTES = 64 * 2**20
MAX_TOTAL_BYTES = 2**30
_MAX_HEADER_BYTES = 256 * 2**10
_INFO = {
    "software": "wechat-article-reader",
    "format": "WARC File Format 1.0",
    "description": "Bodies are decoded from their transfer. Headers that could name the user were not kept.",
}


class Unreadable(Exception):
    """The file is no WARC of ours, or is past a limit."""


def opening() -> bytes:
    """Return the first member of the file. Those of `response` follow it."""
    writer = BufferWARCWriter(gzip=True)
    writer.write_record(writer.create_warcinfo_record(WARC, _INFO))
    return bytes(writer.get_contents())


def response(original: Original) -> bytes:
    status = f"{original.status} {HTTPStatus(original.status).phrase}"
    headers = [*original.headers, ("Content-Length", str(len(original.body)))]
    writer = BufferWARCWriter(gzip=True)
    record = writer.create_warc_record(
        original.url,
        "response",
        payload=io.BytesIO(original.body),
        length=len(original.body),
        http_headers=StatusAndHeaders(status, headers, protocol="HTTP/1.1"),
        warc_headers_dict={"WARC-Date": f"{datetime.fromtimestamp(original.at, UTC):%Y-%m-%dT%H:%M:%SZ}"},
    )
    writer.write_record(record)
    return bytes(writer.get_contents())


def responses(file: IO[bytes]) -> Iterator[tuple[datetime, bytes]]:
    """Yield each answer's time and body, with one in memory at a time."""
    try:
        with gzip.GzipFile(fileobj=file) as inflated:
            if not inflated.peek(5).startswith(b"WARC/"):  # warcio would inflate a second layer, with no limit
                raise Unreadable
            stream = _Rationed(inflated)
            for place, record in enumerate(WARCIterator(stream, check_digests="raise")):
                stream.allow(MAX_PAGE_BYTES)
                body = record.raw_stream.read()
                stream.allow(_MAX_HEADER_BYTES)
                if record.rec_type == "response":
                    yield datetime.fromisoformat(record.rec_headers["WARC-Date"]), body
                elif place:
                    raise Unreadable
    except Exception as error:  # warcio and gzip raise many kinds, plain Exception among them
        raise Unreadable from error


class _Rationed:
    """A stream that gives only as many bytes as were last allowed. warcio reads a line of any length."""

    def __init__(self, stream: gzip.GzipFile) -> None:
        self._stream, self._limit = stream, _MAX_HEADER_BYTES

    def allow(self, size: int) -> None:
        self._limit = min(self.tell() + size, MAX_TOTAL_BYTES)

    def tell(self) -> int:
        return self._stream.tell()

    def read(self, size: int) -> bytes:
        if self.tell() > self._limit:
            raise Unreadable
        try:
            return self._stream.read(size)
        except EOFError as error:  # warcio would take it for the end of the records
            raise Unreadable from error
