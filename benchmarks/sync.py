"""A sync with nothing to do, on 5,000 notes and on 500. Each note has a picture, a tenth are edited,
and the folder merges and keeps an index.
"""

from functools import partial

from benchmarks.measuring import compare, route_to, scratch_cache
from tests.support import pages
from tests.support.stand_in import StandIn


def settled(reader, vault, size):
    for mid in range(1, size + 1):
        body = pages.chapters(10, images=1)
        reader.import_page(pages.article(f"{pages.p(mid)}{body}", title=f"第{mid}篇", mid=mid))
    for line in reader.sync(vault, all=True, merge=True, index=True)[::10]:
        with open(line.path, "a", encoding="utf-8") as note:  # noqa: PTH123
            note.write("我的批注\n")
    reader.sync(vault)
    return partial(reader.sync, vault)


def times_of(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}


def main():
    with scratch_cache() as (large, one), scratch_cache() as (small, other), StandIn(one) as wechat:
        route_to(wechat)
        wechat.serve(pages.image_url("pic0"), pages.picture())
        many, few = settled(large, one / "vault", 5_000), settled(small, other / "vault", 500)
        before, requests = times_of(one / "vault"), len(wechat.requests)
        compare("sync with nothing to do, 5,000 / 500 notes", "<= 12", many, few, rounds=3)
        touched = len(times_of(one / "vault").items() ^ before.items())
        print(f"requests: {len(wechat.requests) - requests}, files touched: {touched}")


if __name__ == "__main__":
    main()
