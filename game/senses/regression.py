"""Least squares of rivalry on entailment between glosses and on what the parse says.

A row is a pair of senses in a sentence. Rows of one sentence share its ratings, and rows of one pair
share its entailment, so the standard errors are clustered both ways (Cameron, Gelbach and Miller).
"""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from game.dataset.crowd import Codes, Floats, numbered
from game.senses.evidence import FACTS
from game.senses.rivals import Rated

FEWEST_SENTENCES, FEWEST_PAIRS = 20, 10
FEWEST_UNUSUAL = 3
"""With fewer sentences or pairs away from a predictor's usual value, its clustered error is far too small."""
TITLES = {
    "intercept": "Intercept",
    "entailment": "Entailment between the glosses",
    "finite": "Finite verb",
    "missing_subject": "Missing subject",
    "missing_object": "Missing object",
}


class Row(NamedTuple):
    sentence: Hashable
    pair: Hashable
    rivalry: float
    predictors: Mapping[str, float]


@dataclass(frozen=True, slots=True)
class Term:
    name: str
    coefficient: float
    error: float
    interval: tuple[float, float]
    """95%."""


@dataclass(frozen=True, slots=True)
class Regression:
    rows: int
    sentences: int
    pairs: int
    needs: str | None = None
    """Why there is no model."""
    terms: Sequence[Term] = ()
    r_squared: float | None = None
    adjusted_r_squared: float | None = None
    left_out: Mapping[str, str] = field(default_factory=dict)
    """Predictors, each with the reason."""
    incomplete: int = 0
    """Rows left out because they lack a predictor that most have."""


def rows_of(sentences: Iterable[Rated]) -> list[Row]:
    return [
        Row(
            (rated.word, rated.item),
            (rated.word, *sorted((rival.sense, rival.other_sense))),
            rival.rivalry,
            {"entailment": rival.entailment, **rated.facts},
        )
        for rated in sentences
        for rival in rated.rivals
        if rival.entailment is not None
    ]


def regression(given: Sequence[Row]) -> Regression:
    names = ("entailment", *FACTS)
    known = [name for name in names if 2 * sum(name in row.predictors for row in given) >= len(given)]
    rows = [row for row in given if all(name in row.predictors for name in known)]
    sentence, pair = numbered([row.sentence for row in rows])[0], numbered([row.pair for row in rows])[0]
    sizes = len(rows), len(set(sentence)), len(set(pair))
    if needs := _needs(*sizes[1:]):
        return Regression(*sizes, needs)

    left_out = {name: "most sentences do not give it" for name in names if name not in known}
    columns = {"intercept": np.ones(len(rows))}
    for name in known:
        column = np.array([row.predictors[name] for row in rows], float)
        if fault := _fault(column, pair if name == "entailment" else sentence, list(columns.values())):
            left_out[name] = fault
        else:
            columns[name] = column
    y = np.array([row.rivalry for row in rows])
    if len(columns) == 1 or not np.ptp(y):
        varying = "a predictor" if np.ptp(y) else "rivalry"
        return Regression(*sizes, f"sentences in which {varying} varies", left_out=left_out)

    x = np.column_stack(list(columns.values()))
    coefficients = np.linalg.lstsq(x, y)[0]
    residuals = y - x @ coefficients
    errors = _errors(x, residuals, sentence, pair)
    reaches = _t(min(sizes[1:]) - 1) * errors
    unexplained = float(residuals.var() / y.var())
    terms = [
        Term(name, value, error, (value - reach, value + reach))
        for name, value, error, reach in zip(
            columns, coefficients.tolist(), errors.tolist(), reaches.tolist(), strict=True
        )
    ]
    adjusted = 1 - unexplained * (len(y) - 1) / (len(y) - len(columns))
    return Regression(*sizes, None, terms, 1 - unexplained, adjusted, left_out, len(given) - len(rows))


def _needs(sentences: int, pairs: int) -> str:
    short = (
        (FEWEST_SENTENCES - sentences, "rated sentence{}"),
        (FEWEST_PAIRS - pairs, "pair{} of senses"),
    )
    listed = [f"{more} more {what.format('s' * (more > 1))}" for more, what in short if more > 0]
    return f"{' and '.join(listed)}, with answers on whether one gloss implies the other" if listed else ""


def _fault(column: Floats, cluster: Codes, earlier: list[Floats]) -> str | None:
    values, times = np.unique(column, return_counts=True)
    if len(values) == 1:
        return "it does not vary"
    if len(set(cluster[column != values[times.argmax()]])) < FEWEST_UNUSUAL:
        return f"it differs from its usual value in fewer than {FEWEST_UNUSUAL} cases"
    if np.linalg.matrix_rank(np.column_stack([*earlier, column])) <= len(earlier):
        return "it follows from the other predictors"
    return None


def _errors(x: Floats, residuals: Floats, sentence: Codes, pair: Codes) -> Floats:
    rows, terms = x.shape
    influence = (x * residuals[:, None]) @ np.linalg.inv(x.T @ x)

    def variances(cluster: Codes) -> Floats:
        sums = np.array([np.bincount(cluster, column) for column in influence.T])
        clusters = sums.shape[1]
        found: Floats = (sums**2).sum(axis=1) * clusters / (clusters - 1) * (rows - 1) / (rows - terms)
        return found

    by_sentence, by_pair, by_row = variances(sentence), variances(pair), variances(np.arange(rows))
    # The two-way estimate can fall below either of its parts, even below zero.
    errors: Floats = np.sqrt(np.max([by_sentence + by_pair - by_row, by_sentence, by_pair], axis=0))
    return errors


def _t(freedom: int) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(freedom, 0.975))
