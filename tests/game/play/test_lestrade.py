import pytest

from game.play import lestrade
from game.storage.tables import judgments, pairs
from generation.nli import NliModel
from tests.game.support import crowd_votes, row, rows, wrong


@pytest.fixture(scope="module")
def judge(resources):
    return NliModel(resources.nli_model).judge


def opinion(database, case):
    return row(database, pairs, case["next"]["id"]).lestrade


def test_his_opinion_is_stored_heard_after_the_verdict_and_no_vote(holmes, database, judge):
    case = holmes.tell()
    assert lestrade.consult(database, judge) == lestrade.BATCH
    pair = row(database, pairs, case["next"]["id"])
    assert pair.lestrade in ("entailment", "neutral", "contradiction") and pair.lestrade_confidence > 1 / 3
    assert (pair.label, rows(database, judgments)) == (None, [])
    assert "lestrade" not in str(holmes.get(f"/api/cases/{case['id']}"))
    assert holmes.judge(case, wrong(pair.lestrade))["shown"]["lestrade"] == pair.lestrade
    assert holmes.act(case, "undo", case["next"])["undone"] == {"counts": False}


@pytest.mark.parametrize(("answer", "bonus"), [(wrong, 3), (lambda his: his, 0), (lambda _: "nonsense", 0)])
def test_a_bonus_when_the_crowd_proves_him_wrong(holmes, new_player, database, judge, answer, bonus):
    case = holmes.tell()
    lestrade.consult(database, judge)
    verdict = answer(opinion(database, case))
    before = holmes.judge(case, verdict)["total"]
    crowd_votes(new_player, case, [verdict] * 3)
    assert holmes.total == before + 1 + bonus


def test_the_bonus_is_paid_even_if_the_crowd_was_quicker(holmes, new_player, database, judge):
    case = holmes.tell()
    (his,) = judge([(case["story"]["text"], case["next"]["text"])])
    voter, *_ = crowd_votes(new_player, case, [min(his, key=his.get)] * 3)
    before = voter.total
    lestrade.consult(database, judge)
    assert voter.total == before + 3


def test_an_admin_can_switch_him_off(holmes, admin, database, judge):
    case = holmes.tell()
    lestrade.consult(database, judge)
    admin.post("/api/admin/lestrade/off", status=204)
    assert lestrade.consult(database, judge) == 0
    reply = holmes.judge(case)
    assert reply["shown"]["lestrade"] is None
    admin.post("/api/admin/lestrade/on", status=204)
    assert holmes.judge(case, question=reply["next"])["shown"]["lestrade"]
