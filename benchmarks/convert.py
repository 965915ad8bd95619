"""Time `to_markdown` on a folder of saved pages, beside two other converters and one parse of the whole page."""

import io
import statistics
import sys
import time
from contextlib import suppress

from markitdown import MarkItDown
from selectolax.lexbor import LexborHTMLParser
from wechat_article_parser.parser import _parse_html

from benchmarks.measuring import saved_pages, show
from wechat_article_reader import ReaderError, to_markdown
from wechat_article_reader.core.wechat.page.extraction import read_page


def current_pages(folder):
    """Each page that has `cgiDataNew` and content, with its kind."""
    for _, page in saved_pages(folder):
        if b"window.cgiDataNew = {" in page:
            with suppress(ReaderError):
                yield read_page(page).metadata.kind, page


def parse_with_rival(page):
    """Its public function only fetches, so this calls the step after that."""
    _parse_html("https://mp.weixin.qq.com/s/x", page.decode())


def processor_times(page, converters, rounds=7):
    """The median milliseconds of each, after one round of warming up. They take turns, so noise slows all alike."""
    times = [[] for _ in converters]
    for _ in range(rounds + 1):
        for convert, taken in zip(converters, times, strict=True):
            started = time.process_time()
            convert(page)
            taken.append((time.process_time() - started) * 1000)
    return [statistics.median(taken[1:]) for taken in times]


def main(folder):
    markitdown = MarkItDown()
    others = {
        "markitdown": lambda page: markitdown.convert_stream(io.BytesIO(page), file_extension=".html"),
        "wechat-article-parser": parse_with_rival,
        "one lexbor parse": LexborHTMLParser,
    }
    rows = [(kind, processor_times(page, (to_markdown, *others.values()))) for kind, page in current_pages(folder)]
    for label, chosen in (("articles", [row for row in rows if row[0] == "article"]), ("pages of all kinds", rows)):
        print(f"The median of {len(chosen)} {label}")
        ours, *theirs = map(statistics.median, zip(*(times for _, times in chosen), strict=True))
        for name, taken in zip(others, theirs, strict=True):
            show(f"  {name} / to_markdown", ">= 20" if name == "markitdown" else "none", taken, ours)


if __name__ == "__main__":
    main(sys.argv[1])
