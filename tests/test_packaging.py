"""What the package for users without Python relies on. `packaging/windows` tests the package itself."""

import io
import re
import runpy
import socket
import sys
import tomllib
import webbrowser
from pathlib import Path

import pytest

from tests.support.running import PREFIX, ROOT, run, run_json
from wechat_article_reader.cli import client_config, double_click
from wechat_article_reader.cli.commands import servers
from wechat_article_reader.web import app

SOURCE = ROOT / "src/wechat_article_reader"
CONTENTS = runpy.run_path(str(ROOT / "packaging/contents.py"))


def test_uv_installs_again_when_any_kind_of_data_file_changes():
    keys = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["uv"]["cache-keys"]
    watched = re.search(r"src/\*\*/\*\.\{(.*?)\}", str(keys))[1].split(",")
    kinds = {file.suffix[1:] for file in CONTENTS["data_files"](SOURCE) if not file.name.startswith(".")}
    assert {"xml"} <= kinds - {"po", "typed"} <= set(watched)


def test_modules_that_are_loaded_by_name_are_listed():
    late = {"wechat_article_reader.adapters.documents.word", "wechat_article_reader.errors"}
    assert late <= set(CONTENTS["modules"](SOURCE))


def test_what_runs_is_bundled_and_what_only_tests_need_is_not():
    names = {each.name.lower() for each in CONTENTS["distributions"]()}
    assert {"wechat-article-reader", "pillow", "mcp", "certifi"} <= names
    assert not {"python-docx", "pytest"} & names


@pytest.fixture
def while_serving(monkeypatch):
    """Run `web`, and call a function with its port in place of serving. Return what it gave."""

    def start(action, *arguments):
        results = []
        monkeypatch.setattr(app, "serve", lambda _, listener, *__: results.append(action(listener.getsockname()[1])))
        run("web", *arguments)
        return results[0]

    return start


def test_a_second_start_opens_the_running_page(while_serving, monkeypatch):
    opened = []
    monkeypatch.setattr(webbrowser, "open", opened.append)

    def start_again(port):
        run("web")
        run("web", "--port", port)
        assert f"already running at http://127.0.0.1:{port}/" in run("web", "--no-browser").stderr
        return port

    for _ in range(2):  # the port of a page that has ended is not used
        port = while_serving(start_again, "--port", 0)
        assert opened == [f"http://127.0.0.1:{port}/"] * 2
        opened.clear()


def test_another_port_that_is_asked_for_gets_its_own_server(while_serving):
    first, second = while_serving(lambda port: (port, while_serving(int, "--port", 0)), "--port", 0)
    assert first != second


def test_a_spare_port_is_taken_when_another_program_has_the_usual_one(while_serving, monkeypatch):
    listen, asked = servers._listen, []
    with socket.create_server(("127.0.0.1", 0)) as other:
        busy = other.getsockname()[1]
        monkeypatch.setattr(
            servers, "_listen", lambda host, port: asked.append(port) or listen(host, busy * (port == 8000))
        )
        assert while_serving(int) != busy
    assert asked == [8000, 18000]


def test_a_double_click_that_fails_shows_why_until_enter_is_pressed(monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", typed := io.StringIO("\nmore"))
    assert double_click.start_in_background([sys.executable, "-c", "raise SystemExit('磁盘满了')"]) == 1
    assert re.search(r"磁盘满了\s+.*Press Enter", capsys.readouterr().err)
    assert typed.read() == "more"


def test_the_packages_mcp_command_is_itself_and_saves_outside_its_folder(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(sys, "executable", program := str(tmp_path / "wechat-article-reader.exe"))
    monkeypatch.setattr(client_config, "documents_folder", lambda: tmp_path.parent / "文档")
    (entry,) = run_json("mcp-config")["mcpServers"].values()
    assert (entry["command"], entry["args"][0]) == (program, "mcp-server")
    assert entry["env"][f"{PREFIX}EXPORT__DEFAULT_OUTPUT_DIR"] == str(tmp_path.parent / "文档/output")


def test_mcp_config_names_the_file_that_claude_desktop_has(monkeypatch, tmp_path):
    monkeypatch.setenv("APPDATA", str(tmp_path / "Roaming"))
    monkeypatch.setenv("LOCALAPPDATA", str(tmp_path / "Local"))
    assert "Edit Config" in run("mcp-config").stderr
    for folder in ("Roaming", "Local/Packages/Claude_abc123/LocalCache/Roaming"):
        (file := Path(tmp_path, folder, "Claude/claude_desktop_config.json")).parent.mkdir(parents=True)
        file.touch()
        assert str(file) in run("mcp-config").stderr
    assert "Claude" not in run("mcp-config", "--client", "cursor").stderr
