import json

import pytest

from game.storage.tables import stories
from tests.game.support import rows
from tests.game.workbench.support import change, hide_in_an_import

RULE = {
    "module": "verb_frames",
    "name": "own.varnish",
    "when": "X:person varnish Y",
    "effect": ["Y be shiny"],
}


def tried(admin, sentence="", **fields):
    return admin.post("/api/admin/rules/examples", {"rule": RULE | fields, "sentence": sentence})


def concluded(answer):
    return [
        (example["source"], conclusion["text"])
        for example in answer["examples"]
        for clause in example["clauses"]
        for conclusion in clause["conclusions"]
    ]


def test_a_rule_is_tried_on_a_sentence_its_example_and_stored_stories(admin, holmes, database):
    holmes.tell("The sailor varnished the boat. Then he went home and slept.")
    answer = tried(admin, "Ann varnished the table.", example="Tom varnishes the door.")
    assert (answer["problem"], answer["replaces"]) == (None, None)
    assert concluded(answer) == [
        ("sentence", "The table was shiny."),
        ("example", "The door is shiny."),
        ("story", "The boat was shiny."),
    ]
    with database.read() as tx:
        assert tx.in_force.newest == 1

    (story,) = rows(database, stories, stories.c.text.contains("varnished"))
    hide_in_an_import(database, story.id)
    assert concluded(tried(admin)) == []


def test_stored_stories_are_found_by_an_irregular_form_and_an_idioms_noun(admin, holmes):
    holmes.tell("The old sailor flew the coop. The captain was angry.")
    holmes.tell("The young pilot flew the plane. The mechanic was happy.")
    answer = tried(admin, module="multiword", when="X fly <the coop>", effect=["X be gone"])
    assert concluded(answer) == [("story", "The old sailor was gone.")]


@pytest.mark.parametrize(
    ("sentence", "said"),
    [
        ("Ann painted the table.", "Watson read: paint"),
        ("The machine varnished the table.", "Compare its phrases and types"),
        ("If Ann varnished the table, Tom will pay.", "does not assert"),
        ("?!", "story"),
    ],
)
def test_silence_is_explained(admin, sentence, said):
    (example,) = tried(admin, sentence)["examples"]
    assert said in (example["problem"] or example["clauses"][0]["note"])


@pytest.mark.parametrize(
    ("fields", "field"),
    [
        ({"when": "varnish"}, "when"),
        ({"guess": ["X like Z"]}, "guess"),
        ({"senses": ["varnish.v.09"]}, "senses"),
        ({"confidence": "high"}, "confidence"),
        ({"effect": "Y be shiny"}, "effect"),
        ({"colour": "red"}, "colour"),
    ],
)
def test_a_slip_is_laid_at_its_field(admin, fields, field):
    assert tried(admin, **fields)["problem"]["field"] == field


def test_built_in_rules_are_found_in_any_inflection(admin):
    first, *_ = admin.get("/api/admin/rules?q=Kicked+the+bucket")["built_in"]
    assert (first["module"], "bucket" in first["when"]) == ("multiword", True)
    assert admin.get("/api/admin/rules?q=kicked+the+bucket&module=verb_frames")["built_in"] == []
    assert "verb_frames/trade.buy-thing" in admin.get("/admin/rules?q=bought")
    assert "0 rules" in admin.get("/admin/rules?q=zzzz")


def test_an_own_rule_is_listed_and_opens_in_place_of_the_built_in_one(admin, database):
    editor = "/admin/rules/edit?module=verb_frames&name=trade.buy-thing"
    assert "X steal Y" in admin.get(editor)
    assert tried(admin, name="trade.buy-thing")["replaces"] == "built-in"

    change(database, add={"own_rules": [RULE | {"name": "trade.buy-thing"}]})
    assert "Y be shiny" in admin.get(editor)
    assert "X steal Y" not in admin.get(editor)
    assert tried(admin, name="trade.buy-thing")["replaces"] == "own"
    assert "Replaced by an own rule" in admin.get("/admin/rules?q=trade.buy-thing")
    assert [rule["name"] for rule in admin.get("/api/admin/rules")["own"]] == ["trade.buy-thing"]
    assert admin.http.get("/admin/rules/edit?name=nothing").status_code == 404


def test_an_edit_does_not_undo_another_admins(admin, database):
    change(database, add={"own_rules": [RULE]})
    mine = {"rule": RULE | {"guess": ["X be a painter"]}, "based_on": 2}
    change(database, set={"depth": 2})
    assert admin.post("/api/admin/rules/examples", mine)["problem"] is None
    change(database, add={"own_rules": [RULE | {"effect": ["Y be sticky"]}]})
    assert "changed since you opened it" in admin.post("/api/admin/rules/examples", mine)["problem"]["cause"]


@pytest.mark.parametrize("odd", ["\ud800", "\0", "%_"])
def test_odd_characters_break_nothing(admin, odd):
    rules = [RULE | {name: odd} for name in ("name", "when", "example", odd)]
    rules += [RULE | {"effect": [f"Y be {odd}"]}, RULE | {"when": f"X varnish Y:={odd}"}]
    wishes = [("rules/examples", {"rule": rule}) for rule in rules]
    wishes += [("rules/examples", {"rule": RULE, "sentence": f"Ann varnished {odd} it."})]
    wishes += [("workbench", {"text": f"Ann {odd} slept."}), ("workbench", {"text": "A", "module": odd})]
    for path, body in wishes:
        headers = {"content-type": "application/json"}
        response = admin.http.post(f"/api/admin/{path}", content=json.dumps(body), headers=headers)
        assert response.status_code in (200, 422), body
