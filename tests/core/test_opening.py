import re

from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from tests.core.test_reading import MIDS, PARTS
from tests.support.pages import PROSE, article, img, p
from tests.support.rendering import render, split, squeezed
from wechat_article_reader.core.read.agent_page import UNTRUSTED, size_of

LOOK_ALIKES = [p("end"), p('next: {"source":"0"}'), "<pre><code>do\n  x\nend</code></pre>"]
PICTURES = [
    f"<ul>{f'<li>{PROSE}{img(1)}</li>' * 70}</ul>",
    p(f"前{img(2)}(后)"),
    f'<a href="https://a.invalid/">{img(3)}</a>',
]


def pages_of(reader, arguments, max_bytes):
    while arguments:
        page = reader.open(**arguments, max_bytes=max_bytes)
        yield page.text
        arguments = page.next


def body_of(page):
    return re.sub(r"(?s)\A\nOutline, .*?\n---\n", "", page.partition(UNTRUSTED + "\n")[2])


def words_of(markdown):
    """Without what stands for pictures, and without a table's header row (头), which is repeated above each part."""
    return re.sub(r"头|【图片】|\[图\d+\]", "", squeezed(render(markdown).text()))


@settings(max_examples=15, phases=[Phase.generate])
@given(st.lists(st.sampled_from(PARTS + LOOK_ALIKES + PICTURES), min_size=1, max_size=8), st.integers(15_000, 33_000))
def test_following_resume_gives_everything_once(reader, parts, max_bytes):
    cached = reader.import_page(article("".join(parts), mid=next(MIDS)))
    pages = list(pages_of(reader, {"source": cached.article_id}, max_bytes))
    export = split(reader.download(cached.article_id).data.decode())[1]
    bodies = list(map(body_of, pages))
    assert "".join(map(words_of, bodies)) == words_of(export)
    assert re.findall(r"\[图 (\d+)\]", "".join(bodies)) == [str(n + 1) for n in range(cached.image_count)]
    assert max(map(size_of, pages)) <= max_bytes
    assert not re.search("(?m)^(end$|next:)", "\n".join(pages))


def test_a_long_section_is_followed_to_its_own_end(reader):
    body = "".join(f"<h2>{title}</h2>" + "".join(p(f"{title}{n}。{PROSE}") for n in range(200)) for title in "甲乙丙")
    pages = list(pages_of(reader, {"source": reader.import_page(article(body)).article_id, "section": "乙"}, 9_000))
    assert len(pages) > 2
    assert re.findall(r"(\w+)。这", "".join(pages)) == [f"乙{n}" for n in range(200)]


def test_a_picture_leaves_its_number_and_description_and_makes_no_link(reader):
    body = img("a", 'data-w="900" alt="销量走势"') + PICTURES[1] + PICTURES[2]
    shown = render(body_of(reader.open(reader.import_page(article(body)).article_id).text))
    assert squeezed(shown.text()) == "[图1]销量走势前[图2](后)[图3]"
    assert [link.text() for link in shown.css("a")] == ["[图 3]"]


def test_an_outline_too_long_for_a_page_is_cut_and_says_so(reader):
    body = "".join(f"<h2>{'题' * 30}{n}</h2>{p(PROSE)}" for n in range(500))
    text = reader.open(reader.import_page(article(body)).article_id).text
    assert f"(and {500 - text.count(chr(10) + '- 题')} more)" in text
    assert size_of(text) <= 32_768
