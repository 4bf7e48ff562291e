import pytest

from generation import glossary
from generation.tuning import OwnRule, require_base_forms
from nlp_modules.language import BOOKS
from tests.game.tuning.test_versions import OWN, act, apply

PAY = "verb_frames/trade.buy-thing: X pay for Y (equality)"


def blocked(admin):
    return admin.get("/api/admin/settings")["values"]["blocked_rules"]


def test_a_block_must_name_a_rule_however_it_is_spaced(admin):
    for typed in (PAY.removesuffix(" (equality)"), PAY.replace("pay", "py"), PAY.partition("/")[2]):
        assert f"The nearest: “{PAY}”" in apply(admin, 422, add={"blocked_rules": [typed]})["detail"]
    apply(admin, 422, add={"blocked_rules": ["synonyms/buy > purchse"]})
    apply(admin, add={"blocked_rules": [PAY.replace(" ", "").replace("/", " / ")]})
    assert blocked(admin) == [PAY]
    assert "is not blocked" in apply(admin, 422, remove={"blocked_rules": [PAY[:-1]]})["detail"]
    apply(admin, remove={"blocked_rules": [PAY.replace(" ", "")]})
    assert blocked(admin) == []


def test_a_rule_that_this_game_has_not_met_comes_by_file_or_as_unseen(admin):
    apply(admin, toml='blocked_rules = ["synonyms/zebu>ox"]')
    apply(admin, add={"blocked_rules": ["synonyms/gnu > wildebeest"]}, unseen=["synonyms/gnu > wildebeest"])
    assert blocked(admin) == ["synonyms/gnu > wildebeest", "synonyms/zebu > ox"]


def test_a_new_rule_never_replaces_one_of_its_name(admin):
    apply(admin, add={"own_rules": [OWN]})
    other = OWN | {"when": "X shut Y"}
    assert "already a rule" in apply(admin, 422, add={"own_rules": [other]})["detail"]
    assert admin.post("/api/admin/rules/examples", {"rule": other, "new": True})["problem"]["field"] == "name"
    apply(admin, add={"own_rules": [other]}, remove={"own_rules": ["verb_frames/admire"]})
    assert admin.get("/api/admin/settings")["values"]["own_rules"] == [other]


@pytest.mark.parametrize("module", BOOKS)
def test_every_built_in_rule_has_its_verbs_in_the_base_form(module, watson):
    for name, fields in glossary.built_in_rules(module).items():
        require_base_forms(OwnRule(module=module, name=name, **fields), f"{name}.")


def test_a_preview_tells_what_a_block_causes_from_what_is_reshuffled(admin, holmes):
    holmes.tell()
    off = {"based_on": 1, "set": {"modules.verb_frames.on": False}}
    plan = admin.post("/api/admin/settings/preview", off)
    assert plan["leaving_pairs"] and all("verb_frames" in str(one["rules"]) for one in plan["leaving_pairs"])
    replayed = admin.post(f"/api/admin/settings/preview/{plan['stories'][0]}", off)
    assert replayed["going"] and replayed["coming"]
    for one in (*replayed["going"], *replayed["coming"]):
        assert one["direct"] == ("verb_frames" in str(one["rules"]))


def test_a_version_is_compared_with_one_that_had_stories_and_with_its_twins(admin, holmes):
    def sides(address):
        found = admin.get(f"/api/admin/versions/{address}")
        return [
            (found[side]["version"], found[side]["alike"], found[side]["stories"]) for side in ("old", "new")
        ]

    holmes.tell()
    apply(admin, set={"depth": 2})
    apply(admin, set={"depth": 1})
    holmes.tell("Ann opened the window. Tom bought a lamp.")
    assert sides("3/outcome") == [(1, [], 1), (3, [], 1)]
    assert sides("3/outcome?against=2") == [(2, [], 0), (3, [], 1)]
    apply(admin, set={"depth": 4}, trial=True)
    assert "trial keep" in apply(admin, 409, set={"depth": 2})["detail"]
    act(admin, "keep", 3)
    assert sides("5/outcome") == [(1, [], 1), (5, [3], 1)]
