"""Association rules between two players' choices: "where 107 takes sense 2, 102 takes sense 1".

As in Passonneau et al., a rule's support is that of its left side alone. Their annotators all saw the
same sentences. Here a rule's instances are the sentences that both its players answered, since a
sentence that one never saw says nothing for or against it.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from game.dataset.crowd import Crowd

FEWEST_SHARED = 10
FEWEST_MATCHES = 3
MOST_PLAYERS = 200
"""Of one word, the busiest. The pairs of players grow as their square."""
LEAST_SUPPORT, LEAST_CONFIDENCE = 0.1, 0.25


@dataclass(frozen=True, slots=True)
class Rule:
    worker: str
    sense: str
    other_worker: str
    other_sense: str
    shared: int
    """The sentences that both answered."""
    matches: int
    """Those in which both sides hold."""
    support: float
    confidence: float
    chance: float
    """The confidence to expect if the sides were unrelated: how often the right side holds at all."""


@dataclass(frozen=True, slots=True)
class Associations:
    lacking: int
    """How many more sentences the two players who share most need to share."""
    found: int = 0
    differing: Sequence[Rule] = ()
    agreeing: Sequence[Rule] = ()


def associations(crowd: Crowd, most: int) -> Associations:
    """The `most` strongest rules of each kind, by their matches beyond chance.

    By confidence alone, the best would all lead to a player who always takes the first sense.
    """
    if not len(crowd):
        return Associations(FEWEST_SHARED)
    from scipy.sparse import csr_array

    busiest = np.argsort(-np.bincount(crowd.worker), kind="stable")[:MOST_PLAYERS]
    crowd = crowd.where(np.isin(crowd.worker, busiest))
    workers, worker = np.unique(crowd.worker, return_inverse=True)
    labels, ones = len(crowd.labels), np.ones(len(crowd), np.int64)
    sides, side = np.unique(worker * labels + crowd.label, return_inverse=True)
    whose, which = np.divmod(sides, labels)
    saw, chose = csr_array((ones, (crowd.item, worker))), csr_array((ones, (crowd.item, side)))
    together = (saw.T @ saw).toarray()
    np.fill_diagonal(together, 0)
    if together.max() < FEWEST_SHARED:
        return Associations(FEWEST_SHARED - int(together.max()))

    both = (chose.T @ chose).tocoo()
    usable = (both.data >= FEWEST_MATCHES) & (together[whose[both.row], whose[both.col]] >= FEWEST_SHARED)
    left, right, matches = both.row[usable], both.col[usable], both.data[usable]
    shared, met = together[whose[left], whose[right]], (chose.T @ saw).toarray()
    held, other_held = met[left, whose[right]], met[right, whose[left]]
    support, confidence, chance = held / shared, matches / held, other_held / shared
    order = np.lexsort((right, left, -confidence, held * other_held / shared - matches))
    order = order[((support >= LEAST_SUPPORT) & (confidence >= LEAST_CONFIDENCE))[order]]

    def named(place: int) -> tuple[str, str]:
        return crowd.workers[workers[whose[place]]], str(crowd.labels[which[place]])

    def rule(at: int) -> Rule:
        shares = float(support[at]), float(confidence[at]), float(chance[at])
        return Rule(*named(left[at]), *named(right[at]), int(shared[at]), int(matches[at]), *shares)

    same = (which[left] == which[right])[order]
    return Associations(0, len(order), [*map(rule, order[~same][:most])], [*map(rule, order[same][:most])])
