from game.storage.tables import lines, marks, pairs
from tests.game.support import crowd_votes, row, rows

BETTER = "The butler was an old man who opened a door."


def reject_first_deductions_line(holmes, database, case):
    clause = row(database, pairs, case["next"]["id"]).clause
    line = next(line for line in case["retelling"] if row(database, lines, line["id"]).clause == clause)
    confirmed = {each["id"]: each != line for each in case["retelling"]}
    return clause, line, holmes.post(f"/api/cases/{case['id']}/retelling", {"confirmed": confirmed})


def clauses_asked(player, database, case):
    return {row(database, pairs, question["id"]).clause for question, _ in player.finish(case)}


def test_deductions_on_a_rejected_line_are_not_put_to_that_player(holmes, new_player, database):
    case = holmes.tell()
    clause, _, after = reject_first_deductions_line(holmes, database, case)
    assert sorted(mark.confirmed for mark in rows(database, marks)) == [False, True, True]
    asked = clauses_asked(holmes, database, after)
    assert asked and clause not in asked
    other = new_player()
    assert clause in clauses_asked(other, database, other.follow(case))


def test_a_rejection_holds_when_sentences_are_added(holmes, database):
    case = holmes.tell()
    clause, _, _ = reject_first_deductions_line(holmes, database, case)
    longer = holmes.tell("It rained.", continues=case["id"])
    asked = clauses_asked(holmes, database, longer)
    assert asked and clause not in asked


def test_marks_sent_twice_count_once_and_only_for_this_story(holmes, database):
    case = holmes.tell()
    path, line = f"/api/cases/{case['id']}/retelling", case["retelling"][0]["id"]
    assert holmes.post(path, {"confirmed": {line: True}}) == holmes.post(path, {"confirmed": {line: True}})
    holmes.post(path, {"confirmed": {1: True}}, 404)
    assert len(rows(database, marks)) == 1


def test_a_rejected_line_written_properly_is_a_pair_for_others(holmes, new_player, database):
    case = holmes.tell()
    _, line, after = reject_first_deductions_line(holmes, database, case)
    for text in (BETTER, "A second try at it."):
        holmes.post(f"/api/cases/{case['id']}/lines/{line['id']}/correction", {"text": text}, 204)
    (pair,) = rows(database, pairs, pairs.c.source == "correction")
    assert (pair.text, pair.expected, pair.priority > 0) == (BETTER, None, True)
    assert BETTER not in [question["text"] for question, _ in holmes.finish(after)]


def test_an_accepted_correction_of_nonsense_pays_its_writer(holmes, new_player, database):
    case = holmes.tell("The old butler opened the door.")
    path = f"/api/cases/{case['id']}/hypotheses/{case['next']['id']}/correction"
    holmes.post(path, {"text": BETTER}, 409)
    before = holmes.judge(case, "nonsense")["total"]
    for bad in (case["next"]["text"].upper(), "No.", "word " * 100, "The butler was a fucking idiot."):
        holmes.post(path, {"text": bad}, 422)
    holmes.post(path, {"text": BETTER}, 204)
    (pair,) = rows(database, pairs, pairs.c.source == "correction")
    crowd_votes(new_player, case, ["entailment"] * 3, pair.id)
    assert holmes.total == before + 3


def test_the_teller_hears_eight_lines_and_others_four(holmes, new_player):
    things = ("door", "window", "box", "letter", "safe", "gate", "bottle", "drawer", "parcel", "trunk")
    case = holmes.tell(" ".join(f"Tom opened the {thing}." for thing in things))
    assert (len(case["retelling"]), len(new_player().follow(case)["retelling"])) == (8, 4)
