"""Use a package as its users will: `python packaging/smoke.py FILE.zip`. Nothing is dialled beyond loopback.

Each check needs a data file or a library that is loaded late, which is what a package tends to lack.
"""

import base64
import json
import os
import re
import subprocess
import sys
import tempfile
import threading
import time
import urllib.request
import zipfile
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urljoin

from contents import NAME

SAMPLE = Path(__file__).absolute().parents[1] / "examples" / "styled.html"
PREFIX = "WECHAT_ARTICLE_READER_"
WINDOWS = sys.platform == "win32"
SUMMARY = "一句话的摘要。"
DRAWING = b'<svg xmlns="http://www.w3.org/2000/svg" width="90" height="90"><circle cx="45" cy="45" r="40"/></svg>'
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class StandIn(BaseHTTPRequestHandler):
    """A model service that always gives one summary, and a proxy that always wants a password."""

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        content = json.dumps({"summary": SUMMARY, "key_points": [{"text": "浇水", "quotes": ["摸着是干的才浇"]}]})
        self.answer(200, json.dumps({"choices": [{"finish_reason": "stop", "message": {"content": content}}]}))

    def do_CONNECT(self):
        self.server.asked_for = self.path
        self.answer(407, "")

    def answer(self, status, body):
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@contextmanager
def scratch_folder():
    """Work in a new folder, with a new cache, and with the stand-in as the only way out."""
    before = Path.cwd()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.chdir(folder)
        Path(".env").touch()  # it outranks the user's own settings file
        for name in [name for name in os.environ if re.match(f"{PREFIX}|.*_PROXY$", name, re.IGNORECASE)]:
            del os.environ[name]
        with ThreadingHTTPServer(("127.0.0.1", 0), StandIn) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            address = f"http://127.0.0.1:{server.server_port}"
            os.environ.update(HTTPS_PROXY=address, NO_PROXY="127.0.0.1")
            settings = {"RUNTIME_DIR": str(Path.cwd() / "缓存"), "LANGUAGE": "en", "DEEPSEEK__BASE_URL": address}
            os.environ.update({PREFIX + name: value for name, value in settings.items()})
            try:
                yield server
            finally:
                server.shutdown()
                os.chdir(before)


def run(command, *arguments, status=0, **settings):
    variables = {**os.environ, **{PREFIX + name: value for name, value in settings.items()}}
    done = subprocess.run([command, *arguments], input="", capture_output=True, encoding="utf-8", env=variables)
    assert done.returncode == status, f"{arguments} ended with {done.returncode}:\n{done.stdout}\n{done.stderr}"
    return done


def run_json(command, *arguments, **options):
    return json.loads(run(command, *arguments, "--json", **options).stdout)


def text_in(path):
    if not zipfile.is_zipfile(path):
        return Path(path).read_text(encoding="utf-8")
    with zipfile.ZipFile(path) as archive:
        return "".join(archive.read(name).decode(errors="replace") for name in archive.namelist())


def check_formats(command):
    """Read the sample, with a formula and a drawing added, and write each format that needs no browser."""
    drawing = f"data:image/svg+xml;base64,{base64.b64encode(DRAWING).decode()}"
    added = f'<span data-formula="x^2"></span><img src="{drawing}">把手指'
    Path("文章.html").write_text(SAMPLE.read_text(encoding="utf-8").replace("把手指", added), encoding="utf-8")
    article = run_json(command, "fetch", "文章.html", "--keep-original", "--no-summary")
    marks = {"md": "$x^2$", "html": "<math", "docx": "oMath", "epub": "<math", "xlsx": "", "csv": ""}
    for suffix, mark in marks.items():
        run(command, "export", article["article_id"], "--output", f"导出.{suffix}")
        assert article["title"] in (text := text_in(f"导出.{suffix}")) and mark in text, suffix
    assert text_in("导出.docx").count("PNG\r\n") == 5, "Word lacks a picture"
    run(command, "export", article["article_id"], "--look", "original", "--output", "原样.html")
    assert "摸着是干的才浇" in text_in("原样.html")
    return article


def check_commands(command, article, stand_in):
    run(command, "sync", "笔记", article["article_id"])
    assert any("摸着是干的才浇" in text_in(note) for note in Path("笔记").rglob("*.md"))
    run(command, "record", article["article_id"], "--output", "记录.zip")
    assert run_json(command, "verify", "记录.zip")["ok"]
    assert SUMMARY in run(command, "summarize", article["article_id"], DEEPSEEK__API_KEY="key").stdout
    assert run_json(command, "fetch", "https://mp.weixin.qq.com/s/" + "a" * 22, status=1)["error"]
    assert stand_in.asked_for == "mp.weixin.qq.com:443"
    assert run_json(command, "check")["articles"] == 1
    assert "文章" in run(command, "--help", LANGUAGE="zh").stdout
    assert re.search("[一-鿿]", run(command, "read", "missing.html", status=1, LANGUAGE="zh").stderr)


