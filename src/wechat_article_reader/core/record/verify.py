"""Check a record. The ZIP is untrusted: nothing is unpacked to disk, and each part is read within a limit."""

import hashlib
import json
import os
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any, BinaryIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from ..domain.errors import InvalidFile, RecordDamaged
from ..domain.messages import tr, tr_n
from ..domain.results import Note, Verified
from ..domain.text import quoted, shortened
from . import layout, warc
from .layout import INDEX, MANIFEST, SUMS, WARC

MAX_FILES = 20_000
MAX_BYTES = 4 * 2**30
MAX_TEXT_BYTES = 64 * 2**20
"""Of each file that is read into memory: `index.html`, `record.json` and `SHA256SUMS`."""
MAX_PAGES = 1_000
_SUM = re.compile(r"([0-9a-f]{64})  ([^\n]+)\n")
# Those of zipfile: RuntimeError is for a password, and OSError for an offset outside the file.
_BROKEN_ZIP = (BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OSError)
_PICTURE = re.compile(rf'<img src="({layout.PICTURES}[^"]*)"')
_MISSING = tr("is missing")


def verify(file: str | Path | BinaryIO) -> Verified:
    """Check every hash, and that each kept page holds its revision's text. Raise `RecordDamaged` if not."""
    with _opened(file) as archive:
        names = _names(archive)
        sums = _read(archive, SUMS)
        _check_sums(archive, names, sums)
        try:
            originals, notes = _check_pages(archive, json.loads(_read(archive, MANIFEST)))
        except (ValueError, TypeError, LookupError, RecursionError):
            raise _damaged(MANIFEST, tr("is not as a record has it")) from None
    return Verified(sha256=hashlib.sha256(sums).hexdigest(), files=len(names), originals=originals, notes=notes)


def _damaged(name: str, fault: str) -> RecordDamaged:
    return RecordDamaged(
        tr(
            "The record fails its check: {name} {fault}. Ask for it again, as it was written.",
            name=quoted(name),
            fault=fault,
        ),
        {"file": name[:200]},
    )


@contextmanager
def _opened(file: str | Path | BinaryIO) -> Iterator[ZipFile]:
    source = os.path.expanduser(str(file).strip('"')) if isinstance(file, str | Path) else file
    if isinstance(source, str) and not os.path.isfile(source):  # noqa: PTH113  (Path raises for a long name)
        raise InvalidFile(tr("{path} is no file. Give the path of the record's ZIP.", path=quoted(source)))
    try:
        archive = ZipFile(source)
    except PermissionError as error:
        raise InvalidFile(
            tr("{path} cannot be read: {reason}. Check the path.", path=file, reason=error.strerror)
        ) from None
    except _BROKEN_ZIP:
        name = Path(source).name if isinstance(source, str) else "ZIP"
        raise _damaged(name, tr("is no ZIP file, or is cut off")) from None
    with archive:
        yield archive


def _names(archive: ZipFile) -> list[str]:
    """Return the names of its files, if they are within the limits and none could be unpacked over another."""
    files = [each for each in archive.infolist() if each.file_size or not each.filename.endswith("/")]
    seen, total = set[str](), 0
    for each in files:
        if len(seen) == MAX_FILES or (total := total + each.file_size) > MAX_BYTES:
            fault = tr("takes it past {files:,} files or {size:,} bytes", files=MAX_FILES, size=MAX_BYTES)
            raise _damaged(each.filename, fault)
        if each.filename.casefold() in seen:
            raise _damaged(each.filename, tr("is in it twice"))
        if not re.fullmatch(r"(?:pictures/)?\w[\w.-]*", each.filename, re.ASCII):
            raise _damaged(each.filename, tr("has a name or a folder that no record has"))
        if each.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # zipfile inflates the others with no limit
            raise _damaged(each.filename, tr("is compressed in a way that no record is"))
        seen.add(each.filename.casefold())
    return [each.filename for each in files]


@contextmanager
def _member(archive: ZipFile, name: str) -> Iterator[Any]:
    if name not in archive.NameToInfo:
        raise _damaged(name, _MISSING)
    try:
        with archive.open(name) as member:
            yield member
    except _BROKEN_ZIP:
        raise _damaged(name, tr("cannot be unpacked")) from None


def _read(archive: ZipFile, name: str) -> bytes:
    with _member(archive, name) as member:
        if archive.getinfo(name).file_size > MAX_TEXT_BYTES:
            raise _damaged(name, tr("has more than {limit:,} bytes", limit=MAX_TEXT_BYTES))
        return bytes(member.read(MAX_TEXT_BYTES))


