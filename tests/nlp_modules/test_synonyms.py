import re

import pytest

from nlp_modules.english.rules.pattern import read_pattern
from nlp_modules.words.replacement import everyday_words


@pytest.mark.parametrize(
    ("text", "hypothesis"),
    [
        ("Tom bought a sofa.", "Tom bought a couch."),
        ("Tom bought a sofa.", "Tom purchased a sofa."),
        ("The kids are hiding the money.", "The children are hiding the money."),
        ("The kids are hiding the money.", "The kids are concealing the money."),
        ("The roof was repaired by Ann.", "The roof was fixed by Ann."),
        ("Tom did not shut the door.", "Tom did not close the door."),
        ("Ann called a lawyer.", "Ann called an attorney."),
        ("Ann married a rich farmer.", "Ann married a wealthy farmer."),
        ("The boy was scared.", "The boy was afraid."),
    ],
)
def test_fires(deduce, text, hypothesis):
    assert deduce(text, "synonyms").get(hypothesis) == "entailment"


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("Ann told Tom a story.", "said"),
        ("The teacher allows the boys to swim.", "lets"),
        ("The police closed the case.", "shut"),
        ("Ann baked a rich cake.", "wealthy"),
        ("A scared boy opened the door.", "afraid"),
        ("Ann phoned her big brother.", "large"),
        ("My neighbour gave me a lift.", "elevator"),
        ("Ann thanked her neighbour.", "neighbor"),
        ("Tom bought a film camera.", "movie"),
    ],
)
def test_declines(deduce, text, word):
    assert [hypothesis for hypothesis in deduce(text, "synonyms") if word in hypothesis] == []


def test_a_false_clause_stays_false(deduce):
    found = deduce("Tom forgot to shut the door.", "factuality", "synonyms")
    assert found["Tom closed the door."] == "contradiction"


@pytest.mark.parametrize(
    ("sense", "words"),
    [("car.n.01", ("car",)), ("wop.n.01", ()), ("bull.n.05", ()), ("entity.n.01", ()), ("feline.n.01", ())],
)
def test_only_everyday_words_come_from_wordnet(watson, sense, words):
    assert everyday_words(sense, "n", watson.language)[:1] == words


@pytest.mark.parametrize("section", ["synonyms", "hypernyms"])
def test_every_listed_verb_is_known(watson, section):
    verbs = watson.language.table("substitutes")[section]["verbs"]
    named = {verb for pattern, new in verbs.items() for verb in (*read_pattern(pattern).verbs, *new.split())}
    assert {verb for verb in named if not watson.language.lexicon.knows(verb, "v")} == set()


def test_no_list_holds_an_offensive_word(watson):
    language = watson.language
    lists = str(language.table("substitutes")) + " ".join(language.table("categories"))
    assert language.words("offensive").isdisjoint(re.findall("[a-z]+", lists))
