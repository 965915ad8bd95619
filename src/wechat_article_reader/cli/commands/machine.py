"""The commands that describe this installation: `check` and `mcp-config`."""

import platform
from enum import StrEnum
from typing import Annotated

import typer

from ... import __version__
from ...core.domain.messages import chain, local, tr
from .. import options
from ..output import notice, say, say_json

_PACKAGES = ("httpx", "selectolax", "sqlmodel", "typer", "starlette", "fastmcp", "openai", "pillow")
_PLAIN = {None: tr("none"), True: tr("yes"), False: tr("no")}
_LABELS = {
    "version": tr("version"), "python": "python", "packages": tr("packages"), "settings_file": tr("settings file"),
    "user_settings_file": tr("user settings file"), "database": tr("database"), "articles": tr("articles"),
    "export_folder": tr("export folder"), "pdf_browser": tr("pdf browser"), "proxy": tr("proxy"),
    "summary_model": tr("summary model"), "summary_key_set": tr("summary key set"),
    "mcp_token_set": tr("mcp token set"), "leaves_this_machine": tr("leaves this machine"),
}  # fmt: skip


class Client(StrEnum):
    claude_code = "claude-code"
    claude_desktop = "claude-desktop"
    cursor = "cursor"
    codex = "codex"


def check(context: typer.Context, as_json: options.AsJson = False) -> None:
    """Show how this machine is set up. That includes where data lives and what can leave; it uses no network.

    \b
    Example:
      wechat-article-reader check
    """
    from importlib.metadata import version

    from rich.cells import cell_len

    from ...bootstrap import open_reader, pdf_browser, proxy_in_use
    from ...core.domain.errors import StorageError
    from ...core.domain.image_address import IMAGE_HOSTS
    from ...core.domain.link import HOST
    from ...settings import load_settings, settings_file, user_settings_file

    file = settings_file(context.obj)
    settings = load_settings(file)
    deepseek = settings.deepseek
    try:
        with open_reader(settings=settings) as reader:
            cached = reader.articles(limit=1).total
    except StorageError as error:
        raise StorageError(
            chain(error.message, tr("(The settings file is {path}.)", path=file or tr("none")))
        ) from None
    summaries = tr(
        "An article's text to {address}, when it is summarised (`fetch` does so unless --no-summary)",
        address=deepseek.base_url,
    )
    facts = {
        "version": __version__,
        "python": f"{platform.python_version()} on {platform.system()}",
        "packages": [f"{name} {version(name)}" for name in _PACKAGES],
        "settings_file": str(file) if file else None,
        "user_settings_file": str(user_settings_file()),
        "database": str(settings.database),
        "articles": cached,
        "export_folder": str(settings.export.default_output_dir.absolute()),
        "pdf_browser": pdf_browser(),
        "proxy": proxy_in_use(f"https://{HOST}/"),
        "summary_model": deepseek.model,
        "summary_key_set": bool(deepseek.api_key),
        "mcp_token_set": bool(settings.mcp.auth_token),
        "leaves_this_machine": [
            tr("An article's link to {host}, when it is fetched", host=HOST),
            tr("Image addresses to {hosts}, when images are downloaded", hosts=", ".join(sorted(IMAGE_HOSTS))),
            summaries if deepseek.api_key else tr("No article text: there is no key for summaries"),
        ],
    }
    if as_json:
        return say_json(facts)
    for name, value in facts.items():
        words = _PLAIN[value] if value is None or isinstance(value, bool) else value
        for index, line in enumerate(words if isinstance(words, list) else [words]):
            label = "" if index else local(_LABELS[name])
            say(label + " " * (21 - cell_len(label)) + local(str(line)))
    return None


def mcp_config(
    context: typer.Context,
    client: Annotated[Client, typer.Option(help="The client to configure.")] = Client.claude_desktop,
    tools: options.Tools = "lean",
    as_json: options.AsJson = False,
) -> None:
    """Print an MCP client's configuration for this server.

    \b
    Example:
      wechat-article-reader mcp-config --client claude-code
    """
    from ..client_config import configuration, server_entry, where_to_put

    entry, warnings = server_entry(client.value, context.obj, tools)
    say_json({"mcpServers": {"wechat-article-reader": entry}}) if as_json else say(configuration(client.value, entry))
    for line in (where_to_put(client.value), *warnings):
        notice(line)
