import math
import random
from collections import Counter

import kenlm
import numpy as np
import pytest

from generation.fluency import ANYWHERE, load_model, tokenise
from generation.resources import arpa, corpus, kneser_ney
from generation.resources.language_model import vocabulary


def total_after(model, history, words):
    """The sum of KenLM's probabilities of every word after a history."""
    state, scratch = kenlm.State(), kenlm.State()
    model.NullContextWrite(state)
    for word in history:
        model.BaseScore(state, word, scratch)
        state, scratch = scratch, state
    return math.fsum(10 ** model.BaseScore(state, word, scratch) for word in words)


def written(tmp_path, sentences, words, min_counts):
    path = tmp_path / "model.arpa"
    arpa.write(kneser_ney.estimate(sentences, words, min_counts), path, frequency_history=ANYWHERE)
    return load_model(path)


@pytest.mark.parametrize("min_counts", [(1, 1), (1, 1, 1, 1, 1), (1, 2, 2, 3, 3)])
@pytest.mark.parametrize("seed", range(5))
def test_distributions_from_random_text_sum_to_one(tmp_path, seed, min_counts):
    rng = random.Random(seed)
    words = [f"w{n}" for n in range(30)]
    weights = [1 / rank for rank in range(1, 31)]
    sentences = [rng.choices(words, weights, k=rng.randint(0, 9)) for _ in range(rng.choice([3, 40, 800]))]
    model = written(tmp_path, sentences, words[:25], min_counts)
    for sentence in [*sentences[:20], *(rng.choices(words, k=5) for _ in range(10))]:
        for end in range(len(sentence) + 2):
            history = ["<s>", *sentence][:end]
            assert total_after(model, history, [*words[:25], "<unk>", "</s>"]) == pytest.approx(1, abs=1e-4)


def test_a_bigram_model_worked_by_hand(tmp_path):
    model = written(tmp_path, [["a", "b"], ["a", "b"], ["b"]], ["a", "b"], (1, 1))
    # a follows 1 word, b 2 and </s> 1. Discounts of 0.5, 1 and 0.5 leave half for the four words alike.
    alone = (2 - 1) / 4 + 0.5 / 4
    assert 10 ** model.score("b", bos=False, eos=False) == pytest.approx(alone, rel=1e-4)
    # "a b" is seen twice, and nothing else follows a.
    assert 10 ** list(model.full_scores("a b"))[1][0] == pytest.approx((2 - 1) / 2 + alone / 2, rel=1e-4)


def test_discounts_follow_chen_and_goodman():
    counts = np.repeat([1, 2, 3, 4, 9], [100, 50, 30, 20, 5])  # Y = 100 / (100 + 2 * 50)
    assert kneser_ney.discounts(counts) == pytest.approx(
        [0, 1 - 50 / 100, 2 - 1.5 * 30 / 50, 3 - 2 * 20 / 30]
    )


def test_pruning_may_not_orphan_an_ngram():
    with pytest.raises(ValueError, match="without its history"):
        kneser_ney.estimate([["a"]], ["a"], (1, 3, 2))


def test_names_and_rare_words_stay_out_of_the_vocabulary():
    counts = Counter(thief=50, zither=2, tom=900, moriarty=20, monday=300, rose=200)
    lower_case = Counter(thief=48, zither=2, tom=4, rose=150)
    assert vocabulary(counts, lower_case, {"tom", "rose"}) == ["monday", "rose", "thief"]


def test_a_title_or_an_initial_does_not_end_a_sentence():
    text = 'Mr. J. Smith ran. "Stop!" cried Mrs. Hudson.\nHe did.'
    assert corpus.split(text) == ["Mr. J. Smith ran.", '"Stop!" cried Mrs. Hudson.', "He did."]


@pytest.fixture(scope="module")
def english(resources):
    if resources.own_language_model:
        pytest.skip("DEERSTALKER_LANGUAGE_MODEL replaces the built model")
    return load_model(resources.language_model)


@pytest.fixture(scope="module")
def sentences(resources):
    return [text for _, text in corpus.sentences(resources.nltk_data)]


def test_the_built_models_distributions_sum_to_one(english, resources, sentences):
    unigrams = resources.language_model.read_text(encoding="utf-8").split("-grams:\n")[1]
    words = [line.split("\t")[1] for line in unigrams.splitlines() if "\t" in line]
    histories = [[], ["<s>"], [ANYWHERE], ["at", "the", "end", "of"], ["<s>", "karel", "did", "n't"]]
    rng = random.Random(0)
    histories += [["<s>", *tokenise(text)[: rng.randint(1, 8)]] for text in rng.sample(sentences, 30)]
    assert english.order == 5
    for history in histories:
        assert total_after(english, history, words) == pytest.approx(1, abs=1e-4), history


def test_the_built_model_learns_from_five_million_words_and_predicts_unseen_text(english, sentences):
    words, logs = 0, []
    for tokens in map(tokenise, sentences):
        if not corpus.held_out(tokens):
            words += sum(map(str.isalpha, tokens))
        elif tokens:
            logs += [log for log, _, _ in english.full_scores(" ".join(tokens))]
    assert words > 5_000_000
    assert 10 ** -np.mean(logs) < 260
