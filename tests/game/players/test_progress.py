import re
from datetime import datetime, timedelta

from game.players import ledger
from game.players.ranks import RANKS
from nlp_modules.module import registry
from tests.game.support import STORY, crowd_votes

FRIDAY = datetime(2027, 1, 8, 12)


def give(player, points):
    with player.database.write() as tx:
        ledger.pay(tx, player.id, points, "judgment")
    return player


def boards(player):
    """The names on the weekly and the all-time board."""
    return [re.findall(r"<bdi>(.*?)</bdi>", part) for part in player.get("/boards").split("All time")]


def test_there_is_a_rank_for_every_level_of_module():
    assert [rank.level for rank in RANKS] == sorted({module.level for module in registry().values()})


def test_a_verdict_can_bring_a_promotion(holmes):
    case = holmes.tell()
    give(holmes, RANKS[1].points - 1 - case["points"])
    assert holmes.get("/api/me")["rank"]["level"] == 1
    reply = holmes.judge(case)
    assert (reply["rank"]["name"], reply["next_rank"]["level"]) == ("Constable", 3)


def test_a_streak_counts_days_in_a_row_and_its_badge_stays(holmes, database):
    case = holmes.tell()
    question, streaks = case["next"], []
    for day in (0, 0, 1, 2, 4):
        database.clock = lambda day=day: FRIDAY + timedelta(days=day)
        question = holmes.judge(case, question=question)["next"]
        streaks.append(holmes.get("/api/me")["streak"])
    assert streaks == [1, 1, 2, 3, 1]
    database.clock = lambda: FRIDAY + timedelta(days=6)
    profile = holmes.get("/api/me")
    assert profile["streak"] == 0
    assert {badge["name"] for badge in profile["badges"] if badge["earned"]} == {
        "Raconteur",
        "Three-Pipe Problem",
    }


def test_the_weekly_board_starts_afresh_on_monday(holmes, new_player, database):
    database.clock = lambda: FRIDAY
    give(new_player().take_name("Gregson"), 50)
    give(holmes.take_name("Sigerson"), 20)
    assert boards(holmes) == [["Gregson", "Sigerson"]] * 2
    database.clock = lambda: FRIDAY + timedelta(days=3)
    give(holmes, 5)
    assert boards(holmes) == [["Sigerson"], ["Gregson", "Sigerson"]]


def test_boards_hold_named_players_in_good_standing_and_the_viewer(holmes, new_player):
    assert boards(holmes) == [[], []]
    give(new_player(), 90)
    give(new_player().take_name("Moriarty").sit_checks(right=False), 80)
    give(new_player().take_name("Gregson"), 30)
    give(new_player().take_name("Hopkins"), 10)
    assert boards(give(holmes, 20))[1] == ["Gregson", "A guest", "Hopkins"]


def test_the_casebook_shows_what_others_made_of_a_story(holmes, new_player):
    case = holmes.tell()
    holmes.judge(case, "neutral")
    crowd_votes(new_player, case, ["contradiction"] * 3)
    page = holmes.get("/casebook")
    for words in (STORY, "Judged by 3 other detectives", "Can’t be true ×3", "Settled"):
        assert words in page