def check_web(command, article):
    with subprocess.Popen([command, "web", "--no-browser", "--port", "0"], stderr=subprocess.PIPE, text=True) as server:
        try:
            site = re.search(r"(http://\S+)/", line := server.stderr.readline())
            assert site, line + server.stderr.read()
            waiting, served = {"/", f"/articles/{article['article_id']}"}, set()
            while waiting:
                served.add(path := waiting.pop())
                text = DIRECT.open(site[1] + path, timeout=60).read().decode()
                waiting |= {urljoin(path, name) for name in re.findall(r'"((?:/static|\.)/[\w./-]+)"', text)} - served
            assert {Path(path).suffix for path in served} >= {".css", ".js", ".svg"}
        finally:
            server.kill()


def check_mcp(command, article):
    """Start the server as `mcp-config` tells a client to, and read the article."""
    (entry,) = run_json(command, "mcp-config", "--tools", "all")["mcpServers"].values()
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "check", "version": "1"}}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([entry["command"], *entry["args"]], env={**os.environ, **entry["env"]}, **pipes) as server:

        def send(**message):
            server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
            server.stdin.flush()
            return json.loads(server.stdout.readline())["result"] if "id" in message else None

        send(id=1, method="initialize", params=hello)
        send(method="notifications/initialized")
        page = send(id=2, method="tools/call", params={"name": "read_article", "arguments": article["next_read"]})
        assert page["structuredContent"]["content_markdown"].startswith(f"# {article['title']}")


def check_fronts(command, stand_in):
    article = check_formats(command)
    check_commands(command, article, stand_in)
    check_web(command, article)
    check_mcp(command, article)


def check_double_click(command):
    """Two starts with no arguments open one page, and it can be quit. The browser is a script that notes addresses."""
    opened, browser = Path("opened.txt").absolute(), Path("browser.py").absolute()
    opened.touch()
    browser.write_text(f"import sys; print(sys.argv[1], file=open({str(opened)!r}, 'a'))", encoding="utf-8")
    os.environ["BROWSER"] = f'"{Path(sys.executable).as_posix()}" "{browser.as_posix()}" %s'
    own_console = getattr(subprocess, "CREATE_NO_WINDOW", 0)  # as Explorer gives it, but unseen
    quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    starts = []
    try:
        for count in (1, 2):
            starts.append(subprocess.Popen([command], creationflags=own_console, **quiet))
            wait_until(lambda count=count: opened.read_text().count("\n") == count, "the browser to open")
        first, second = opened.read_text().split()
        assert first == second and DIRECT.open(first, timeout=60).status == 200
        if WINDOWS:
            assert [start.wait(60) for start in starts] == [0, 0], "a window stayed open"
    finally:
        for address in set(opened.read_text().split()):
            request = urllib.request.Request(f"{address}api/page/quit", b"{}", {"Content-Type": "application/json"})
            DIRECT.open(request, timeout=60).close()
    assert [start.wait(60) for start in starts] == [0, 0]
    wait_until(lambda: can_be_replaced(command), "the page to quit")


def can_be_replaced(program):
    try:
        program.open("ab").close()
    except OSError:
        return False
    return True


def wait_until(condition, what):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        time.sleep(0.2)


def unzipped(archive, folder):
    if WINDOWS:
        with zipfile.ZipFile(archive) as opened:
            opened.extractall(folder)
    else:  # zipfile would lose the permissions and the symbolic links
        subprocess.run(["unzip", "-q", archive, "-d", folder], check=True)
    return folder / NAME / (NAME + ".exe" * WINDOWS)


def main(archive):
    archive = Path(archive).absolute()
    with scratch_folder() as stand_in:
        command = unzipped(archive, Path("下载 (1)").absolute())
        files = set(command.parent.rglob("*"))
        for name in [name for name in os.environ if name.startswith(("PYTHON", "WINEPATH"))]:
            del os.environ[name]
        os.environ["PATH"] = str(Path(os.environ["SYSTEMROOT"], "System32")) if WINDOWS else str(Path.cwd())
        check_fronts(command, stand_in)
        check_double_click(command)
        assert set(command.parent.rglob("*")) == files, "it wrote into its own folder, which an upgrade replaces"
    print(f"{archive.name} passed the smoke test.")


if __name__ == "__main__":
    main(*sys.argv[1:])
