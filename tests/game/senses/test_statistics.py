import random
from itertools import combinations_with_replacement, permutations, product

import numpy as np
import pytest
from scipy.stats import pearsonr

from game.dataset.crowd import Crowd
from game.senses.appropriateness import appropriateness
from game.senses.associations import associations
from game.senses.evidence import Answer, Word
from game.senses.findings import correlated
from game.senses.inventory import inventory
from game.senses.lesk import Glosses, confusion, overlap
from game.senses.regression import Row, regression
from game.senses.rivals import ratings
from generation import glossary

STOP = {"a", "of", "the"}


def test_appropriateness_has_the_papers_range_and_the_order_of_its_figure():
    triples = sorted(combinations_with_replacement(range(1, 8), 3), key=appropriateness)
    marked = [(1, 1, 1), (1, 1, 3), (1, 2, 2), *((rating,) * 3 for rating in range(2, 8))]
    assert [triple for triple in triples if triple in marked] == marked
    assert (appropriateness(triples[0]), appropriateness(triples[-1])) == (3, 21)
    assert appropriateness([3, 5, 7]) == pytest.approx(15 - 2 / 3.5)


def test_any_number_of_raters_stays_on_the_scale():
    rng = random.Random(1)
    given = [rng.choices(range(1, 8), k=rng.randint(1, 12)) for _ in range(500)] + [[1] * 500 + [2]]
    assert all(3 <= appropriateness(each) <= 21 for each in given)
    assert appropriateness([4, 6]) == pytest.approx(15 - 2**0.5 / 3.5)
    assert appropriateness([7, 7, 1], [0.5, 0.5, 1]) == appropriateness([7, 1])


def test_rivalry_is_the_lower_appropriateness_and_one_rating_gives_none():
    word = Word()
    for sense, given in {"a": [7, 7], "b": [5, 5], "c": [7]}.items():
        word.items["1"].ratings[sense] = {str(n): Answer(rating) for n, rating in enumerate(given)}
    word.implications["b", "a"] = {"x": Answer(1), "y": Answer(1), "z": Answer(0)}
    word.implications["a", "b"] = {"x": Answer(0), "y": Answer(0)}
    [rated] = ratings("w", word).rated
    [rival] = rated.rivals
    assert (rival.sense, rival.other_sense, rival.rivalry) == ("a", "b", 15)
    assert rival.entailment == pytest.approx(2 / 3)
    del word.items["1"].ratings["a"], word.items["1"].ratings["b"]
    assert ratings("w", word) == ([], 1)


@pytest.mark.parametrize(
    ("one", "other", "score"),
    [
        (["a sheet of paper for drawing"], ["drawing on the sheet of paper"], 9 + 1),
        (["of the house"], ["of the garden"], 0),
        (["the old house of"], ["The old house of"], 4),
        (["red", "wine"], ["red wine"], 2),
        (["wine wine wine"], ["wine"], 1),
        (["big red wine glass"], ["big red wine", "wine glass"], 9 + 1),
    ],
)
def test_an_overlap_scores_its_length_squared(one, other, score):
    assert overlap(one, other, STOP) == overlap(other, one, STOP) == score


def slow_overlap(one, other):
    one, other = map(list, sorted((one, other)))
    shared = [
        (-size, i, j)
        for i, j, size in product(range(len(one)), range(len(other)), range(1, len(one) + 1))
        if len(run := one[i : i + size]) == size and run == other[j : j + size]
        if run[0] not in STOP and run[-1] not in STOP
    ]
    if not shared:
        return 0
    score = 0
    for minus, i, j in sorted(shared):
        if None not in one[i : i - minus] + other[j : j - minus]:
            score += minus**2
            one[i : i - minus] = other[j : j - minus] = [None] * -minus
    return score


def test_the_overlap_is_that_of_the_plain_method():
    rng = random.Random(2)
    for _ in range(300):
        one, other = (rng.choices(["x", "y", "z", "of"], k=rng.randint(1, 10)) for _ in range(2))
        assert overlap([" ".join(one)], [" ".join(other)], STOP) == slow_overlap(one, other)


def test_the_threshold_is_the_mean_and_one_deviation():
    senses = {"a": Glosses(("red wine",)), "b": Glosses(("port",), ("red wine",)), "c": Glosses(("tea",))}
    found = confusion(senses, STOP)
    assert [pair.lesk for pair in found.pairs] == [4, 0, 0]
    assert (found.threshold, found.above) == (pytest.approx(4 / 3 + np.std([4, 0, 0], ddof=1)), 1)


def test_a_words_senses_come_from_wordnet_or_from_the_file(resources):
    assert len(inventory("long-j", Word()).confusion.pairs) == 36  # as on the slides
    assert glossary.sense("tell%2:32:02::").name == "order.v.01"
    keyed = Word(inventory={"1": "tell%2:32:04::", "2": "tell%2:32:00::", "3": "tell%2:32:01::"})
    assert inventory("tell", keyed).extended
    own = inventory("tell-v", Word(glosses={"1": "express in words", "2": "sing", "3": "sing words"}))
    assert (own.extended, [pair.lesk for pair in own.confusion.pairs]) == (False, [1, 1, 0])
    assert (inventory("zzz", Word()).confusion, inventory("zzz", Word()).lacking) == (None, 3)


