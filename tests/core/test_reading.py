from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.core.projection.test_splitting import LONG
from tests.support.pages import PROSE, article, chapters, img, p
from tests.support.rendering import render, split, squeezed
from tests.support.running import refused

OUTLINED = (
    p("开头")
    + "<h2>甲方说法</h2>"
    + p(PROSE)
    + "<h3>细节</h3>"
    + p("甲")
    + img("a")
    + "<h2>甲方证据</h2><h3>细节</h3>"
    + p("乙")
)
MIDS = count(1)
PARTS = [
    p(PROSE),
    p(PROSE * 30),
    img("a"),
    "<h2>大标题</h2>",
    "<h3>小标题</h3>",
    *(LONG[n] for n in ("prose", "code", "list", "table")),
]


def read_all(reader, arguments):
    while arguments:
        page = reader.read(**arguments)
        yield page
        arguments = page.next_read


@settings(max_examples=20)
@given(st.lists(st.sampled_from(PARTS), min_size=1, max_size=12), st.integers(1_000, 20_000), st.booleans(), st.data())
def test_following_next_read_gives_every_block_once(reader, parts, max_chars, images, data):
    cached = reader.import_page(article("".join(parts), mid=next(MIDS)))
    section = data.draw(st.sampled_from([None, *reader.article(cached.article_id, toc_level=6).sections_page.items]))
    first = {"max_chars": max_chars, "include_images": images, "section_start_cursor": section and section.start_cursor}
    pages = list(read_all(reader, cached.next_read | first))
    cursors = [cursor for page in pages for cursor in range(page.cursor, page.cursor + page.block_count)]
    assert cursors == list(range(section.start_cursor, section.end_cursor) if section else range(cached.block_count))
    assert all(page.chars == len(page.content_markdown) for page in pages)
    assert all(page.chars <= max_chars or page.block_count == 1 for page in pages)
    assert [page.has_more for page in pages] == [True] * (len(pages) - 1) + [False]
    if section is None:
        body = split(reader.download(cached.article_id, include_images=images).data.decode())[1]
        shown = squeezed("".join(render(page.content_markdown).text() for page in pages))
        assert shown.replace("头", "") == "示例标题示例号·示例作者·2025-10-09" + squeezed(render(body).text()).replace(
            "头", ""
        )


def test_an_article_that_fits_comes_in_one_page_with_its_parts_joined(reader):
    cached = reader.import_page(article(LONG["table"]))
    whole = reader.read(cached.article_id)
    assert whole.content_markdown.count("头") == 2 < whole.block_count + 1
    assert reader.read(cached.article_id, max_chars=whole.chars).end_of_article


def test_a_page_ends_before_a_heading_and_keeps_a_list_together(reader):
    cached = reader.import_page(article(chapters(40, paragraphs=2)))
    for max_chars in range(1_000, 1_130, 7):
        for page in read_all(reader, cached.next_read | {"max_chars": max_chars}):
            assert not page.content_markdown.split("\n")[-1].startswith("#")
    cached = reader.import_page(article(p(PROSE * 80) + LONG["list"]))
    assert reader.read(cached.article_id, max_chars=10_000).block_count == 1


def test_the_outline_names_the_opening_and_nests_sections(reader):
    cached = reader.import_page(article(OUTLINED))
    rows = [
        (s.title, s.level, s.start_cursor, s.end_cursor)
        for s in reader.article(cached.article_id, toc_level=3).sections_page.items
    ]
    assert rows == [
        ("正文", 2, 0, 1),
        ("甲方说法", 2, 1, 6),
        ("细节", 3, 3, 6),
        ("甲方证据", 2, 6, 9),
        ("细节", 3, 7, 9),
    ]
    assert reader.article(cached.article_id, toc_level=1).sections_page.total == cached.sections_page.total == 3
    assert (
        reader.read(cached.article_id, section="正文").content_markdown
        == "# 示例标题\n\n示例号 · 示例作者 · 2025-10-09\n\n开头"
    )


