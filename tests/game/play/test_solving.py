import json

import pytest

from game.play import mysteries
from game.storage.tables import judgments
from tests.game.support import rows

MYSTERIES = {mystery["title"]: mystery for mystery in mysteries.shipped("mysteries", "mystery")}


def guess(player, case, choice, status=200):
    return player.post(f"/api/cases/{case['id']}/guess", {"choice": choice}, status)


def test_every_mystery_has_a_question_three_answers_and_a_solution():
    for title, mystery in MYSTERIES.items():
        assert mystery["question"].endswith("?") and mystery["solution"], title
        assert len({mystery["answer"], *mystery["decoys"]}) == 3, title


@pytest.mark.parametrize(("right", "listed"), [(True, "1 solved of 1"), (False, "0 solved of 1")])
def test_the_first_guess_is_kept_and_pays_nothing(holmes, database, right, listed):
    case = holmes.post("/api/cases", {"daily": True})
    mystery = MYSTERIES[case["story"]["title"]]
    assert case["mystery"] is None
    guess(holmes, case, 0, 409)
    played = holmes.finish(case)
    closed, before = holmes.get(f"/api/cases/{case['id']}"), holmes.total
    assert closed["summary"] is None and json.dumps(mystery["solution"]) not in json.dumps(closed)
    assert "Still open" in holmes.get("/casebook")

    guess(holmes, case, 3, 422)
    chosen = mystery["answer"] if right else mystery["decoys"][0]
    choice = closed["mystery"]["choices"].index(chosen)
    solved = guess(holmes, case, choice)
    assert (solved["mystery"]["guess"], solved["mystery"]["solution"]) == (chosen, mystery["solution"])
    assert solved == guess(holmes, case, (choice + 1) % 3) == holmes.get(f"/api/cases/{case['id']}")
    assert (holmes.total, len(rows(database, judgments))) == (before, len(played))
    assert listed in holmes.get("/casebook")
    assert holmes.act(case, "undo", played[-1][0])["undone"] == {"counts": False}


def test_a_players_story_has_no_question(holmes):
    case = holmes.tell()
    holmes.finish(case)
    guess(holmes, case, 0, 404)
