"""The program and its list of commands."""

import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated

import typer

from .. import __version__, startup
from ..core.domain.messages import LANGUAGE, tr
from .commands import album, cache, export, fetch, find, history, machine, read, servers, sync
from .language import chosen_language, in_our_words, translate_help
from .options import with_groups
from .output import PROGRAM, notice, prepare_streams, reporting_errors

# These end within seconds, so they need not collect garbage.
_SHORT_COMMANDS = frozenset({"fetch", "history", "read", "find", "info", "diff", "list", "delete", "check"})


def _version(asked: bool) -> None:
    if asked:
        print(PROGRAM, __version__)
        raise typer.Exit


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
      wechat-article-reader fetch "https://mp.weixin.qq.com/s/..." --output notes --local-images
      wechat-article-reader read "https://mp.weixin.qq.com/s/..."
      wechat-article-reader web
    """
    context.obj = env_file
    if context.invoked_subcommand not in _SHORT_COMMANDS:
        startup.resume_collector()


_COMMANDS: dict[str, Callable[..., None]] = {
    "fetch": fetch.fetch,
    "batch": fetch.batch,
    "sync": sync.sync,
    "album": album.album,
    "read": read.read,
    "find": find.find,
    "info": read.info,
    "history": history.history,
    "diff": history.diff,
    "record": history.record,
    "verify": history.verify,
    "export": export.export,
    "summarize": read.summarize,
    "list": cache.list_articles,
    "delete": cache.delete,
    "report": cache.report,
    "check": machine.check,
    "web": servers.web,
    "mcp-server": servers.mcp_server,
    "mcp-config": machine.mcp_config,
}


def build_app(names: Iterable[str] = _COMMANDS) -> typer.Typer:
    app = typer.Typer(
        no_args_is_help=True,
        rich_markup_mode=None,  # drawing the help with rich would double the start-up time
        pretty_exceptions_enable=False,  # they would print local variables, such as a key
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
    )
    app.callback()(_program)
    for name in names:
        app.command(name)(reporting_errors(with_groups(_COMMANDS[name])))
    return app


def run(arguments: list[str]) -> None:
    prepare_streams()
    option, rest = _settings_file_apart(arguments)
    LANGUAGE.set(chosen_language(option[-1].removeprefix("--env-file=") if option else None))
    given = option + rest if option else None  # given none, Typer also expands `*.html` on Windows
    app = build_app(rest[:1] if rest and rest[0] in _COMMANDS else _COMMANDS)  # the options of all take time to build
    if LANGUAGE.get() == "en":
        return app(args=given, prog_name=PROGRAM)  # type: ignore[no-any-return]
    translate_help(program := typer.main.get_command(app))
    try:
        sys.exit(program.main(args=given, prog_name=PROGRAM, standalone_mode=False))
    except typer.TyperException as error:
        notice(in_our_words(error.format_message()))
        if arguments:
            notice(tr("Add --help to see what the command takes."))
        sys.exit(error.exit_code)


def _settings_file_apart(arguments: list[str]) -> tuple[list[str], list[str]]:
    """`--env-file` belongs to the program, but people put options after the command."""
    for index, argument in enumerate(arguments):
        end = index + (1 if "=" in argument else 2)
        if argument.partition("=")[0] == "--env-file" and end <= len(arguments):
            return arguments[index:end], arguments[:index] + arguments[end:]
    return [], arguments
