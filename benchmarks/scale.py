"""The same work on a cache of 20,000 articles and on one of 200."""

import random
from functools import partial
from itertools import count

from benchmarks.measuring import compare, invented_page, scratch_cache

page = partial(invented_page, paragraphs=30, padding=0)


def works(reader, size):
    ids, numbers = [reader.import_page(page(mid)).article_id for mid in range(1, size + 1)], count(size + 1)
    generator = random.Random(0)
    return {
        "read": lambda: reader.read(generator.choice(ids)[:13]),
        "list": reader.articles,
        "list with a filter": partial(reader.articles, filter="第15"),
        "a new ingest": lambda: reader.import_page(page(next(numbers))),
    }


def main():
    with scratch_cache() as (large, _), scratch_cache() as (small, _):
        many, few = works(large, 20_000), works(small, 200)
        for name in many:
            target = "none" if "filter" in name else "<= 1.5"
            compare(f"{name}, 20,000 / 200 articles", target, many[name], few[name], rounds=50)


if __name__ == "__main__":
    main()
