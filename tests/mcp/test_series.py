"""An agent lists an album, saves it, and sees what an author changed."""

import re
from pathlib import Path

import pytest

from tests.support.albums import ALBUM, ALBUM_ID, listed, serve_album, serve_articles
from tests.support.mcp_client import in_process
from tests.support.pages import DELETED, LINK, PROSE, article, chapters, current, image_url, img, long_link, p, picture
from tests.support.running import saved

pytestmark = pytest.mark.anyio


async def test_an_album_is_a_numbered_list_in_pages_and_is_listed_once(reader, wechat):
    serve_album(wechat, [listed(mid) for mid in range(1, 401)], page_size=400)
    async with in_process(reader) as agent:
        texts = [content[0].text for content in await agent.follow("open_article", source=ALBUM)]
    assert (len(texts) > 1, len(wechat.requests)) == (True, 1)
    rows = re.findall(r"(?m)^(\d+)\. \S+ \| 第 (\d+) 回 \| https", "\n".join(texts))
    assert rows == [(str(number), str(number)) for number in range(1, 401)]


async def test_a_series_is_saved_with_its_pictures_and_each_failure_is_named(reader, wechat):
    serve_articles(wechat, {1: article(PROSE + img("a")), 2: DELETED, 3: article(mid=3, title="第三")})
    serve_album(wechat, [listed(mid) for mid in (1, 2, 3, 4)])
    wechat.serve(image_url("a"), picture())
    async with in_process(reader) as agent:
        text = await agent.text(
            "save_articles", sources=[ALBUM, saved(article(mid=9))], path="连载", until="2023-11-18"
        )
        assert text.startswith("2 saved, 2 failed.")
        assert re.findall(r"(?m)^failed: .*\] (\w+):", text) == ["article_deleted", "invalid_url"]
        assert [len(list(Path("output/连载").glob(each))) for each in ("*.md", "*/*.png")] == [2, 1]
        assert "lacks the articles that failed.\nfailed: 第 2 回" in await agent.text(
            "save_articles", sources=ALBUM, path="书.docx", items="1-3"
        )
        assert (await agent.text("save_articles", sources=[long_link(3)], path="一篇.md")).startswith("1 saved")
        asked = len(wechat.requests)
        for code, path in (("invalid_argument", "a.md"), ("invalid_argument", "a.txt"), ("path_not_allowed", "../a")):
            await agent.refused(code, "save_articles", sources=[ALBUM], path=path)
        assert len(wechat.requests) == asked


async def test_a_refresh_says_what_it_found_and_the_revisions_can_be_compared_and_read(reader, wechat):
    def version(price):
        album = {"album_id": ALBUM_ID, "title": "江湖夜雨", "link": ALBUM}
        return current(
            {"appmsgalbuminfo": album}, f'<div id="js_content">{p(f"全年只要 {price} 元。")}{chapters(90)}</div>'
        )

    wechat.serve(LINK, version(99), version(79), DELETED)
    async with in_process(reader) as agent:
        assert f"\nalbum: 江湖夜雨 {ALBUM}\n" in await agent.text("open_article", source=LINK)
        assert "no earlier revision" in await agent.text("compare_revisions", source=LINK)
        assert "\nrefresh: changed" in await agent.text("open_article", source=LINK, refresh=True)
        compared = await agent.text("compare_revisions", source=LINK)
        assert "全年只要 [-99-]{+79+} 元。" in compared
        first, second = re.findall(r"(?m)^- \d{4}-\S+ (\w+):", compared)
        assert "[-79-]{+99+}" in await agent.text("compare_revisions", source=LINK, earlier=second, later=first)
        earlier = [content[0].text for content in await agent.follow("open_article", source=LINK, revision=first)]
        assert ("只要 99" in earlier[0], "段落89之2" in earlier[-1], len(earlier) > 1) == (True, True, True)
        gone = await agent.text("open_article", source=LINK, refresh=True)
        assert "\nrefresh: gone\n" in gone
        assert "只要 79" in gone


async def test_a_misremembered_quote_gets_the_nearest_passage_marked_as_no_match(reader):
    name = reader.import_page(article(chapters(9) + p(f"{PROSE * 5}水温要稳定在九十二度上下。{PROSE * 5}"))).article_id
    async with in_process(reader) as agent:
        text = await agent.text("find_in_article", source=name, text="水温必须稳定在九十度")
    assert re.match("(?s)0 hits.*no match.*水温要稳定在九十二度", text)
