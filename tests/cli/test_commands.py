import json
import os
import re
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from tests.support import pages
from tests.support.pages import LINK, PROSE, article, chapters, img
from tests.support.running import COMMAND, PREFIX, run, run_json, saved
from wechat_article_reader import __version__


def test_a_link_becomes_a_file_and_a_second_run_makes_no_request(wechat):
    wechat.serve(LINK, article(PROSE + img("a")))
    for _ in range(2):
        done = run("fetch", LINK, "--export", "markdown")
        assert PROSE in Path("output/2025-10-09 示例标题.md").read_text(encoding="utf-8")
        assert (len(wechat.tunnels), len(wechat.requests)) == (1, 1)
    assert "--images" in done.stderr
    name = run_json("list")["items"][0]["article_id"]
    run("fetch", name[:8], "--refresh")
    assert len(wechat.requests) == 2


def test_read_prints_plain_markdown_and_a_next_command_that_works():
    command, shown = (
        ["read", saved(article("<h2>$(x) 节</h2>" + chapters(1, 40).replace("h2", "h3"))), "--section", "$(x)"],
        "",
    )
    command += ["--max-chars", 1000]
    while command:
        done = run(*command)
        shown += done.stdout
        command = shlex.split(done.stderr.partition("Next page: ")[2])[1:]
        assert "$" not in "".join(command)
    assert shown.startswith("# 示例标题\n")
    assert [shown.count(f"段落0之{n}。") for n in range(40)] == [1] * 40


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_on_a_terminal_read_is_rendered_whole_and_batch_shows_a_bar():
    import pty

    def on_terminal(*arguments):
        reading, writing = pty.openpty()
        with subprocess.Popen(
            [COMMAND, *arguments], stdout=writing, stderr=writing, env=os.environ | {"TERM": "xterm"}
        ):
            os.close(writing)
            chunks = []
            try:
                while chunk := os.read(reading, 4096):
                    chunks.append(chunk)
            except OSError:  # how Linux says that the other end has closed
                pass
        os.close(reading)
        return b"".join(chunks).decode()

    table = "<table><tr><td colspan=2>合并</td></tr><tr><td>甲</td><td>乙</td></tr></table>"
    page = saved(article(f"<p>前<b>粗</b>中<b>注意：</b>后\x1b]0;x\x07&#27;[2J</p>{table}", title="标\x1b[2J题"))
    shown = on_terminal("read", page)
    assert all(words in shown for words in ("\x1b[1m粗\x1b[0m", "\x1b[1m注意\x1b[0m：", "合并", "甲 | 乙"))
    assert not any(words in shown for words in ("**", "\x1b[2J", "\x1b]0", "\x07"))
    assert "/1" in on_terminal("batch", page)
    for command in ("info", "batch"):
        assert json.loads(re.search(r"\{.*\}", on_terminal(command, page, "--json"))[0])["account"] == "示例号"


def test_output_survives_a_gbk_console(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "gbk")
    page = saved(article("正文😀", title="标题😀"))
    assert "正文&#128512;" in run("read", page, encoding="gbk").stdout
    assert run_json("info", page, encoding="gbk")["title"] == "标题😀"
    assert "标题" in run("list", encoding="gbk").stdout


def test_an_error_is_a_code_and_a_message():
    assert run("fetch", "https://example.com/a.html", status=1).stderr.startswith("invalid_url: ")
    assert run("fetch", "missing.html", status=1).stderr.startswith("invalid_file: ")
    error = run_json("fetch", saved(pages.DELETED), status=1)["error"]
    assert (error["code"], set(error)) == ("article_deleted", {"code", "message", "recovery"})
    run("fetch", status=2)


def test_info_export_and_delete_work_on_an_id_prefix():
    first = run_json("fetch", f'"{saved(article(chapters(2, images=1)))}"')
    name = first["article_id"][:6]
    run("fetch", Path(saved(article("改过了"))).absolute().as_uri())
    assert first["revision"] in run("info", name).stdout
    assert "## 第1节的标题" in run("export", name, "--revision", first["revision"], "--output", "-").stdout
    assert Path(run_json("export", name, "--format", "html", "--output", "new/folder")["path"]).suffix == ".html"
    run("delete", name, status=1)
    assert run_json("delete", name, "--dry-run")["revisions"] == 2
    run("delete", name, input="y\n")
    assert run_json("list") | {"source_trust": None} == {"items": [], "total": 0, "undated": 0, "source_trust": None}
    assert "n/a" in run("report").stdout


def test_the_module_the_version_help_and_completion():
    module = subprocess.run(
        [sys.executable, "-m", "wechat_article_reader", "--version"], capture_output=True, text=True
    )
    assert module.stdout == run("--version").stdout == f"wechat-article-reader {__version__}\n"
    assert "Examples:" in run("fetch", "--help").stdout
    asked = {
        "_WECHAT_ARTICLE_READER_COMPLETE": "complete_bash",
        "COMP_WORDS": "wechat-article-reader fe",
        "COMP_CWORD": "1",
    }
    assert run(env=os.environ | asked).stdout.split() == ["fetch"]


