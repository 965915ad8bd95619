"""Markdown repeats an address on every line that a link covers. This keeps a small page from giving a huge text."""

from collections import Counter

from ...domain.document import Run

# Enough for a hundred lines under an ordinary address, and ten under the longest.
CHARS_PER_LINK = 20_000


class LinkBudget:
    def __init__(self) -> None:
        self._left: Counter[str] = Counter()

    def allow(self, address: str) -> None:
        """The page has written the address out, which pays for some repeats."""
        self._left[address] += CHARS_PER_LINK

    def pays_for(self, address: str) -> bool:
        if enough := self._left[address] >= len(address):
            self._left[address] -= len(address)
        return enough

    def spend(self, runs: list[Run]) -> list[Run]:
        """The same words. Those whose address has been repeated too often are no longer a link."""
        for index, run in enumerate(runs):
            if run.link and not self.pays_for(run.link):
                runs[index] = run._replace(link=None)
        return runs
