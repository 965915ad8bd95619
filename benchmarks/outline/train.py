"""Fit the outline's weights, and estimate by cross-validation how they do on accounts that they have not seen.

    uv run --with scipy python -m benchmarks.outline.train CORPUS [--write]

It learns from all the labelled pages, and from the tests' outline fixtures. `--write` puts the
weights into the source. A new feature starts with weights of the right sign, such as `-1, -1`, and keeps that sign.
One that only the second judgement has starts with `0, -1`.
"""

import re
import sys
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from benchmarks.outline.pages import Page, label_for, labelled_pages, spans_of, summary, tally, text_of
from tests.support.fixtures import BODIES, expected
from tests.support.pages import article
from wechat_article_reader.core.wechat.converter import survey_of, walked
from wechat_article_reader.core.wechat.outline import weights
from wechat_article_reader.core.wechat.outline.headings import FIRST, SECOND, measure, outline_of
from wechat_article_reader.core.wechat.outline.survey import Survey
from wechat_article_reader.core.wechat.page.extraction import read_page

PARTS = ("development", "held_out", "earlier")
FOLDS = 10
PENALTY = 1  # on the squares of the weights
LEAST = 0.1  # no weight comes nearer to zero, so that it keeps its sign
ACCOUNT_LINES = 40  # an account with more candidates than this has each of them count for less
FIXTURE = -1  # the fixtures' account
FIXTURE_COUNT, FIXTURE_MARGIN, ROUNDS = 3, 1, 12  # they must all come out right, and not narrowly


class Example(NamedTuple):
    page: Page
    survey: Survey
    spans: dict
    labels: dict
    """Of each candidate that is certainly a heading its label, and None of each that is certainly not."""


def example(page):
    survey = survey_of(walked(page.snapshot), page.snapshot)
    places = list(spans_of(survey.entries, page.text))
    spans = {line: (places[line.places[0]][0], places[line.places[-1]][1]) for line in survey.candidates}
    found = {line: label_for(span, page) for line, span in spans.items()}
    sure = {line: label for line, (label, whole) in found.items() if not label or (whole and not label["optional"])}
    return Example(page, survey, spans, sure)


def fixture(name):
    """A fixture as a labelled page. A heading is the last place that has its words, as a list of contents is first."""
    text, labels = text_of(page := article(BODIES[name])), []
    end = len(text)
    for marks, title in reversed(re.findall(r"(?m)^(#+) (.*)", expected(name))):
        end = text.rindex(words := re.sub(r"[\s\\]", "", title), 0, end)
        labels.insert(0, {"spans": [[end, end + len(words)]], "level": len(marks), "optional": False})
    return Page(name, FIXTURE, text, read_page(page), labels)


def regress(rows, names):
    """Fit a logistic regression. A row has the values, the answer, how much it counts and the margin that it needs."""
    values, *columns = zip(*rows, strict=True)
    x = np.array([[*(row.get(name, 0) for name in names), 1] for row in values], float)
    y, counts, margins = np.array(columns, float)
    penalty = np.array([PENALTY] * len(names) + [0])

    def loss(w):
        z = x @ w - margins * (2 * y - 1)
        total = counts @ (np.logaddexp(0, z) - y * z) + penalty @ w**2 / 2
        return total, x.T @ (counts * (expit(z) - y)) + penalty * w

    bounds = [(LEAST, None) if SECOND[0][name] > 0 else (None, -LEAST) for name in names] + [(None, None)]
    *fitted, bias = minimize(loss, np.zeros(len(bounds)), jac=True, bounds=bounds).x.round(1).tolist()
    return dict(zip(names, fitted, strict=True)), bias


def fit(examples):
    """The models of the first and the second judgement. A fixture that fails counts double, until none does."""
    sizes = Counter(each.page.account for each in examples for line in each.survey.plausible if line in each.labels)
    counts = {each.page.name: min(ACCOUNT_LINES / (sizes[each.page.account] or 1), 1) ** 0.5 for each in examples}
    fixtures = [each for each in examples if each.page.account == FIXTURE]
    counts |= {each.page.name: FIXTURE_COUNT for each in fixtures}

    def rows(first):
        for each in examples:
            margin = FIXTURE_MARGIN * (each.page.account == FIXTURE)
            for line, values in measure(each.survey, first).items():
                if line in each.labels:
                    yield values, each.labels[line] is not None, counts[each.page.name], margin

    for _ in range(ROUNDS):
        first = regress(rows(FIRST), [name for name, weight in FIRST[0].items() if weight])
        second = regress(rows(first), list(SECOND[0]))
        scores = {each.page.name: score(each, first, second) for each in fixtures}
        if not (failing := [name for name, found in scores.items() if found["missed"] or found["false"]]):
            return first, second
        counts |= {name: 2 * counts[name] for name in failing}
    raise SystemExit(f"No weights were found that pass {', '.join(failing)}. A feature is missing.")


def score(each, first, second):
    levels = outline_of(measure(each.survey, first), second)
    return tally([(each.spans[line], level) for line, level in levels.items()], each.page)


def cross_validate(examples):
    """The score of each page, by models that were fitted without its account."""
    accounts = sorted({each.page.account for each in examples} - {FIXTURE})
    scores = {}
    for fold in range(FOLDS):
        unseen = accounts[fold::FOLDS]
        models = fit([each for each in examples if each.page.account not in unseen])
        scores |= {each.page.name: score(each, *models) for each in examples if each.page.account in unseen}
    return scores


def write(first, second):
    path = Path(weights.__file__)
    source = re.sub(r"(?m)(?<=^BIAS = ).*", str((first[1], second[1])), path.read_text(encoding="utf-8"))
    for name, weight in second[0].items():
        source = re.sub(rf'(?<="{name}": \().*?(?=, tr)', f"{first[0].get(name, 0)}, {weight}", source)
    path.write_text(source, encoding="utf-8", newline="\n")


def main(corpus, *options):
    parts = {part: list(labelled_pages(corpus, part)) for part in PARTS}
    fixtures = [fixture(name) for name in BODIES if name.startswith("outline/")]
    examples = [example(page) for pages in (*parts.values(), fixtures) for page in pages]
    scores = cross_validate(examples)
    for part, pages in (parts | {"all 61 accounts": parts["development"] + parts["held_out"]}).items():
        print(f"{part}, cross-validated: {summary(sum((scores[page.name] for page in pages), Counter()))}")
    if "--write" in options:
        write(*fit(examples))


if __name__ == "__main__":
    main(*sys.argv[1:])
