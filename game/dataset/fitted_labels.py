"""A record for each item of a crowd: its label, its confidence and its whole distribution."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from game.dataset.crowd import Crowd
from game.dataset.fitting import Checks, fit
from generation.tables import spelled

PLACES = 4


def fitted(crowd: Crowd, checks: Checks) -> Iterator[dict[str, Any]]:
    probabilities, names = fit(crowd, checks), [spelled(label) for label in crowd.labels]
    sizes = crowd.counts.sum(axis=1).astype(int).tolist()
    for number, (item, row) in enumerate(zip(crowd.items, np.round(probabilities, PLACES), strict=True)):
        best, shares = probabilities[number].argmax(), row.tolist()
        yield {
            "item": item,
            "label": crowd.labels[best],
            "confidence": shares[best],
            "distribution": dict(zip(names, shares, strict=True)),
            "judgments": sizes[number],
            "settled_by": "gold" if number in checks else None,
        }
