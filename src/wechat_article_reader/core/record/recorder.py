"""Refresh an article, and write all that the cache knows of its past as one ZIP."""

import hashlib
import json
import time
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, BinaryIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from ..domain import errors
from ..domain.file_format import FileFormat
from ..domain.history import Sighting, entries
from ..domain.link import parse_link
from ..domain.messages import chain, tr, tr_n
from ..domain.metadata import timestamp
from ..domain.port_values import ImageInfo, Progress
from ..domain.results import ImageRef, Note, Recorded
from ..export import assets
from ..export.names import safe_stem
from ..export.options import ExportOptions, ExportRequest
from ..images.cache import ImageCache, Outcomes
from ..ingest.pipeline import Pipeline, all_pictures
from ..ports import ArticleStore, Files, Html
from ..projection.export_text import UNTITLED
from ..read.library import Library, looks_like_id
from . import layout, warc
from .index_page import Contents, index_page, provenance

_WRITING = tr("Writing the record")


@dataclass(frozen=True)
class Recorder:
    pipeline: Pipeline
    library: Library
    images: ImageCache
    store: ArticleStore
    files: Files
    html: Html
    html_format: FileFormat
    default_folder: Path

    def record(self, source: str, output: str | Path | BinaryIO | None, force: bool, progress: Progress) -> Recorded:
        """Write the record of the article with this id or link to a stream, a `.zip` file or a folder."""
        if not (output is None or isinstance(output, str | Path)):
            return self._write(source, output, progress)
        path = self.files.resolve(Path(output or self.default_folder))
        is_folder = output is None or self.files.is_folder(path) or not path.suffix or str(output).endswith(("/", "\\"))
        if str(output) == "-" or not (is_folder or path.suffix.lower() == ".zip"):
            raise errors.InvalidArgument(tr("A record is a ZIP file. Give a name that ends in .zip, or a folder."))
        if not is_folder:
            self._require_free(path, force)
        with self.files.scratch() as scratch:
            recorded = self._write(source, scratch, progress)
            self._require_free(path := path / recorded.name if is_folder else path, force)
            scratch.seek(0)
            self.files.write(path, scratch)
        return replace(recorded, path=str(path))

    def _require_free(self, path: Path, force: bool) -> None:
        if not force and self.files.digest(path):
            message = tr("{path} exists, and may be a record whose hash was lodged. Choose another name.", path=path)
            raise errors.FileExists(message)

    def _write(self, source: str, out: BinaryIO, progress: Progress) -> Recorded:
        article_id, failure = self._refresh(source, progress)
        history = self.store.history(article_id)
        contents, outcomes = self._gather(article_id, history, failure, progress)
        index = index_page(self.html, contents)
        manifest = _manifest(contents)
        with ZipFile(out, "w") as archive:
            sums = _add(archive, layout.INDEX, [index.encode()])
            sums += _add(archive, layout.WARC, self._warc(history, layout.passages(index), manifest, progress))
            sums += _add(archive, layout.MANIFEST, [json.dumps(manifest, ensure_ascii=False).encode()])
            urls = {path: url for url, path in contents.pictures.items()}
            for done, (path, url) in enumerate(urls.items()):
                progress(done, len(urls), _WRITING)
                sums += _add(archive, path, [self.images.data(url)])
            _add(archive, layout.SUMS, [sums.encode()])
        stem = safe_stem(self.files, contents.current.metadata.title or UNTITLED)
        moment = timestamp(contents.made_at)[:19].replace(":", "").replace("T", " ")
        # The cause may name a proxy or a folder, so the record itself has only its code.
        cause = [Note("refresh_failed", chain(tr("The refresh failed:"), failure.message))] if failure else []
        return Recorded(
            article_id=article_id,
            name=f"{stem} record {moment}.zip",
            path=None,
            sha256=hashlib.sha256(sums.encode()).hexdigest(),
            entries=len(history),
            revisions=len(contents.revisions),
            originals=sum(bool(each.original) for each in history),
            images_saved=len(contents.pictures),
            images_failed=len(outcomes) - len(contents.pictures),
            notes=cause + [note for note in contents.notes if note.code != "refresh_failed"],
        )

    def _refresh(self, source: str, progress: Progress) -> tuple[str, errors.ReaderError | None]:
        """Return the article's id, and why it could not be fetched. That it is gone is an answer, not a failure."""
        by_id = looks_like_id(source)
        cached = self.library.record(source).article_id if by_id else self.store.resolve(parse_link(source).key)
        link = self.library.record(source).url if by_id else source
        if cached and not link:
            return cached, errors.InvalidUrl(tr("The article came from a saved page that states no link."))
        try:
            return self.pipeline.fetch_original(link or source, progress).record.article_id, None
        except (errors.SourceError, errors.FetchError, errors.InvalidSettings) as error:
            if not cached:
                raise
            return cached, None if isinstance(error, errors.GONE) else error

    def _gather(
        self, article_id: str, history: list[Sighting], failure: errors.ReaderError | None, progress: Progress
    ) -> tuple[Contents, Outcomes]:
        """Open every revision, and download the pictures that the cache lacks."""
        names = dict.fromkeys(each.revision for each in history if each.revision)
        revisions = {name: self.library.open(article_id, name) for name in names}
        request = ExportRequest(self.html_format, ExportOptions(images="embedded", look="original"))
        outcomes: Outcomes = {}
        editions = {}
        for name, opened in revisions.items():
            wanted = all_pictures(opened.content)
            outcomes |= self._pictures(article_id, [each for each in wanted if each.url not in outcomes], progress)
            own = {each.url: outcomes[each.url] for each in wanted}
            editions[name] = assets.build(self.images, opened, "", request, progress, own).edition
        pictures = {url: _picture_path(info) for url, info in outcomes.items() if isinstance(info, ImageInfo)}
        current = next((each for each in revisions.values() if each.record.current), None)
        if current is None:
            raise errors.ReadingChanged(tr("The article changed while its record was being made. Try again."))
        contents = Contents(current, list(entries(history)), revisions, editions, pictures, [], time.time())
        return replace(contents, notes=list(_lacks(contents, len(outcomes) - len(pictures), failure))), outcomes

    def _pictures(self, article_id: str, wanted: list[ImageRef], progress: Progress) -> Outcomes:
        try:
            return self.images.download_all(article_id, wanted, progress)
        except errors.InvalidSettings as error:  # such as a malformed proxy, which allows no request at all
            cached = self.images.info([each.url for each in wanted])
            return {each.url: cached.get(each.url, error) for each in wanted}

    def _warc(
        self, history: list[Sighting], shown: Mapping[str, list[str]], manifest: dict[str, Any], progress: Progress
    ) -> Iterator[bytes]:
        """Yield the WARC a page at a time, and note in the manifest where each page holds its revision's text."""
        yield warc.opening()
        for done, (sighting, entry) in enumerate(zip(history, manifest["history"], strict=True)):
            if sighting.original:
                progress(done, len(history), _WRITING)
                original = self.store.original(sighting)
                if sighting.revision:
                    entry["original"]["spans"] = layout.locate(shown[sighting.revision], original.body)
                yield warc.response(original)


