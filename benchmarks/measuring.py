"""What the benchmarks share: timing, a scratch cache, and pages of today's size."""

import os
import random
import statistics
import sys
import time
from pathlib import Path

from tests.support import pages

PREFIX = "WECHAT_ARTICLE_READER_"


def medians(*works, rounds=15):
    """The median milliseconds of each. They take turns, so that a busy moment slows all alike."""
    times = [[] for _ in works]
    for _ in range(rounds + 1):
        for work, taken in zip(works, times, strict=True):
            started = time.perf_counter()
            work()
            taken.append((time.perf_counter() - started) * 1000)
    return [statistics.median(taken[1:]) for taken in times]


def show(name, ratio, target, detail):
    print(f"{name:<46}{ratio:>8.2f}   target {target:<8}{detail}", flush=True)


def use_cache(folder: Path):
    os.environ[f"{PREFIX}RUNTIME_DIR"] = str(folder)


def command(*arguments):
    return [str(Path(sys.executable).with_name("wechat-article-reader")), *map(str, arguments)]


def current_page(mid):
    """About 3 MB, of which the body is 2%, as on real pages. The text is random, so it compresses no better."""
    generator = random.Random(mid)
    style = "margin: 0px 8px 24px;line-height: 1.75em;letter-spacing: 0.5px;font-family: system-ui, sans-serif;" * 3
    body = "".join(
        pages.p(f'<span leaf="">{"".join(chr(generator.randrange(0x4E00, 0x5A00)) for _ in range(60))}。</span>', style)
        for _ in range(120)
    )
    return pages.current({"mid": mid, "title": f"第{mid}篇"}, f'<div id="js_content">{body}</div>', padding=3_000_000)
