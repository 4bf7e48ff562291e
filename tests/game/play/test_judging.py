import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from game.storage.tables import judgments, pairs, withdrawals
from tests.game.support import crowd_votes, row, rows


def counted(database, question):
    """The verdicts that count as votes on a pair."""
    gone = {withdrawal.judgment_id for withdrawal in rows(database, withdrawals)}
    stored = rows(database, judgments, judgments.c.pair_id == question["id"])
    return [judgment.verdict for judgment in stored if judgment.id not in gone]


def test_one_point_for_a_judgment_and_two_for_one_already_stored(holmes, new_player):
    case = holmes.tell()
    first = holmes.judge(case, "neutral")
    assert (first["points"], first["total"]) == (1, case["points"] + 1)
    for verdict, points in [("contradiction", 1), ("neutral", 2)]:
        other = new_player()
        assert other.judge(other.follow(case), verdict)["points"] == points


def test_agreement_pays_the_earlier_player_later_and_once(holmes, new_player):
    case = holmes.tell()
    before = holmes.judge(case, "neutral")["total"]
    crowd_votes(new_player, case, ["entailment"])
    assert holmes.total == before
    crowd_votes(new_player, case, ["neutral", "neutral"])
    assert holmes.total == before + 1
    assert "1 extra point" in holmes.get("/")


def test_a_retry_gets_the_same_answer_and_counts_once(holmes, database):
    case = holmes.tell()
    assert holmes.judge(case) == holmes.judge(case)
    assert counted(database, case["next"]) == ["entailment"]
    assert holmes.total == case["points"] + 1


def test_a_double_click_counts_once_and_shows_no_error(holmes, database):
    case = holmes.tell()
    with ThreadPoolExecutor(8) as threads:
        replies = list(threads.map(lambda _: holmes.judge(case), range(8)))
    assert all(reply == replies[0] for reply in replies)
    assert counted(database, case["next"]) == ["entailment"]


def test_a_retry_of_the_last_answer_of_a_case_is_no_error(holmes):
    case = holmes.tell()
    question, reply = holmes.finish(case)[-1]
    assert holmes.judge(case, question=question) == reply


def test_a_second_verdict_without_an_undo_is_refused(holmes, database):
    case = holmes.tell()
    holmes.judge(case, "neutral")
    holmes.judge(case, "entailment", status=409)
    assert counted(database, case["next"]) == ["neutral"]


def test_a_slip_undone_before_seeing_anything_leaves_one_vote(holmes, database):
    case = holmes.tell()
    holmes.judge(case, "nonsense")
    undone = holmes.act(case, "undo", case["next"])
    assert undone == holmes.act(case, "undo", case["next"])
    assert (undone["next"], undone["undone"], holmes.total) == (
        case["next"],
        {"counts": True},
        case["points"],
    )
    assert holmes.judge(case, "neutral")["points"] == 1
    assert counted(database, case["next"]) == ["neutral"]


def test_an_answer_changed_after_the_reasoning_is_no_vote(holmes, database):
    case = holmes.tell()
    holmes.judge(case, "nonsense")
    reasoning = holmes.act(case, "reasoning", case["next"])
    assert reasoning["steps"][-1]["text"] == case["next"]["text"]
    assert holmes.act(case, "undo", case["next"])["undone"] == {"counts": False}
    reply = holmes.judge(case, reasoning["expected"])
    assert (reply["points"], reply["shown"]["unpaid"], holmes.total) == (0, "changed", case["points"])
    assert counted(database, case["next"]) == []


def test_an_answer_changed_after_seeing_the_crowd_is_no_vote(holmes, new_player, database):
    case = holmes.tell()
    holmes.judge(case, "neutral")
    other = new_player()
    theirs = other.follow(case)
    assert other.judge(theirs, "entailment")["shown"]["crowd"] == {"neutral": 1}
    for _ in range(2):  # undoing again does not launder it
        other.act(theirs, "undo", theirs["next"])
        assert other.judge(theirs, "neutral")["points"] == 0
    assert counted(database, case["next"]) == ["neutral"]


def test_votes_that_came_after_a_verdict_also_spoil_a_change(holmes, new_player):
    case = holmes.tell()
    holmes.judge(case, "neutral")
    crowd_votes(new_player, case, ["entailment"])
    assert holmes.act(case, "undo", case["next"])["undone"] == {"counts": False}


def test_an_undo_takes_back_what_it_paid_to_others(holmes, new_player):
    case = holmes.tell()
    before = holmes.judge(case)["total"]
    other = new_player()
    theirs = other.follow(case)
    other.judge(theirs)
    assert holmes.total == before + 1
    other.act(theirs, "undo", theirs["next"])
    assert (holmes.total, other.total) == (before, theirs["points"])


def test_only_the_last_answer_can_be_undone(holmes):
    case = holmes.tell()
    second = holmes.judge(case)["next"]
    holmes.judge(case, question=second)
    holmes.act(case, "undo", case["next"], 409)
    holmes.act(case, "undo", second)
    holmes.act(case, "undo", case["next"], 409)


def test_a_skip_is_no_vote_and_can_be_undone(holmes, database):
    case = holmes.tell()
    reply = holmes.act(case, "skips", case["next"])
    assert (reply["points"], reply["shown"], counted(database, case["next"])) == (0, None, [])
    assert reply["next"] != case["next"]
    holmes.act(case, "undo", case["next"])
    assert holmes.judge(case)["points"] == 1


def test_nobody_sees_an_answer_before_giving_their_own(holmes, new_player):
    case = holmes.tell()
    crowd_votes(new_player, case, ["contradiction"] * 3)
    seen = [case, holmes.get(f"/api/cases/{case['id']}"), holmes.get("/api/me/data")]
    holmes.act(case, "reasoning", case["next"], 409)
    seen.append(holmes.act(case, "skips", case["next"]))
    holmes.act(case, "reasoning", case["next"], 409)
    for word in ("entailment", "neutral", "contradiction", "expected", "lestrade", "gold"):
        assert word not in json.dumps(seen)
    assert "Can’t be true" not in holmes.get("/casebook")


def test_reloading_resumes_the_case(holmes):
    case = holmes.tell()
    reply = holmes.judge(case, "neutral")
    again = holmes.get(f"/api/cases/{case['id']}")
    assert again["next"] == reply["next"]
    assert [(turn["id"], turn["answer"]) for turn in again["turns"]] == [(case["next"]["id"], "neutral")]
    assert f'href="/cases/{case["id"]}"' in holmes.get("/")


def test_only_what_was_put_to_a_player_can_be_judged(holmes, new_player, database):
    case = holmes.tell()
    holmes.judge(case, question={"id": case["next"]["id"] + 1}, status=404)
    new_player().judge(case, status=404)
    assert row(database, pairs, case["next"]["id"]).label is None


@pytest.mark.parametrize(
    "body", [{}, {"hypothesis_id": 1, "verdict": "true"}, {"hypothesis_id": 10**30, "verdict": "neutral"}]
)
def test_a_malformed_judgment_is_refused(holmes, body):
    assert holmes.post("/api/cases/1/judgments", body, 422)["detail"]
