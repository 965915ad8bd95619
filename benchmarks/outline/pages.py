"""The labelled pages, and the score of an outline against their labels.

A file in `labels/` maps a page's path in the corpus to its account (a number) and its headings. A heading has a level
and one span for each of its lines: `[start, end)` in the page's `text_of`. An optional one counts neither way.

All are model-labelled. `development` and `held_out` were labelled in one pass from the pages as Chromium draws them,
without sight of our output. Before that, their 61 accounts were sorted by the SHA-256 of their names, and the first 20
were held out for one blind score. They are training data now. Three accounts that share one advert have one number.
`earlier` has the articles of the fidelity corpus, some without levels. A heading titles the section after it: credits,
captions, quotes, speakers, list items, adverts and entries of a table of contents are none. Optional are bare numbers,
and lines on which readers would disagree.
"""

import gzip
import json
from collections import Counter
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser

from wechat_article_reader.core.domain.document import LABEL, MATH, Code, Heading, Paragraph
from wechat_article_reader.core.wechat.page.extraction import read_page

LABELS = Path(__file__).with_name("labels")
SLACK = 16  # characters that a found heading may have beyond its label, such as a number or a subtitle


class Page(NamedTuple):
    name: str
    account: int
    text: str
    snapshot: object
    labels: list


def labelled_pages(corpus, part):
    for name, row in json.loads((LABELS / f"{part}.json").read_bytes()).items():
        page = gzip.decompress((Path(corpus) / name).read_bytes())
        yield Page(name, row["account"], text_of(page), read_page(page), row["headings"])


def text_of(page):
    """The text of `#js_content` in document order, without scripts, styles or white space."""
    tree = LexborHTMLParser(page.decode("utf-8", errors="replace"))
    tree.strip_tags(["script", "style"])
    return "".join(tree.css_first("#js_content").text().split())


def spans_of(entries, text):
    """Where in the page's text each node or line is. One that has none of that text gets an empty span."""
    at = 0
    for entry in entries:
        starts = []
        for part in " ".join(_texts(entry)).split():
            if (found := text.find(part, at, at + 5 * len(part) ** 2)) >= 0:  # a short part far ahead is another one
                starts.append(found)
                at = found + len(part)
        yield min(starts, default=at), at


def _texts(entry):
    """The texts that come from the page's text, as those of a card or a formula do not."""
    if isinstance(entry, Code):
        return [entry.text]
    if not hasattr(entry, "runs"):
        return [text for child in getattr(entry, "children", ()) for text in _texts(child)]
    card = isinstance(entry, Paragraph) and entry.runs[0].marks & LABEL
    return [] if card else [run.text for run in entry.runs if not (run.marks & (LABEL | MATH) or run.image)]


def headings_of(document, text):
    """The span and level of each heading."""
    spans = zip(document.nodes, spans_of(document.nodes, text), strict=True)
    return [(span, node.level) for node, span in spans if isinstance(node, Heading)]


def label_for(span, page):
    """The label that a heading at this span answers to, and whether it has the label's longest line."""
    start, end = span
    for label in sorted(page.labels, key=lambda label: label["optional"]):
        shared = [max(min(end, last) - max(start, first), 0) for first, last in label["spans"]]
        if any(shared) and end - start - sum(shared) <= SLACK:
            return label, max(shared) >= 0.8 * max(last - first for first, last in label["spans"])
    return None, False


def tally(headings, page):
    """Count headings found, missed and false, and steps from one to the next that go deeper, stay or rise wrongly."""
    found, false = {}, 0
    for span, level in headings:
        label, whole = label_for(span, page)
        false += label is None
        if whole and not label["optional"]:
            found.setdefault(id(label), (label["level"], level))
    steps = [(a, b) for a, b in pairwise(found.values()) if a[0]]
    wrong = sum((a[0] < b[0], a[0] > b[0]) != (a[1] < b[1], a[1] > b[1]) for a, b in steps)
    missed = sum(not label["optional"] for label in page.labels) - len(found)
    return Counter(found=len(found), missed=missed, false=false, steps=len(steps), wrong=wrong)


def summary(counts):
    found, missed, false, steps, wrong = (counts[key] for key in ("found", "missed", "false", "steps", "wrong"))
    return (
        f"F1 {2 * found / (2 * found + missed + false):.3f} ({found} found, {missed} missed, {false} false); "
        f"nesting {1 - wrong / max(steps, 1):.3f} ({steps - wrong} of {steps})"
    )
