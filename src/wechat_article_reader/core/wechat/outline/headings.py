"""Recover the outline. Logistic regression judges each line twice: by itself, and then beside the other lines."""

import math

from ...domain.document import BOLD, Heading
from ...domain.results import OutlineLine
from ..body.lines import Entry
from .candidates import Candidate
from .features import context_features, own_features
from .levels import levels_of
from .survey import Survey
from .weights import BIAS, WEIGHTS

Values = dict[str, float]  # by the name of a feature
Model = tuple[Values, float]  # the weights and the bias
FIRST, SECOND = (({name: (one, two)[n] for name, (one, two, _) in WEIGHTS.items()}, BIAS[n]) for n in (0, 1))


def recover_headings(survey: Survey) -> tuple[list[Entry], int]:
    """The entries with their headings in place, and how many of those had no heading tag."""
    levels = outline_of(measure(survey))
    joined = {place for line in levels for place in line.places[:-1]}
    result = {place: entry for place, entry in enumerate(survey.entries) if place not in joined}
    for line, level in levels.items():
        result[line.places[-1]] = Heading(tuple(run._replace(marks=run.marks & ~BOLD) for run in line.runs), level)
    return list(result.values()), sum(not heading.tag for heading in levels)


def explain_headings(survey: Survey) -> list[OutlineLine]:
    """Each candidate, with the weightiest feature of the first judgement or, where that was overturned, the second."""
    levels, lines = outline_of(measured := measure(survey)), []
    for line in survey.candidates:
        weights, _ = FIRST if (line.chance > 0.5) == (line in levels) else SECOND
        values = measured.get(line, {"series" if line.in_series else "long": 1})
        pulls = {name: weights[name] * value for name, value in values.items()}
        name = (max if line in levels else min)(pulls, key=pulls.__getitem__)
        lines.append(OutlineLine(line.text, levels.get(line), name, WEIGHTS[name][2]))
    return lines


def measure(survey: Survey, first: Model = FIRST) -> dict[Candidate, Values]:
    """All the features of each line that is worth judging."""
    measured = {line: own_features(line, survey) for line in survey.plausible}
    for line, values in measured.items():
        line.chance = 1 / (1 + math.exp(-_score(values, *first)))
    for group in survey.groups:
        chances = [line.chance for line in group.lines if not line.aside]
        group.size, group.headings = len(chances), sum(chances)
    return {line: values | context_features(line, survey, values) for line, values in measured.items()}


def outline_of(measured: dict[Candidate, Values], second: Model = SECOND) -> dict[Candidate, int]:
    """The lines that are headings, with their levels."""
    return levels_of([line for line, values in measured.items() if _score(values, *second) > 0])


def _score(values: Values, weights: Values, bias: float) -> float:
    return bias + sum([weights[name] * value for name, value in values.items() if value])
