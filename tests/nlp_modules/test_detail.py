import re

import pytest

from nlp_modules.detail import Detail
from nlp_modules.english.rules.template import read_template
from nlp_modules.module import Context
from nlp_modules.words.guesses import read_guesses

NAMES = ["Tom", "Lucy", "Peter", "Anna", "Mark", "Kate", "David", "Emma", "Paul", "Sarah", "John", "Alice"]


@pytest.fixture(scope="module")
def details(watson):
    """Details are drawn by a hash of the story, so each story is told of a dozen people."""

    def run(story):
        found = set()
        for name in NAMES:
            context = Context(watson.analyse(story.format(name)), watson.language)
            for clause in context.story.clauses:
                steps = Detail(choices=20).apply(clause, context)
                found |= {watson.language.realise(step.clause) for step in steps}
        return found

    return run


@pytest.mark.parametrize(
    ("story", "pattern"),
    [
        ("{} fed a dog.", r"fed a (terrier|poodle|spaniel|beagle|collie|bulldog|puppy)"),
        ("{} bought a car.", r"bought an? \w+ car"),
        ("{} found a knife.", r"^The knife was (old|new)"),
        ("{} left a red scarf in a car.", r"in a red car"),
        ("{} baked muffins.", r"baked (three|four|five|six|seven|eight|ten) muffins"),
        ("{} smashed a window.", r"window with a "),
        ("{} arrested a thief.", r"thief (in the|before|after|at) "),
        ("{} and Ben rented a boat.", r"Ben were (cousins|friends|classmates|related)"),
    ],
)
def test_adds(details, story, pattern):
    assert any(re.search(pattern, text) for text in details(story))


@pytest.mark.parametrize(
    ("story", "pattern"),
    [
        (
            "{} bought a car. It was red.",
            r"(blue|green|yellow|black|white|brown|pink|purple|gray) car|car was (blue|green|black|white)",
        ),
        ("{} woke at dawn. A thief smashed a window.", r"morning|afternoon|evening|night|noon|lunch"),
        (
            "{} was in the library. A thief dropped a knife.",
            r"knife (in|at|near|on) (a|the) (?!morn|after|even|spr|sum|aut|win)",
        ),
        ("{} did not buy a car.", r"car"),
        ("{} wanted a dog.", r"terrier|poodle|^The dog"),
        ("{} walks to work.", r"walks"),
        ("{} ate a hot dog.", r"terrier|poodle|collar"),
        ("{} met Winston Churchill.", r"^Winston"),
        ("{} served the king and bought a sword.", r"online|credit card"),
    ],
)
def test_declines(details, story, pattern):
    assert [text for text in details(story) if re.search(pattern, text)] == []


def test_only_a_whole_statement_stays_neutral_when_denied(deduce):
    hypotheses = deduce("Tom found a knife.", "detail", "negation")
    del hypotheses["Tom did not find a knife."]
    assert set(hypotheses.values()) == {"neutral"}
    assert any(text.startswith("The knife was not") for text in hypotheses)
    assert not any("did not find" in text for text in hypotheses)


def test_is_repeatable_but_varies_between_stories(deduce):
    def drawn(name):
        return frozenset(text.replace(name, "") for text in deduce(f"{name} bought a car.", "detail"))

    assert drawn("Tom") == drawn("Tom")
    assert len(set(map(drawn, NAMES))) > len(NAMES) / 2


def test_every_statement_is_a_template_about_one_phrase(watson):
    for guess in read_guesses(watson.language, "statements"):
        for wording in guess.wordings:
            template = read_template(" ".join(slot[0] for slot in wording.slots))
            assert template.names == {"X"}, guess.name
