"""Options that several commands share, and the way from a command to its settings and Reader."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import wraps
from inspect import Signature, signature
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from ..core.domain.choices import Format, Look
from ..core.domain.messages import local, tr

if TYPE_CHECKING:
    from ..core.reader import Reader


ArticleName = Annotated[
    str, typer.Argument(metavar="ARTICLE", help="An id, a unique id prefix, a link or a saved page.")
]
Tools = Annotated[
    Literal["all", "lean"], typer.Option(help="lean has the eight tools that cost an agent least, and all has twelve.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
Refresh = Annotated[bool, typer.Option("--refresh", help="Fetch again although it is cached.")]
ExportAs = Annotated[Format | None, typer.Option("--export", help="Also write a file in this format.")]
Output = Annotated[
    str | None,
    typer.Option(
        "--output",
        "-o",
        metavar="PATH",
        help="A .md, .html, .docx, .epub, .pdf, .xlsx or .csv file, a folder, or - for stdout.",
    ),
]
Images = Annotated[bool, typer.Option("--images", help="Show the images. Otherwise only their captions remain.")]
LookOption = Annotated[
    Look | None, typer.Option("--look", help="styled keeps the author's colours, and original the whole layout.")
]
Media = Annotated[bool | None, typer.Option("--media/--no-media", help="Save the audio and video beside the file.")]
KeepOriginal = Annotated[bool, typer.Option("--keep-original", help="Also keep WeChat's whole answer, and the images.")]
Revision = Annotated[str | None, typer.Option(help="An earlier revision, from `history`.")]
Since = Annotated[
    str | None, typer.Option(metavar="DATE", help="Only those published from this day, month or year on.")
]
Until = Annotated[str | None, typer.Option(metavar="DATE", help="Only those published up to the end of it.")]
FromFile = Annotated[
    str | None, typer.Option("--from", metavar="FILE", help="A list, chat or CSV with links; - for stdin.")
]
Albums = Annotated[bool, typer.Option("--album", help="Take each article's whole album in its place.")]
Everything = Annotated[bool, typer.Option("--all", help="Take every cached article.")]
Filter = Annotated[str, typer.Option("--filter", metavar="WORDS", help="Words in the title, account or author.")]
Force = Annotated[bool, typer.Option("--force", help="Replace a file that you wrote or edited.")]


def opened_reader(context: typer.Context) -> AbstractContextManager["Reader"]:
    from ..bootstrap import open_reader

    return open_reader(env_file=context.obj)


def export_flags(
    images: Images = False,
    download_images: Annotated[
        bool, typer.Option("--download-images", help="Save the images beside the file. With --images it works offline.")
    ] = False,
    local_images: Annotated[
        bool, typer.Option("--local-images", help="The same as --images --download-images.")
    ] = False,
    embed_images: Annotated[
        bool, typer.Option("--embed-images", help="Make HTML one file that holds its images.")
    ] = False,
    no_images: Annotated[
        bool, typer.Option("--no-images", help="Leave the images out, also of a file that has them now.")
    ] = False,
    look: LookOption = None,
    media: Media = None,
    with_summary: Annotated[bool, typer.Option("--with-summary", help="Put the summary into the file.")] = False,
) -> dict[str, Any]:
    """Return the arguments of `ExportOptions.of`."""
    flags = {"include_images": images or local_images, "download_images": download_images or local_images}
    return flags | dict[str, Any](
        embed_images=embed_images, no_images=no_images, look=look, media=media, summary=with_summary or None
    )


def filter_flags(
    since: Since = None,
    until: Until = None,
    match: Annotated[
        str | None, typer.Option(metavar="WORDS", help="Only those with all these words in the title.")
    ] = None,
    items: Annotated[str | None, typer.Option(metavar="1-10,15", help="Only these positions of an album.")] = None,
) -> dict[str, Any]:
    return {"since": since, "until": until, "match": match, "items": items}


_GROUPS: dict[str, Callable[..., dict[str, Any]]] = {"export_flags": export_flags, "filter_flags": filter_flags}


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the options of each group that it names as a parameter. It gets the group's result there."""
    own = signature(command).parameters
    if not (groups := {name: signature(_GROUPS[name]).parameters for name in own if name in _GROUPS}):
        return command

    @wraps(command)
    def run(**given: Any) -> None:
        values = {name: _GROUPS[name](**{flag: given.pop(flag) for flag in flags}) for name, flags in groups.items()}
        command(**given, **values)

    flat = [
        each.replace(kind=each.KEYWORD_ONLY) for name in own for each in groups.get(name, {name: own[name]}).values()
    ]
    run.__signature__ = Signature(flat)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in flat}
    return run


def require_consistent(output: str | None, as_json: bool, with_summary: bool, no_summary: bool) -> None:
    if no_summary and with_summary:
        raise typer.BadParameter(local(tr("--with-summary contradicts --no-summary.")))
    if as_json and output == "-":
        raise typer.BadParameter(local(tr("--json and --output - cannot share stdout.")))
