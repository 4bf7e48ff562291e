import pytest

from nlp_modules.english.rules.book import RuleBook
from nlp_modules.errors import RuleError

BUY = "X:person buy Y:thing [from Z:person]"


def conclusions(watson, text, when, then, kind="effect"):
    book = RuleBook({"rule": {"when": when, kind: [then]}}, lambda clause: {})
    return [watson.language.realise(found.clause) for found in book.infer(watson.analyse(text).clauses[0])]


@pytest.mark.parametrize(
    ("text", "when", "then", "result"),
    [
        ("Tom bought a hat from Ann.", BUY, "Z sell Y to X", ["Ann sold the hat to Tom."]),
        ("Tom bought a hat.", BUY, "Z sell Y to X", []),
        ("A hat was bought by Tom.", BUY, "X own Y", ["Tom owned the hat."]),
        ("Tom bought the excuse.", BUY, "X own Y", []),
        ("Tom is buying a hat.", BUY, "X own Y", []),
        ("Tom gave Ann a hat.", "X give Y to Z", "Z have Y", ["Ann had the hat."]),
        ("Tom gave up the hat.", "X give Y", "X lose Y", []),
        ("The men woke up.", "X wake (up)", "X had be asleep", ["The men had been asleep."]),
        ("The men stole a hat.", "X steal Y", "X be a thief", ["The men were thieves."]),
        ("Ann left the party.", "X leave Y", "X had be @Y", ["Ann had been at the party."]),
        ("Ann slept.", "X sleep", "X's_eyes be closed", ["Ann's eyes were closed."]),
        ("Ann took a walk in the park.", "X take <walk>", "X walk *", ["Ann walked in the park."]),
        ("Ann phoned the vicar.", "X phone Y", "X lie to Y", ["Ann lied to the vicar."]),
        ("Every guest left.", "X leave", "X not stay", []),
    ],
)
def test_the_notation(watson, text, when, then, result):
    assert conclusions(watson, text, when, then) == result


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"when": "buy"}, "must begin with a subject and a verb"),
        ({"when": "X:persn buy Y"}, "no type 'persn'"),
        ({"when": "X buy [Y"}, "Cannot read"),
        ({"when": "X buy Y", "effect": ["Z own Y"]}, "uses Z"),
        ({"when": "X buy Y", "effects": []}, "no field 'effects'"),
    ],
)
def test_a_bad_rule_is_refused_with_its_name_and_the_cause(fields, cause):
    with pytest.raises(RuleError, match=f"Rule 'mine'.*{cause}"):
        RuleBook({"mine": fields}, lambda clause: {})
