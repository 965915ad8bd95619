"""Many links in a row: find them in a text, and stop asking WeChat once it has begun to refuse."""

import re

from ..domain.errors import NotAttempted, RateLimited, VerificationRequired
from ..domain.link import find_links, link_or_none
from ..domain.port_values import Progress, no_progress
from ..domain.results import Article
from ..reader import Reader

# More requests after this many refusals in a row only lengthen the ban.
MAX_REFUSALS = 3
_ANY_ADDRESS = re.compile(r"https?://(?!mp\.weixin\.qq\.com)", re.IGNORECASE)


def links_in(text: str) -> list[str]:
    """The WeChat links of a list, a chat or a CSV, in order, each article once in its best spelling."""
    found: dict[str, tuple[str, int]] = {}
    for written in find_links(text):
        key, rank = (link.key, link.rank) if (link := link_or_none(written)) else (written, 0)
        if key not in found or rank > found[key][1]:
            found[key] = written, rank
    return [written for written, _ in found.values()]


def other_links_in(text: str) -> int:
    return len(_ANY_ADDRESS.findall(text))


class Batch:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._refusals = 0

    def ingest(self, url: str, *, refresh: bool = False, progress: Progress = no_progress) -> Article:
        asked = False

        def watch(done: int, total: int, message: str) -> None:  # the cache answers without any progress
            nonlocal asked
            if self._refusals >= MAX_REFUSALS:
                raise NotAttempted(
                    f"WeChat refused {MAX_REFUSALS} requests in a row. Run the batch again in some hours."
                )
            asked = True
            progress(done, total, message)

        refused = False
        try:
            return self._reader.ingest(url, refresh=refresh, progress=watch)
        except (VerificationRequired, RateLimited):
            refused = True
            raise
        finally:
            if asked:
                self._refusals = self._refusals + 1 if refused else 0