def test_a_section_is_chosen_by_title_prefix_or_cursor(reader):
    name = reader.import_page(article(OUTLINED)).article_id
    page = reader.read(name, section="甲方证")
    assert (page.content_markdown, page.cursor, page.section_title) == ("## 甲方证据\n\n### 细节\n\n乙", 6, "甲方证据")
    page = reader.read(name, section="细节", section_start_cursor=3)
    assert (page.content_markdown, page.has_more, page.end_of_article) == ("### 细节\n\n甲", False, False)


TITLES = [
    "🎯 项目",
    "📌 新项目介绍",
    "01 序",
    "二、ＡＩ 的用法",
    "（三）工具",
    "第四章 常用工具",
    "🔚 结论",
    "结论之前",
    "C++",
]


@pytest.mark.parametrize(
    ("name", "index"),
    [
        ("项目", 0),
        ("## 🎯项目", 0),
        ("介绍", 1),
        ("序", 2),
        ("01", 2),
        ("ai的用法", 3),
        ("工具", 4),
        ("常用工具", 5),
        ("🔚 结论", 6),
        ("结论", 7),  # the start of a title wins, as it always has
        ("++", 8),
    ],
)
def test_a_section_is_found_without_its_emoji_or_number_or_by_a_part(reader, name, index):
    cached = reader.import_page(article("".join(f"<h2>{title}</h2>{p(PROSE)}" for title in TITLES)))
    assert reader.read(cached.article_id, section=name).section_title == TITLES[index]
    assert reader.read(cached.article_id, section=name, section_start_cursor=2 * index).cursor == 2 * index


def test_a_title_leaves_its_reference_marker_out_and_is_found_either_way(reader):
    name = reader.import_page(
        article(f"<h2>选种指南<sup>[1]</sup></h2>{p(PROSE)}<h2>选种指南补遗</h2>{p(PROSE)}")
    ).article_id
    assert [reader.read(name, section=each).section_title for each in ("选种指南", "选种指南[1]")] == ["选种指南"] * 2


def test_a_missed_section_lists_the_nearest(reader):
    name = reader.import_page(article(chapters(30) + "<h2>鸣谢名单</h2>" + p(PROSE))).article_id
    with refused("section_not_found", '"鸣谢名单" at 120') as caught:
        reader.read(name, section="致谢")
    assert caught.value.recovery["candidates"][-1] == {"title": "鸣谢名单", "start_cursor": 120}


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"section": "细节"}, "section_ambiguous"),
        ({"section": "甲方"}, "section_ambiguous"),
        ({"section": "正"}, "section_not_found"),
        ({"section_start_cursor": 2}, "section_not_found"),
        ({"section": "细节", "section_start_cursor": 1}, "invalid_argument"),
        ({"section": "甲方证据", "cursor": 2}, "invalid_cursor"),
        ({"cursor": 9}, "invalid_cursor"),
        ({"cursor": -1}, "invalid_cursor"),
        ({"cursor": 1, "expected_reading_revision": None}, "invalid_argument"),
        ({"max_chars": 999}, "invalid_argument"),
        ({"expected_reading_revision": "rp0:old"}, "reading_changed"),
        ({"article_id": "nothing"}, "article_not_found"),
    ],
)
def test_a_wrong_read_is_refused_by_name(reader, options, code):
    first = reader.import_page(article(OUTLINED)).next_read
    with refused(code):
        reader.read(**first | options)


def test_the_lists_continue_to_their_ends(reader):
    cached = reader.import_page(article(chapters(45, images=45)))
    for name in ("sections_page", "images_page"):
        listed = getattr(cached, name)
        items = list(listed.items)
        while listed.next:
            listed = getattr(reader.article(**listed.next), name)
            items += listed.items
        assert len(set(items)) == len(items) == listed.total == 45


def test_words_are_chinese_characters_and_runs_of_other_letters(reader):
    assert reader.import_page(article("你好, GPT4 and 3.5！<mpcps></mpcps>")).word_count == 6
