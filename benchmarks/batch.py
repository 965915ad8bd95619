"""The memory and storage that one `batch` of 1,000 current-size pages takes, fetched from a loopback server."""

from benchmarks.measuring import invented_page, peak_megabytes, route_to, scratch_cache
from tests.support.pages import LINK
from tests.support.running import COMMAND
from tests.support.stand_in import StandIn, reply

PAGES = 1_000


def main():
    with scratch_cache() as (reader, folder), StandIn(folder) as server:
        route_to(server)
        sent = []

        def answer(handler):
            sent.append(len(page := invented_page(len(sent) + 1)))
            reply(page)(handler)

        links = [f"{LINK}{n}" for n in range(PAGES)]
        for link in links:
            server.serve(link, answer)
        megabytes, _ = peak_megabytes(COMMAND, "batch", *links, "--export", "markdown", "--output", folder / "notes")
        cache = reader.report().cache
        assert cache.articles == PAGES
        print(f"peak memory {megabytes:.0f} MB   target < 250 MB")
        print(f"stored / fetched {cache.bytes / sum(sent):.4f}   target < 0.1   ({sum(sent) / 1e6:,.0f} MB fetched)")


if __name__ == "__main__":
    main()
