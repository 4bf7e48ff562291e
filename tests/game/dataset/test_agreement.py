import random
from itertools import permutations

import krippendorff
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from statsmodels.stats.inter_rater import fleiss_kappa

from benchmarks.crowds import crowd_of, invented
from game.dataset.agreement import NOTHING_SHARED, ONE_LABEL, agreement, agreement_by_label
from game.dataset.crowd import Crowd
from game.dataset.outliers import _alpha_without_each, outliers, without
from game.errors import TooLarge
from tests.game.dataset.shared import shared_votes

any_votes = st.lists(st.tuples(st.integers(0, 7), st.integers(0, 4), st.sampled_from("abc")), max_size=40)


def their_alpha(votes):
    labels = sorted({label for *_, label in votes})
    table = np.full((max(vote[1] for vote in votes) + 1, max(vote[0] for vote in votes) + 1), np.nan)
    for item, worker, label in votes:
        table[worker, item] = labels.index(label)
    return krippendorff.alpha(table, level_of_measurement="nominal")


@settings(derandomize=True, deadline=None)
@given(any_votes)
def test_alpha_is_the_krippendorff_packages_with_gaps_lone_votes_and_changed_answers(votes):
    measured = agreement(crowd_of(votes))
    assert (measured.alpha is None) == (measured.fleiss_kappa is None) == bool(measured.undefined)
    if measured.alpha is not None:
        assert measured.alpha == pytest.approx(their_alpha(votes))


def test_kappa_is_statsmodels_overall_and_by_label():
    votes, _ = invented(200, 12, 5, (6, 3, 1))
    crowd = crowd_of(votes)
    assert agreement(crowd).fleiss_kappa == pytest.approx(fleiss_kappa(crowd.counts))
    for label, measured in agreement_by_label(crowd).items():
        binary = [(item, worker, given == label) for item, worker, given in votes]
        assert measured.fleiss_kappa == pytest.approx(fleiss_kappa(crowd_of(binary).counts))
        assert measured.alpha == pytest.approx(their_alpha(binary))


def test_with_unequal_numbers_of_votes_every_item_weighs_the_same():
    ballots = {"x": "aa", "y": "aabb", "lone": "b"}
    measured = agreement(crowd_of([(i, *vote) for i, cast in ballots.items() for vote in enumerate(cast)]))
    pairwise, chance = (1 + 1 / 3) / 2, 0.75**2 + 0.25**2
    assert (measured.items, measured.votes, measured.pairwise) == (2, 6, pytest.approx(pairwise))
    assert measured.fleiss_kappa == pytest.approx((pairwise - chance) / (1 - chance))


def test_the_published_figures_of_crowd_rte():
    measured = agreement(crowd_of(shared_votes("crowd-rte")))
    assert (round(measured.alpha, 4), round(measured.fleiss_kappa, 4)) == (0.2415, 0.2414)


@pytest.mark.parametrize(
    ("votes", "reason", "pairwise"),
    [
        ([], NOTHING_SHARED, None),
        ([(1, "ann", "a"), (2, "bob", "b")], NOTHING_SHARED, None),
        ([(1, "ann", "a"), (1, "ann", "a"), (2, "ann", "b"), (2, "ann", "b")], NOTHING_SHARED, None),
        ([(1, "ann", "a"), (1, "bob", "a"), (2, "bob", "b")], ONE_LABEL, 1.0),
    ],
)
def test_what_is_undefined_says_why(votes, reason, pairwise):
    measured = agreement(crowd_of(votes))
    assert (measured.alpha, measured.undefined, measured.pairwise) == (None, reason, pairwise)
    assert outliers(crowd_of(votes)) == []


def test_the_interval_does_not_depend_on_the_order_of_the_rows():
    votes, _ = invented(100, 12, 3, (1, 1, 1))
    assert agreement(crowd_of(votes)).alpha_interval == agreement(crowd_of(votes[::-1])).alpha_interval


def test_the_interval_covers_the_true_alpha_about_as_often_as_it_says():
    # Two labels, and workers right 80% of the time: 68% agree, against 50% by chance.
    crowds = (invented(150, 9, 3, (1, 1), accuracy=(0.8, 0.8), seed=seed)[0] for seed in range(100))
    intervals = [agreement(crowd_of(votes)).alpha_interval for votes in crowds]
    assert 89 <= sum(low <= 0.36 <= high for low, high in intervals) <= 99


@settings(derandomize=True, deadline=None)
@given(any_votes)
def test_the_alpha_without_a_worker_is_that_of_the_others_votes(votes):
    crowd = crowd_of(votes)
    crowd = crowd.where(crowd.counts.sum(axis=1)[crowd.item] >= 2)
    for worker, quick in enumerate(_alpha_without_each(crowd)):
        slow = agreement(crowd.where(crowd.worker != worker)).alpha
        assert np.isnan(quick) if slow is None else quick == pytest.approx(slow)


@pytest.mark.parametrize("votes_an_item", [2, 5])
def test_a_guesser_is_named_and_nobody_among_equals(votes_an_item):
    votes, _ = invented(1000, 12, votes_an_item, (1, 1, 1), accuracy=(0.85, 0.85))
    assert outliers(crowd_of(votes)) == []
    crowd = crowd_of([(item, worker, item % 3 if worker == 7 else label) for item, worker, label in votes])
    (found,) = outliers(crowd)
    assert found.worker == 7
    assert found.alpha_without == pytest.approx(agreement(without(crowd, [found])).alpha)
    assert found.alpha_without > agreement(crowd).alpha + 0.05


def test_free_text_for_labels_is_refused():
    with pytest.raises(TooLarge, match="1,001 different labels"):
        crowd_of([(number, "ann", f"comment {number}") for number in range(1001)])


@pytest.mark.parametrize("seed", range(4))
def test_the_interval_depends_on_neither_order_nor_coding(seed):
    rng = random.Random(seed)
    # With seed 0 every label has the same counts.
    label = (
        (lambda item, worker: rng.randrange(3)) if seed else (lambda item, worker: (item + worker // 3) % 3)
    )
    votes = [(item, worker, label(item, worker)) for item in range(30) for worker in range(4 - item // 15)]
    intervals = set()
    for names in permutations("abc"):
        rng.shuffle(votes)
        items, workers, labels = zip(*votes, strict=True)
        crowd = Crowd.of(items, workers, [names[each] for each in labels], more_labels=names[0] + "z")
        intervals.add(agreement(crowd).alpha_interval)
    assert len(intervals) == 1 and None not in intervals
