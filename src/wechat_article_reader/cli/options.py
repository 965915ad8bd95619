"""Options that several commands share, and the way from a command to its settings and Reader."""

from __future__ import annotations

from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from ..core.domain.messages import local, tr
from ..core.domain.results import Format

if TYPE_CHECKING:
    from ..core.export.options import ExportOptions
    from ..core.reader import Reader


ArticleName = Annotated[
    str, typer.Argument(metavar="ARTICLE", help="An id, a unique id prefix, a link or a saved page.")
]
Tools = Annotated[
    Literal["all", "lean"], typer.Option(help="lean has the six tools that cost an agent least, and all has ten.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
Refresh = Annotated[bool, typer.Option("--refresh", help="Fetch again although it is cached.")]
ExportAs = Annotated[Format | None, typer.Option("--export", help="Also write a file in this format.")]
Output = Annotated[
    str | None,
    typer.Option(
        "--output", "-o", metavar="PATH", help="A .md, .html, .docx, .epub or .pdf file, a folder, or - for stdout."
    ),
]
Images = Annotated[bool, typer.Option("--images", help="Show the images. Otherwise only their captions remain.")]
DownloadImages = Annotated[
    bool, typer.Option("--download-images", help="Save the images beside the file. With --images it works offline.")
]
LocalImages = Annotated[bool, typer.Option("--local-images", help="The same as --images --download-images.")]
EmbedImages = Annotated[bool, typer.Option("--embed-images", help="Make HTML one file that holds its images.")]
NoImages = Annotated[bool, typer.Option("--no-images", help="Leave the images out, also of a file that has them now.")]
FromFile = Annotated[
    str | None, typer.Option("--from", metavar="FILE", help="A list, chat or CSV with links; - for stdin.")
]
Albums = Annotated[bool, typer.Option("--album", help="Take each article's whole album in its place.")]
Everything = Annotated[bool, typer.Option("--all", help="Take every cached article.")]
Filter = Annotated[str, typer.Option("--filter", metavar="WORDS", help="Words in the title, account or author.")]
Force = Annotated[bool, typer.Option("--force", help="Replace a file that you wrote or edited.")]
WithSummary = Annotated[bool, typer.Option("--with-summary", help="Put the summary into the file.")]


def opened_reader(context: typer.Context) -> AbstractContextManager[Reader]:
    from ..bootstrap import open_reader

    return open_reader(env_file=context.obj)


def export_options(images: bool, download: bool, local: bool, embed: bool, none: bool, **others: Any) -> ExportOptions:
    from ..core.export.options import ExportOptions

    return ExportOptions.of(images or local, download or local, embed, none, **others)


def require_consistent(output: str | None, as_json: bool, with_summary: bool, no_summary: bool) -> None:
    if no_summary and with_summary:
        raise typer.BadParameter(local(tr("--with-summary contradicts --no-summary.")))
    if as_json and output == "-":
        raise typer.BadParameter(local(tr("--json and --output - cannot share stdout.")))
