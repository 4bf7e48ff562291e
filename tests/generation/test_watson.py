import random
import subprocess
import sys
from collections import Counter

import pytest

from nlp_modules.errors import ModuleError, StoryError, StoryTooLong
from nlp_modules.module import Relation, registry

STORY = "The gardener bought a red ladder from a farmer. He climbed the wall and stole three apples."
LABELS = {
    Relation.FORWARD: "entailment",
    Relation.ALTERNATION: "contradiction",
    Relation.INDEPENDENT: "neutral",
}


def test_the_best_ten_are_varied_and_ordered(watson):
    hypotheses = watson.study(STORY).hypotheses
    scores = [hypothesis.score for hypothesis in hypotheses]
    assert scores == sorted(scores, reverse=True)
    assert len({hypothesis.text for hypothesis in hypotheses}) == 10
    assert (
        min(Counter(hypothesis.expected for hypothesis in hypotheses)[label] for label in LABELS.values())
        >= 2
    )
    assert len({hypothesis.clause for hypothesis in hypotheses}) == 3
    assert len({module for hypothesis in hypotheses for module in hypothesis.modules}) >= 4


def test_every_label_is_composed_from_recorded_steps(watson):
    hypotheses = watson.study(STORY, top=300).hypotheses
    assert {len(hypothesis.steps) for hypothesis in hypotheses} == {1, 2, 3}
    for hypothesis in hypotheses:
        relation = Relation.FORWARD
        for step in hypothesis.steps:
            assert step.rule
            assert step.version == registry()[step.module].version
            relation = relation.then(Relation(step.relation))
        assert LABELS[relation] == hypothesis.expected
        assert hypothesis.steps[-1].text == hypothesis.text


def test_the_retelling_and_the_counts(watson):
    study = watson.study(
        "Mary met John in London. She smiled and smiled at him. He hoped that she would stay."
    )
    assert (study.clauses, study.verbs, study.names) == (5, 4, 3)
    assert [(line.text, line.resolved) for line in study.retelling][:2] == [
        ("Mary met John in London.", False),
        ("Mary smiled.", True),
    ]
    assert "Mary would stay." not in [line.text for line in study.retelling]


def test_a_level_admits_only_its_modules(watson):
    def levels(level):
        hypotheses = watson.study(STORY, top=300, level=level).hypotheses
        return {registry()[module].level for hypothesis in hypotheses for module in hypothesis.modules}

    assert levels(1) == {1}
    assert levels(2) == {1, 2}


def test_refusals_name_the_cause(watson):
    with pytest.raises(ModuleError, match=r"no module 'reordr'.*reorder"):
        watson.study(STORY, modules=["reordr"])
    with pytest.raises(StoryTooLong, match="20,000"):
        watson.study("He ran. " * 3000)


def test_another_process_deduces_the_same(watson):
    """Strings hash differently there, so this fails if the order of a set decides anything."""
    code = f"from generation import Watson; print(Watson.load().study({STORY!r}, top=30))"
    done = subprocess.run(
        [sys.executable, "-X", "utf8", "-c", code], capture_output=True, encoding="utf-8", check=True
    )
    assert done.stdout.strip() == str(watson.study(STORY, top=30))


def test_scrambled_stories_give_sentences_or_a_refusal(watson):
    words = [
        *STORY.split(),
        *[
            "not",
            "if",
            "who",
            "that",
            "and",
            "or",
            ",",
            ";",
            "?",
            "'",
            '"',
            "(",
            "😀",
            "\n",
            "\x00",
            "ß",
            "she",
            "it",
            "her",
            "to",
            "was",
            "1895",
            "every",
        ],
    ]
    dice = random.Random(1)
    deduced = 0
    for _ in range(150):
        try:
            study = watson.study(" ".join(dice.choices(words, k=dice.randint(1, 25))))
        except StoryError:
            continue
        for hypothesis in study.hypotheses:
            deduced += 1
            assert hypothesis.text.endswith(".")
            assert not hypothesis.text[0].islower()
            assert hypothesis.text.isprintable()
    assert deduced > 100


@pytest.mark.parametrize(
    "text",
    [
        "Tom saw " + ", ".join(["a dog"] * 200) + " and a cat.",
        "Tom saw the dog" + " of the son" * 180 + ".",
        "Tom ran" + " and jumped" * 180,
        "He said" + " that she said" * 140 + " that Tom left.",
        "Tom's " + "son's " * 300 + "dog barked. It ran.",
    ],
    ids=["nouns", "prepositions", "verbs", "complements", "owners"],
)
def test_deep_sentences_are_studied(watson, text):
    study = watson.study("Ann opened the door. " + text)
    assert study.retelling[0].text == "Ann opened the door."
