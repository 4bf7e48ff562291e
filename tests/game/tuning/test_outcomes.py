import random
from types import SimpleNamespace

from game.tuning.outcomes import FEWEST_STORIES, gap


def side(rng, stories, share):
    """Most of a story's pairs are good or bad together, as when its parse is."""
    chances = (rng.betavariate(share, 1 - share) for _ in range(stories))
    return [
        SimpleNamespace(judged=8, agreed=1000 * sum(rng.random() < chance for _ in range(8)))
        for chance in chances
    ]


def test_equal_versions_are_seldom_told_apart_though_pairs_fail_together():
    rng = random.Random(1)
    gaps = [
        gap(side(rng, FEWEST_STORIES, 0.8), side(rng, FEWEST_STORIES, 0.8), "agreed") for _ in range(1000)
    ]
    assert 10 < sum(each.sign != 0 for each in gaps) <= 55


def test_a_real_difference_is_found():
    rng = random.Random(2)
    found = gap(side(rng, 300, 0.7), side(rng, 300, 0.85), "agreed")
    assert 0 < found.low < 0.15 < found.high
