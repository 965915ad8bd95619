"""The peak memory of a book of 200 articles with 2,000 pictures, against one of 20 articles."""

import io
import itertools
import random
import time
from zipfile import ZipFile

from PIL import Image

from benchmarks.measuring import peak_megabytes, scratch_cache
from tests.support import pages
from tests.support.running import COMMAND
from wechat_article_reader.adapters.pixels import PillowPixels

ARTICLES, PICTURES_EACH, TARGET_MB = 200, 10, 300


def photographs():
    """JPEGs of WeChat's usual width. Each ends in its own number, so that no two count as the same picture."""
    noise = Image.frombytes("RGB", (270, 180), random.Random(0).randbytes(270 * 180 * 3))
    buffer = io.BytesIO()
    noise.resize((1080, 720)).save(buffer, "JPEG", quality=60)
    return (buffer.getvalue() + str(number).encode() for number in itertools.count())


def fill(reader):
    """The pictures are put straight into the cache: downloading has a benchmark of its own."""
    supply, names = photographs(), []
    for mid in range(1, ARTICLES + 1):
        labels = [f"{mid}x{number}" for number in range(PICTURES_EACH)]
        body = "".join(f"<h2>第{label}节</h2>{pages.p(pages.PROSE * 3) * 4}{pages.img(label)}" for label in labels)
        names.append(reader.import_page(pages.article(body, title=f"第{mid}篇", mid=mid)).article_id)
        for label, data in zip(labels, supply, strict=False):
            reader._ports.images.save(names[-1], pages.image_url(label), PillowPixels().inspect(data), data)
    return names


def main():
    with scratch_cache() as (reader, folder):
        names, peaks = fill(reader), []
        for count in (ARTICLES // 10, ARTICLES):
            book, started = folder / f"{count}.epub", time.perf_counter()
            peak, said = peak_megabytes(COMMAND, "export", *names[:count], "--output", book)
            seconds = time.perf_counter() - started
            with ZipFile(book) as package:
                held = sum("/picture-" in name for name in package.namelist())
            assert held == count * PICTURES_EACH, said
            size = book.stat().st_size / 1e6
            print(f"{count} articles, {held} pictures, {size:.0f} MB in {seconds:.0f} s: peak {peak:.0f} MB")
            peaks.append(peak)
    print(f"Ten times the book takes {peaks[1] / peaks[0]:.2f} times the memory. Target: under {TARGET_MB} MB")
    raise SystemExit(peaks[1] >= TARGET_MB)


if __name__ == "__main__":
    main()
