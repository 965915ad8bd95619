"""The CLI, the web API, MCP and Reader make the same files from the same sources and options."""

import asyncio
import io
import re
import zipfile

import pytest
from starlette.testclient import TestClient

from tests.support.albums import ALBUM, listed, serve_album, serve_articles
from tests.support.mcp_client import in_process
from tests.support.pages import DELETED, PROSE, article, image_url, img, long_link, p, picture
from tests.support.running import run
from wechat_article_reader import ExportOptions, Selection, Target, open_reader
from wechat_article_reader.web.app import create_server

FILTERS = ("since", "until", "match", "items")


def by_cli(reader, sources, path, options):
    flags = [word for name, value in options.items() for word in (f"--{name}", value)]
    images = "--embed-images" if path.suffix == ".html" else "--local-images"
    run("export", *sources, "--output", path, images, *flags, status=int(ALBUM in sources and not options))


def by_reader(reader, sources, path, options):
    selection = Selection(sources, **{name: options.get(name) for name in FILTERS})
    images = "embedded" if path.suffix == ".html" else "local"
    reader.run(selection, ExportOptions(images=images, look=options.get("look")), Target(path))


def by_mcp(reader, sources, path, options):
    async def call():
        async with in_process(reader) as agent:
            await agent.text("save_articles", sources=sources, path=str(path), **dict.fromkeys(FILTERS) | options)

    asyncio.run(call())


def by_web(reader, sources, path, options):
    images = {"include_images": True, "download_images": True, "embed_images": path.suffix == ".html"}
    asked = {"sources": sources, "format": path.suffix[1:] or "markdown", "book": bool(path.suffix)}
    client = TestClient(create_server(reader).config.app, base_url="http://127.0.0.1")
    answer = client.post("/api/export", json=asked | images | options)
    assert answer.status_code == 200, answer.text
    path.write_bytes(answer.content) if path.suffix else zipfile.ZipFile(io.BytesIO(answer.content)).extractall(path)


def contents(path):
    """The bytes of each file in a folder, or of the one file."""
    files = sorted(each for each in [path, *path.rglob("*")] if each.is_file())
    return {each.relative_to(path.parent).as_posix(): each.read_bytes() for each in files}


def chapters_in(data):
    if zipfile.is_zipfile(io.BytesIO(data)):
        package = zipfile.ZipFile(io.BytesIO(data))
        data = b"".join(
            package.read(name) for name in package.namelist() if re.search("xhtml|document|sheet1|shared", name)
        )
    return list(dict.fromkeys(map(int, re.findall(r"第(\d)篇".encode(), data))))


@pytest.mark.parametrize(
    ("sources", "name", "options", "order"),
    [
        ([ALBUM], "notes", {}, [1, 2, 3]),
        ([ALBUM], "notes", {"since": "2023年11月17日", "until": "2023/11/18", "look": "styled"}, [2, 3]),
        ([ALBUM], "书.epub", {}, [3, 1, 2]),
        ([ALBUM], "书.docx", {"items": "1-2"}, [3, 1]),
        ([long_link(2), ALBUM], "书.html", {"items": "1-3", "look": "original"}, [2, 3, 1]),
        ([ALBUM], "表.xlsx", {"until": "2023-11-18"}, [3, 1, 2]),
        ([long_link(3), long_link(1), long_link(2)], "表.csv", {"match": "篇"}, [3, 1, 2]),
    ],
)
def test_every_front_gives_the_same_articles_in_the_same_order_with_the_same_bytes(
    wechat, configure, tmp_path, sources, name, options, order
):
    body = p(f'{PROSE * 20}<span style="color:#c00">要紧的话</span>') + img("a")
    serve_articles(wechat, {mid: article(body, title=f"第{mid}篇", mid=mid) for mid in (1, 2, 3)} | {4: DELETED})
    serve_album(wechat, [listed(mid) | {"pos_num": place} for mid, place in {1: 2, 2: 3, 3: 1, 4: 4}.items()])
    wechat.serve(image_url("a"), picture())
    made = []
    for front in (by_cli, by_web, by_mcp, by_reader):
        (folder := tmp_path / front.__name__).mkdir()
        configure(RUNTIME_DIR=folder / "cache")
        with open_reader() as reader:
            front(reader, sources, folder / name, options)
        made.append(contents(folder / name))
    assert chapters_in(b"".join(made[0].values())) == order
    assert made[1:] == made[:1] * 3
