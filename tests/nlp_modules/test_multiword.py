import pytest

from nlp_modules.english.data import book
from nlp_modules.english.rules.book import read_rule


@pytest.mark.parametrize(
    ("text", "hypothesis", "label"),
    [
        ("Karel went for a long walk.", "Karel took a stroll.", "entailment"),
        ("Karel went for a long walk in a forest.", "Karel walked in a forest.", "entailment"),
        ("The miser kicked the bucket last winter.", "The miser died last winter.", "entailment"),
        ("The passengers killed time in the bar.", "The passengers were in a hurry.", "contradiction"),
        ("The colonel lost his temper.", "The colonel shouted.", "neutral"),
        ("The farmer set fire to the barn.", "The barn caught fire.", "entailment"),
        ("Holmes paid the widow a visit.", "Holmes visited the widow.", "entailment"),
        ("The prisoner made an attempt to escape.", "The prisoner tried to escape.", "entailment"),
        ("The builders called it a day.", "The builders stopped working.", "entailment"),
        ("The mayor called off the parade.", "The mayor canceled the parade.", "entailment"),
        ("The parade was called off by the mayor.", "The mayor canceled the parade.", "entailment"),
        # By the general rules for light verbs.
        ("Tom gave the door a push.", "Tom pushed the door.", "entailment"),
        ("The judge gave the boy a warning.", "The judge warned the boy.", "entailment"),
        ("Tom got a hug from Ann.", "Ann hugged Tom.", "entailment"),
        ("The widow gave a sigh.", "The widow sighed.", "entailment"),
        ("The dog let out a growl.", "The dog stayed silent.", "contradiction"),
        ("The chemist made a discovery.", "The chemist discovered something.", "entailment"),
        ("The doctor made an examination of the body.", "The doctor examined the body.", "entailment"),
        ("The butler did the cooking.", "The butler cooked.", "entailment"),
    ],
)
def test_a_predicate_is_read_as_a_whole(deduce, text, hypothesis, label):
    assert deduce(text, "multiword").get(hypothesis) == label


@pytest.mark.parametrize(
    "text",
    [
        "Ann gave him a present.",
        "Ann gave Tom a ticket.",
        "The thief took the picture.",
        "The thief took a picture off the wall.",
        "The teacher took the class to the museum.",
        "Tom pulled the blanket over.",
        "The farmer kicked a bucket.",
        "Tom changed Ann's mind.",
        "Tom did not take a walk.",
        "Tom wanted to take a walk.",
        "Tom paid little attention to the teacher.",
        "The butler made a false confession.",
        "The cook ran out of the kitchen.",
    ],
)
def test_nothing_follows_from_a_literal_or_withheld_use(deduce, text):
    assert deduce(text, "multiword") == {}


@pytest.mark.parametrize(
    ("text", "wrong"),
    [
        ("Tom made a living.", "Tom lived"),
        ("The pilot gave the thumbs up.", "the thumbs"),
        ("The passengers killed time.", "died"),
    ],
)
def test_the_words_are_not_taken_one_by_one(deduce, text, wrong):
    found = deduce(text, "multiword", "verb_frames")
    assert found
    assert [hypothesis for hypothesis in found if wrong in hypothesis] == []


@pytest.mark.parametrize(
    ("text", "fixed"),
    [
        ("The generator conked out.", True),
        ("The lawyer brushed up his French.", True),
        ("Tom picked up the knife.", False),
        ("The nurse woke up.", False),
        ("The colonel sat down.", False),
        ("The thief ran away.", False),
        ("Tom worked in the garden.", False),
    ],
)
def test_only_figurative_verbs_of_wordnet_are_closed(watson, text, fixed):
    assert watson.analyse(text).clauses[0].fixed is fixed


def test_every_verb_of_a_conclusion_can_be_inflected(watson):
    rules = (read_rule(name, fields) for name, fields in book("multiword").items())
    verbs = {template.verb for rule in rules for _, _, template in rule.conclusions}
    assert [verb for verb in verbs if not watson.language.lexicon.forms(verb, "v")] == []
