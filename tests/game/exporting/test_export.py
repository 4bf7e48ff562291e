import json

import pytest

from game.exporting import export
from game.exporting.census import census
from game.exporting.formats import Format
from game.exporting.selection import Selection
from game.storage.tables import pairs, players
from tests.game.support import STORY, crowd_votes, rows


def written(database, form=Format.JSONL, everything=False):
    with export.snapshot(database, form, Selection(everything), "CC BY 4.0") as snapshot:
        return b"".join(snapshot.chunks())


def exported(database, form=Format.JSONL, everything=False):
    return [json.loads(line) for line in written(database, form, everything).decode().splitlines()]


def test_a_settled_pair_is_exported_with_its_votes_and_origin(holmes, new_player, database):
    case = holmes.tell()
    holmes.judge(case, "entailment")
    crowd_votes(new_player, case, ["neutral"] * 3)
    (pair,) = exported(database)
    assert (pair["id"], pair["premise"], pair["hypothesis"]) == (
        case["next"]["id"],
        STORY,
        case["next"]["text"],
    )
    assert (pair["label"], pair["confidence"] > 0.98) == ("neutral", True)
    assert pair["votes"] == {"entailment": 1, "neutral": 3, "contradiction": 0, "nonsense": 0}
    assert pair["story_id"] and pair["expected"] and pair["modules"]


def test_nonsense_is_left_out_and_counted(holmes, new_player, database):
    crowd_votes(new_player, holmes.tell(), ["nonsense"] * 3)
    assert exported(database) == []
    with database.read() as tx:
        assert census(tx, Selection()).left_out["nonsense"] == 1


@pytest.mark.parametrize("batch", [7, 1000])
def test_all_gives_every_pair_with_the_latest_answer(holmes, database, monkeypatch, batch):
    monkeypatch.setattr(export, "BATCH", batch)
    played = holmes.finish(holmes.tell(), "contradiction")
    everything = exported(database, everything=True)
    assert [pair["id"] for pair in everything] == [pair.id for pair in rows(database, pairs)]
    assert {pair["id"] for pair in everything if pair["votes"]["contradiction"]} == {
        q["id"] for q, _ in played
    }
    assert {pair["source"] for pair in everything} == {"watson", "model-labelled check"}


def test_judgments_name_nobody_and_hold_no_withdrawn_answer(holmes, database):
    case = holmes.take_name("Sigerson").tell()
    holmes.judge(case, "nonsense")
    holmes.act(case, "undo", case["next"])
    holmes.judge(case, "neutral")
    (judgment,) = exported(database, Format.JUDGMENTS)
    assert (judgment["item"], judgment["label"]) == (case["next"]["id"], "neutral")
    assert judgment["worker"] == holmes.get("/api/me/data")["account"]["pseudonym"]
    assert "Sigerson" not in str([judgment, exported(database, everything=True)])


def test_a_hidden_story_is_left_out_unless_all_is_asked(holmes, admin, new_player, database):
    case = holmes.tell()
    crowd_votes(new_player, case, ["neutral"] * 3)
    (pair,) = exported(database)
    admin.post(f"/api/admin/stories/{pair['story_id']}/hide", status=204)
    assert exported(database) == exported(database, Format.JUDGMENTS) == []
    assert {each["story_id"] for each in exported(database, everything=True) if each["withheld"]} == {
        pair["story_id"]
    }


def test_odd_characters_stay_readable_and_on_one_line(holmes, database):
    text = "Zoë opened the old café.\u2028She sold a big cake 🎂.\nTom paid."
    holmes.tell(text)
    assert exported(database, everything=True)[-1]["premise"] == text
    assert "Zoë".encode() in written(database, everything=True)


def test_a_researcher_downloads_the_same(holmes, new_player, database):
    holmes.judge(holmes.tell())
    researcher = new_player().become("researcher")
    download = researcher.http.get("/api/research/export?all=true").text
    assert [json.loads(line) for line in download.splitlines()] == exported(database, everything=True)


def test_a_ban_is_weighed_though_no_server_runs(holmes, new_player, database):
    voters = crowd_votes(new_player, holmes.tell(), ["neutral"] * 3)
    assert len(exported(database)) == 1
    with database.write() as tx:
        tx.update(players, voters[0].id, state="banned")
        tx.run(pairs.update().where(pairs.c.status == "settled").values(stale=True))
    assert exported(database) == []
