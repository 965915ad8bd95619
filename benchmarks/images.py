"""Forty images from a loopback server with 100 ms of latency: as an export gets them, and one by one."""

import tempfile
from itertools import count
from pathlib import Path

from benchmarks.measuring import compare, route_to, scratch_cache
from tests.support.pages import article, image_url, img, picture
from tests.support.stand_in import StandIn, reply

IMAGES = 40


def main():
    with tempfile.TemporaryDirectory() as home, StandIn(Path(home)) as server, scratch_cache() as (reader, folder):
        route_to(server)
        numbers, answer = count(1), reply(picture((640, 480)), delay=0.1)

        def new_article():
            mid = next(numbers)
            names = [f"{mid}-{n}" for n in range(IMAGES)]
            for name in names:
                server.serve(image_url(name), answer)
            return reader.import_page(article("".join(map(img, names)), mid=mid)).article_id

        def one_by_one():
            article_id = new_article()
            for n in range(IMAGES):
                assert reader.image(article_id, f"img-{n + 1}", download_image=True).cached

        def export():
            assert reader.export(new_article(), folder, download_images=True).images_saved == IMAGES

        compare("40 images, one by one / in an export", ">= 3", one_by_one, export, rounds=5)
        with scratch_cache() as (reader, folder):  # a new reader, which has no connection yet
            server.tunnels.clear()
            export()
        print(f"{'40 images, connections':<52}{len(server.tunnels):>7}   target <= 8")


if __name__ == "__main__":
    main()
