"""Write an export to disk without ever replacing what the user wrote."""

import re
from pathlib import Path
from typing import Literal

from ..domain.errors import FileExists, InvalidArgument, PathNotAllowed, next_call
from ..domain.port_values import Progress
from ..domain.results import Export, Format
from ..domain.text import CONTROL, quoted
from ..images.caching import download_all
from ..ports import Outside
from ..read.library import Opened
from .bundle import SUFFIXES, Options, build, default_stems, part

Caller = Literal["user", "agent", "remote"]
"""A user's folders are made as needed. An agent's must exist, and its relative paths stay in the export folder.
A remote agent stays there altogether."""

MAX_PATH_CHARS = 4_000
_STATED_ID = re.compile(rb"article_id\W+(?:content\W+)?([0-9a-f-]{36})")


def format_for(path: str | Path | None, asked: Format | None) -> Format:
    named = _named_format(Path(path or ""))
    if named and asked and named != asked:
        raise InvalidArgument(f"The format is {asked}, but the file's name ends in {SUFFIXES[named]}. Change either.")
    return named or asked or "markdown"


class Exporter:
    def __init__(self, outside: Outside, folder: Path) -> None:
        self._outside, self._folder = outside, folder

    def export(
        self, opened: Opened, path: str | Path | None, options: Options, caller: Caller, force: bool, progress: Progress
    ) -> Export:
        outside, record = self._outside, opened.record
        if len(str(path)) > MAX_PATH_CHARS or CONTROL.search(str(path)):
            raise InvalidArgument(f"{quoted(str(path))} is too long for a path, or has control characters.")
        given = self._folder if path is None else Path(path)
        if given.parts[:1] == ("~",):  # joined to the export folder, this would make a folder of that name
            given = outside.files.resolve(given)
        confined = caller == "remote" or (caller == "agent" and not given.is_absolute())
        target = self._allowed(given if caller == "user" else self._folder / given, confined)
        if not _named_format(given):
            if (
                caller != "user"
                and not outside.files.is_folder(target)
                and target != outside.files.resolve(self._folder)
            ):
                raise InvalidArgument(f"{quoted(str(path))} is no existing folder. Give one, or a path ending in .md.")
            target = self._allowed(self._default_assets(opened, target).with_suffix(SUFFIXES[options.format]), confined)
        images = opened.content.projection.images if options.download_images else []
        bundle = build(
            outside, opened, target.stem, options, download_all(outside, record.article_id, images, progress)
        )
        # The file itself goes last, so that it never links to assets that are not there yet.
        parts = {self._allowed(target.parent / each.name, confined): each for each in bundle.assets}
        parts[target] = part(target.name, bundle.data)
        changed = {}
        for file, each in reversed(parts.items()):
            if (present := outside.files.digest(file)) != each.digest:
                if present is not None and not force and not outside.exports.wrote(file, present):
                    raise self._refusal(file, target, record.article_id, options)
                changed[file] = each
        progress(len(images), len(images), "Writing the export")
        # Recorded first: after a crash the file is the old one or the new one, and both are known as ours.
        outside.exports.remember(record.article_id, {file: each.digest for file, each in parts.items()})
        for file, each in reversed(changed.items()):
            outside.files.write(file, each.load())
        return Export(
            **opened.identity(*bundle.notes),
            path=str(target),
            bytes=len(bundle.data),
            images_saved=bundle.saved,
            images_failed=bundle.failed,
        )

    def _allowed(self, path: Path, confined: bool) -> Path:
        resolved = self._outside.files.resolve(path)
        if confined and not resolved.is_relative_to(self._outside.files.resolve(self._folder)):
            raise PathNotAllowed("The path leads out of the export folder. Give a relative one, such as article.md.")
        return resolved

    def _default_assets(self, opened: Opened, folder: Path) -> Path:
        """A name is claimed by its assets folder, which all formats share.

        The folder may hold exports that this cache never saw, so a file's own `article_id` counts too.
        """
        article_id = opened.record.article_id
        *paths, unique = (folder / f"{stem}.assets" for stem in default_stems(self._outside, opened))

        def is_anothers(path: Path) -> bool:
            stated = (_STATED_ID.search(self._outside.files.head(path.with_suffix(end))) for end in SUFFIXES.values())
            return any(each and self._outside.articles.resolve(each[1].decode()) != article_id for each in stated)

        return self._outside.exports.claim(article_id, [*(path for path in paths if not is_anothers(path)), unique])

    def _refusal(self, file: Path, target: Path, article_id: str, options: Options) -> FileExists:
        free = str(self._free_name(target))
        switches = {"include_images": options.include_images, "download_images": options.download_images}
        return FileExists(
            f"{file} exists, and was not written by this program or was edited since. It was left as it is. "
            f"Export to {free} instead, or replace it with the CLI's --force.",
            next_call("export_article", article_id=article_id, path=free, **switches) | {"path": free},
        )

    def _free_name(self, target: Path) -> Path:
        number, files = 2, self._outside.files
        stem = target.stem.encode()[:235].decode(errors="ignore")
        while True:
            path = target.with_stem(f"{stem} ({number})")
            if files.digest(path) is None and files.digest(path.with_suffix(".assets")) is None:
                return path
            number += 1


def _named_format(path: Path) -> Format | None:
    return next((name for name, suffix in SUFFIXES.items() if path.suffix.lower() == suffix), None)
