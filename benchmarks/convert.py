"""Time `to_markdown` on a folder of saved pages, beside two other converters and one parse of the whole page."""

import gzip
import io
import statistics
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path

from markitdown import MarkItDown
from selectolax.lexbor import LexborHTMLParser
from wechat_article_parser.parser import _parse_html

from benchmarks.measuring import medians, show
from wechat_article_reader import ReaderError, to_markdown


def current_articles(folder):
    """The pages with both `cgiDataNew` and a body in their markup, which all three converters can read."""
    for path in sorted(folder.glob("*.html*")):
        page = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        body = LexborHTMLParser(page).css_first("#js_content.rich_media_content")
        if b"window.cgiDataNew = {" in page and body and body.text().strip():
            with suppress(ReaderError):
                to_markdown(page)
                yield page


def main(folder):
    markitdown = MarkItDown()
    converters = {
        "to_markdown": to_markdown,
        "markitdown": lambda page: markitdown.convert_stream(io.BytesIO(page), file_extension=".html"),
        "wechat-article-parser": lambda page: _parse_html("https://mp.weixin.qq.com/s/x", page.decode()),
        "one lexbor parse": LexborHTMLParser,
    }
    rows = [
        medians(*(partial(each, page) for each in converters.values()), rounds=7) for page in current_articles(folder)
    ]
    ours, *others = map(statistics.median, zip(*rows, strict=True))
    print(f"{len(rows)} pages; to_markdown takes {ours:.1f} ms at the median")
    for name, theirs in zip(list(converters)[1:], others, strict=True):
        show(f"{name} / to_markdown", theirs / ours, ">= 20" if name == "markitdown" else "none", f"{theirs:.1f} ms")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