def _picture_path(info: ImageInfo) -> str:
    return f"{layout.PICTURES}{info.digest[:16]}.{info.media_type.removeprefix('image/').removesuffix('+xml')}"


def _lacks(contents: Contents, failed_pictures: int, failure: errors.ReaderError | None) -> Iterator[Note]:
    if failure:
        message = tr("The article could not be fetched when this record was made ({code}).", code=failure.code)
        yield Note("refresh_failed", message)
    for name, opened in contents.revisions.items():
        if not any(each.original for each in contents.history if each.revision == name):
            words = chain(f"({name}):", provenance(opened, contents.history))
            yield Note("imported" if opened.record.imported else "body_only", chain(contents.name_of(name), words))
    if failed_pictures:
        message = tr_n(
            "{count} picture could not be had, and is missing.",
            "{count} pictures could not be had, and are missing.",
            failed_pictures,
        )
        yield Note("images_failed", message)


def _manifest(contents: Contents) -> dict[str, Any]:
    record = contents.current.record
    return {
        "format": layout.FORMAT,
        "article_id": record.article_id,
        "url": record.url,
        "revision": record.revision,
        "made_at": timestamp(contents.made_at),
        "history": [asdict(entry) for entry in contents.history],
    }


def _add(archive: ZipFile, name: str, pieces: Iterable[bytes]) -> str:
    """Write a file, and return its line for `SHA256SUMS`."""
    info, digest = ZipInfo(name, time.localtime()[:6]), hashlib.sha256()
    info.compress_type = ZIP_DEFLATED if name in (layout.INDEX, layout.MANIFEST, layout.SUMS) else ZIP_STORED
    info.external_attr = 0o100644 << 16
    with archive.open(info, "w") as file:
        for piece in pieces:
            digest.update(piece)
            file.write(piece)
    return f"{digest.hexdigest()}  {name}\n"
