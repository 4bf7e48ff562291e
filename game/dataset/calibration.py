"""Is confidence honest? Of the labels given with a confidence of 0.9, nine in ten should be right."""

from dataclasses import dataclass

import numpy as np

from game.dataset.crowd import Codes, Floats

BANDS = 10


@dataclass(frozen=True, slots=True)
class Band:
    """A row of the reliability table: the items whose confidence is from `low` up to `high`."""

    low: float
    high: float
    items: int
    confidence: float
    accuracy: float


@dataclass(frozen=True, slots=True)
class Calibration:
    items: int
    accuracy: float
    expected_error: float
    """The gap between confidence and accuracy, averaged over the bands by their size."""
    brier: float
    """The squared distance of a whole distribution from the truth: 0 at best, 2 at worst."""
    bands: list[Band]


def calibration(probabilities: Floats, truth: Codes) -> Calibration:
    """From a distribution and the true label of each item. There must be an item at least."""
    confidence, right = probabilities.max(axis=1), probabilities.argmax(axis=1) == truth
    band_of = np.minimum((confidence * BANDS).astype(int), BANDS - 1)
    bands = []
    for number in np.unique(band_of).tolist():
        inside = band_of == number
        means = float(confidence[inside].mean()), float(right[inside].mean())
        bands.append(Band(number / BANDS, (number + 1) / BANDS, int(inside.sum()), *means))
    on_truth = probabilities[np.arange(len(truth)), truth]
    return Calibration(
        items=len(truth),
        accuracy=float(right.mean()),
        expected_error=sum(band.items * abs(band.confidence - band.accuracy) for band in bands) / len(truth),
        brier=float(((probabilities**2).sum(axis=1) - 2 * on_truth + 1).mean()),
        bands=bands,
    )
