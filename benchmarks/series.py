"""Ten articles of sixteen photographs from a slow loopback server, against the floor that the polite pause sets.

Name outputs to measure only those: `python -m benchmarks.series notes PDF`.
"""

import os
import subprocess
import sys
import tempfile
import time
from itertools import islice, pairwise
from pathlib import Path

from benchmarks.book import photographs
from benchmarks.measuring import route_to, show
from tests.support import pages
from tests.support.running import COMMAND, PREFIX
from tests.support.stand_in import StandIn, reply

ARTICLES, PICTURES_EACH = 10, 16
PAUSE, PAGE_LATENCY, PICTURE_LATENCY = 2, 0.4, 0.25
OUTPUTS = {
    "notes": (1.15, "export", "--local-images", "--output", "notes"),
    "synced": (1.15, "sync", "vault"),
    "EPUB": (1.15, "export", "--output", "book.epub"),
    "Word": (1.15, "export", "--format", "docx", "--output", "files"),
    "PDF": (1.3, "export", "--format", "pdf", "--output", "files"),
}


def serve(wechat):
    supply, links = photographs(), [f"{pages.LINK}{mid}" for mid in range(1, ARTICLES + 1)]
    for mid, link in enumerate(links, 1):
        labels = [f"{mid}x{number}" for number in range(PICTURES_EACH)]
        body = "".join(pages.p(pages.PROSE * 3) * 2 + pages.img(label) for label in labels)
        wechat.serve(link, reply(pages.article(body, title=f"第{mid}篇", mid=mid), delay=PAGE_LATENCY))
        for label, data in zip(labels, islice(supply, PICTURES_EACH), strict=True):
            wechat.serve(pages.image_url(label), reply(data, delay=PICTURE_LATENCY))
    return links


def main():
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as home, StandIn(Path(home)) as wechat:
        route_to(wechat)
        links = serve(wechat)
        for name in sys.argv[1:] or OUTPUTS:
            target, *arguments = OUTPUTS[name]
            (folder := Path(home, name)).mkdir()
            settings = {
                f"{PREFIX}RUNTIME_DIR": str(folder),
                f"{PREFIX}SCRAPER__MIN_REQUEST_INTERVAL_SECONDS": str(PAUSE),
            }
            wechat.requests.clear()
            started = time.perf_counter()
            subprocess.run(
                [COMMAND, *arguments, *links], check=True, capture_output=True, cwd=folder, env=os.environ | settings
            )
            seconds = time.perf_counter() - started
            times = [request.at for request in wechat.requests if request.url in links]
            assert len(wechat.requests) == ARTICLES * (PICTURES_EACH + 1)
            assert min(later - earlier for earlier, later in pairwise(times)) >= PAUSE + PAGE_LATENCY
            show(f"{name} / the floor", f"<= {target}", seconds * 1000, ARTICLES * (PAUSE + PAGE_LATENCY) * 1000)


if __name__ == "__main__":
    main()
