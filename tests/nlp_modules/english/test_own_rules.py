"""Whatever an admin types is either refused with its field, or runs without an error."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from generation import glossary
from generation.tuning import Tuning, TuningError
from nlp_modules.language import BOOKS, Consequence

RULE = {"module": "verb_frames", "name": "own.buy", "when": "X buy Y", "effect": ["X own Y"]}
STORY = (
    "Holmes bought a violin from Wilson. The books were bought by two men. Ann did not buy it. "
    "She bought up her shares to win. A ring was bought. Tom can buy that she left."
)
seeded = settings(derandomize=True, deadline=None, database=None)


@pytest.mark.parametrize(
    ("change", "field", "cause"),
    [
        ({"name": "my rule"}, "name", "letters, digits"),
        ({"module": "synonyms"}, "module", "verb_frames"),
        ({"when": "buy Y"}, "when", "subject and a verb"),
        ({"when": "X buy Y:fiddle"}, "when", "no type 'fiddle'"),
        ({"when": "X buy| Y"}, "when", "verb is missing"),
        ({"when": "X buy X"}, "when", "binds X twice"),
        ({"when": "X buy Y" + " (up)" * 8}, "when", "at most 8 phrases"),
        ({"when": f"X {'buy|' * 500}get Y"}, "when", "2,000 characters"),
        ({"effect": []}, "equality", "at least one conclusion"),
        ({"effect": ["X own Y,"]}, "effect", "no word or variable"),
        ({"effect": ["X take Y's"]}, "effect", "X's_way"),
        ({"effect": ["X own Y" + " too" * 30]}, "effect", "120 characters"),
        ({"guess": ["X like Y"] * 30}, "guess", "at most 30"),
        ({"paraphrase": ["X get Y"]}, "paraphrase", "must end in"),
        ({"senses": ["dog.n.01"]}, "senses", "verb's sense"),
        ({"confidence": 0}, "confidence", "greater than 0"),
    ],
)
def test_a_slip_is_refused(change, field, cause):
    with pytest.raises(TuningError) as refusal:
        Tuning().with_rule(RULE | change)
    assert refusal.value.field == field
    assert cause in refusal.value.cause


@pytest.mark.parametrize("module", BOOKS)
def test_every_built_in_rule_can_be_saved_as_an_own_rule(module):
    refused = []
    for name, fields in glossary.built_in_rules(module).items():
        try:
            Tuning().with_rule({"module": module, "name": name, **fields})
        except TuningError as error:
            refused.append((name, str(error)))
    assert refused == []


def run_of(pieces, most):
    return st.lists(st.sampled_from(pieces.split(",")), max_size=most).map(" ".join)


def joined(*parts):
    return st.tuples(*parts).map(" ".join)


SLOTS = "Y,Y,Y,Y:thing,Y:!person|=ring,Y:that,Y:=,[Y],[from Z],from Z,Z:to,(up),(_),(|),<a violin>,<X's share>,<Z's share>,<|>,<->,_ Z,...,."  # noqa: E501
SAID = "X,Y,Y,Z,@Y,*Y,*Z,X's_way,Y's__,a thief,an a_b,to,from,not,be,*,...,up,-,é,0,a_,I"
patterns = joined(
    st.sampled_from(["X", "X:person", "[X]", "<man>", "(it)", "by X", "X:that"]),
    st.sampled_from(["buy", "buy", "buy|be", "not buy", "can buy", "no buy", "there buy"]),
    run_of(SLOTS, 3),
)
conclusions = joined(
    st.sampled_from(["X", "X", "Y", "@X", "*Y", "X's_eyes", "someone", "the_police", "a_", "to", "0"]),
    run_of("not,no_longer,had,being,can,will", 1),
    st.sampled_from(["be", "own", "have", "get", "zzz", "do"]),
    run_of(SAID, 3),
)


@settings(seeded, max_examples=250)
@given(when=st.text("XYZI buyto:|=![]<>()'s._-@*\n\0é", max_size=30) | patterns, said=st.text() | conclusions)
def test_any_text_is_read_or_refused_with_a_field(when, said):
    try:
        (rule,) = Tuning().with_rule(RULE | {"when": when, "effect": [said]}).own_rules
    except TuningError as error:
        assert error.field in ("when", "effect")
    else:
        assert (rule.when, rule.effect) == (when, (said,))


@settings(seeded, max_examples=60)
@given(
    module=st.sampled_from(list(BOOKS)),
    when=patterns,
    said=st.lists(st.tuples(st.sampled_from(Consequence), conclusions), min_size=8, max_size=12),
)
def test_a_rule_that_is_accepted_runs(watson, module, when, said):
    tuning = Tuning()
    for number, (kind, text) in enumerate(said):
        try:
            tuning = tuning.with_rule(
                {"module": module, "name": f"r{number}", "when": when, kind.value: [text]}
            )
        except TuningError:
            continue
    if tuning.own_rules:
        study = watson.study(STORY, modules=[module, "negation", "reorder"], tuning=tuning, explain=True)
        assert study.failures == ()
