"""What an agent pays for four tasks, with the JSON tools and with the lean ones, through a real MCP client.

    python -m benchmarks.agent FOLDER_OF_SAVED_PAGES

The cost is the text that comes back at Claude Code's budget, without its structured copy.
Pictures come from a stand-in.
"""

import asyncio
import io
import json
import os
import random
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

from PIL import Image, ImageDraw

from benchmarks.measuring import route_to, saved_pages, scratch_cache
from tests.support.mcp_client import connected
from tests.support.running import PREFIX
from tests.support.stand_in import StandIn
from wechat_article_reader import ReaderError

SEVEN = 7


class Meter:
    """Counts an agent's calls and the characters of their results."""

    def __init__(self, agent):
        self.agent, self.calls, self.chars, self.images, self._raw = agent, 0, 0, 0, agent.raw
        agent.raw = self._counted

    async def _counted(self, tool, **arguments):
        result = await self._raw(tool, **arguments)
        self.calls += 1
        self.chars += sum(len(block.text) for block in result.content if block.type == "text")
        self.images += sum(block.type == "image" for block in result.content)
        return result

    async def of(self, task):
        self.calls = self.chars = self.images = 0
        await task
        return self.calls, self.chars, self.images


async def read_json(agent, name):
    return await agent.pages((await agent.call("get_cached_article", article_id=name))["next_read"])


async def look_json(agent, name):
    first = (await read_json(agent, name))[0]
    for number in range(1, SEVEN + 1):
        image = {"image_id": f"img-{number}", "expected_reading_revision": first["reading_revision"]}
        await agent.raw("read_article_image", article_id=name, **image, download_image=True, send_to_model=True)


async def look_lean(agent, name):
    await agent.text("open_article", source=name)
    await agent.follow("view_images", source=name, numbers=list(range(1, SEVEN + 1)))


def poster(seed):
    """A picture of 1080 by 1440 px with grain and lines of text, as image posts have."""
    image = Image.effect_noise((270, 360), 12).resize((1_080, 1_440)).convert("RGB")
    generator, draw, buffer = random.Random(seed), ImageDraw.Draw(image), io.BytesIO()
    for top in range(60, 1_380, 66):
        draw.text((60, top), "".join(generator.choices("abcdefghij klmnop rstuvw", k=52)), "black", font_size=36)
    image.save(buffer, "JPEG", quality=90)
    return buffer.getvalue()


def body_of(reader, article):
    """The Markdown of the article alone, without pictures, title or byline."""
    arguments, pages = article.next_read, []
    while arguments:
        pages.append((page := reader.read(**arguments)).content_markdown)
        arguments = page.next_read
    return "\n\n".join(pages).split("\n\n", 2)[-1]


async def tool_list(agent):
    tools = (await agent.client.list_tools()).tools
    return len(json.dumps([tool.model_dump(by_alias=True, exclude_none=True) for tool in tools], ensure_ascii=False))


async def measure(reader, articles, wechat):
    bodies = {article.article_id: body_of(reader, article) for article in articles}
    longest = max(articles, key=lambda article: article.word_count)
    # In place of a name: the run of three Chinese characters whose count in that article is nearest to ten.
    counts = Counter(re.findall("(?=([\u4e00-\u9fff]{3}))", bodies[longest.article_id]))
    name = min(counts, key=lambda words: abs(counts[words] - 10))
    post = min((each for each in articles if each.image_count >= SEVEN), key=lambda each: each.word_count)
    for index, image in enumerate(post.images_page.items[:SEVEN]):
        wechat.serve(image.url, poster(index))
    ways = {
        "all": (read_json, lambda agent: read_json(agent, longest.article_id), look_json),
        "lean": (
            lambda agent, source: agent.follow("open_article", source=source),
            lambda agent: agent.text("find_in_article", source=longest.article_id, text=name),
            look_lean,
        ),
    }
    for tools, (read, find, look) in ways.items():
        async with connected("stdio", "--tools", tools) as agent:
            meter = Meter(agent)
            reads = [await meter.of(read(agent, source)) for source in bodies]
            fewest, share = min(reads)[0], sum(map(len, bodies.values())) / sum(chars for _, chars, _ in reads)
            print(f"--tools {tools}")
            in_fewest = sum(calls == fewest for calls, _, _ in reads)
            print(f"  read:      {in_fewest} of {len(reads)} in {fewest} calls; {share:.1%} is article")
            calls, chars, _ = await meter.of(find(agent))
            print(
                f"  find:      {calls} calls, {chars:,} characters ({counts[name]} hits, {longest.word_count:,} words)"
            )
            calls, _, images = await meter.of(look(agent, post.article_id))
            print(f"  pictures:  {calls} calls, {images} pictures")
            print(f"  tool list: {await tool_list(agent):,} characters")


def main(folder):
    with scratch_cache() as (reader, _), tempfile.TemporaryDirectory() as keys, StandIn(Path(keys)) as wechat:
        route_to(wechat)
        os.environ[f"{PREFIX}MCP__MAX_RESULT_BYTES"] = "65536"
        articles = {}
        for name, page in saved_pages(folder):
            try:
                article = reader.import_page(page)
                articles[article.article_id] = article
            except ReaderError as error:
                print(f"passed over {name}: {error.code}", file=sys.stderr)
        asyncio.run(measure(reader, list(articles.values()), wechat))


if __name__ == "__main__":
    main(sys.argv[1]) if len(sys.argv) == 2 else sys.exit(__doc__)
