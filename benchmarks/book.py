"""The peak memory of a book of 200 articles with 2,000 pictures, against one of 20 articles, in each format.

Name formats to measure only those: `python -m benchmarks.book pdf docx`. A PDF's peak may be the browser's.
"""

import io
import itertools
import random
import sys
import time
from zipfile import ZipFile

from PIL import Image
from pypdf import PdfReader

from benchmarks.measuring import peak_megabytes, scratch_cache
from tests.support import pages
from tests.support.running import COMMAND
from wechat_article_reader.adapters.pixels import PillowPixels

ARTICLES, PICTURES_EACH = 200, 10
TARGET_MB = {"epub": 300, "docx": 500, "html": 500, "pdf": 500}


def photographs():
    """JPEGs of WeChat's usual width. Each has a patch of its own colour, so that no two count as the same picture."""
    noise = Image.frombytes("RGB", (270, 180), random.Random(0).randbytes(270 * 180 * 3)).resize((1080, 720))
    for colour in itertools.product(range(0, 256, 16), repeat=3):
        noise.paste(colour, (0, 0, 64, 64))
        noise.save(buffer := io.BytesIO(), "JPEG", quality=60)
        yield buffer.getvalue()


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


def pictures_in(book):
    with book.open("rb") as file:
        if book.suffix == ".html":
            return sum(line.count(b'src="data:image/jpeg') for line in file)
        if book.suffix == ".pdf":
            return sum(len(page["/Resources"].get("/XObject", ())) for page in PdfReader(file).pages)
        return sum("/picture-" in name or "/media/" in name for name in ZipFile(file).namelist())


def main():
    over = False
    with scratch_cache() as (reader, folder):
        names = fill(reader)
        for suffix in sys.argv[1:] or TARGET_MB:
            peaks = []
            for count in (ARTICLES // 10, ARTICLES):
                book, started = folder / f"{count}.{suffix}", time.perf_counter()
                peak, said = peak_megabytes(COMMAND, "export", *names[:count], "--output", book, "--embed-images")
                seconds, size = time.perf_counter() - started, book.stat().st_size / 1e6
                held = pictures_in(book)
                assert held == count * PICTURES_EACH, said
                print(
                    f"{suffix}: {count} articles, {held} pictures, {size:.0f} MB in {seconds:.0f} s: peak {peak:.0f} MB"
                )
                peaks.append(peak)
                book.unlink()
            print(
                f"Ten times the book takes {peaks[1] / peaks[0]:.2f} times the memory. Target: {TARGET_MB[suffix]} MB"
            )
            over |= peaks[1] >= TARGET_MB[suffix]
    raise SystemExit(over)


if __name__ == "__main__":
    main()
