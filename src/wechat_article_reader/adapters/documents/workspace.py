"""What the documents of one run share: a temporary folder for scaled pictures and printed pages, and a browser."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ...core.domain.errors import ExportFailed
from ...core.domain.file_format import FileFormat
from ...core.domain.messages import tr
from .browser import Browser
from .page_images import PageImages


class Workspace:
    def __init__(self, root: Path, closers: ExitStack) -> None:
        self._root, self._closers = root, closers
        self.folder = root / "document"
        """For the files of the document that is being made."""
        self.clear()

    @cached_property
    def browser(self) -> Browser:
        return self._closers.enter_context(closing(Browser(self._root)))

    def clear(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir(exist_ok=True)
        self.images = PageImages(self.folder)


@contextmanager
def started(file_format: FileFormat) -> Iterator[FileFormat]:
    """Yield the format with a workspace bound to its functions. Its files are deleted after each document."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as root, ExitStack() as closers:
        workspace = Workspace(Path(root), closers)

        def writing(write: Callable[..., None]) -> Callable[..., None]:
            def bound(*arguments: Any) -> None:
                try:
                    write(*arguments, workspace)
                finally:
                    workspace.clear()

            return bound

        def preparing(prepare: Callable[..., object]) -> Callable[..., object]:
            def bound(*arguments: Any) -> object:
                try:
                    return prepare(*arguments, workspace)
                except OSError as error:
                    message = tr(
                        "The temporary folder {path} cannot be written: {cause}.", path=root, cause=error.strerror
                    )
                    raise ExportFailed(message) from error

            return bound

        if file_format.prepare_chapter:  # it prints, so the browser starts now, while the first article is fetched
            _ = workspace.browser
        yield replace(
            file_format,
            write=file_format.write and writing(file_format.write),
            write_book=file_format.write_book and writing(file_format.write_book),
            prepare_picture=preparing(lambda file, _: workspace.images.parts(file)),
            prepare_chapter=file_format.prepare_chapter and preparing(file_format.prepare_chapter),
        )
