"""A page of a huge article beside a page of the same size from a short one."""

from functools import partial

from benchmarks.measuring import compare, scratch_cache
from tests.support.pages import article, img, p


def sections(count):
    """250 characters in each, and an image in every fourth."""
    return "".join(f"<h2>第{n:04}节</h2>{p('字' * 242 + '。')}{img(n) * (n % 4 == 0)}" for n in range(count))


def main():
    with scratch_cache() as (reader, _):
        huge, short = (reader.import_page(article(sections(count), mid=count)) for count in (2_000, 100))
        assert (huge.sections_page.total, huge.image_count) == (2_000, 500)
        for where, cursor in (("first", 0), ("late", huge.block_count - short.block_count)):
            pages = partial(reader.read, **huge.next_read | {"cursor": cursor}), partial(reader.read, **short.next_read)
            assert all(page().chars > 19_500 for page in pages)
            compare(f"{where} page, 500,000 / 25,000 characters", "<= 2", *pages, rounds=200)


if __name__ == "__main__":
    main()
