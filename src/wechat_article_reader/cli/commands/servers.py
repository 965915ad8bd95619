"""The commands that start the other two fronts: `web` and `mcp-server`."""

import os
import socket
from contextlib import suppress
from enum import StrEnum
from typing import Annotated

import typer

from ...core.domain.errors import InvalidArgument, InvalidSettings
from ...core.domain.messages import tr
from .. import options
from ..output import notice

Port = Annotated[int, typer.Option(min=0, max=65_535, help="The port to listen on.")]
_LOOPBACK = ("127.0.0.1", "localhost", "::1")
_SPARE_PORTS = (18_000, 28_000, 0)  # fixed ones first, since the bookmarklet holds the page's address


class Transport(StrEnum):
    stdio = "stdio"
    http = "http"


def web(
    context: typer.Context,
    port: Port = 8000,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Do not open the browser.")] = False,
) -> None:
    """Serve the local web page, to this machine only.

    \b
    Example:
      wechat-article-reader web --port 8080
    """
    import webbrowser

    from ..running_page import RunningPage

    source = context.get_parameter_source("port")
    any_port = source is not None and source.name == "DEFAULT"
    with options.opened_reader(context) as reader, (page := RunningPage(reader.runtime_dir)).claim() as running:
        if running and (any_port or running == port):
            notice(tr("The page is already running at {address}", address=_page_address(running)))
            if not no_browser:
                webbrowser.open(_page_address(running))
            return
        with _listen_on_first_free(port, *(_SPARE_PORTS if any_port else ())) as listener:
            page.record(port := listener.getsockname()[1])
            from ...web.app import serve

            notice(tr("Serving on {address} (Ctrl-C stops it)", address=_page_address(port)))
            serve(reader, listener, None if no_browser else _page_address(port), context.obj)


def mcp_server(
    context: typer.Context,
    transport: Annotated[Transport, typer.Option(help="http serves Streamable HTTP at /mcp.")] = Transport.stdio,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Port = 8001,
    allow_remote: Annotated[
        bool, typer.Option("--allow-remote", help="Allow an address other than loopback. Needs MCP__AUTH_TOKEN.")
    ] = False,
    tools: options.Tools = "all",
) -> None:
    """Serve the MCP tools. `mcp-config` prints what a client needs to start this.

    \b
    Examples:
      wechat-article-reader mcp-server
      wechat-article-reader mcp-server --transport http --port 8001
    """
    from ...bootstrap import open_reader
    from ...settings import PREFIX, load_settings, settings_file

    # Clients start the server in strangers' folders, whose .env could send the key elsewhere.
    settings = load_settings(settings_file(context.obj, trust_working_folder=False))
    token = settings.mcp.auth_token.get_secret_value()
    if transport is Transport.http:
        if host not in _LOOPBACK and not allow_remote:
            raise InvalidSettings(
                tr(
                    "{host} is not loopback. Serving it needs --allow-remote and {name}.",
                    host=host,
                    name=f"{PREFIX}MCP__AUTH_TOKEN",
                )
            )
        if allow_remote and not token:
            raise InvalidSettings(tr("--allow-remote needs a token. Set {name}.", name=f"{PREFIX}MCP__AUTH_TOKEN"))
    with open_reader(settings=settings) as reader:
        from ...mcp.server import serve_http, serve_stdio

        budget, lean = settings.mcp.max_result_bytes, tools == "lean"
        if transport is Transport.stdio:
            return serve_stdio(reader, budget, lean=lean)
        with _listen(host, port) as listener:
            address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/mcp"
            notice(tr("Serving MCP on {address}", address=address))
            return serve_http(reader, budget, listener, token, remote=allow_remote, lean=lean)


def _page_address(port: int) -> str:
    return f"http://127.0.0.1:{port}/"


def _listen_on_first_free(*ports: int) -> socket.socket:
    for port in ports[:-1]:
        with suppress(InvalidArgument):
            return _listen("127.0.0.1", port)
    return _listen("127.0.0.1", ports[-1])


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error
        raise InvalidArgument(
            tr(
                "Port {port} on {host} is busy or not allowed ({cause}). Choose another with --port.",
                port=port,
                host=host,
                cause=cause,
            )
        ) from None
