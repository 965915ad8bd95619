"""Addresses that stand in the text as words. Chinese has no spaces, so where one ends has to be worked out."""

import re
from collections.abc import Iterable, Iterator

from .document import CODE, MATH, Run

# Chinese belongs to an address only after `/` or `=`, as in `https://e.com/wiki/节气`, or at the end of `/wiki/C语言`.
_REST = r"[a-z0-9](?:[!#-&(-;=?-\[\]_a-z~]|'(?=[a-z])|(?<=[/=#_-])\w+|(?<=/[a-z])\w++(?!\S))*"
WEB = re.compile(rf"(?<![a-z])https?://{_REST}", re.IGNORECASE)
WEB_OR_MAIL = re.compile(rf"(?:https?://|mailto:){_REST}", re.IGNORECASE)
# In a Chinese bibliography the day of access follows the address: `https://e.com/a.html,2024-01-02.`
_ACCESSED = re.compile(r"[,\[]\d{4}-\d\d?-\d\d?\]?\.?$")


def trimmed(address: str) -> str:
    """Punctuation after an address belongs to the sentence, and so does a `)` that the address did not open."""
    address = _ACCESSED.sub("", address)
    end, unopened = len(address), address.count(")") - address.count("(")
    while end and ((char := address[end - 1]) in ".,:;!?*_~([" or (char == ")" and unopened > 0)):
        end, unopened = end - 1, unopened - (char == ")") + (char == "(")
    return address[:end]


def addresses_in(text: str) -> Iterator[tuple[int, str]]:
    """Each web address, with its start."""
    for found in WEB.finditer(text) if "://" in text else ():
        yield found.start(), trimmed(found[0])


def with_addresses_linked(runs: Iterable[Run]) -> list[Run]:
    """As a Markdown viewer shows them."""
    parts = []
    for run in runs:
        at = 0
        for start, address in () if run.link or run.marks & (CODE | MATH) else addresses_in(run.text):
            parts += [Run(run.text[at:start], run.marks), Run(address, run.marks, address)]
            at = start + len(address)
        parts.append(Run(run.text[at:], run.marks) if at else run)
    return [part for part in parts if part.text]
