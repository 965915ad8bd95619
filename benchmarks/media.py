"""The peak memory of saving a 300 MB video from a loopback server."""

import tempfile
from pathlib import Path

from benchmarks.measuring import peak_megabytes, route_to, scratch_cache
from tests.support.media import MP4, VIDEO, lecture, rendition, video_url
from tests.support.running import COMMAND
from tests.support.stand_in import StandIn, reply

MEGABYTES = 300


def send_video(handler):
    piece = MP4.ljust(10**6, b"\0")
    reply(headers={"Content-Length": MEGABYTES * len(piece)})(handler)
    for _ in range(MEGABYTES):
        handler.wfile.write(piece)


def main():
    with tempfile.TemporaryDirectory() as home, StandIn(Path(home)) as server, scratch_cache() as (reader, folder):
        route_to(server)
        server.serve(video_url(), send_video)
        article_id = reader.import_page(lecture(rendition(), body=VIDEO)).article_id
        peak, said = peak_megabytes(COMMAND, "export", article_id, "--media", "--output", folder / "a.md")
        assert [file.stat().st_size for file in folder.glob("a.assets/*")] == [MEGABYTES * 10**6], said
        print(f"{f'A video of {MEGABYTES} MB, peak memory in MB':<52}{peak:>7.0f}   target < 200")


if __name__ == "__main__":
    main()