def _check_sums(archive: ZipFile, names: list[str], sums: bytes) -> None:
    lines = [_SUM.fullmatch(line) for line in sums.decode(errors="replace").splitlines(keepends=True)[: MAX_FILES + 1]]
    listed = {line[2]: line[1] for line in lines if line}
    if not listed or len(listed) != len(lines):
        raise _damaged(SUMS, tr("is no list of hashes"))
    if missing := listed.keys() - set(names):
        raise _damaged(min(missing), tr("is listed in {sums}, but missing", sums=SUMS))
    if unlisted := set(names) - listed.keys() - {SUMS}:
        raise _damaged(min(unlisted), tr("is not listed in {sums}", sums=SUMS))
    for name, digest in listed.items():
        with _member(archive, name) as member:
            if hashlib.file_digest(member, "sha256").hexdigest() != digest:
                raise _damaged(name, tr("does not have the hash that {sums} gives", sums=SUMS))


def _check_pages(archive: ZipFile, manifest: Any) -> tuple[int, list[Note]]:
    """Return the number of kept pages, and notes on what they do not back."""
    if manifest["format"] != layout.FORMAT:
        raise _damaged(MANIFEST, tr("is of a newer format, so upgrade this program"))
    index = _read(archive, INDEX).decode(errors="replace")
    shown, hashes = layout.passages(index), set(re.findall("[0-9a-f]{64}", index))
    if missing := set(_PICTURE.findall(index)) - set(archive.namelist()):
        raise _damaged(min(missing), _MISSING)
    kept = [each for each in manifest["history"] if each["original"]]
    if len(kept) > MAX_PAGES:
        raise _damaged(MANIFEST, tr("lists more than {limit:,} kept pages", limit=MAX_PAGES))
    if {each["revision"] for each in manifest["history"]} - {None} != shown.keys():
        raise _damaged(INDEX, tr("does not show the revisions of its history"))
    unbacked: dict[str, list[str]] = {}
    for entry, (at, page) in zip(kept, _pages(archive, len(kept)), strict=True):
        original, revision = entry["original"], entry["revision"]
        if (hashlib.sha256(page).hexdigest(), at) != (original["sha256"], datetime.fromisoformat(original["at"])):
            raise _damaged(
                WARC, tr("holds another page than the history gives for {time}", time=quoted(original["at"]))
            )
        if original["sha256"] not in hashes:
            raise _damaged(INDEX, tr("does not give the hash of a kept page"))
        if revision:
            unbacked[revision] = _check_text(revision, shown[revision], original["spans"], page)
    return len(kept), list(_notes(shown, unbacked))


def _pages(archive: ZipFile, count: int) -> Iterator[tuple[datetime, bytes]]:
    with _member(archive, WARC) as member:
        try:
            for page in warc.responses(member):
                if (count := count - 1) < 0:
                    break
                yield page
        except warc.Unreadable:
            fault = tr(
                "is no sound WARC file, or has more than {page:,} bytes in a page or {total:,} in all",
                page=warc.MAX_PAGE_BYTES,
                total=warc.MAX_TOTAL_BYTES,
            )
            raise _damaged(WARC, fault) from None
    if count:
        raise _damaged(WARC, tr("does not hold the pages that the history lists"))


def _check_text(revision: str, passages: list[str], spans: Any, page: bytes) -> list[str]:
    """Return the passages that the record itself says are not in the page."""
    text = layout.page_text(page)
    if len(spans) != len(passages) or any(
        span and (span[1] - span[0] != len(passage) or not text.startswith(passage, span[0]))
        for passage, span in zip(passages, spans, strict=True)
    ):
        fault = tr(
            "gives a text for revision {revision} that its page in {warc} does not hold", revision=revision, warc=WARC
        )
        raise _damaged(INDEX, fault)
    return [passage for passage, span in zip(passages, spans, strict=True) if not span]


def _notes(shown: dict[str, list[str]], unbacked: dict[str, list[str]]) -> Iterator[Note]:
    for revision in shown:
        if revision not in unbacked:
            message = tr("Revision {revision} has no kept page to check its text against.", revision=revision)
            yield Note("body_only", message)
        elif passages := unbacked[revision]:
            message = tr_n(
                "{count} passage of revision {revision} is not in its kept page. 【…】 is usually our label: {words}",
                "{count} passages of revision {revision} are not in its kept page. 【…】 is usually our label: {words}",
                len(passages),
                revision=revision,
                words=shortened(" | ".join(sorted(set(passages), key=len, reverse=True)), 300),
            )
            yield Note("not_in_page", message)
