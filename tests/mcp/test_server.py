import asyncio
import base64
import io
import json
import subprocess
import sys
from pathlib import Path

import httpx
import pytest
from mcp import Client, StdioServerParameters
from PIL import Image

from tests.support.mcp_client import Agent, connected
from tests.support.pages import LINK, article, chapters, completion, image_url, img, p, picture
from tests.support.running import COMMAND, DEEPSEEK, PREFIX, run, saved, serving
from tests.support.stand_in import stall
from wechat_article_reader.cli.client_config import server_entry

pytestmark = pytest.mark.anyio
BOTH = pytest.mark.parametrize("transport", ["stdio", "http"])
HELLO = {
    "jsonrpc": "2.0",
    "id": 1,
    "method": "initialize",
    "params": {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}},
}


@BOTH
async def test_an_agent_reads_to_the_end_recovers_from_a_refresh_and_sees_pictures(wechat, tmp_path, transport):
    wechat.serve(LINK, article(chapters(25, images=1)), article(chapters(26, images=1)))
    wechat.serve(image_url("pic0"), picture((600, 4_000)))
    async with connected(transport) as agent:
        old = await agent.call("ingest_article", url=LINK)
        rest = await agent.call("get_cached_article", **old["sections_page"]["next"])
        section = await agent.call(
            "read_article", **old["next_read"], section=rest["sections_page"]["items"][-1]["title"]
        )
        assert section["content_markdown"].startswith("## 第24节的标题\n\n段落24之0")

        first = await agent.call("read_article", **old["next_read"] | {"max_chars": 1_000})
        new = await agent.call("ingest_article", url=LINK, refresh=True)
        recovery = await agent.refused("reading_changed", "read_article", **first["next_read"])
        assert recovery["tool"] == "read_article"
        pages = await agent.pages(recovery["arguments"])
        assert sum(page["block_count"] for page in pages) == new["block_count"] > old["block_count"]

        steps = []

        async def note(done, total, _):
            steps.append((done, total))

        wanted = {
            "article_id": new["article_id"],
            "path": str(tmp_path),
            "include_images": True,
            "download_images": True,
        }
        export = (await agent.client.call_tool("export_article", wanted, progress_callback=note)).structured_content
        assert (Path(export["path"]).parent, export["images_saved"], steps[0]) == (tmp_path, 1, (0, 1))

        image = {
            "article_id": new["article_id"],
            "image_id": "img-1",
            "expected_reading_revision": new["reading_revision"],
        }
        region = (await agent.call("read_article_image", **image))["slices"][0]
        seen = await agent.raw("read_article_image", **image, send_to_model=True, crop_region=region)
        assert Image.open(io.BytesIO(base64.b64decode(seen.content[1].data))).size == (600, 1_500)
        assert seen.structured_content is None


@BOTH
async def test_each_refusal_is_a_code_and_a_message(reader, tmp_path, transport):
    cached = reader.import_page(article(img("a")))
    one, first = {"article_id": cached.article_id}, cached.next_read
    image = {**one, "image_id": "img-1", "expected_reading_revision": cached.reading_revision}
    Path("mine.md").write_text("mine")
    async with connected(transport) as agent:
        await agent.refused("invalid_url", "ingest_article", url=str(tmp_path / saved(article())))
        await agent.refused("invalid_argument", "read_article", **one)
        await agent.refused("invalid_argument", "read_article", **first | {"max_chars": 5, "cursor": "x"})
        await agent.refused("invalid_argument", "export_article", **one, path="a.md", force=True)
        await agent.refused("invalid_argument", "export_article", **one, path=str(tmp_path / "missing"))
        await agent.refused("path_not_allowed", "export_article", **one, path="../a.md")
        await agent.refused("section_not_found", "read_article", **first, section="长" * 200_000)
        await agent.refused("summary_not_configured", "summarize_article", **one)
        await agent.refused("image_not_found", "read_article_image", **image | {"image_id": "x"})
        await agent.refused("image_not_cached", "read_article_image", **image, send_to_model=True)
        corner = {"left": 0, "top": 0, "right": 9, "bottom": 9}
        await agent.refused("invalid_argument", "read_article_image", **image, crop_region=corner)
        recovery = await agent.refused("file_exists", "export_article", **one, path=str(tmp_path / "mine.md"))
        await agent.call(recovery["tool"], **recovery["arguments"])
        assert agent.largest < 10_000


async def test_a_huge_article_is_listed_and_read_completely_within_the_smallest_budget(reader, configure):
    configure(MCP__MAX_RESULT_BYTES=65_536)
    caption = f"<figcaption>{'𠀀' * 300}</figcaption>"
    body = "".join(
        f"<h2>{'𠀁' * 40}{n:04}</h2>"
        + p('字"\\' * 42)
        + (f"<figure>{img(str(n) * 100)}{caption}</figure>" if n < 500 else "")
        for n in range(2_000)
    )
    cached = reader.import_page(article(body + p("尾" * 9_400), title="题" * 100))
    assert len(reader.download(cached.article_id).data.decode()) > 500_000
    async with connected() as agent:
        for name, total in (("sections_page", 2_000), ("images_page", 500)):
            arguments, items = {"article_id": cached.article_id, "sections_limit": 300, "images_limit": 300}, []
            while arguments:
                listed = (await agent.call("get_cached_article", **arguments))[name]
                arguments, items = listed["next"], items + listed["items"]
            assert len({json.dumps(item) for item in items}) == len(items) == total
        pages = await agent.pages(cached.next_read | {"include_images": True})
    text = "\n\n".join(page["content_markdown"] for page in pages)
    assert (text.count("\n## "), text.count("!["), text.count("字"), text.count("尾")) == (2_000, 500, 84_000, 9_400)
    assert 30_000 < agent.largest <= 65_536