def test_settings_come_from_the_environment_and_then_from_one_file(configure):
    def model(*arguments):
        return run_json("check", *arguments)["summary_model"]

    line = f"{PREFIX}DEEPSEEK__MODEL"
    Path(".env").write_text(f"\ufeff{line} = here\r\nOTHER=1\r\n", encoding="utf-8")
    Path("named.env").write_text(f"{line}=named")
    assert (model(), model("--env-file", "named.env")) == ("here", "named")
    configure(DEEPSEEK__MODEL="variable")
    assert model() == "variable"
    configure(SCRAPER__TIMEOUT="soon", DEEPSEEK__API_KEY="密钥secret")
    message = run("check", status=1).stderr
    assert message.startswith(f"invalid_settings: {PREFIX}SCRAPER__TIMEOUT")
    assert "secret" not in message


def test_the_next_command_names_the_same_settings_file(monkeypatch):
    monkeypatch.delenv(f"{PREFIX}RUNTIME_DIR")
    Path("my settings.env").write_text(f"{PREFIX}RUNTIME_DIR=elsewhere")
    first = run("read", saved(article(chapters(9))), "--max-chars", 1000, "--env-file", "my settings.env")
    following = shlex.split(first.stderr.partition("Next page: ")[2])[1:]
    assert following[-2:] == ["--env-file", "my settings.env"]
    assert "段落8之0" in run(*following).stdout


def test_a_mistyped_path_is_named():
    assert run("batch", "--from", "~nobody-here/a.txt", status=1).stderr.startswith("invalid_file: ")
    assert run("check", "--env-file", "~nobody-here/a", status=1).stderr.startswith("invalid_settings: ")
    line = f"{PREFIX}EXPORT__DEFAULT_OUTPUT_DIR"
    Path(".env").write_text(rf'{line}="D:\notes"')
    assert "leave the quotes out" in run("check", status=1).stderr
    Path(".env").write_text(rf"{line}=D:\notes")
    assert run_json("check")["export_folder"].endswith(r"D:\notes")


@pytest.mark.skipif(sys.platform != "linux", reason="file names are Unicode elsewhere")
def test_a_name_that_the_locale_cannot_write_is_named():
    plain = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert run("export", saved(article()), env=plain, status=1).stderr.startswith("export_failed: ")
    run("export", "page.html", "--output", "a.md", env=plain)


@pytest.mark.parametrize("client", ["claude-code", "claude-desktop", "cursor", "codex"])
def test_mcp_config_is_absolute_and_passes_on_the_proxy_but_no_key(client, configure, wechat, tmp_path, monkeypatch):
    configure(DEEPSEEK__API_KEY="sk-secret", RUNTIME_DIR="缓存😀")
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    monkeypatch.setenv("SSL_CERT_FILE", "own.pem")
    Path(".env").touch()
    text = run("mcp-config", "--client", client).stdout
    (entry,) = (tomllib.loads(text)["mcp_servers"] if client == "codex" else json.loads(text)["mcpServers"]).values()
    assert Path(entry["command"]).is_absolute()
    assert str(tmp_path / ".env") in entry["args"]
    assert entry["env"]["HTTPS_PROXY"].endswith(wechat.address)
    assert entry["env"][f"{PREFIX}MCP__MAX_RESULT_BYTES"] == ("131072" if client == "claude-desktop" else "65536")
    assert entry["env"][f"{PREFIX}RUNTIME_DIR"] == str(tmp_path / "缓存😀")
    assert entry["env"]["SSL_CERT_FILE"] == str(tmp_path / "own.pem")
    assert "sk-secret" not in text


HEAVY = {"fastmcp", "mcp", "openai", "starlette", "PIL", "xml.dom"}
RARE = HEAVY | {f"wechat_article_reader.core.domain.results.{name}" for name in ("cache", "history", "sync")}


@pytest.mark.parametrize(
    ("code", "unused"),
    [
        ("main('--help')", HEAVY | {"sqlalchemy", "httpx", "pydantic", "selectolax"}),
        ("main('read', 'page.html')", RARE | {"httpx", "markdown_it"}),
        (f"main('fetch', '{LINK}', '--export', 'markdown', '--images')", RARE),
        ("main('check')", HEAVY),
        ("package.to_markdown(open('page.html', 'rb').read())", HEAVY | {"sqlalchemy", "sqlite3", "httpx", "httpcore"}),
    ],
)
def test_a_command_imports_only_what_it_uses(wechat, code, unused):
    wechat.serve(LINK, article())
    saved(article())
    script = f"""
import atexit, sys, wechat_article_reader as package
def main(*arguments):
    sys.argv[1:] = arguments
    __import__("runpy").run_module("wechat_article_reader")
atexit.register(lambda: print(*sys.modules, file=sys.stderr))
{code}"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, encoding="utf-8", check=True)
    assert "wechat_article_reader.core" in done.stderr
    assert not unused & set(done.stderr.split())
