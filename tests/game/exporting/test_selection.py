import re
from collections import Counter
from datetime import date, datetime

import pytest

from game.errors import Refusal
from game.exporting.days import period
from game.exporting.splits import split_of
from game.importing.tables import imports
from game.storage.tables import players
from tests.game.exporting.filling import MADE, C, E, N, step


def test_by_default_only_what_can_be_published_and_the_rest_is_counted(game):
    kept = game.pair()
    game.pair("nonsense")
    game.pair(status="open")
    game.pair(status="disputed")
    game.pair(source="starter")
    game.pair(hidden=True)
    game.pair(story=game.story(status="held"))
    assert game.ids() == [kept]
    said = game.run().stderr
    for words in ("2 withheld", "1 nonsense", "1 still open", "1 disputed", "1 model-labelled checks"):
        assert words in said
    assert len(game.ids("--all")) == 7


def test_an_unfinished_import_is_neither_exported_nor_counted(game):
    with game.database.write() as tx:
        unfinished = tx.insert(imports, kind="pairs", file="a.csv", created_at=MADE)
    game.pair(import_id=unfinished)
    assert game.ids("--all") == game.lines("--format", "judgments") == []
    assert "Left out: none" in game.run().stderr


@pytest.mark.parametrize(
    ("arguments", "wanted"),
    [
        (["--collection", "NEWS"], [1]),
        (["--collection", "news", "--collection", "tales"], [1, 2]),
        (["--module", "Time"], [2]),
        (["--module", "time,gone"], [2, 3]),
        (["--min-votes", 4], [3]),
        (["--min-confidence", 0.995], [1]),
        (["--since", "5 March 2027"], [2]),
        (["--until", "2027-03-04"], [1, 3]),
        (["--since", "March 2027", "--until", "March 2027"], [1, 2, 3]),
        (["--hard"], [2]),
    ],
)
def test_a_filter_chooses_pairs_and_their_judgments(game, arguments, wanted):
    lookalike = step("synonyms") | {"text": '"module": "time"'}
    game.collect("news", game.pair(confidence=0.999, lestrade=E, steps=[lookalike]))
    late = datetime(2027, 3, 31, 23, 59, 59)
    game.collect("tales", game.pair(steps=[step("reorder"), step("time")], created_at=late, lestrade=N))
    game.pair(votes=[E] * 4, steps=[step("gone")])
    assert game.ids(*arguments) == wanted
    assert sorted({vote["item"] for vote in game.lines("--format", "judgments", *arguments)}) == wanted


def test_a_banned_players_vote_does_not_count_towards_the_fewest(game):
    game.pair()
    with game.database.write() as tx:
        tx.update(players, game.voters[0], state="banned")
    assert (game.ids("--min-votes", 2), game.ids("--min-votes", 3)) == ([1], [])


def test_hard_is_judged_in_the_labels_of_the_export_and_counts_the_unheard(game):
    near_miss, miss = game.pair(N, lestrade=C), game.pair(N, lestrade=E)
    game.pair("not_entailment", lestrade=C, settled_by="import", votes=[])
    game.pair(N, lestrade=E, status="open")
    game.pair()
    assert game.ids("--hard") == game.ids("--hard", "--all") == [near_miss, miss]
    assert game.ids("--hard", "--labels", "two-way") == [miss]
    assert "1 not yet seen by Lestrade" in game.run("--hard").stderr


def test_a_two_way_label_has_the_probability_of_both_its_parts(game):
    game.pair(N, confidence=0.9, distribution=[0.01, 0.9, 0.08, 0.01])
    (pair,) = game.lines("--labels", "two-way", "--min-confidence", 0.95)
    assert (pair["label"], pair["confidence"]) == ("not_entailment", 0.98)


def test_splits_are_fixed_for_ever_and_in_proportion():
    assert (
        " ".join(split_of(f"s{number}")[:2] for number in range(12)) == "te tr tr tr te va va tr tr tr tr va"
    )
    shares = Counter(split_of(f"{number:010x}") for number in range(10_000))
    assert [round(shares[name], -3) for name in ("train", "validation", "test")] == [8000, 1000, 1000]


def test_versions_share_a_split_that_growth_does_not_move(game):
    game.many(20, [E])
    before = {pair["id"]: pair["split"] for pair in game.lines()}
    for pair in game.lines():
        game.pair(story=game.story(parent_id=pair["story_id"], family=pair["family"]))
    after = game.lines()
    assert [pair["split"] for pair in after] == [*before.values()] * 2
    assert len(set(before.values())) == 3 and len({pair["family"] for pair in after}) == 20


def test_balancing_is_exact_in_each_split_repeatable_and_spread_over_the_data(game, monkeypatch):
    game.many(25, [E, E, E, N, N, C])
    kept = game.lines("--balance")
    rarest = Counter(pair["split"] for pair in game.lines() if pair["label"] == C)
    assert Counter((pair["split"], pair["label"]) for pair in kept) == {
        (split, label): count for split, count in rarest.items() for label in (E, N, C)
    }
    assert len({pair["story_id"] for pair in kept if pair["label"] == E}) == 25
    monkeypatch.setattr("game.exporting.export.BATCH", 4)
    assert game.lines("--balance", "--split", "test") == [pair for pair in kept if pair["split"] == "test"]
    assert "75 to balance the labels" in game.run("--balance").stderr
    assert set(
        Counter(pair["label"] for pair in game.lines("--balance", "--labels", "two-way")).values()
    ) == {75}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--collection", "nwes"], "No collection is named 'nwes'"),
        (["--module", "synonym"], "No module is named 'synonym'"),
        (["--min-confidence", 90], "from 0 to 1"),
        (["--min-confidence", "nan"], "from 0 to 1"),
        (["--min-votes", 10**30], "from 0 to"),
        (["--since", "2027", "--until", "2026"], "is after the last"),
        (["--balance", "--all"], "Only settled pairs"),
        (["--balance", "--format", "judgments"], "Only settled pairs"),
        (["--balance"], "mix two-way and three-way"),
        (["--format", "glue", "--labels", "three-way"], "only two-way"),
    ],
)
def test_a_choice_that_makes_no_sense_is_refused(game, arguments, message):
    game.pair(N)
    game.pair("not_entailment", settled_by="import", votes=[])
    with pytest.raises(Refusal, match=re.escape(message)):
        game.run(*arguments)


@pytest.mark.parametrize(
    "typed",
    [
        "2027-03-14",
        "2027/3/14",
        "20270314",
        "14.3.2027",
        "14. 3. 2027",
        "3/14/2027",
        "14 march 2027",
        " Mar 14th, 2027",
    ],
)
def test_a_day_as_people_type_it(typed):
    assert period(typed) == (date(2027, 3, 14),) * 2


def test_a_month_or_year_is_all_its_days():
    assert (
        period("2028-02") == period("Feb 2028") == period("02/2028") == (date(2028, 2, 1), date(2028, 2, 29))
    )
    assert period("2027") == (date(2027, 1, 1), date(2027, 12, 31))
    assert period("2027-03-04") == period("4 March 2027") == (MADE.date(),) * 2
    assert (period("Today")[0] - period("yesterday")[0]).days == 1


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("03/04/2027", "4 March 2027 or 3 April 2027"),
        *(
            (typed, "not a date")
            for typed in ("3/4/27", "4 March", "2027-02-30", "2027-13-01", "soon", "9" * 40)
        ),
        *((typed, "not a date") for typed in ("2027-03-04 12:00", "270304", "Monday 2027")),
    ],
)
def test_a_doubtful_date_is_refused(typed, message):
    with pytest.raises(Refusal, match=message):
        period(typed)
