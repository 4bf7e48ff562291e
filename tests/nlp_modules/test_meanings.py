"""A word in its sentence, its glosses in plain form, and the shares that ratings shift."""

import re
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest

from generation.experience import Experience
from generation.origins import replaced
from nlp_modules.english import glosses
from nlp_modules.meanings import Sought

COMPUTER_MOUSE = {"mouse-n": {"mouse.n.01": -0.8, "mouse.n.04": 0.8}}


@pytest.fixture
def lexicon(watson):
    return watson.language.lexicon


def deduced(watson, text, leanings=None):
    study = watson.study(
        text, top=30, modules=["synonyms", "hypernyms"], experience=Experience(leanings=leanings or {})
    )
    return {hypothesis.text for hypothesis in study.hypotheses}


@pytest.mark.parametrize(
    ("sense", "gloss"),
    [
        ("buy.v.01", "to get by paying"),
        ("dog.n.01", "the animal"),
        ("bank.n.01", "sloping land"),
        ("shop.n.01", "a business for the retail sale of goods or services"),
        ("telephone.n.01", "electronic equipment that converts sound into electrical signals"),
        ("hit.v.03", "to deal a blow to"),
    ],
)
def test_a_gloss_is_put_plainly(lexicon, sense, gloss):
    assert glosses.plain(lexicon.sense(sense), lexicon) == gloss


@pytest.mark.parametrize(
    ("sense", "verb", "clause"),
    [
        ("state.v.01", "tell", "you express something in words"),
        ("stare.v.02", "stare", "you fixate your eyes"),
        ("close.v.02", "close", "things become closed"),
        ("love.v.03", "love", "you are charmed or in love with someone"),
        ("pull.v.01", "pull", "you cause something to move by pulling"),
    ],
)
def test_a_verbs_gloss_is_worded_as_a_clause(lexicon, sense, verb, clause):
    assert glosses.statement(lexicon.sense(sense), verb, lexicon) == clause


def test_no_gloss_keeps_a_bracket_an_example_or_shorthand(lexicon, resources):
    with (resources.lexicon / "senses.tsv").open(encoding="utf-8") as lines:
        names = [line.partition("\t")[0] for line in lines]
    for sense in map(lexicon.sense, Random(7).sample(names, 4000)):
        gloss = glosses.plain(sense, lexicon)
        assert not re.search(r"[();`\"]|\be\.g\b|\betc\b|\besp\.|  |^[ ,]|[ ,]$", gloss), sense.gloss


def test_the_word_is_marked_in_its_own_sentence_by_code_points(watson):
    text = "It rained 🌧️ all day. Zoë 🐭 found two mice in the café. She screamed."
    [found] = watson.meanings(text, [replaced("animal.n.01: mouse > animal")])
    assert found.sentence == "Zoë 🐭 found two mice in the café."
    assert found.sentence[slice(*found.span)] == "mice"
    assert (found.word, found.arguments) == ("mouse-n", None)
    assert found.meanings[0].sense == "mouse.n.01"
    assert "mouse.n.04" in {meaning.sense for meaning in found.meanings}


def test_the_steps_clause_decides_between_two_uses(watson):
    text = "Tom found a key. Mary found a coin."
    assert [watson.meanings(text, [Sought("find", "v", clause=n)])[0].sentence for n in (0, 1)] == [
        "Tom found a key.",
        "Mary found a coin.",
    ]


def test_watsons_sense_is_offered_however_unlikely(watson):
    [found] = watson.meanings("Tom found a key.", [Sought("find", "v", "detect.v.01")])
    shares = [meaning.share for meaning in found.meanings]
    assert found.meanings[0].sense == "detect.v.01"
    assert len(shares) == 5
    assert shares[0] < shares[1] == max(shares)


