"""Which pairs participants and players get."""

import random
from collections import Counter
from datetime import timedelta

import pytest

from game.storage.tables import judgments, pairs
from game.studies.queue import HOLD, SPARE
from tests.game.studies.support import TRUTH, collect
from tests.game.support import row, rows


def votes_on(database, ids):
    cast = Counter(judgment.pair_id for judgment in rows(database, judgments))
    return [cast[pair_id] for pair_id in ids]


@pytest.mark.parametrize("votes", [1, 2, 5])
def test_a_lab_gives_every_pair_its_votes_evenly(database, new_study, invite, researcher, votes):
    ids = collect(database, 6, level=5)
    study = new_study(quota=4, checks=1, votes=votes)
    assert study["progress"]["participants_needed"] == 2 * votes
    for _ in range(2 * votes):
        invite(study).agree().finish()
        assert max(cast := votes_on(database, ids)) - min(cast) <= 1
    assert cast == [votes] * 6
    assert {(pair.status, pair.label) for pair in rows(database, pairs, pairs.c.id.in_(ids))} == {
        ("settled", TRUTH)
    }
    shown = researcher.get(f"/api/research/studies/{study['slug']}")
    assert (shown["finished"], shown["progress"]["pairs_done"], shown["progress"]["votes"]) == (
        2 * votes,
        6,
        6 * votes,
    )


@pytest.mark.parametrize("seed", range(2))
def test_a_rush_of_participants_serves_no_pair_far_beyond_its_votes(database, new_study, invite, seed):
    ids, rng = collect(database, 7), random.Random(seed)
    study = new_study(quota=7, votes=2)
    busy = [invite(study).agree() for _ in range(20)]
    while busy := [guest for guest in busy if guest.state["next"]]:
        guest = rng.choice(busy)
        guest.skip() if rng.random() < 0.2 else guest.judge()
    assert all(2 <= cast <= 2 + SPARE for cast in votes_on(database, ids))


def test_those_who_left_hold_nothing(database, new_study, invite):
    ids = collect(database, 1)
    study = new_study(votes=1)
    assert [invite(study).agree().asked for _ in range(1 + SPARE)] == ids * (1 + SPARE)
    later = database.clock() + HOLD + timedelta(seconds=1)
    database.clock = lambda: later
    assert invite(study).agree().finish().seen == ids


def test_more_votes_and_later_imports_reach_the_study(database, new_study, invite, researcher):
    ids = collect(database, 2)
    study = new_study(votes=1)
    invite(study).agree().finish()
    researcher.post(f"/api/research/studies/{study['slug']}", {"votes": 2})
    ids += collect(database, 2)
    for _ in range(2):
        invite(study).agree().finish()
    assert votes_on(database, ids) == [2] * 4


def test_the_collections_own_checks_come_first(database, new_study, invite):
    ids = collect(database, 10) + collect(database, 3, gold="entailment", gold_source="import")
    guest = invite(new_study(quota=10, checks=3)).agree().finish()
    assert set(ids[-3:]) <= set(guest.seen) <= set(ids)


def test_a_long_story_is_read_once(database, new_study, invite):
    collect(database, 12, a_story=4, padding=" It rained." * 30)
    guest = invite(new_study(quota=12)).agree().finish()
    told = [row(database, pairs, pair_id).story_id for pair_id in guest.seen]
    assert [len(set(told[start : start + 4])) for start in (0, 4, 8)] == [1, 1, 1]


def test_imported_labels_are_checks_for_players_once_the_others_are_spent(database, holmes):
    with database.write() as tx:
        tx.run(pairs.update().values(gold=None, gold_source=None))
    ids = collect(database, 2, gold="entailment", gold_source="import")
    assert holmes.post("/api/cases")["next"]["id"] in ids


def test_a_large_import_gets_a_share_of_players_cases(database, holmes):
    ids = collect(database, 300)
    holmes.sit_checks(right=True)
    imported = sum(holmes.post("/api/cases")["next"]["id"] in ids for _ in range(25))
    assert 1 <= imported <= 10
