"""Workers who agree with the others far less than the others do on the same items.

Dropping outliers is the next step that Passonneau, Salleb-Aouissi, Bhardwaj and Ide propose in "Word Sense
Annotation of Polysemous Words by Multiple Annotators". Dropping anyone who dissents raises alpha, though,
so a worker is named only when luck cannot explain the gap.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from game.dataset.agreement import alpha_of, matches
from game.dataset.crowd import Crowd, Floats, cross_table

SMALLEST_GAP = 0.05
FALSE_ALARMS = 0.05
"""The chance of naming anyone at all in a crowd of equals."""


@dataclass(frozen=True, slots=True)
class Outlier:
    worker: Any
    votes: int
    pairwise: float
    """How often another vote on the same item agrees with this worker's."""
    expected: float
    """The same for all who voted on those items."""
    alpha_without: float | None


def outliers(crowd: Crowd) -> list[Outlier]:
    """The worker whose absence would raise alpha most comes first."""
    crowd = crowd.where(crowd.counts.sum(axis=1)[crowd.item] >= 2)
    if not len(crowd):
        return []
    sizes = crowd.counts.sum(axis=1)
    support = (crowd.counts[crowd.item, crowd.label] - 1) / (sizes[crowd.item] - 1)
    # A vote is compared with the others on its item. Two votes always fare alike, so such items are pooled.
    peers = np.where(sizes[crowd.item] == 2, 0, crowd.item + 1)
    usual = (np.bincount(peers, support) / np.maximum(np.bincount(peers), 1))[peers]
    spread = (np.bincount(peers, (support - usual) ** 2) / np.maximum(np.bincount(peers), 1))[peers]
    votes, agreed, expected, variance = (
        np.bincount(crowd.worker, values, len(crowd.workers)) for values in (None, support, usual, spread)
    )
    gap = expected - agreed
    # Bernstein's bound on the chance of such a gap, which holds for few votes too.
    unlikely = gap**2 > 2 * (variance + gap / 3) * np.log(np.count_nonzero(votes) / FALSE_ALARMS)
    without = _alpha_without_each(crowd)
    found = np.flatnonzero(unlikely & (gap > SMALLEST_GAP * votes))
    return [
        Outlier(
            worker=crowd.workers[worker],
            votes=int(votes[worker]),
            pairwise=float(agreed[worker] / votes[worker]),
            expected=float(expected[worker] / votes[worker]),
            alpha_without=None if np.isnan(without[worker]) else float(without[worker]),
        )
        for worker in found[np.argsort(-without[found], kind="stable")]
    ]


def without(crowd: Crowd, dropped: list[Outlier]) -> Crowd:
    names = {outlier.worker for outlier in dropped}
    stays = np.array([worker not in names for worker in crowd.workers], bool)
    return crowd.where(stays[crowd.worker])


def _alpha_without_each(crowd: Crowd) -> Floats:
    """Take each worker's share out of alpha's sums, in one pass. Every item has two votes or more."""
    shape = (len(crowd.workers), len(crowd.labels))
    matched, sizes = matches(crowd.counts), crowd.counts.sum(axis=1)[crowd.item]
    before, alike = matched[crowd.item], crowd.counts[crowd.item, crowd.label] - 1
    after = (before * (sizes - 1) - 2 * alike) / np.maximum(sizes - 2, 1)
    lost = cross_table(crowd.worker, crowd.label, shape)
    # Of two votes, the one that stays behind has nothing to be compared with.
    two = sizes == 2
    partner = np.bincount(crowd.item, crowd.label).astype(np.intp)[crowd.item] - crowd.label
    lost += cross_table(crowd.worker[two], partner[two], shape)
    unmatched = np.bincount(crowd.worker, before - after, shape[0])
    return alpha_of(matched.sum() - unmatched, crowd.counts.sum(axis=0) - lost)
