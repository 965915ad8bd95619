"""Markdown repeats an address on every line that a link covers. This keeps a small page from giving a huge text."""

from collections import Counter

from ...domain.document import Run

# Enough for a hundred lines under an ordinary address, and ten under the longest.
CHARS_PER_LINK = 20_000


class LinkBudget:
    def __init__(self) -> None:
        self._spent: Counter[str] = Counter()

    def allow(self, address: str) -> None:
        """The page has written the address out once more, which pays for more repeats."""
        self._spent[address] -= CHARS_PER_LINK

    def spend(self, runs: list[Run]) -> list[Run]:
        """The same words. Those for which their address has been repeated too often are no longer a link."""
        for index, run in enumerate(runs):
            if run.link:
                self._spent[run.link] += len(run.link)
                if self._spent[run.link] > CHARS_PER_LINK:
                    runs[index] = run._replace(link=None)
        return runs
