import pytest

from tests.support.fixtures import BODIES
from tests.support.pages import PROSE, article, p
from tests.support.rendering import markdown, render, split, squeezed
from wechat_article_reader import to_markdown


@pytest.mark.parametrize("name", [name for name in BODIES if name.startswith("outline/")])
def test_the_outline_changes_no_word(name):
    assert squeezed(render(markdown(BODIES[name])).text()) == squeezed(render(BODIES[name]).text())


def test_only_inferred_headings_are_noted():
    assert split(to_markdown(article(BODIES["outline/found--bold"])))[0]["notes"] == ["headings_inferred"]
    assert split(to_markdown(article(f"{p(PROSE)}<h2>甲</h2>{p(PROSE)}")))[0]["notes"] == []
