"""Real processes that meet each other, die, or find the machine against them."""

import asyncio
import json
import os
import signal
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count
from pathlib import Path

import httpx
import pytest

from tests.support.mcp_client import connected
from tests.support.pages import LINK, PROSE, article, chapters, image_url, img, picture
from tests.support.rendering import split
from tests.support.running import COMMAND, run, run_json, saved, serving
from tests.support.stand_in import drip, reply, reset, stall
from wechat_article_reader import open_reader

DATABASE = Path("cache/articles.sqlite3")
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs fork, resource limits or permission bits")


def cached_ids():
    """The articles in the cache, once the database and each of them is seen to be whole."""
    with closing(sqlite3.connect(DATABASE)) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert database.execute("PRAGMA foreign_key_check").fetchall() == []
    with open_reader() as reader:
        listing = reader.articles()
        assert len(listing.items) == listing.total
        assert all(PROSE in reader.read(item.article_id).content_markdown for item in listing.items)
        return {item.article_id for item in listing.items}


def test_eight_processes_across_the_fronts_start_on_a_new_database(wechat):
    for mid in range(1, 10):
        wechat.serve(f"{LINK}{mid}", article(mid=mid))

    def by_cli(links):
        done = run("batch", *links, "--export", "markdown", "--json", encoding="utf-8")  # in a process of its own
        return [json.loads(row) for row in done.stdout.splitlines()]

    def by_web(links):
        with serving("web", "--no-browser") as site, httpx.Client(base_url=site, trust_env=False, timeout=120) as http:
            return [http.post("api/article/fetch", json={"url": link}).json() for link in links]

    async def by_agent(links):
        async with connected() as agent:
            return [await agent.call("ingest_article", url=link) for link in links]

    fronts = [by_cli] * 5 + [by_web] * 2 + [lambda links: asyncio.run(by_agent(links))]
    with ThreadPoolExecutor(8) as pool:
        jobs = [pool.submit(front, [f"{LINK}9", f"{LINK}{mid}"]) for mid, front in enumerate(fronts, 1)]
    results = [row for job in jobs for row in job.result()]
    assert cached_ids() == {row["article_id"] for row in results}
    assert len(cached_ids()) == 9
    for row in results[:10]:  # all have one title, yet each has its own file
        assert split(Path(row["path"]).read_text(encoding="utf-8"))[0]["article_id"] == row["article_id"]


# Forks a child for each point, which kills itself at the n-th database or file operation of an ingest and export.
KILLER = """
import itertools, os, signal, sqlite3, sys
from pathlib import Path
from wechat_article_reader import open_reader
def work(report):
    with open_reader() as reader:
        for page in ("first", "second"):
            name = reader.import_page(Path("..", page).read_bytes()).article_id
            os.write(1, report)
            reader.export(name, "a.md", include_images=True, download_images=True)
os.mkdir("warm")
os.chdir("warm")
work(b"")  # so that no child has to import anything
STEPS = {"execute", "executemany", "commit", "write", "flush", "fsync", "replace", "mkdir"}
for point in map(int, sys.stdin):
    if os.fork() == 0:
        os.chdir(f"../{point}")
        steps = itertools.count()
        def watch(frame, event, function):
            if event == "c_return" and function.__name__ in STEPS and not isinstance(function.__self__, str):
                if next(steps) == point:
                    os.kill(os.getpid(), signal.SIGKILL)
        sys.setprofile(watch)
        work(b"cached ")
        os._exit(0)
    print(os.waitstatus_to_exitcode(os.wait()[1]), flush=True)
"""


