import itertools

import pytest

from nlp_modules.story import Role, Tense


def first_clause(watson, text):
    return watson.analyse(text).clauses[0]


@pytest.mark.parametrize(
    ("changes", "sentence"),
    [
        ({}, "The maid took the key."),
        ({"negated": True}, "The maid did not take the key."),
        ({"tense": Tense.PRESENT}, "The maid takes the key."),
        ({"tense": Tense.PRESENT, "negated": True}, "The maid does not take the key."),
        ({"perfect": True, "progressive": True}, "The maid had been taking the key."),
        ({"modal": "can", "negated": True}, "The maid cannot take the key."),
        ({"modal": "have to", "negated": True}, "The maid did not have to take the key."),
        ({"modal": "be able to", "negated": True}, "The maid was not able to take the key."),
    ],
)
def test_the_verb_group(watson, changes, sentence):
    assert (
        watson.language.realise(first_clause(watson, "The maid took the key.")._replace(**changes))
        == sentence
    )


@pytest.mark.parametrize(
    ("text", "noun", "sentence"),
    [
        ("Tom saw a dog.", "animal", "Tom saw an animal."),
        ("Tom saw an owl.", "unicorn", "Tom saw a unicorn."),
        ("Tom saw a boy.", "heir", "Tom saw an heir."),
        ("Tom saw two boys.", "child", "Tom saw two children."),
        ("Tom saw two boys.", "person", "Tom saw two people."),
        ("Tom saw two boys.", "police officer", "Tom saw two police officers."),
        ("Tom saw a chair.", "furniture", "Tom saw furniture."),
        ("Tom spilled wine.", "drink", "Tom spilled a drink."),
    ],
)
def test_a_new_noun_is_inflected_in_place(watson, text, noun, sentence):
    clause = first_clause(watson, text)
    old = clause.find(Role.OBJECT)
    assert watson.language.realise(clause.swap(old, watson.language.rename(old, noun))) == sentence


def test_pronouns_take_the_case_of_their_role(watson):
    clause = first_clause(watson, "I followed them.")
    me, them = clause.phrases
    swapped = clause._replace(phrases=(them._replace(role=Role.SUBJECT), me._replace(role=Role.OBJECT)))
    assert watson.language.realise(swapped) == "They followed me."


def test_a_plain_sentence_comes_back_word_for_word(watson):
    subjects = ["I", "The old nurse", "Two children", "Lucy and Tom", "Mr Grey's dog"]
    predicates = ["found a key", "had not seen the ring", "could open the box", "never ate the red apples"]
    for subject, predicate, place in itertools.product(subjects, predicates, ["", " in the garden"]):
        text = f"{subject} {predicate}{place}."
        assert watson.language.realise(first_clause(watson, text)) == text
