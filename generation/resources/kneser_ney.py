"""Interpolated modified Kneser-Ney smoothing (Chen and Goodman, 1998), pruned by count, in NumPy.

An n-gram is a row of its order's table. It names its history and its suffix by their rows one order down,
so counting an order is one sort of integers.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]

MARKERS = ("<unk>", "<s>", "</s>")
UNKNOWN, START, END = range(3)
FALLBACK_DISCOUNTS = np.array([0, 0.5, 1, 1.5])


@dataclass
class Table:
    """The n-grams of one order."""

    history: Ints
    word: Ints
    suffix: Ints
    count: Ints
    opens_sentence: NDArray[np.bool_]


@dataclass
class Order:
    table: Table
    kept: NDArray[np.bool_]
    probability: Floats
    backoff: Floats
    """The weight of the order below, where this n-gram is the history."""


@dataclass
class Model:
    words: list[str]
    orders: list[Order]


def estimate(
    sentences: Iterable[Sequence[str]], vocabulary: Sequence[str], min_counts: Sequence[int]
) -> Model:
    """A model of order `len(min_counts)`. All words are kept, whatever the first of `min_counts`."""
    if any(low > high for low, high in pairwise(min_counts)):
        raise ValueError(f"Counts {min_counts} fall, and would keep an n-gram without its history.")
    words = [*MARKERS, *vocabulary]
    tables = _count(_encode(sentences, words), len(words), len(min_counts))

    orders: list[Order] = []
    below = np.array([1 / (len(words) - 1)])  # uniform over all but <s>, which is never predicted
    for index, table in enumerate(tables):
        count = table.count.copy()
        if index + 1 < len(tables):
            # A lower order counts the words that come before; nothing comes before <s>.
            contexts = np.bincount(tables[index + 1].suffix, minlength=len(count))
            count = np.where(table.opens_sentence, count, contexts)
        if index == 0:
            count[START] = 0
        kept = table.count >= (min_counts[index] if index else 0)

        total = np.bincount(table.history, weights=count, minlength=len(below))
        own = kept * (count - discounts(count)[np.minimum(count, 3)]) / total[table.history]
        # What discounting and pruning take from a history goes to the order below, so the sum stays one.
        backoff = np.ones(len(below)) - np.bincount(table.history, weights=own, minlength=len(below))
        if orders:
            orders[-1].backoff = backoff
        below = own + backoff[table.history] * below[table.suffix]
        orders.append(Order(table, kept, below, np.ones(len(below))))
    orders[0].probability[START] = 0
    return Model(words, orders)


def discounts(counts: Ints) -> Floats:
    """What is taken from a count of 0, 1, 2, and 3 or more."""
    n = np.bincount(np.minimum(counts, 5), minlength=5)
    if not n[1:5].all():  # too little text to estimate them
        return FALLBACK_DISCOUNTS
    y = n[1] / (n[1] + 2 * n[2])
    found = np.array([0, *(k - (k + 1) * y * n[k + 1] / n[k] for k in (1, 2, 3))])
    return found if (found[1:] > 0).all() else FALLBACK_DISCOUNTS


def _encode(sentences: Iterable[Sequence[str]], words: list[str]) -> Ints:
    ids = {word: index for index, word in enumerate(words)}
    text = (ids.get(word, UNKNOWN) for sentence in sentences for word in ("<s>", *sentence, "</s>"))
    return np.fromiter(text, np.int64)


def _count(text: Ints, size: int, order: int) -> list[Table]:
    every, empty = np.arange(size), np.zeros(size, np.int64)
    tables = [Table(empty, every, empty, np.bincount(text, minlength=size), every == START)]
    starts, rows = np.arange(len(text)), text  # where each n-gram of the text starts, and its row
    for last in range(1, order):
        # The suffix of a longer n-gram is the next of the shorter ones.
        (longer,) = np.nonzero(text[starts + last - 1] != END)
        starts, suffixes = starts[longer], rows[longer + 1]
        keys, rows, count = np.unique(
            rows[longer] * size + text[starts + last], return_inverse=True, return_counts=True
        )
        suffix = np.empty(len(keys), np.int64)
        suffix[rows] = suffixes
        history, word = np.divmod(keys, size)
        tables.append(Table(history, word, suffix, count, tables[-1].opens_sentence[history]))
    return tables
