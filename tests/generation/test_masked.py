import random

import pytest

from generation.masked import UNRANKED, Blank, MaskedModel
from generation.resources import ResourceError

CAR = Blank("Tom came to the party in his coupe.", "Tom came to the party in his ", ".", "car")


@pytest.fixture(scope="module")
def model(resources):
    return MaskedModel(resources.masked_model)


@pytest.mark.parametrize(
    ("before", "after", "word"),
    [
        ("Paris is the ", " of France.", "capital"),
        ("She drank a cup ", " tea.", "of"),
        ("He was born in New ", " City.", "York"),
    ],
)
def test_known_answers(model, before, after, word):
    blank = Blank("", before, after, word)
    assert model.ranks([blank]) == [0]
    assert model.best(blank, 1) == [word.lower()]


def test_the_context_counts(model):
    without, within = model.ranks(
        [Blank(context, "Ann bought a ", ".", "violin") for context in ("", "Ann plays the violin.")]
    )
    assert within < 5 < without


def test_a_misfit_ranks_low_and_what_is_no_whole_word_is_unranked(model):
    fit, misfit, *others = model.ranks(
        [CAR._replace(word=word) for word in ("car", "banana", "zyzzyva", "sports car", "##s", ".", "")]
    )
    assert fit < 5 and 500 < misfit < UNRANKED
    assert others == [UNRANKED] * 5
    assert model.ranks([]) == []


def test_best_and_ranks_agree(model):
    best = model.best(CAR, 40)
    assert model.ranks([CAR._replace(word=word) for word in best]) == list(range(40))


def test_a_rank_does_not_depend_on_the_batch(model):
    rng = random.Random(0)
    words = ["the", "thief", "took", "a", "ring", "from", "her", "old", "house", "and", "ran"]
    # Deep in the ranking the logits lie so close that any change in rounding would show.
    blanks = [
        Blank("", " ".join(rng.choices(words, k=rng.randint(1, 5))), ".", "walrus" if n % 2 else "taxation")
        for n in range(70)
    ]
    ranks = model.ranks(blanks)
    assert ranks == [model.ranks([blank])[0] for blank in blanks]
    assert len(set(ranks)) > 20


def test_a_typed_mask_is_only_text(model):
    assert model.best(Blank("[MASK] [SEP]", "Paris is the ", " of France.", ""), 1) == ["capital"]


def test_text_beyond_the_models_length_keeps_what_is_near_the_blank(model):
    filler = "It rained \ud83d again. " * 400
    assert model.ranks([Blank(filler, filler + "She drank a cup ", " tea. " + filler, "of")]) == [0]


def test_a_damaged_model_gets_a_message(tmp_path):
    (tmp_path / "model.bin").write_bytes(b"damaged")
    with pytest.raises(ResourceError, match="deerstalker setup"):
        MaskedModel(tmp_path)
