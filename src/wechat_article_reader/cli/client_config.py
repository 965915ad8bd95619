"""What each MCP client needs in order to start the server. Clients pass on no variables, so they are written in."""

import json
import os
import re
import sys
from pathlib import Path
from typing import Any, NamedTuple

import platformdirs

from ..core.domain.messages import tr
from ..places import documents_folder
from ..settings import PREFIX, load_settings, settings_file
from .output import PROGRAM


class Client(NamedTuple):
    where: str
    max_result_bytes: int


# A result holds its content twice. Claude Code cuts at 25,000 tokens and Codex at 40 KB, which half of 64 KiB fits.
CLIENTS = {
    "claude-code": Client(tr("Put this into .mcp.json in your project."), 65_536),
    "claude-desktop": Client(
        tr("Put this into claude_desktop_config.json (Settings > Developer > Edit Config)."), 131_072
    ),
    "cursor": Client(tr("Put this into ~/.cursor/mcp.json."), 65_536),
    "codex": Client(tr("Put this into ~/.codex/config.toml."), 65_536),
}
_PASSED_ON = ("HTTPS_PROXY", "HTTP_PROXY", "ALL_PROXY", "NO_PROXY", "SSL_CERT_FILE")
_KEY = f"{PREFIX}DEEPSEEK__API_KEY"
_SECRETS = (_KEY, f"{PREFIX}MCP__AUTH_TOKEN")
# The `name:password@` of an address. A password may itself hold `@` or `/`, and a proxy may lack its `http://`.
_LOGIN = re.compile(r"^(\w+://)?.*@", re.DOTALL)


def server_entry(client: str, env_file: Path | None, tools: str = "lean") -> tuple[dict[str, Any], list[str]]:
    """The server's command and variables, and anything that the user must still do."""
    file = settings_file(env_file)
    settings = load_settings(file)
    present = {name.upper(): value for name, value in sorted(os.environ.items()) if value}
    env = {name: value for name, value in present.items() if name in _PASSED_ON or name.startswith(PREFIX)}
    for name in _SECRETS:
        env.pop(name, None)
    # People commit this file.
    logins = [name for name, value in env.items() if name.endswith(("_PROXY", "_URL")) and "@" in value]
    env |= {name: _LOGIN.sub(r"\1", env[name]) for name in logins}
    # The client starts the server in a folder of its own choice, so relative paths are settled now.
    env[f"{PREFIX}RUNTIME_DIR"] = str(settings.runtime_dir.absolute())
    env[f"{PREFIX}EXPORT__DEFAULT_OUTPUT_DIR"] = str(_lasting(settings.export.default_output_dir.absolute()))
    env[f"{PREFIX}MCP__MAX_RESULT_BYTES"] = str(min(CLIENTS[client].max_result_bytes, settings.mcp.max_result_bytes))
    if "SSL_CERT_FILE" in env:
        env["SSL_CERT_FILE"] = str(Path(env["SSL_CERT_FILE"]).absolute())
    # The package is its own command. For Python, -P keeps that folder off the import path.
    program = [] if _is_package() else ["-P", "-m", "wechat_article_reader"]
    arguments = [*program, *(["--env-file", str(file)] if file else []), "mcp-server"]
    warnings: list[str] = [
        tr(
            "The name and password in {name} were not printed. Add them only to a file that you do not share.",
            name=name,
        )
        for name in logins
    ]
    if _KEY in present:
        warnings.append(tr("{name} was not printed. For summaries, put it into the settings file.", name=_KEY))
    return {"command": sys.executable, "args": [*arguments, "--tools", tools], "env": env}, warnings


def where_to_put(client: str) -> str:
    """Return the sentence that names the client's configuration file."""
    file = _claude_desktop_file() if client == "claude-desktop" else None
    return tr("Put this into {path}", path=file) if file else CLIENTS[client].where


def configuration(client: str, entry: dict[str, Any]) -> str:
    if client != "codex":
        return json.dumps({"mcpServers": {PROGRAM: entry}}, indent=2)
    # JSON's strings and arrays are TOML's too.
    values = {name: json.dumps(value, ensure_ascii=False) for name, value in (entry | entry["env"]).items()}
    lines = [f"[mcp_servers.{PROGRAM}]", f"command = {values['command']}", f"args = {values['args']}"]
    lines += ["tool_timeout_sec = 300", "", f"[mcp_servers.{PROGRAM}.env]"]
    text = "\n".join(lines + [f"{name} = {values[name]}" for name in entry["env"]])
    return "".join(char if char.isascii() else f"\\U{ord(char):08x}" for char in text)  # the same in any encoding


def _claude_desktop_file() -> Path | None:
    """Return the file that exists. The Microsoft Store's edition has its own, and then ignores the usual one."""
    name, files = "Claude/claude_desktop_config.json", []
    if local := os.environ.get("LOCALAPPDATA"):
        files += sorted(Path(local).glob(f"Packages/*Claude*/LocalCache/Roaming/{name}"))
    files.append(Path(os.environ.get("APPDATA") or platformdirs.user_config_dir(), name))
    return next(filter(Path.is_file, files), None)


def _is_package() -> bool:
    return getattr(sys, "frozen", False)


def _lasting(folder: Path) -> Path:
    """Return the folder, or one in Documents if it lies in the package's folder, which an upgrade replaces."""
    if _is_package() and folder.is_relative_to(Path(sys.executable).parent):
        return documents_folder() / folder.relative_to(Path(sys.executable).parent)
    return folder
