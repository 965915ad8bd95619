"""Differences are the author's alone, and are drawn as the reader draws the article."""

import pytest
from selectolax.lexbor import LexborHTMLParser

from tests.support.pages import PROSE, article, image_url, img, p
from wechat_article_reader.core.read.diff import marked

LARGE = "font-size: 20px; font-weight: bold; color: #c00"


def chapters(style, titles=("选种", "育苗", "收获")):
    return "".join(p(title, style) + p(f"{n}。{PROSE}") + p(f"{n}，{PROSE}") for n, title in enumerate(titles))


def drawn(reader, before, after):
    """The changes as one parsed page."""
    reader.import_page(article(p(PROSE) + before))
    found = reader.import_page(article(p(PROSE) + after))
    changes = reader.diff_html(found.article_id, image_address=lambda revision, name: f"/{revision}/{name}").changes
    return LexborHTMLParser("".join(change.html for change in changes))


def texts(page, selector):
    return [each.text() for each in page.css(selector)]


def test_a_line_that_only_our_outline_judges_otherwise_is_no_difference(reader):
    sentence = "这是要紧的一句话。"
    first = reader.import_page(article(chapters(LARGE)))
    assert "## 选种" in reader.read(first.article_id).content_markdown
    # In an article that is all large and bold, they are no headings.
    crowd = "".join(p(f"{n}{sentence * 20}", LARGE) for n in range(12))
    second = reader.import_page(article(chapters(LARGE) + crowd))
    assert "## 选种" not in reader.read(first.article_id).content_markdown
    assert [change.kind for change in reader.diff(second.article_id).changes] == ["added"] * 12


def test_a_new_colour_or_size_is_no_revision_although_it_makes_headings(reader):
    other = reader.import_page(article(chapters("font-size: 22px; color: #c00"), mid=2))
    first = reader.import_page(article(chapters("")))
    assert other.sections_page.total > first.sections_page.total
    assert reader.import_page(article(chapters("font-size: 22px; color: #c00"))).status == "unchanged"


def test_a_changed_heading_is_shown_as_one_and_a_new_tag_is_the_authors_change(reader):
    found = reader.import_page(article(chapters(LARGE) + p("后记") + p(PROSE)))
    reader.import_page(article(chapters(LARGE, ("选种", "育秧", "收获")) + "<h2>后记</h2>" + p(PROSE)))
    assert [(each.section_title, each.before, each.after[-4:]) for each in reader.diff(found.article_id).changes] == [
        ("育秧", "## 育苗", "# 育秧"),
        ("后记", "后记", "# 后记"),
    ]


def test_words_are_marked_inside_their_emphasis_and_text_stays_text(reader):
    page = drawn(reader, p("只要 <b>99 元</b> &lt;i&gt;包邮"), p("只要 <b>79 元</b> &lt;u&gt;包邮"))
    assert (texts(page, "del.removed"), texts(page, "ins.added")) == (["99", "i"], ["79", "u"])
    assert (texts(page, "strong"), page.css("i, u, .version")) == (["9979 元"], [])


def test_a_table_is_drawn_with_its_changed_cell(reader):
    table = "<table><tr><td>名</td><td>价</td></tr><tr><td>茶</td><td>{}</td></tr>{}</table>"
    page = drawn(reader, table.format(9, ""), table.format("十二元一斤，买两斤再送半斤，包邮到家", ""))
    assert (texts(page, "td del"), len(page.css("table")), "|" in page.text()) == (["9"], 1, False)
    page = drawn(reader, table.format(9, ""), table.format(9, "<tr><td>酒</td><td>30</td></tr>"))
    assert (texts(page, ".after td ins"), len(page.css(".before tr")), page.css("del")) == (["酒", "30"], 2, [])


def test_a_formula_is_drawn_and_changes_whole(reader):
    page = drawn(reader, *(p(f'面积 <span data-formula="{tex}"></span> 平方米') for tex in ("a^2", "a^3")))
    assert ([len(page.css(f"{tag} math")) for tag in ("del", "ins")], "^" in page.text()) == ([1, 1], False)


def test_a_swapped_picture_shows_both(reader):
    page = drawn(reader, img("same") + img("old"), img("same") + img("new"))
    later, earlier = reader.article(found := reader.articles().items[0].article_id).revisions
    sources = [page.css_first(f"{tag} img").attributes["data-src"] for tag in ("del", "ins")]
    assert sources == [f"/{earlier.revision}/img-2", f"/{later.revision}/img-2"]
    assert marked(*reader.diff(found).changes) == f"[-![]({image_url('old')})-]{{+![]({image_url('new')})+}}"


@pytest.mark.parametrize(
    ("before", "after", "shown"),
    [
        ("原价 99 元", "原价 <s>99</s> 元", "99"),
        ('见<a href="https://a.example/">此处</a>', '见<a href="https://b.example/">此处</a>', "此处b"),
    ],
)
def test_a_change_of_marks_or_of_a_links_target_shows_both_versions(reader, before, after, shown):
    page = drawn(reader, p(before), p(after))
    assert ("".join(texts(page, ".after ins.added")), len(page.css(".before"))) == (shown, 1)
