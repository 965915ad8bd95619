"""Whose a file is. An export replaces only its own article's unedited files, and keeps what those held."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from urllib.parse import unquote

from ..domain.errors import FileExists, next_call
from ..domain.link import derive_id
from ..domain.messages import chain, tr
from ..domain.port_values import Written
from ..ports import ArticleStore, ExportStore, Files
from ..projection.export_text import SUMMARY_LABEL
from ..read.library import Opened
from .names import ASSETS, default_stems
from .options import ExportRequest

_HEAD_BYTES = 16_000
_WHOLE_BYTES = 16 * 2**20
_STATED_ID = re.compile(rb"(?m)(?:^|name=.)article_id\W+(?:content\W+)?([0-9a-f-]{36})")
_LOCAL_LINK = re.compile(rb"\]\(([^\s():]+/\d{3}-[0-9a-f]{8}\.\w+)\)")
_ASSET_FOLDER = re.compile(rb"\]\(([^\s():]+)/(?:\d{3}|audio|video)-[0-9a-f]{8}\.\w+\)")
_BOOK = "book:"
_TEXT_SUFFIXES = (".md", ".html")
# What shows in a Markdown or HTML export whose options were not recorded, as in `![](标题.assets/001-3fa85f64.png)`.
_SIGNS = {
    "include_images": re.compile(rb"(?<!\\)!\[.*?[^\\]?\]\((?![^\s()]*/(?:audio|video)-[0-9a-f]{8}\.)|<img src="),
    "download_images": re.compile(rb"\.assets/\d{3}-[0-9a-f]{8}\."),
    "media": re.compile(rb"/(?:audio|video)-[0-9a-f]{8}\.\w+[)\"]"),
    "summary": re.compile(SUMMARY_LABEL.encode()),
}


class Ownership:
    def __init__(
        self,
        files: Files,
        exports: ExportStore,
        articles: ArticleStore,
        synced_note: Callable[[Path, str], Path | None],
    ) -> None:
        """`synced_note` gives an article's note in a folder that `sync` keeps, wherever it was moved."""
        self._files, self._exports, self._articles, self._synced_note = files, exports, articles, synced_note

    def default_path(self, opened: Opened, folder: Path, suffix: str) -> Path:
        """The file that the article already has in this folder, or else a name that is no other article's.

        A name is claimed by its assets folder, which all formats share. The folder may hold exports that this cache
        never saw, so a file's own `article_id` counts too.
        """
        article_id = opened.record.article_id
        if suffix == ".md" and opened.record.current and (note := self._synced_note(folder, article_id)):
            return note
        *paths, unique = (folder / f"{stem}{ASSETS}" for stem in default_stems(self._files, opened))
        free = [path for path in paths if self._stated_ids(path) <= {article_id}]
        if not opened.record.current:
            return [*free, unique][0].with_suffix(suffix)
        earlier = self._earlier(opened, folder, suffix, [*paths, unique])
        claimed = self._exports.claim(article_id, [earlier] if earlier else [*free, unique])
        return claimed.with_suffix(suffix)

    def contents(self, path: Path, owner: str) -> frozenset[str]:
        """The options with which this owner's export at that path was written, if there is one."""
        if (digest := self._files.digest(path)) is None:
            return frozenset()
        written = self._exports.written(path, digest)
        if written and written.contents is not None:
            return written.contents if written.owner == owner else frozenset()
        if path.suffix.lower() not in _TEXT_SUFFIXES or self._stated_id(path) != owner:
            return frozenset()
        text = self._files.head(path, _WHOLE_BYTES)
        return frozenset(name for name, sign in _SIGNS.items() if sign.search(text))

    def asset_folders(self, path: Path) -> set[str]:
        """Return the folders in which the Markdown at this path finds its pictures, audio and video."""
        text = self._files.head(path, _WHOLE_BYTES) if path.suffix.lower() == ".md" else b""
        return {unquote(folder.decode(errors="replace")) for folder in _ASSET_FOLDER.findall(text)}

    def pictures(self, path: Path, revision: str | None = None) -> set[str]:
        """The local pictures that the Markdown at this path links to. With a `revision`, only if it is of that one."""
        text = self._files.head(path, _WHOLE_BYTES) if path.suffix.lower() == ".md" else b""
        links = _LOCAL_LINK.findall(text) if revision is None or revision.encode() in text[:_HEAD_BYTES] else []
        return {unquote(link.decode(errors="replace")) for link in links}

    def book_owner(self, path: Path, title: str, article_ids: Sequence[str], options: frozenset[str]) -> Written:
        """Return the owner to record for a book. It may replace one with its title, or with only its own chapters."""
        name, digest = _BOOK + derive_id(title), self._files.digest(path)
        old = self._exports.written(path, digest) if digest else None
        held = old.contents if old and old.contents and old.owner.startswith(_BOOK) else {"no book"}
        is_same = name in held or all(each in article_ids or each.startswith(_BOOK) for each in held)
        return Written(
            old.owner if old and is_same else name, frozenset([name, *article_ids, *(_BOOK + each for each in options)])
        )

    def book_contents(self, path: Path) -> frozenset[str] | None:
        """Return the options of our book at that path, or None if another file is there."""
        if (digest := self._files.digest(path)) is None:
            return frozenset()
        old = self._exports.written(path, digest)
        is_book = old and old.owner.startswith(_BOOK)
        return frozenset(each.removeprefix(_BOOK) for each in old.contents or ()) if old and is_book else None

    def to_write(
        self, digests: dict[Path, str], written: Written, request: ExportRequest, force: bool
    ) -> tuple[set[Path], list[Path]]:
        """Return the files that differ from what is there, and those among them that hold someone else's work.

        The first of `digests` is the export itself; the rest are its assets.
        """
        present = {path: found for path, digest in digests.items() if (found := self._files.digest(path)) != digest}
        for path in present if not force else ():
            self.require_replaceable(path, next(iter(digests)), written, request)
        foreign = [path for path, found in present.items() if found and not self._exports.written(path, found)]
        # Recorded first: after a crash the file is the old one or the new one, and both are known as ours.
        self._exports.remember(written, digests)
        return set(present), [path for path in foreign if self._files.head(path, 1)]

    def require_replaceable(self, path: Path, target: Path, written: Written, request: ExportRequest) -> None:
        """Refuse unless the file is absent, or is this owner's and unedited. It is a part of the export `target`."""
        if (present := self._files.digest(path)) is None:
            return
        if (ours := self._exports.written(path, present)) is None:
            cause = tr("{path} exists, and was not written by this program or was edited since.", path=path)
            if path.suffix == ".md" and self._stated_id(path) == written.owner:
                cause = chain(cause, tr("Syncing its folder updates a note and keeps what you added to it."))
            raise self.refusal(cause, target, written.owner, request)
        if ours.owner != written.owner:
            cause = tr("{path} belongs to the export of another article or book.", path=path)
            raise self.refusal(cause, target, written.owner, request)

    def refusal(self, cause: str, target: Path, article_id: str, request: ExportRequest) -> FileExists:
        free = str(self._free_name(target))
        switches = {"include_images": request.include_images, "download_images": request.download_images}
        advice = tr("It was left as it is. Export to {path} instead.", path=free)
        recovery = next_call("export_article", article_id=article_id, path=free, **switches) | {"path": free}
        return FileExists(chain(cause, advice), recovery)

    def _earlier(self, opened: Opened, folder: Path, suffix: str, today: Sequence[Path]) -> Path | None:
        """The article's file under a name that it would not get today: its title, or our naming, has changed."""
        article_id = opened.record.article_id
        if any(self._stated_id(path.with_suffix(suffix)) == article_id for path in today):
            return None
        for stem in default_stems(self._files, opened, former=True):
            if self._stated_id(folder / f"{stem}{suffix}") == article_id:
                return folder / f"{stem}{ASSETS}"
        claimed = self._exports.names_in(folder, article_id) - {path.name.casefold() for path in today}
        for path in (folder / name for name in (self._files.names(folder) if claimed else ())):
            assets = path.with_suffix(ASSETS)
            if path.suffix == suffix and assets.name.casefold() in claimed and self._stated_ids(assets) <= {article_id}:
                return assets
        return None

    def _stated_ids(self, assets: Path) -> set[str]:
        return set(filter(None, (self._stated_id(assets.with_suffix(suffix)) for suffix in _TEXT_SUFFIXES)))

    def _stated_id(self, path: Path) -> str | None:
        stated = _STATED_ID.search(self._files.head(path, _HEAD_BYTES))
        return self._articles.resolve(stated[1].decode()) or stated[1].decode() if stated else None

    def _free_name(self, target: Path) -> Path:
        number, stem = 2, target.stem.encode()[:235].decode(errors="ignore")
        while True:
            path = target.with_stem(f"{stem} ({number})")
            if self._files.digest(path) is None and self._files.digest(path.with_suffix(ASSETS)) is None:
                return path
            number += 1
