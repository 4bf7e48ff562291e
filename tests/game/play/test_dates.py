from dataclasses import replace
from datetime import date, datetime

import pytest

from game.exporting.export import Export
from game.exporting.formats import Format
from game.exporting.selection import Selection
from game.play import lestrade
from game.storage.tables import pairs
from generation.results import Hypothesis, Move
from nlp_modules.time import DATED
from tests.game.support import rows

STORY = "Tom sold his boat yesterday."
ON_FRIDAY, PLAIN = "Tom sold his boat on Friday.", "Tom parted with a boat."
DATELINE = "Told on Saturday 2 January 2027."


@pytest.fixture(autouse=True)
def days(pool, database, monkeypatch):
    """Watson makes one dated deduction and one plain. Returns the days of telling that he was given."""
    given, study = [], pool.call
    made = tuple(
        Hypothesis(text, "entailment", 0.0, 0, (Move("reorder", "1", rule, "equivalence", "So.", text),))
        for text, rule in [(ON_FRIDAY, f"{DATED}weekday"), (PLAIN, "plain")]
    )

    def call(text, **options):
        given.append(options["told_on"])
        return replace(study(text, **options), hypotheses=made)

    monkeypatch.setattr(pool, "call", call)
    database.clock = lambda: datetime(2027, 1, 2, 12)
    return given


def test_the_day_of_telling_comes_with_a_dated_pair_alone(holmes, new_player, database):
    case = holmes.tell(STORY)
    database.clock = lambda: datetime(2027, 1, 5)
    friend = new_player()
    theirs = friend.follow(case)
    assert (theirs["next"]["text"], theirs["dateline"]) == (ON_FRIDAY, DATELINE)
    assert [reply["dateline"] for _, reply in holmes.finish(case)] == [None, None]
    assert [turn["dateline"] for turn in holmes.get(f"/api/cases/{case['id']}")["turns"]] == [DATELINE, None]
    assert holmes.get("/casebook").count(DATELINE) == 1


def test_the_export_and_lestrade_get_the_day_in_a_dated_premise(holmes, database):
    holmes.tell(STORY)
    wanted = {(f"{DATELINE} {STORY}", ON_FRIDAY), (STORY, PLAIN)}
    with database.read() as tx:
        batches = Export(tx, Format.JSONL, Selection(everything=True), "CC BY 4.0").batches()
        exported = [pair for batch in batches for pair in batch]
    assert {(pair["premise"], pair["hypothesis"]) for pair in exported[-2:]} == wanted
    heard = []
    lestrade.consult(database, lambda asked: heard.extend(asked) or [{"neutral": 1.0}] * len(asked))
    assert set(heard[:2]) == wanted


def test_a_story_keeps_its_day_when_it_is_added_to(holmes, database, days):
    case = holmes.tell(STORY)
    database.clock = lambda: datetime(2027, 1, 5)
    holmes.tell("He bought a horse.", continues=case["id"])
    holmes.tell("Ann left yesterday.")
    assert days == [date(2027, 1, 2), date(2027, 1, 2), date(2027, 1, 5)]


def test_the_correction_of_a_dated_pair_is_dated(holmes, database):
    case = holmes.tell(STORY)
    holmes.judge(case, "nonsense")
    path = f"/api/cases/{case['id']}/hypotheses/{case['next']['id']}/correction"
    holmes.post(path, {"text": "The sale was on a Friday."}, 204)
    assert [pair.dated for pair in rows(database, pairs, pairs.c.source == "correction")] == [True]
