import pytest

from generation.nli import NliModel

PREMISE = "A man is eating pizza in the kitchen."
PAIRS = {
    "entailment": (PREMISE, "A man is eating food."),
    "neutral": (PREMISE, "A man is celebrating his birthday."),
    "contradiction": (PREMISE, "The man is asleep in the garden."),
}


@pytest.fixture(scope="module")
def model(resources):
    return NliModel(resources.nli_model)


@pytest.mark.parametrize("label", PAIRS)
def test_known_answers(model, label):
    (opinion,) = model.judge([PAIRS[label]])
    assert opinion.keys() == PAIRS.keys()
    assert opinion[label] > 0.9
    assert sum(opinion.values()) == pytest.approx(1)


def test_an_opinion_does_not_depend_on_the_batch(model):
    pairs = [*PAIRS.values(), (PREMISE, "A man is eating fish."), ("", "")]
    assert model.judge(pairs) == [model.judge([pair])[0] for pair in pairs]
    assert model.judge([]) == []


def test_a_long_premise_is_cut_and_the_hypothesis_kept(model):
    premise = f"{PREMISE} " * 200
    eating, asleep = model.judge([(premise, PAIRS[label][1]) for label in ("entailment", "contradiction")])
    assert asleep["contradiction"] > eating["contradiction"]
