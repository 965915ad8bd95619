import re

import pytest
import yaml

from tests.support.fixtures import BODIES
from tests.support.pages import PROSE, article, img, p
from tests.support.rendering import markdown, render, split
from wechat_article_reader import to_markdown
from wechat_article_reader.core.domain.document import Heading, plain
from wechat_article_reader.core.domain.markers import without_markers
from wechat_article_reader.core.domain.metadata import Metadata
from wechat_article_reader.core.domain.snapshot import Snapshot
from wechat_article_reader.core.projection.blocks import Projection
from wechat_article_reader.core.projection.escapes import yaml_string
from wechat_article_reader.core.wechat.converter import read_body


def document_of(kind="article", **content):
    stated = Metadata(title=None, account=None, author=None, published=None, kind=kind, read_more_url=None)
    return read_body(Snapshot(stated, **content))


def test_a_link_too_long_for_a_block_stays_as_text():
    url = "https://e.com/" + "x" * 5_000
    assert url in render(markdown(f'<a href="{url}">甲</a>')).text()


def test_without_images_captions_remain_and_a_note_counts_the_rest(reader):
    body = p(PROSE) + img("a") + p("图一的说明", "color:#999;text-align:center") + img("b", 'alt="一只猫"') + img("c")
    cached = reader.import_page(article(body))
    page = reader.read(cached.article_id)
    assert page.content_markdown.endswith(f"{PROSE}\n\n图一的说明\n\n【图片】一只猫")
    assert [image.caption for image in cached.images_page.items] == ["图一的说明", "一只猫", None]
    assert (cached.images_page.items[0].width, cached.images_page.items[0].height) == (1080, 540)
    assert page.omitted_images == 3
    assert "3 images were left out" in page.content_notes[-1].message


def test_notes_state_what_was_seen_and_the_text_stays():
    matter, body = split(to_markdown(article(img("a") + "<mpcps></mpcps><p>往期推荐</p><p>另一篇</p>")))
    assert matter["notes"] == ["mostly_images", "embedded_media", "recommendations_suspected", "images_not_read"]
    assert body.endswith("往期推荐\n\n另一篇")
    assert split(to_markdown(article("短")))[0]["notes"] == []


@pytest.mark.parametrize("title", ["a: b # c", "null", "1e3", '"\\', "--- x", "*[a](b)* <i> #", "😀\ufffe'"])
def test_a_title_stays_text_in_front_matter_and_heading(title):
    export = to_markdown(article(title=title))
    matter, _, rest = export[4:].partition("\n---\n")
    assert split(f"---\n{matter}\n---\n")[0]["title"] == title.replace("\ufffe", "")
    assert render(rest).css_first("h1").text() == title.replace("\ufffe", "")


@pytest.mark.parametrize(
    ("name", "is_missing"),
    [
        ("formula--drawn-with-a-power", True),
        ("formula--drawn-on-one-level", True),
        ("image--only-beside-the-saved-page", True),
        ("formula--in-data-math-raw", False),
        ("image--lazy-background", False),
        ("image--emoji", False),
    ],
)
def test_a_placeholder_for_what_could_not_be_kept_comes_with_a_note(name, is_missing):
    matter, _ = split(to_markdown(article(BODIES[f"body/{name}"])))
    assert ("content_missing" in matter["notes"]) == is_missing


@pytest.mark.parametrize(
    ("kind", "pictures", "placeholder"),
    [
        ("image_post", (("./a_files/0", None, None),), "【图片】"),
        ("image_post", (), "【图片】"),
        ("share", (), "【原文】"),
        ("video_post", (), "【视频】一句话"),
    ],
)
def test_a_post_that_was_saved_without_its_content_says_so(kind, pictures, placeholder):
    document = document_of(kind, text="一句话", pictures=pictures)
    assert (placeholder in map(plain, document.nodes), document.missing) == (True, 1)


def test_the_link_around_a_picture_stays_when_images_are_off(reader):
    cached = reader.import_page(article(p(PROSE) + f'<a href="https://e.com/shop">{img("a")}</a>'))
    assert reader.read(cached.article_id).content_markdown.endswith("[【图片】](https://e.com/shop)")


def test_a_picture_that_is_only_in_the_cache_is_listed_but_not_linked():
    projection = Projection(document_of(html=BODIES["body/image--only-in-the-cache"]))
    assert [image.url for image in projection.images] == ["saved:0123456789abcdef"]
    assert projection.blocks[-1].with_images == "【图片】一只猫"


def test_the_text_after_an_object_mark_reaches_the_summary_input():
    projection = Projection(document_of(html="<p>前\ufffc后</p><pre>a\ufffcb</pre>"))
    assert [block.text for block in projection.blocks] == ["前后", "ab"]


@pytest.mark.parametrize(
    "line", ["字<br>", "<p>字</p>", "<b>字</b>字<br>", '字<i data-formula="x"></i>', "<li>字</li>"]
)
def test_a_long_link_around_many_lines_is_not_repeated_without_end(line):
    address = "https://e.com/" + "x" * 1_700
    text = markdown(f'<a href="{address}">{line * 1_000}</a>')
    assert 1 <= text.count(address) <= 12
    assert text.count("字") == line.count("字") * 1_000


def test_a_long_source_is_not_repeated_without_end_but_many_links_to_one_address_all_stay():
    address = "https://e.com/" + "x" * 1_700
    assert 2 <= markdown(f"<p>{'字[1]' * 1_000}</p><p>[1] {address}</p>").count(address) <= 13
    assert markdown(f'<p><a href="{address}">字</a></p>' * 50).count(address) == 50


def test_a_marker_neither_hides_a_heading_nor_makes_one_and_is_no_part_of_its_words():
    lines = [f"<b>{words}</b><sup style='font-size: 9px'>[12]</sup>" for words in ("选种", "育苗", "记得浇水。")]
    body = "".join(p(line, "font-size: 20px") + p(PROSE) for line in lines[:2]) + p(lines[2]) + p(PROSE)
    document = document_of(html=body + p("[12] https://e.com/a"))
    headings = [node for node in document.nodes if isinstance(node, Heading)]
    assert [without_markers(heading.runs) for heading in headings] == ["选种", "育苗"]
    assert [heading.runs[-1].link for heading in headings] == ["https://e.com/a"] * 2


def test_a_highlight_is_escaped_late_in_a_long_paragraph():
    assert markdown("字" * 6_000 + "==甲==").endswith("\\==甲\\==")


@pytest.mark.parametrize("value", ["<% run() %>", "\\<%* a %>", "[[甲]] %%乙%%", "a\u2028b\x85"])
def test_a_front_matter_string_keeps_its_value_and_shows_no_syntax(value):
    written = yaml_string(value)
    assert yaml.safe_load(written) == value
    assert not any(syntax in written for syntax in ("<%", "[[", "%%"))


def test_a_marker_leads_to_its_whole_address_and_to_no_other():
    sources = ["[1] 题[EB/OL]. https://e.com/x.html,2024-01-02.", "[2] https://e.com/wiki/C语言", "[3] 《农书》1999"]
    body = p("甲<sup>[1]</sup>乙<sup>[2]</sup>丙<sup>[3]</sup>") + "".join(
        map(p, [*sources, "官网：https://shop.e.com/"])
    )
    text = markdown(body).partition("\n")[0]
    assert re.findall(r"\]\((.*?)\)", text) == ["https://e.com/x.html", "https://e.com/wiki/C语言"]