async def test_a_summary_with_too_many_quotes_still_fits(reader, wechat, configure):
    configure(DEEPSEEK__API_KEY="k", MCP__MAX_RESULT_BYTES=65_536)
    text = "".join(map(chr, range(0x4E00, 0x4E00 + 3_000)))
    wechat.serve(DEEPSEEK, completion(points=[("点", [text[n : n + 2_000] for n in range(10)])] * 2))
    async with connected() as agent:
        summary = await agent.call("summarize_article", article_id=reader.import_page(article(text)).article_id)
    assert (len(summary["evidence"]) + summary["dropped_quotes"], agent.largest <= 65_536) == (20, True)
    assert all(point["has_evidence"] for point in summary["key_points"])


@BOTH
async def test_a_cancelled_export_starts_no_further_request_and_writes_no_file(reader, wechat, tmp_path, transport):
    for n in range(12):
        wechat.serve(image_url(f"pic{n}"), stall)
    name = reader.import_page(article(chapters(12, images=12))).article_id
    async with connected(transport) as agent:
        call = asyncio.create_task(agent.raw("export_article", article_id=name, path="a.md", download_images=True))
        await asyncio.to_thread(wechat.wait_for_requests, 4)
        call.cancel()
        async with asyncio.timeout(25):
            while reader.report().operations[1].failures != {"interrupted": 4}:
                await asyncio.sleep(0.05)
        await agent.call("get_cached_article", article_id=name)
    assert (len(wechat.requests), list(tmp_path.rglob("*.md"))) == (4, [])


@pytest.mark.skipif(sys.platform == "win32", reason="symbolic links need a privilege on Windows")
async def test_remote_exports_stay_inside_the_export_folder(reader, configure, tmp_path):
    configure(MCP__AUTH_TOKEN="token")
    one, output = {"article_id": reader.import_page(article(img("a"))).article_id}, tmp_path / "output"
    output.mkdir()
    for name in ("link", "b.assets"):
        (output / name).symlink_to(tmp_path, target_is_directory=True)
    async with connected("http", "--allow-remote", token="token") as agent:
        for path in (str(tmp_path / "a.md"), "../a.md", "link/a.md", "link", "b.md"):
            await agent.refused("path_not_allowed", "export_article", **one, path=path, download_images=True)
        assert (await agent.call("export_article", **one, path="sub/a.md"))["path"] == str(output / "sub" / "a.md")


def test_http_checks_host_origin_and_token(configure):
    configure(MCP__AUTH_TOKEN="token")
    good = {"Authorization": "Bearer token", "Accept": "application/json, text/event-stream"}
    changes = [{}, {"Host": "evil.example"}, {"Origin": "http://evil.example"}, {"Authorization": "Bearer wrong"}]
    with serving("mcp-server", "--transport", "http") as address:
        answers = [
            httpx.post(address, json=HELLO, headers=good | each, trust_env=False, timeout=60) for each in changes
        ]
    assert [answer.status_code for answer in answers] == [200, 421, 403, 401]


def test_another_address_needs_both_the_flag_and_a_token(configure):
    remote = ("mcp-server", "--transport", "http", "--host", "0.0.0.0")
    assert "token" in run(*remote, "--allow-remote", status=1).stderr
    configure(MCP__AUTH_TOKEN="token")
    assert "--allow-remote" in run(*remote, status=1).stderr


def test_stdout_holds_only_protocol_and_a_strangers_env_file_is_not_read():
    Path(".env").write_text(f"{PREFIX}SCRAPER__TIMEOUT=bad\nFASTMCP_LOG_LEVEL=bad\n")
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([COMMAND, "mcp-server"], encoding="utf-8", **pipes) as server:
        print(json.dumps(HELLO), file=server.stdin, flush=True)
        assert json.loads(server.stdout.readline())["result"]["serverInfo"]["name"] == "wechat-article-reader"
        assert server.communicate() == ("", "")


async def test_the_printed_configuration_starts_a_working_server(wechat, tmp_path_factory):
    wechat.serve(LINK, article())
    (entry,) = json.loads(run("mcp-config").stdout)["mcpServers"].values()
    async with Client(StdioServerParameters(**entry, cwd=tmp_path_factory.mktemp("elsewhere"))) as client:
        assert (await Agent(client).text("open_article", source=LINK)).startswith("# 示例标题\n")
        assert len((await client.list_tools()).tools) == 8


@pytest.mark.parametrize("scheme", ["http://", "socks5://", ""])
def test_the_configuration_holds_no_password(monkeypatch, scheme):
    monkeypatch.setenv("HTTPS_PROXY", f"{scheme}me:p@ss/word@127.0.0.1:7890")
    entry, warnings = server_entry("cursor", None)
    assert entry["env"]["HTTPS_PROXY"] == f"{scheme}127.0.0.1:7890"
    assert ["HTTPS_PROXY" in warning and "p@ss" not in warning for warning in warnings] == [True]
