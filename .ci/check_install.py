"""Install a wheel or a git URL into a clean environment outside the checkout, and use all three fronts there."""

import json
import os
import re
import subprocess
import sys
import tempfile
import urllib.request
import venv
import zipfile
from pathlib import Path

SAMPLE = Path(__file__).resolve().parents[1] / "examples" / "sample.html"


def install(requirement):
    venv.create("env", with_pip=True)
    scripts = Path("env", "Scripts" if os.name == "nt" else "bin").absolute()
    for arguments in (["install", "--quiet", requirement], ["check"]):
        subprocess.run([scripts / "python", "-m", "pip", *arguments], check=True)
    return scripts / "wechat-article-reader"


def check_cli(command):
    fetch = [command, "fetch", SAMPLE, "--export", "html", "--no-summary", "--json"]
    article = json.loads(subprocess.check_output(fetch))
    assert "</h2>" in Path(article["path"]).read_text(encoding="utf-8")
    # Each of these needs a file of the package that is no Python: Word's styles, a book's stylesheet, the catalogue.
    for name in ("a.docx", "a.epub"):
        subprocess.run([command, "export", article["article_id"], "--no-images", "--output", name], check=True)
        assert zipfile.is_zipfile(name)
    in_chinese = os.environ | {"WECHAT_ARTICLE_READER_LANGUAGE": "zh"}
    assert "文章" in subprocess.check_output([command, "--help"], env=in_chinese).decode()
    return article


def check_web(command, article):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with subprocess.Popen([command, "web", "--no-browser", "--port", "0"], stderr=subprocess.PIPE, text=True) as server:
        try:
            site = re.search(r"(http://\S+)/", server.stderr.readline())[1]
            waiting, served = {"/", f"/articles/{article['article_id']}"}, set()
            while waiting:
                served.add(path := waiting.pop())
                text = opener.open(site + path, timeout=60).read().decode()
                waiting |= {f"/static/{name}" for name in re.findall(r'"(?:/static|\.)/([\w.]+)"', text)} - served
            assert {Path(path).suffix for path in served} >= {".css", ".js", ".svg"}
        finally:
            server.kill()


def check_mcp(command, article):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "check", "version": "1"}}
    with subprocess.Popen([command, "mcp-server"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:

        def send(**message):
            server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
            server.stdin.flush()
            return json.loads(server.stdout.readline())["result"] if "id" in message else None

        send(id=1, method="initialize", params=hello)
        send(method="notifications/initialized")
        page = send(id=2, method="tools/call", params={"name": "read_article", "arguments": article["next_read"]})
        assert page["structuredContent"]["content_markdown"].startswith(f"# {article['title']}")


def main(source):
    requirement = source if "://" in source else str(Path(source).resolve())
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.chdir(folder)
        os.environ["WECHAT_ARTICLE_READER_RUNTIME_DIR"] = str(Path("cache").absolute())
        os.environ["WECHAT_ARTICLE_READER_EXPORT__DEFAULT_OUTPUT_DIR"] = "output"
        command = install(requirement)
        article = check_cli(command)
        check_web(command, article)
        check_mcp(command, article)
    print(f"The CLI, the web page and the MCP server work when installed from {source}")


if __name__ == "__main__":
    main(sys.argv[1])