def crowd_of(**answers):
    votes = [(n, who, one) for who, all_ in answers.items() for n, one in enumerate(all_) if one != "."]
    return Crowd.of(*zip(*votes, strict=True))


def test_support_is_that_of_the_left_side_as_on_the_slides():
    found = associations(crowd_of(a="3" * 36 + "1" * 64, b="3" * 28 + "1" * 66 + "3" * 6), 10)
    shares = {r.worker: (r.support, round(r.confidence, 3)) for r in found.agreeing if r.sense == "3"}
    assert shares == {"a": (0.36, 0.778), "b": (0.34, 0.824)}


def test_a_rule_is_about_the_sentences_that_both_players_saw():
    rng = random.Random(3)
    answers = {who: rng.choices("112.", k=40) for who in "abcd"}
    expected = set()
    for (one, other), left, right in product(permutations(answers, 2), "12", "12"):
        both = [pair for pair in zip(answers[one], answers[other], strict=True) if "." not in pair]
        held, matches = sum(pair[0] == left for pair in both), both.count((left, right))
        if matches >= 3 and held / len(both) >= 0.1 and matches / held >= 0.25:
            expected.add((one, left, other, right, held / len(both), matches / held))
    found = associations(crowd_of(**answers), 100)
    rules = (*found.differing, *found.agreeing)
    assert {
        (r.worker, r.sense, r.other_worker, r.other_sense, r.support, r.confidence) for r in rules
    } == expected
    assert associations(crowd_of(a="1111111......", b="...1111111111"), 5).lacking == 6


def made_rows(sentences=60, **fixed):
    rng = random.Random(4)
    pairs = [(rng.choice([0, 1 / 3, 1]), rng.gauss(0, 2)) for _ in range(15)]
    rows = []
    for sentence in range(sentences):
        facts = {name: rng.random() < 0.4 for name in ("finite", "missing_subject", "missing_object")}
        own = rng.gauss(0, 2)
        for pair in rng.sample(range(15), 3):
            entailment, shared = pairs[pair]
            rivalry = 6 + 5 * entailment + facts["finite"] + own + shared + rng.gauss(0, 1)
            rows.append(Row(sentence, pair, rivalry, {"entailment": entailment, **facts, **fixed}))
    return rows


def test_the_regression_is_that_of_statsmodels():
    from statsmodels.regression.linear_model import OLS

    rows = made_rows()
    model = OLS(
        [row.rivalry for row in rows], np.array([[1, *row.predictors.values()] for row in rows], float)
    )
    groups = np.array([(row.sentence, row.pair) for row in rows])
    fits = [model.fit(cov_type="cluster", cov_kwds={"groups": g}, use_t=True) for g in (groups, *groups.T)]
    ours, theirs = regression(rows), fits[0]
    assert [term.coefficient for term in ours.terms] == pytest.approx(theirs.params)
    assert [term.error for term in ours.terms] == pytest.approx(np.max([fit.bse for fit in fits], axis=0))
    assert (ours.r_squared, ours.adjusted_r_squared) == pytest.approx((theirs.rsquared, theirs.rsquared_adj))
    two_way = [n for n, term in enumerate(ours.terms) if np.isclose(term.error, theirs.bse[n])]
    assert two_way
    assert np.allclose([ours.terms[n].interval for n in two_way], theirs.conf_int()[two_way])


def test_predictors_that_say_nothing_are_left_out_with_the_reason():
    rows = made_rows(finite=True)
    for row in rows:
        row.predictors["missing_object"] = not row.predictors["missing_subject"]
    fit = regression(rows)
    assert [term.name for term in fit.terms] == ["intercept", "entailment", "missing_subject"]
    assert fit.left_out == {
        "finite": "it does not vary",
        "missing_object": "it follows from the other predictors",
    }
    for row in rows:
        del row.predictors["finite"]
    assert regression(rows).left_out["finite"] == "most sentences do not give it"


def test_too_little_gives_no_number():
    few = regression(made_rows(19))
    assert (few.terms, few.r_squared, few.needs.startswith("1 more rated sentence,")) == ((), None, True)
    assert regression([]).needs.startswith("20 more rated sentences and 10 more pairs of senses")
    assert "rivalry varies" in regression([row._replace(rivalry=3) for row in made_rows()]).needs
    assert correlated([(0.1, 0.2)] * 3).needs.startswith("2 more words")
    assert correlated([(0.1, 0.2)] * 5).r is None


def test_the_correlation_is_that_of_scipy():
    points = [(0.67, 0.17), (0.54, 0.18), (0.49, 0.2), (0.68, 0.11), (0.62, 0.14), (0.49, 0.07)]
    ours, theirs = correlated(points), pearsonr(*zip(*points, strict=True))
    assert (ours.r, *ours.interval) == pytest.approx((theirs.statistic, *theirs.confidence_interval()))
