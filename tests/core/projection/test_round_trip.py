"""GitHub's parser must read our Markdown back as the text, marks and links of the page."""

import re
from urllib.parse import unquote

from hypothesis import given, settings
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

from tests.support import documents
from tests.support.rendering import markdown, render

_MARKS = {"strong": "b", "em": "i", "del": "s", **{tag: tag for tag in ("b", "i", "s", "sup", "code", "pre")}}
_LINKS = set(documents.LINKS)


def characters(root):
    """Each visible character with its marks, link, and depth in lists. Bare addresses link to themselves in GFM."""
    found = []
    for node in root.traverse(include_text=True):
        if node.tag not in ("-text", "img"):
            continue
        marks, link, depth, parent = set(), None, 0, node.parent
        while parent is not None:
            marks.add(_MARKS.get(parent.tag, "heading" if parent.tag in ("h2", "h3") else None))
            href = unquote(parent.attributes.get("href") or "") if parent.tag == "a" else ""
            link = href if href in _LINKS else link
            depth += parent.tag == "li"
            parent = parent.parent
        text = "\ufffc" if node.tag == "img" else node.text_content
        found += [(char, marks - {None}, link, depth) for char in text if not char.isspace()]
    return found


def assert_same(body, rendered):
    expected, actual = characters(LexborHTMLParser(body).body), characters(rendered)
    assert "".join(each[0] for each in actual) == "".join(each[0] for each in expected)
    for (char, marks, *place), (_, wanted, *wanted_place) in zip(actual, expected, strict=True):
        ignored = {"heading", "b"} if "heading" in marks else {"heading"}  # a heading is bold by itself
        if not char.isalnum():  # punctuation at the edge of emphasis may stand outside it
            ignored |= {"b", "i", "s"} - marks
        assert (marks - ignored, place) == (wanted - ignored, wanted_place)


@given(documents.bodies)
def test_cmark_gfm_renders_a_document_back(body):
    assert_same(body, render(markdown(body)))


@settings(max_examples=settings().max_examples * 4)
@given(documents.paragraphs)
def test_cmark_gfm_and_markdown_it_both_render_a_paragraph_back(body):
    text = markdown(body)
    assert_same(body, render(text))
    assert_same(body, LexborHTMLParser(MarkdownIt().enable(["table", "strikethrough"]).render(text)).body)


_OBSIDIAN = re.compile(r"(?<!\S)#[^\W\d]|\[\[|\[\^|\^\[|%%|^> \[!", re.MULTILINE)


def unescaped_prose(body):
    """The Markdown without what a backslash protects. Code is made prose, as Obsidian reads no syntax in code."""
    return re.sub(r"\\.", ",", markdown(re.sub("</?(?:code|pre)>", "", body)))


@given(documents.bodies)
def test_nothing_in_a_document_is_syntax_to_obsidian_or_its_plugins(body):
    text = markdown(body)
    assert "<%" not in text
    assert not [code for code in render(text).css(":not(pre) > code") if code.text().strip().startswith("$=")]
    assert not _OBSIDIAN.search(unescaped_prose(body))


@given(documents.paragraphs)
def test_nothing_in_a_paragraph_is_highlighted(body):
    assert not re.search(r"==[^\s=](?:.|\n.)*==", unescaped_prose(body))
