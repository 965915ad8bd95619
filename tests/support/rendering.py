"""See Markdown as GitHub's own parser does."""

import cmarkgfm
import yaml
from cmarkgfm.cmark import Options
from selectolax.lexbor import LexborHTMLParser

from tests.support.pages import article
from wechat_article_reader import to_markdown
from wechat_article_reader.core.domain.errors import EmptyArticle


def split(export):
    """The front matter, and the body under the title."""
    _, matter, rest = export.split("---\n", 2)
    return yaml.safe_load(matter), rest.strip("\n").partition("\n\n")[2]


def markdown(body):
    try:
        return split(to_markdown(article(body)))[1]
    except EmptyArticle:
        return ""


def render(text):
    return LexborHTMLParser(cmarkgfm.github_flavored_markdown_to_html(text, options=Options.CMARK_OPT_UNSAFE)).body


def squeezed(text):
    return "".join(text.split())
