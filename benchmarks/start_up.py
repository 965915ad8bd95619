"""Whole commands beside the bare import of the libraries that they cannot do without."""

import os
import subprocess
import sys
import tempfile
from functools import partial
from importlib.util import find_spec

from benchmarks.measuring import compare, invented_page, route_to, scratch_cache
from tests.support.pages import LINK
from tests.support.running import COMMAND, PREFIX
from tests.support.stand_in import StandIn

ROUNDS = 31
RUNTIME_DIR = f"{PREFIX}RUNTIME_DIR"
PEER = (
    f"import wechat_article_parser as p; open('a.md', 'w', encoding='utf-8').write(p.parse('{LINK}').article_markdown)"
)


def running(*command):
    return partial(subprocess.run, command, check=True, capture_output=True)


def cold(folder, *command):
    """Each run gets a new cache and a new folder to export to."""
    with tempfile.TemporaryDirectory(dir=folder) as fresh:
        subprocess.run(command, check=True, capture_output=True, cwd=fresh, env=os.environ | {RUNTIME_DIR: fresh})


def main():
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # with it, the runs would time the compiler
    with scratch_cache() as (reader, folder), StandIn(folder) as wechat:
        route_to(wechat)
        wechat.serve(LINK, page := invented_page(1))
        name = reader.import_page(page).article_id
        fetch = partial(cold, folder, COMMAND, "fetch", LINK, "--output", "notes")
        for label, work, libraries, target in (
            ("--help", running(COMMAND, "--help"), "typer, rich.console", "<= 2.5"),
            ("read", running(COMMAND, "read", name), "sqlmodel, typer", "<= 1.4"),
            ("cold fetch", fetch, "sqlmodel, typer, httpx", "<= 1.15"),
        ):
            bare = running(sys.executable, "-c", f"import {libraries}")
            compare(f"{label} / import {libraries}", target, work, bare, rounds=ROUNDS)
        if find_spec("wechat_article_parser"):
            peer = partial(cold, folder, sys.executable, "-c", PEER)
            compare("cold fetch / wechat-article-parser", "", fetch, peer, rounds=ROUNDS)


if __name__ == "__main__":
    main()
