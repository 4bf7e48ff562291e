from dataclasses import replace

from game.play import lestrade
from game.storage.tables import pairs
from tests.game.support import crowd_votes, row, wrong


def reopened(player, case):
    return player.get(f"/api/cases/{case['id']}")


def test_a_lone_player_learns_how_often_watson_agreed_but_cannot_use_it(holmes, database):
    case = holmes.tell()
    assert case["summary"] is None

    def all_but_the_first(question):
        expected = row(database, pairs, question["id"]).expected
        return wrong(expected) if question == case["next"] else expected

    played = holmes.finish(case, all_but_the_first)
    closed = reopened(holmes, case)
    assert closed["summary"]["notebook"] == {"same": len(played) - 1, "of": len(played)}
    assert not closed["can_change"]
    undone = holmes.act(case, "undo", played[-1][0])
    assert (undone["undone"], undone["summary"]) == ({"counts": False}, None)


def test_one_verdict_among_skips_is_not_told_its_answer(holmes):
    case = holmes.tell()
    question = holmes.judge(case)["next"]
    assert reopened(holmes, case)["can_change"]
    holmes.reach(case | {"next": question}, None)
    assert reopened(holmes, case)["summary"]["notebook"] is None


def test_the_summary_does_not_say_how_many_pairs_were_checks(holmes, database):
    database.rules = replace(database.rules, first_check_rate=1.0, last_check_rate=1.0)
    case = holmes.post("/api/cases", {"daily": True})
    played = holmes.finish(case)
    assert any(row(database, pairs, question["id"]).gold for question, _ in played)
    closed = holmes.post(f"/api/cases/{case['id']}/guess", {"choice": 0})
    assert closed["summary"]["notebook"]["of"] == len(played)


def test_a_hunch_does_not_mark_a_check(holmes, database):
    hunches = set()
    for _ in range(6):
        case = holmes.post("/api/cases")
        for question, _ in holmes.finish(
            case, lambda asked: row(database, pairs, asked["id"]).gold or "neutral"
        ):
            if holmes.act(case, "reasoning", question) == {"steps": [], "expected": None}:
                hunches.add(row(database, pairs, question["id"]).source)
    assert hunches == {"starter", "watson"}


def test_the_summary_is_current_when_reopened(holmes, new_player):
    case = holmes.tell()
    played = holmes.finish(case, "neutral")
    assert reopened(holmes, case)["summary"]["waiting"] == len(played)
    crowd_votes(new_player, case, ["neutral"])
    summary = reopened(holmes, case)["summary"]
    assert (summary["matched"], summary["waiting"], summary["points"]) == (1, len(played) - 1, holmes.total)


def test_disputes_with_lestrade_wait_and_are_then_won_or_lost(holmes, new_player, database):
    case = holmes.tell()
    lestrade.consult(database, lambda asked: [{"contradiction": 1.0}] * len(asked))
    played = holmes.finish(case, "neutral")
    assert {reply["shown"]["stake"] for _, reply in played} == {3}
    assert reopened(holmes, case)["summary"]["disputes"] == {"pending": len(played)}
    crowd_votes(new_player, case, ["neutral"] * 3)
    crowd_votes(new_player, case, ["contradiction"] * 4, played[1][0]["id"])
    assert reopened(holmes, case)["summary"]["disputes"] == {"won": 1, "lost": 1, "pending": len(played) - 2}
    assert "Won: 1" in holmes.get("/casebook")
    late = new_player()
    assert late.judge(late.follow(case), "neutral")["shown"]["stake"] == 0


def test_a_story_that_was_added_to_is_one_entry_of_the_casebook(holmes):
    case = holmes.tell()
    holmes.judge(case)
    holmes.tell("It rained.", continues=case["id"])
    page = holmes.get("/casebook")
    assert (page.count("<article"), "It rained." in page, page.count("You: ")) == (1, True, 1)
