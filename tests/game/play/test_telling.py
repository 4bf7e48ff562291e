from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given
from hypothesis import settings as examples
from hypothesis import strategies as st

from game.play.wording import gist
from game.storage.tables import pairs, stories
from tests.game.support import OTHER_STORY, STORY, row, rows


def test_a_story_is_scored_retold_and_deduced_from(holmes, database):
    case = holmes.tell()
    facts = case["story"]
    assert case["points"] == facts["clauses"] + facts["verbs"] + facts["names"] == holmes.total
    assert (facts["clauses"], facts["verbs"]) == (3, 3)
    assert len(case["retelling"]) == 3
    assert case["next"].keys() == {"id", "text"}
    pair = row(database, pairs, case["next"]["id"])
    assert (pair.source, pair.rules_version) == ("watson", 1)
    assert all(step["module"] and step["version"] for step in pair.steps) and pair.steps
    assert row(database, stories, pair.story_id).language == "en"


def test_deductions_come_most_natural_first_and_none_repeats_the_retelling(holmes, database):
    case = holmes.tell()
    asked = [question for question, _ in holmes.finish(case)]
    scores = [row(database, pairs, question["id"]).score for question in asked]
    assert len(scores) > 3 and scores == sorted(scores, reverse=True)
    said = [gist(part["text"]) for part in asked + case["retelling"]]
    assert len(said) == len(set(said))


def test_a_long_story_makes_a_short_case(holmes):
    people = ["Tom", "Mary", "Alice", "Henry", "George", "Edith", "Oliver", "Martha", "Walter", "Rose"]
    case = holmes.tell(" ".join(f"{name} bought a red hat. {name} sold an old horse." for name in people))
    assert len(case["retelling"]) == 8
    assert len(holmes.finish(case)) <= 8


@pytest.mark.parametrize(
    ("text", "status", "answer"),
    [
        ("", 422, "You are silent"),
        (" \n\x00 ", 422, "You are silent"),
        ("The red door.", 422, "nothing happens"),
        ("Karel šel na dlouhou vycházku do temného lesa, ale večer se ztratil.", 422, "only English"),
        ("Tom ran. " * 223, 422, "2,000 characters"),
        ("Tom ran. " * 20_000, 413, "2,000 characters"),
    ],
    ids=["empty", "blank", "no clause", "Czech", "too long", "far too long"],
)
def test_watson_says_what_is_wrong_with_a_story(holmes, database, text, status, answer):
    detail = holmes.post("/api/cases", {"text": text}, status)["detail"]
    assert answer in detail and "Holmes" in detail
    assert not rows(database, stories, stories.c.author_id == holmes.id)


@pytest.mark.parametrize(
    "text",
    [
        "the old butler opened the heavy door",
        "Mary didn’t open Tom’s “secret” letter. She burned the old paper.",
        "The old cat 🐈 stole a big fish 😱.",
        "Tom opened the heavy door.\nMary closed the small window.",
    ],
)
def test_casual_typing_simply_works(holmes, text):
    case = holmes.tell(text)
    assert case["story"]["text"] == text
    assert case["next"]


@pytest.mark.parametrize("settings", [{"rate_limits": False}])
@examples(max_examples=40, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.text(max_size=60), st.booleans())
def test_no_text_breaks_the_server(holmes, noise, with_story):
    response = holmes.http.post("/api/cases", json={"text": noise + " Tom opened the door." * with_story})
    assert response.status_code in (200, 422)


@pytest.mark.parametrize(
    "again",
    [
        STORY,
        STORY.upper(),
        STORY.replace(".", "!"),
        STORY.replace("red", "blue"),
        " ".join(reversed(STORY.replace(". ", ".|").split("|"))),
    ],
    ids=["same", "shouted", "punctuated", "one word changed", "shuffled"],
)
def test_a_story_told_before_earns_nothing(holmes, new_player, again):
    holmes.tell()
    copier = new_player()
    case = copier.tell(again)
    assert (case["points"], case["unpaid"], copier.total) == (0, "repeat", 0)


def test_judging_a_copy_of_ones_own_story_earns_nothing(holmes):
    holmes.finish(holmes.tell())
    before = holmes.total
    assert holmes.finish(holmes.tell(STORY.replace("red", "blue")))
    assert holmes.total == before


def test_sending_a_story_twice_gives_the_same_case(holmes):
    first, second = holmes.tell(), holmes.tell()
    assert (second["id"], second["next"]) == (first["id"], first["next"])
    assert holmes.total == first["points"]


def test_story_points_have_a_daily_limit(holmes, database):
    database.rules = replace(database.rules, most_story_points_a_day=5)
    assert holmes.tell()["points"] == 5
    assert holmes.tell(OTHER_STORY)["unpaid"] == "enough"


def test_adding_sentences_makes_a_new_version_and_asks_only_what_is_new(holmes, database):
    first = holmes.tell()
    asked = {question["text"] for question, _ in holmes.finish(first)}
    second = holmes.tell("A young sailor stole the silver cup.", continues=first["id"])

    old, new = rows(database, stories, stories.c.author_id == holmes.id)
    assert (old.text, new.text) == (STORY, f"{STORY} A young sailor stole the silver cup.")
    assert (new.parent_id, new.family) == (old.id, old.family)
    assert 0 < second["points"] < first["points"]
    assert len(second["retelling"]) == 1
    later = {question["text"] for question, _ in holmes.finish(second)}
    assert later and not later & asked


def test_nobody_adds_to_a_case_of_another(holmes, new_player):
    new_player().post("/api/cases", {"text": OTHER_STORY, "continues": holmes.tell()["id"]}, 404)


@pytest.mark.parametrize(
    "body", [{"txt": STORY}, {"text": STORY, "daily": True}, {"continues": 1}, {"text": 5}]
)
def test_a_muddled_wish_is_refused(holmes, body):
    assert holmes.post("/api/cases", body, 422)["detail"]