@posix_only
def test_kill_9_at_any_point_of_ingest_and_export_loses_nothing(wechat, tmp_path, monkeypatch, configure):
    wechat.serve(image_url("a"), picture())
    for name in ("first", "second"):
        saved(article(f"<p>{PROSE}</p>{img('a')}<p>{name} end</p>"), name)
    configure(RUNTIME_DIR="cache")
    with subprocess.Popen(
        [sys.executable, "-c", KILLER], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as killer:
        for point in count(0, int(os.environ.get("KILL_EVERY", 5))):
            (tmp_path / str(point)).mkdir()
            monkeypatch.chdir(tmp_path / str(point))
            print(point, file=killer.stdin, flush=True)
            *acknowledged, status = killer.stdout.readline().split()
            assert int(status) in (0, -signal.SIGKILL)
            ids = cached_ids()
            assert not Path("a.md").exists() or Path("a.md").read_text(encoding="utf-8").endswith(" end\n")
            assert all(path.read_bytes() == picture() for path in Path().glob("a.assets/*.png"))
            assert all(json.loads(path.read_bytes()) for path in Path().glob("a.assets/*.json"))
            with open_reader() as reader:
                assert reader.report().cache.revisions >= len(acknowledged)
                for name in ids:  # what the dead process left is not taken for the user's own file
                    reader.export(name, "a.md", include_images=True, download_images=True)
            if status == "0":
                break
    assert point > 100


def _limited_to(size):
    def limit():
        import resource

        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    return {"preexec_fn": limit}


@posix_only
def test_a_disk_that_takes_no_more_is_named_and_nothing_is_lost():
    noise = "".join(f"<p>{os.urandom(500).hex()}</p>" for _ in range(400))
    name = run_json("fetch", saved(article(PROSE + noise)), "--output", "a.md")["article_id"]
    before = Path("a.md").read_bytes()
    full = _limited_to(100_000)
    assert "disk is full" in run("fetch", saved(article(PROSE + noise, mid=2)), status=1, **full).stderr
    assert run("export", name, "--output", "b.md", status=1, **full).stderr.startswith(
        ("export_failed", "storage_error")
    )
    assert (cached_ids(), Path("a.md").read_bytes()) == ({name}, before)
    assert not [*Path().glob("b.md"), *Path().glob(".*.tmp")]


@posix_only
def test_a_read_only_folder_is_named():
    def run_unprivileged(*arguments):
        """Root ignores permission bits, so it gives up that power."""
        drop = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] * (os.geteuid() == 0)
        return subprocess.run([*drop, COMMAND, *arguments], capture_output=True, encoding="utf-8").stderr

    name = run_json("fetch", saved(article()))["article_id"]
    Path("notes").mkdir(mode=0o555)
    assert "export_failed" in (message := run_unprivileged("export", name, "--output", "notes"))
    assert "Permission denied" in message
    Path("cache").chmod(0o555)
    assert "read-only" in run_unprivileged("fetch", saved(article(mid=2)))
    Path("cache").chmod(0o755)
    assert (cached_ids(), list(Path("notes").iterdir())) == ({name}, [])


def test_a_locked_database_is_named_and_can_still_be_read(monkeypatch):
    monkeypatch.setattr("wechat_article_reader.adapters.sqlite.database.PATIENCE_SECONDS", 0.2)
    name = run_json("fetch", saved(article()))["article_id"]
    with closing(sqlite3.connect(DATABASE, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert PROSE in run("read", name).stdout
        assert "locked by another program" in run("fetch", saved(article(mid=2)), status=1).stderr
    assert cached_ids() == {name}


def test_a_damaged_database_is_named_by_every_front():
    DATABASE.parent.mkdir()
    DATABASE.write_bytes(b"x" * 5_000)
    for command in (["list"], ["web", "--no-browser", "--port", 0], ["mcp-server"]):
        assert run(*command, status=1).stderr.startswith(f"storage_error: The cache {DATABASE.absolute()}")
    assert DATABASE.read_bytes() == b"x" * 5_000


def test_damage_that_shows_only_on_reading_is_not_written_to_either(wechat):
    wechat.serve(LINK, article())
    run("fetch", LINK)
    with closing(sqlite3.connect(DATABASE)) as database:
        query = "SELECT rootpage, page_size FROM sqlite_master, pragma_page_size WHERE name = 'revision'"
        page, size = database.execute(query).fetchone()
    damaged = bytearray(DATABASE.read_bytes())
    damaged[(page - 1) * size : page * size] = b"\xff" * size
    DATABASE.write_bytes(damaged)
    assert "is damaged" in run("fetch", LINK, status=1).stderr
    assert DATABASE.read_bytes() == damaged


def test_a_server_that_stalls_drips_resets_or_ends_early_caches_no_part(wechat, configure):
    configure(SCRAPER__TIMEOUT=2, SCRAPER__MAX_RETRIES=0)
    page = article(chapters(9), mid=2)
    cut = [reply(page[:end], headers={"Content-Length": None}) for end in (60, len(page) // 2, len(page) - 30)]
    answers = [stall, drip(), reset, *cut, article()]
    for index, answer in enumerate(answers):
        wechat.serve(f"{LINK}{index}", answer)
    done = run("batch", *(f"{LINK}{index}" for index in range(len(answers))), "--json", status=1)
    *failed, good = map(json.loads, done.stdout.splitlines())
    assert [row["error"]["code"] for row in failed] == ["network_error"] * 6
    assert cached_ids() == {good["article_id"]}
