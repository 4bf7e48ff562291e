"""The workings come from the run that makes the hypotheses, and account for every chain."""

from math import prod

import pytest

from generation.results import Outcome
from generation.tuning import Experience, Tuning

STORY = "🎻 Holmes bought a violin from Wilson 🙂. He played it all night and slept. Tom bought a sofa."


@pytest.fixture(scope="module")
def study(watson):
    return watson.study(STORY, explain=True)


def test_explaining_changes_no_hypothesis(watson, study):
    plain = watson.study(STORY)
    assert (plain.hypotheses, plain.workings) == (study.hypotheses, None)
    kept = {(one.text, one.expected) for one in study.workings.attempts if one.outcome is Outcome.KEPT}
    assert kept == {(hypothesis.text, hypothesis.expected) for hypothesis in plain.hypotheses}


def test_merit_is_the_product_of_the_scores_shown(study):
    scored = [one.scores for one in study.workings.attempts if one.scores.merit is not None]
    assert len(scored) > 50
    for own in scored:
        factors = own.trust, own.confidence, own.reliability, own.naturalness, own.clarity
        assert own.merit == pytest.approx(prod(factors))


def test_a_duplicate_has_a_twin_that_came_further(study):
    attempts = study.workings.attempts
    duplicates = {one.text for one in attempts if one.outcome is Outcome.DUPLICATE}
    assert duplicates
    assert duplicates <= {one.text for one in attempts if one.outcome is not Outcome.DUPLICATE}


def test_phrases_are_found_in_the_text_whatever_emoji_come_before(study):
    found = [
        [(part.role, part.span and STORY[slice(*part.span)]) for part in clause.parts]
        for clause in study.workings.clauses[:3]
    ]
    assert found == [
        [("verb", "bought"), ("subject", "Holmes"), ("object", "a violin"), ("oblique", "from Wilson")],
        [("verb", "played"), ("subject", "He"), ("object", "it"), ("adverbial", "all night")],
        [("verb", "slept"), ("subject", None)],
    ]


def test_each_refusal_names_its_cause(watson):
    tuning = Tuning.read(
        {
            "blocked_rules": ["verb_frames/trade.buy-thing"],
            "blocked_senses": ["sofa.n.01"],
            "blocked_words": ["musician"],
            "mix": {"entailment": 0.5, "contradiction": 0.5, "neutral": 0},
        }
    )
    learnt = Experience(retired_rules=frozenset({"negation/deny"}), exploration=0)
    attempts = watson.study(STORY, tuning=tuning, experience=learnt, explain=True).workings.attempts
    assert {(one.outcome, one.detail) for one in attempts} >= {
        (Outcome.BLOCKED_RULE, "verb_frames/trade.buy-thing"),
        (Outcome.BLOCKED_SENSE, "sofa.n.01"),
        (Outcome.BLOCKED_WORD, "musician"),
        (Outcome.RETIRED, "negation/deny"),
        (Outcome.UNWANTED_LABEL, ""),
    }
