"""Score the outline against one part of the labels: `development`, `earlier` or `held_out`.

uv run python -m benchmarks.outline.score CORPUS PART
"""

import sys
from collections import Counter

from benchmarks.outline.pages import headings_of, labelled_pages, summary, tally
from wechat_article_reader.core.wechat.converter import read_body


def main(corpus, part):
    scores = [tally(headings_of(read_body(page.snapshot), page.text), page) for page in labelled_pages(corpus, part)]
    print(f"{part}, {len(scores)} articles: {summary(sum(scores, Counter()))}")


if __name__ == "__main__":
    main(*sys.argv[1:])