@pytest.mark.parametrize(
    ("text", "verb", "unwanted"),
    [
        ("Ann baked a cake.", "bake", "dry heat"),
        ("Tom refused the offer.", "refuse", "refuse"),
        ("Tom stole a watch.", "steal", "a base"),
        ("Tom beat his brother.", "beat", "baffling|bewildering"),
        ("The thief escaped.", "escape", "elude"),
        ("Tom washed the car.", "wash", "chemical|by by"),
    ],
)
def test_no_rival_is_a_twin_circular_or_jargon(watson, text, verb, unwanted):
    found = watson.meanings(text, [Sought(verb, "v")])
    assert not [one.gloss for word in found for one in word.meanings if re.search(unwanted, one.gloss)]


def test_watsons_own_sense_is_reworded_if_its_gloss_is_circular(watson):
    [found] = watson.meanings("Tom refused the offer.", [Sought("refuse", "v", "deny.v.04")])
    assert found.meanings[0][:2] == ("deny.v.04", "to deny")


def test_no_insult_is_offered(watson):
    [found] = watson.meanings("Tom fed the dog.", [Sought("dog", "n")])
    assert not {"frump.n.01", "cad.n.01", "dog.n.03"} & {meaning.sense for meaning in found.meanings}


@pytest.mark.parametrize(
    ("text", "sought"),
    [
        ("Tom found a key.", Sought("mouse", "n")),
        ("Tom saw a giraffe.", Sought("giraffe", "n")),
        ("Tom saw a blorf.", Sought("blorf", "n")),
        ("Tom gave up.", Sought("give", "v")),
        ("Tom found a key" + " near the old stone wall" * 14 + ".", Sought("find", "v")),
    ],
)
def test_some_words_make_no_question(watson, text, sought):
    assert watson.meanings(text, [sought]) == []


@pytest.mark.parametrize(
    ("text", "finite", "no_subject", "no_object"),
    [
        ("Tom closed the door.", True, False, False),
        ("I closed the door.", True, False, False),
        ("Tom rose and closed the door.", True, False, False),
        ("The door was closed by Tom.", True, False, False),
        ("The door was closed at noon by the butler.", True, False, False),
        ("Tom decided to close the door.", False, True, False),
        ("Tom saw a door. He closed it.", True, True, True),
        ("Someone closed the door.", True, True, False),
        ("The shop closed.", True, False, True),
    ],
)
def test_the_facts_of_the_parse(watson, text, finite, no_subject, no_object):
    [found] = watson.meanings(text, [Sought("close", "v")])
    assert found.arguments == (finite, no_subject, no_object)


def test_a_passive_without_an_agent_lacks_its_subject(watson):
    [found] = watson.meanings("The watch was stolen.", [Sought("steal", "v")])
    assert found.arguments == (True, True, False)


@pytest.mark.parametrize(
    ("text", "leanings", "hypothesis"),
    [
        ("Mary found a mouse.", COMPUTER_MOUSE, "Mary found an animal."),
        ("Tom bought a hat.", {"buy-v": {"buy.v.01": -0.5, "bribe.v.01": 0.5}}, "Tom purchased a hat."),
        ("Tom had a large hat.", {"large-a": {"large.a.01": -0.5}}, "Tom had a big hat."),
        ("Tom sold the sofa.", {"sofa-n": {"sofa.n.01": -0.5}}, "Tom sold the couch."),
    ],
)
def test_a_leaning_stops_a_replacement_for_one_call_and_a_slight_one_does_not(
    watson, text, leanings, hypothesis
):
    slight = {word: {sense: shift / 5 for sense, shift in own.items()} for word, own in leanings.items()}
    assert hypothesis not in deduced(watson, text, leanings)
    assert hypothesis in deduced(watson, text)
    assert hypothesis in deduced(watson, text, slight)


def test_a_leaning_reaches_no_other_thread_and_ends_with_an_error(watson):
    senses = watson.language.senses
    with ThreadPoolExecutor(1) as other, pytest.raises(RuntimeError), senses.lean(COMPUTER_MOUSE):
        seen = [senses.shifts("mouse", "n"), other.submit(senses.shifts, "mouse", "n").result()]
        raise RuntimeError
    assert [*seen, senses.shifts("mouse", "n")] == [COMPUTER_MOUSE["mouse-n"], {}, {}]
