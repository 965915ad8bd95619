"""Options that several commands share, and the way from a command to its settings and Reader."""

from __future__ import annotations

from contextlib import AbstractContextManager
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from ..core.reader import Reader


class FileFormat(StrEnum):
    markdown = "markdown"
    html = "html"


ArticleName = Annotated[
    str, typer.Argument(metavar="ARTICLE", help="An id, a unique id prefix, a link or a saved page.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
Refresh = Annotated[bool, typer.Option("--refresh", help="Fetch again although it is cached.")]
ExportAs = Annotated[FileFormat | None, typer.Option("--export", help="Also write a file in this format.")]
Output = Annotated[
    str | None, typer.Option("--output", "-o", metavar="PATH", help="A .md or .html file, a folder, or - for stdout.")
]
Images = Annotated[bool, typer.Option("--images", help="Show the images. Otherwise only their captions remain.")]
DownloadImages = Annotated[
    bool, typer.Option("--download-images", help="Save the images beside the file. With --images it works offline.")
]
Force = Annotated[bool, typer.Option("--force", help="Replace a file that you wrote or edited.")]
WithSummary = Annotated[bool, typer.Option("--with-summary", help="Put the summary into the file.")]


def opened_reader(context: typer.Context) -> AbstractContextManager[Reader]:
    from ..bootstrap import open_reader

    return open_reader(env_file=context.obj)
