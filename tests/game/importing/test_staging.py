"""An import is all or nothing, and keeps nobody waiting."""

import os
import subprocess
import sys

import pytest

from game.errors import Conflict
from game.importing import jobs, run, staging
from game.importing.orders import Kind, Order
from game.storage.tables import judgments, pairs
from tests.game.importing.support import some_pairs, some_votes
from tests.game.support import STORY

FILES = {
    # It renames and labels a pair that is there already, as well as adding others.
    Kind.PAIRS: [*some_pairs(900, start=1), *({**pair, "id": "twin"} for pair in some_pairs(1))],
    Kind.JUDGMENTS: [pair | {"worker": worker} for pair in some_pairs(900) for worker in "abc"],
    Kind.STORIES: [{"text": f"The cook baked {n} pies."} for n in range(2, 14)],
}


def take(desk, kind, watson, progress):
    order = Order(kind=kind, path=desk.file("more.jsonl", FILES[kind]), name="more.jsonl", licence="CC0")
    with staging.turn(desk.database):
        return run.run(desk.database, order, watson.study, progress)


@pytest.mark.parametrize("kind", Kind)
@pytest.mark.parametrize("mishap", [KeyboardInterrupt, OSError])
def test_an_import_that_stops_at_the_last_moment_leaves_nothing(desk, watson, kind, mishap):
    desk.take("pairs", some_pairs(6, labelled=False), "--collection", "more")
    before = desk.contents()

    def progress(stage, _share):
        if stage == "Publishing":
            assert desk.count(pairs) > 6
            raise mishap

    with pytest.raises(mishap):
        take(desk, kind, watson, progress)
    assert desk.contents() == before


def test_a_killed_import_is_never_seen_and_is_swept_away(desk):
    desk.take("pairs", some_pairs(6, labelled=False))
    desk.take("judgments", some_votes(3))
    contents, seen = desk.contents(), (desk.exported("--all"), desk.collections())
    script = (
        "import os; from game.importing import run; from game.cli import main;"
        "run._publish = lambda *_: os._exit(9); main()"
    )
    command = [
        sys.executable,
        "-c",
        script,
        "import",
        "judgments",
        desk.file("v.jsonl", FILES[Kind.JUDGMENTS]),
    ]
    assert subprocess.run(command, env=os.environ | {"DEERSTALKER_DATABASE_URL": desk.url}).returncode == 9
    assert desk.count(judgments) == 12 + 2700
    assert (desk.exported("--all"), desk.collections()) == seen
    jobs.tidy_up(desk.database)
    assert desk.contents() == contents
    assert "2,700 judgments" in desk.take("judgments", FILES[Kind.JUDGMENTS], name="v.jsonl")


def test_an_import_cut_off_just_after_it_is_published_is_finished_later(desk, watson, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(staging, "unsettle", lambda *_: sys.exit())
        take(desk, Kind.JUDGMENTS, watson, lambda *_: None)
    jobs.tidy_up(desk.database)
    assert len(desk.exported()) == 900


def test_people_play_between_an_imports_writes_and_meet_none_of_it(game_desk, watson, new_player):
    holmes, met, stages = new_player().sit_checks(right=True), [], set()
    with game_desk.database.write() as tx:  # so that the import's pairs would be the only ones worth asking
        tx.run(pairs.update().values(priority=0))

    def progress(stage, _share):
        if stage.startswith("Storing"):
            stages.add(stage)
            case = holmes.post("/api/cases")
            holmes.judge(case)
            met.append(case["next"]["text"])

    take(game_desk, Kind.JUDGMENTS, watson, progress)
    assert stages == {"Storing pairs", "Storing judgments"}
    assert [text for text in met if text.startswith("Guess")] == []


def test_one_import_runs_at_a_time(desk):
    with staging.turn(desk.database), pytest.raises(Conflict, match="Another import"):
        desk.take("stories", STORY)
