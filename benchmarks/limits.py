"""What a longer body costs, and what it costs to refuse one that is past a limit."""

import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.measuring import compare, peak_megabytes
from tests.core.wechat.test_limits import BODIES
from tests.support import fixtures
from tests.support.pages import article
from wechat_article_reader import to_markdown

CONVERT = """
import pathlib, sys, time
from wechat_article_reader import errors, to_markdown
page, started = pathlib.Path(sys.argv[1]).read_bytes(), time.perf_counter()
try:
    to_markdown(page)
except errors.TooLarge:
    sys.exit(str(time.perf_counter() - started))
"""


def main():
    body = "".join(f"<section>{each}</section>" for each in fixtures.BODIES.values())
    for times in (1, 5):
        long, short = (partial(to_markdown, article(body * count)) for count in (10 * times, times))
        compare(f"a mixed body of {len(body) * times:,} characters, ten times / once", "<= 12", long, short)
    with tempfile.TemporaryDirectory() as folder:
        for name, body in BODIES.items():
            (path := Path(folder, "page.html")).write_bytes(article(body))
            megabytes, seconds = peak_megabytes(sys.executable, "-c", CONVERT, path)
            print(f"refusing: {name:<42}{float(seconds):>7.2f} s {megabytes:>5.0f} MB   target 2 s, 300 MB")


if __name__ == "__main__":
    main()
