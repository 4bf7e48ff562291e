from dataclasses import replace

from game.storage.tables import grades, pairs, stories
from tests.game.support import STORY, crowd_votes, review_all, row, rows

RUDE = "The old butler opened the fucking door."


def story_of(database, case):
    (story,) = rows(database, stories, stories.c.text == case["story"]["text"])
    return story


def report(player, case, reason="Spam"):
    player.post(f"/api/cases/{player.follow(case)['id']}/report", {"reason": reason}, 204)


def test_a_screened_story_reaches_nobody_until_restored(holmes, admin, new_player, database):
    with database.write() as tx:
        tx.run(stories.delete())
    case = holmes.tell(RUDE)
    assert (case["unpaid"], case["story"]["link"], holmes.judge(case)["total"]) == ("held", None, 0)
    story, other = story_of(database, case), new_player()
    other.post("/api/cases", {}, 409)
    other.post("/api/cases", {"story": story.slug}, 404)
    assert other.http.get(f"/s/{story.slug}").status_code == 404
    assert RUDE in admin.get("/admin/moderation")

    admin.post(f"/api/admin/stories/{story.id}/restore", status=204)
    assert other.post("/api/cases")["story"]["text"] == RUDE
    assert RUDE not in admin.get("/admin/moderation")


def test_reports_from_two_addresses_hold_a_story(holmes, admin, new_player, database):
    case = holmes.tell()
    for _ in range(3):
        report(new_player("198.51.100.7"), case, "<i>Rude</i>")
    assert story_of(database, case).status == "public"
    assert "&lt;i&gt;Rude" in admin.get("/admin/moderation")
    report(new_player(), case)
    assert story_of(database, case).status == "held"


def test_hiding_stops_a_case_in_progress_and_takes_later_versions(holmes, admin, new_player, database):
    case, other = holmes.tell(), new_player()
    theirs = other.follow(case)
    longer = holmes.tell("It rained all night.", continues=case["id"])
    admin.post(f"/api/admin/stories/{story_of(database, case).id}/hide", status=204)
    other.judge(theirs, status=404)
    assert story_of(database, longer).status == "hidden"
    holmes.post("/api/cases", {"text": STORY}, 403)
    assert holmes.tell(STORY + "!")["unpaid"] == "held"


def test_a_ban_stops_the_player_hides_their_stories_and_sets_their_votes_aside(
    holmes, admin, new_player, database
):
    case = holmes.tell()
    villain, *_ = crowd_votes(new_player, case, ["neutral"] * 3)
    theirs = villain.tell("Alice lost her old key.")

    admin.post(f"/api/admin/players/{villain.id}/ban", status=204)
    review_all(database)
    villain.post("/api/cases", {}, 403)
    assert villain.get("/api/me/data")["stories"]
    assert story_of(database, theirs).status == "hidden"
    assert row(database, pairs, case["next"]["id"]).status == "open"

    admin.post(f"/api/admin/players/{villain.id}/unban", status=204)
    review_all(database)
    assert row(database, pairs, case["next"]["id"]).status == "settled"
    admin.post(f"/api/admin/players/{admin.id}/ban", status=403)


def test_a_reported_correction_can_be_hidden_alone(holmes, admin, new_player, database):
    database.rules = replace(database.rules, longest_case=20)
    case = holmes.tell()
    holmes.judge(case, "nonsense")
    holmes.post(
        f"/api/cases/{case['id']}/hypotheses/{case['next']['id']}/correction", {"text": "Ann smells."}, 204
    )
    (pair,) = rows(database, pairs, pairs.c.source == "correction")
    report(new_player(), case)
    assert "Ann smells." in admin.get("/admin/moderation")
    admin.post(f"/api/admin/pairs/{pair.id}/hide", status=204)
    other = new_player()
    assert other.reach(other.follow(case), pair.id) is None


def test_an_admins_own_check_grades_players(holmes, admin, new_player, database):
    database.rules = replace(database.rules, first_check_rate=1.0)
    case = holmes.tell()
    check = {
        "story": f"http://example.com{case['story']['link']}",
        "text": "Tom is a ship.",
        "label": "contradiction",
    }
    admin.post("/api/admin/checks", check, 204)
    other = new_player()
    theirs = other.follow(case)
    other.judge(theirs, "neutral")
    assert [(grade.player_id, grade.truth) for grade in rows(database, grades)] == [
        (other.id, "contradiction")
    ]
    admin.http.delete(f"/api/admin/checks/{theirs['next']['id']}")
    assert row(database, pairs, theirs["next"]["id"]).gold is None
