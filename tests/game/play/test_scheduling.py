from dataclasses import replace
from datetime import timedelta

import pytest

from game.dataset.aggregation import Reliability
from game.errors import Unavailable
from game.play import mysteries
from game.play.scheduling import check_rate
from game.storage.tables import grades, pairs, players, stories
from tests.game.support import OTHER_STORY, crowd_votes, row, rows, wrong


def gold(database, question):
    return row(database, pairs, question["id"]).gold


def first_check(player, database):
    """A case, skipped on to its first check."""
    case = player.post("/api/cases")
    question = case["next"]
    while not gold(database, question):
        question = player.act(case, "skips", question)["next"]
    return case, question


def test_forty_mysteries_ship_each_with_checks(database):
    with database.read() as tx:
        stocked = mysteries.all_public(tx)
    assert len(stocked) == 40
    assert {check.story_id for check in rows(database, pairs, pairs.c.source == "starter")} == {
        s.id for s in stocked
    }


def test_an_old_story_pays_less_and_not_for_leafing_through(holmes):
    case = holmes.post("/api/cases")
    facts = case["story"]
    assert facts["title"] and case["next"]
    assert 0 < case["points"] < facts["clauses"] + facts["verbs"] + facts["names"]
    another = holmes.post("/api/cases")
    assert (another["points"], another["story"] != facts) == (0, True)


def test_a_check_looks_like_any_other_pair(holmes, database):
    case, question = first_check(holmes, database)
    assert question.keys() == {"id", "text"}
    check = holmes.judge(case, gold(database, question), question)
    plain = holmes.judge(holmes.tell())
    assert (check.keys(), check["shown"], check["points"]) == (plain.keys(), plain["shown"], plain["points"])


def test_a_miss_brings_another_check_at_once(holmes, database):
    database.rules = replace(database.rules, first_check_rate=1.0)
    case = holmes.post("/api/cases")
    database.rules = replace(database.rules, first_check_rate=0.0, last_check_rate=0.0)
    second = holmes.judge(case, wrong(gold(database, case["next"])))["next"]
    assert gold(database, second)
    assert not gold(database, holmes.judge(case, gold(database, second), second)["next"])


def test_one_failed_check_is_counted_once(holmes, database):
    case, question = first_check(holmes, database)
    miss = wrong(gold(database, question))
    holmes.judge(case, miss, question)
    trust = row(database, players, holmes.id).trust
    holmes.judge(case, miss, question)
    holmes.act(case, "undo", question)
    holmes.judge(case, miss, question)
    assert len(rows(database, grades)) == 1
    assert row(database, players, holmes.id).trust == trust < Reliability.unknown(4).trust


def test_checks_grow_rarer_with_trust(database):
    worker, rates = Reliability.unknown(4), []
    with database.read() as tx:
        for answer in range(40):
            rates.append(check_rate(tx, worker, missed=False))
            worker = worker.observe(answer % 4, answer % 4)
    assert rates == sorted(rates, reverse=True)
    assert rates[0] > 0.5 and 0 < rates[-1] < 0.1


def test_points_shrink_with_failed_checks_and_come_back(holmes, database):
    def play(answer):
        case = holmes.post("/api/cases")
        return [
            reply["points"]
            for _, reply in holmes.finish(case, lambda q: answer(gold(database, q) or "neutral"))
        ]

    failing = play(wrong)
    assert failing[0] == 1 and failing[-1] == 0
    assert holmes.tell()["unpaid"] == "standing"
    recovering = [points for _ in range(5) for points in play(lambda truth: truth)]
    assert recovering[0] == 0 and recovering[-1] == 1


def test_a_pair_stays_on_offer_after_one_answer_and_after_someone_walks_away(holmes, new_player, database):
    case = holmes.tell()
    holmes.judge(case)
    assert new_player().follow(case)["next"] == case["next"]  # and leaves
    assert new_player().follow(case)["next"] == case["next"]
    assert row(database, pairs, case["next"]["id"]).priority > 0


def test_a_settled_pair_makes_way(holmes, new_player, database):
    database.rules = replace(database.rules, first_check_rate=0.0, last_check_rate=0.0)
    case = holmes.tell()
    crowd_votes(new_player, case, ["neutral"] * 3)
    assert new_player().follow(case)["next"] != case["next"]


def test_proven_players_get_the_story_where_a_vote_teaches_most(holmes, new_player):
    case = holmes.tell()
    holmes.finish(case)
    second = new_player()
    second.finish(second.follow(case))
    given = [new_player().sit_checks(right=True).post("/api/cases")["story"]["text"] for _ in range(30)]
    # It is one story in forty-one, and its pairs each lack one vote.
    assert given.count(case["story"]["text"]) >= 3


def test_nobody_is_stuck_after_the_last_item(holmes, new_player, database):
    with database.write() as tx:
        tx.run(stories.delete())
    assert holmes.finish(holmes.tell())[-1][1]["next"] is None
    while (response := holmes.http.post("/api/cases", json={})).status_code == 200:
        assert holmes.finish(response.json())
    assert (response.status_code, "Tell me a new one" in response.text) == (409, True)
    new_player().tell(OTHER_STORY)
    assert holmes.post("/api/cases")["story"]["text"] == OTHER_STORY


@pytest.mark.parametrize(("points", "beyond_level_one"), [(0, False), (500, True)])
def test_ranks_bring_in_more_modules(holmes, database, points, beyond_level_one):
    with database.write() as tx:
        tx.update(players, holmes.id, points=points)
    case = holmes.tell(
        "On Monday, Tom bought three cars in Paris. Mary claimed that he had paid twenty pounds."
    )
    levels = {row(database, pairs, question["id"]).level for question, _ in holmes.finish(case)}
    assert (max(levels) > 1) == beyond_level_one


def test_a_beginner_is_not_asked_what_a_higher_rank_unlocked(holmes, database):
    case = holmes.post("/api/cases", {"daily": True})
    with database.write() as tx:
        tx.run(pairs.update().where(pairs.c.id != case["next"]["id"]).values(level=2))
    assert holmes.judge(case)["next"] is None


def test_the_case_of_the_day_is_everyones_and_changes_overnight(new_player, database):
    def title():
        return new_player().post("/api/cases", {"daily": True})["story"]["title"]

    today = database.clock()
    database.clock = lambda: today
    first = title()
    assert title() == first
    database.clock = lambda: today + timedelta(days=1)
    assert title() != first


def test_the_case_of_the_day_is_the_same_while_the_mysteries_are_stored(database):
    titles = [entry["title"] for entry in mysteries.shipped("mysteries", "mystery")]
    with database.write() as tx:
        daily = mysteries.of_the_day(tx)
        tx.update(stories, daily.id, status="hidden")
        assert mysteries.of_the_day(tx).id != daily.id
        tx.update(stories, daily.id, status="public")
        for title in titles[: titles.index(daily.title) : -1]:
            tx.run(stories.update().where(stories.c.title == title).values(title=""))
            assert mysteries.of_the_day(tx).id == daily.id
        tx.update(stories, daily.id, title="")
        with pytest.raises(Unavailable):
            mysteries.of_the_day(tx)


def test_a_shared_link_shows_the_consent_and_stores_nothing(holmes, visitor, database):
    page = visitor.get(holmes.tell()["story"]["link"])
    assert "published for research" in page.text and "CC BY 4.0" in page.text
    assert not page.cookies and len(rows(database, players)) == 1
    assert visitor.get("/s/0123456789").status_code == 404
