"""What the benchmarks share: timing, peak memory, a scratch cache, and pages of today's size."""

import gzip
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from tests.support import pages
from tests.support.running import PREFIX
from wechat_article_reader import open_reader

# A forked child inherits its parent's peak memory, so a small process in between starts the one that is measured.
_MEASURE = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def medians(*works, rounds=15):
    """The median milliseconds of each, after one round of warming up. They take turns, so noise slows all alike."""
    times = [[] for _ in works]
    for _ in range(rounds + 1):
        for work, taken in zip(works, times, strict=True):
            started = time.perf_counter()
            work()
            taken.append((time.perf_counter() - started) * 1000)
    return [statistics.median(taken[1:]) for taken in times]


def compare(name, target, first, second, rounds=15):
    show(name, target, *medians(first, second, rounds=rounds))


def show(name, target, first, second):
    print(f"{name:<52}{first / second:>7.2f}   target {target:<8}({first:.1f} ms / {second:.1f} ms)", flush=True)


def peak_megabytes(*command):
    """The peak resident memory of a command, on Linux or macOS, and what it wrote to stderr."""
    done = subprocess.run([sys.executable, "-c", _MEASURE, *map(str, command)], capture_output=True, text=True)
    return int(done.stdout) * (1 if sys.platform == "darwin" else 1024) / 1e6, done.stderr.strip()


@contextmanager
def scratch_cache():
    """A reader on a new cache, which the commands started meanwhile use too, and the folder that holds it."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ[f"{PREFIX}RUNTIME_DIR"] = folder
        os.environ[f"{PREFIX}SCRAPER__MIN_REQUEST_INTERVAL_SECONDS"] = "0"
        with open_reader(env_file=_empty_file(folder)) as reader:
            yield reader, Path(folder)


def route_to(stand_in):
    os.environ.update(stand_in.environment, https_proxy=stand_in.environment["HTTPS_PROXY"], no_proxy="", NO_PROXY="")


def saved_pages(folder):
    """The name and bytes of each saved page in a folder, such as `a.html` or `a.html.gz`."""
    for path in sorted(Path(folder).glob("*.*htm*")):
        yield path.name, gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()


def invented_page(mid, paragraphs=120, padding=3_000_000):
    """By default about 3 MB, of which the body is 2%, as on real pages. Its text is random, so it compresses badly."""
    generator = random.Random(mid)
    style = "margin: 0px 8px 24px;line-height: 1.75em;letter-spacing: 0.5px;font-family: system-ui, sans-serif;" * 3
    texts = ("".join(map(chr, generator.choices(range(0x4E00, 0x5A00), k=60))) for _ in range(paragraphs))
    body = "".join(pages.p(f'<span leaf="">{text}。</span>', style) for text in texts)
    return pages.current({"mid": mid, "title": f"第{mid}篇"}, f'<div id="js_content">{body}</div>', padding=padding)


def _empty_file(folder):
    (path := Path(folder, ".env")).touch()
    return path
