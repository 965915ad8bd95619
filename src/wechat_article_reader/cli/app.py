"""The program and its list of commands."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from .. import __version__
from . import cache, exporting, fetching, machine, reading, servers
from .output import PROGRAM, reporting_errors

__all__ = ["PROGRAM", "app"]

# Plain help: drawing it with rich would double the start-up time.
app = typer.Typer(
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,  # they would print local variables, such as a key
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
)


def _version(asked: bool) -> None:
    if asked:
        print(PROGRAM, __version__)
        raise typer.Exit


@app.callback()
def _program(
    context: typer.Context,
    env_file: Annotated[Path | None, typer.Option(help="Read settings from this file instead of .env.")] = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Read WeChat official-account articles as Markdown.

    \b
    Examples:
      wechat-article-reader fetch "https://mp.weixin.qq.com/s/..." --export markdown --images
      wechat-article-reader read "https://mp.weixin.qq.com/s/..."
      wechat-article-reader web
    """
    context.obj = env_file


_COMMANDS: dict[str, Callable[..., None]] = {
    "fetch": fetching.fetch,
    "batch": fetching.batch,
    "read": reading.read,
    "info": reading.info,
    "diff": reading.diff,
    "export": exporting.export,
    "summarize": reading.summarize,
    "list": cache.list_articles,
    "delete": cache.delete,
    "report": cache.report,
    "check": machine.check,
    "web": servers.web,
    "mcp-server": servers.mcp_server,
    "mcp-config": machine.mcp_config,
}
for name, command in _COMMANDS.items():
    app.command(name)(reporting_errors(command))
