from datetime import datetime, timedelta

from game.feedback import incidents, rulings
from game.feedback.parts import Part
from game.feedback.upkeep import catch_up
from game.importing.tables import imports
from game.play.stories import add_pair
from game.reports.attention import attention
from game.reports.health import health
from game.reports.mishaps import history, mishaps
from game.storage.tables import cases, collections, judgments, players, stories, withdrawals
from game.studies.tables import participants, studies
from game.tuning.tables import versions

NOW = datetime(2027, 3, 31, 12)


def play(tx, player, story, *days_ago):
    same = {"kind": "assigned", "origin": "", "echo": False, "fee": 0, "pays": True, "rejected": []}
    for days in days_ago:
        tx.insert(cases, player_id=player, story_id=story, created_at=NOW - timedelta(days), **same)


def judge(tx, player, pair, seconds_ago, **more):
    when = NOW - timedelta(seconds=seconds_ago)
    return tx.insert(judgments, pair_id=pair, player_id=player, verdict="neutral", created_at=when, **more)


def an_import(tx, published):
    return tx.insert(imports, kind="stories", file="a.csv", published=published, created_at=NOW)


def test_a_player_is_back_on_a_later_day_and_counts_once_their_time_is_over(court):
    court.database.clock, story = (lambda: NOW), court.story()
    visits = [(10, 9)] * 2 + [(10, 3)] * 3 + [(10, 2), (10, 10), (10,), (8,), (31,), (38, 37), (1, 0), (5, 4)]
    people = [court.player("here") for _ in range(len(visits) + 1)]
    with court.database.write() as tx:
        for player, days in zip(people, [*visits, (10, 9)], strict=True):
            play(tx, player, story, *days)
        tx.update(players, people[-1], state="banned")
        found = health(tx)
    assert (found.players, found.players_this_week, found.new_players_this_week) == (13, 6, 2)
    assert (found.returned_in_a_week.count, found.returned_in_a_week.share) == (10, 0.5)
    assert (found.returned_next_day.count, found.returned_next_day.share) == (11, round(3 / 11, 4))


def test_imports_and_studies_do_not_pass_for_play(court):
    court.database.clock, story = (lambda: NOW), court.story()
    pair, (player, participant, worker, *_) = court.pair("a/b", "", story=story), court.crowd
    with court.database.write() as tx:
        for seconds in (*range(0, 470, 10), 7200, 8 * 86400):
            judge(tx, player, pair, seconds)
        tx.insert(withdrawals, judgment_id=judge(tx, player, pair, 5), created_at=NOW)
        add_pair(tx, story, "Held back.", "watson", hidden=True)
        before = health(tx)

        texts = dict.fromkeys(("name", "slug", "consent", "licence", "code"), "x")
        collection = tx.insert(collections, name="x", created_at=NOW)
        study = tx.insert(
            studies, collection_id=collection, quota=9, checks=0, needs_id=False, created_at=NOW, **texts
        )
        tx.insert(participants, study_id=study, player_id=participant, consented_at=NOW)
        for seconds in range(50):
            judge(tx, participant, pair, seconds)
            judge(tx, worker, pair, seconds, import_id=an_import(tx, True))
        assert health(tx) == before
        for published in (True, False):
            add_pair(tx, story, "Imported.", "import", import_id=an_import(tx, published))
        after = health(tx)
    assert (before.judgments_last_hour, before.judgments_an_hour) == (47, 2)
    assert (before.judgments_this_week, before.judgments_week_before) == (48, 1)
    assert before.judgments_an_hour_of_play == 360
    assert (after.pairs_waiting, after.imported_pairs_waiting) == (1, 1)


def test_the_weeks_mishaps_keep_imported_stories_apart(court):
    told, imported, unfinished = court.story(), court.story(), court.story()
    court.database.clock = lambda: NOW - timedelta(8)
    with court.database.write() as tx:
        incidents.record(tx, "worker", "Long ago")
    court.database.clock = lambda: NOW
    with court.database.write() as tx:
        tx.update(stories, imported, import_id=an_import(tx, True))
        tx.update(stories, unfinished, import_id=an_import(tx, False))
        for story in (told, imported, unfinished):
            incidents.record(tx, "barren", story_id=story)
            incidents.record(tx, "module", f"KeyError: {story}", module="time", story_id=story)
        incidents.record(tx, "barren", "That is not English.")
        week = mishaps(tx)
        assert history(tx, "worker", 1).total == 1
    assert [(one.story_id, one.message) for one in week.barren.incidents] == [
        (None, "That is not English."),
        (told, ""),
    ]
    assert (week.barren_imported, week.workers.total, week.modules["time"].total) == (1, 0, 2)
    assert week.modules["time"].incidents[0].message == f"KeyError: {imported}"


def test_only_bad_rules_that_players_still_meet_want_attention(court):
    with court.database.read() as tx:
        assert not attention(tx).any_judged
    story = court.story()  # on one story alone, nothing retires
    for rule in ("roles/bad", "roles/pinned", "siblings/colour: red > blue", "numbers/off"):
        court.pairs(4, rule, "xx", story=story)
    court.pairs(4, "roles/good", "ee")
    court.pairs(2, "roles/unlucky", "x")
    court.pairs(5, "negation/hopeless", "xxn")
    catch_up(court.database)
    with court.database.write() as tx:
        assert len(attention(tx).worst_rules) == 4
        rulings.rule(tx, Part("rule", "roles/pinned"), "pin", None)
        changes = {"blocked_rules": ["siblings/colour"], "modules": {"numbers": {"on": False}}}
        tx.insert(versions, id=2, parent=1, changes=changes, note="", trial=False, created_at=tx.now)
        tx.update(stories, story, status="held")
    with court.database.read() as tx:
        found = attention(tx)
    assert [entry.name for entry in found.worst_rules] == ["roles/bad", "roles/pinned"]
    assert [entry.name for entry in found.just_retired] == ["negation/hopeless"]
    assert (found.stories_to_moderate, found.live_version) == (1, 2)
