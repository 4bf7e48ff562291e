import pytest

from game.play import mysteries
from game.storage.tables import pairs, stories
from tests.game.support import OTHER_STORY, STORY, rows

pytestmark = pytest.mark.usefixtures("loaded_watson")

TEXT = f"{STORY}\n\n{OTHER_STORY}\n"


def test_watsons_pairs_join_the_collection_and_are_played(game_desk, holmes):
    assert "Would add 2 stories" in game_desk.take("stories", TEXT, "--dry-run", name="tales.txt")
    assert "Added 2 stories" in game_desk.take("stories", TEXT, name="tales.txt")
    made = game_desk.exported("--all", "--collection", "tales")
    assert {(pair["premise"], pair["source"]) for pair in made} == {
        (STORY, "watson"),
        (OTHER_STORY, "watson"),
    }
    story = rows(game_desk.database, stories, stories.c.text == STORY)[0]
    assert holmes.post("/api/cases", {"story": story.slug})["next"]["id"] in [pair["id"] for pair in made]


def test_a_second_import_adds_nothing_and_another_collection_shares_the_pairs(desk):
    desk.take("stories", TEXT, name="tales.txt")
    before = desk.contents()
    assert "Added nothing" in desk.take("stories", TEXT, name="tales.txt")
    assert desk.contents() == before
    desk.take("stories", TEXT, name="copy.txt")
    assert desk.collections()["copy"] == desk.collections()["tales"]


def test_a_folder_gives_a_story_a_file_and_cuts_a_long_one_into_one_family(desk):
    desk.file("texts/a.txt", TEXT)
    desk.file("texts/old/b.txt", "\n\n".join(f"The cook baked {n} pies. " * 40 for n in (2, 3, 4, 5)))
    desk.file("texts/README.md", "These are my texts.")
    desk.file("texts/cover.png", b"\x89PNG")
    said = desk.run("import", "stories", desk.folder / "texts").output
    assert "Added 5 stories" in said and "cover.png" in said
    found = {pair["source_ids"][0]["story_id"]: pair["family"] for pair in desk.exported("--all")}
    assert list(found) == ["a", "old/b:1", "old/b:3", "old/b:5", "old/b:7"]
    assert len(set(found.values())) == 2


def test_what_watson_cannot_use_is_named(desk):
    said = desk.take("stories", f"Chapter One\n\n{STORY}", name="tales.txt")
    assert "Line 1: Left out" in said and "Added 1 story" in said


def test_a_premise_imported_before_gets_watsons_pairs_too(desk):
    desk.take("pairs", [{"premise": STORY, "hypothesis": "A door was opened."}])
    desk.take("stories", STORY, name="tales.txt")
    assert (desk.count(stories), desk.count(pairs)) == (1, 1 + desk.collections()["tales"]["pairs"])
    assert desk.count(pairs) > 1


def test_a_mystery_imported_before_the_first_start_still_gets_its_title_and_checks(desk, watson, monkeypatch):
    mystery, shipped = mysteries.shipped("mysteries", "mystery")[0], mysteries.shipped
    checks = [check for check in shipped("checks", "check") if check["mystery"] == mystery["title"]]
    monkeypatch.setattr(mysteries, "shipped", lambda name, _: [mystery] if name == "mysteries" else checks)
    desk.take("pairs", [{"premise": mystery["text"], "hypothesis": checks[0]["hypothesis"]}])
    for _ in range(2):
        mysteries.stock(desk.database, watson.study)
        (story,) = rows(desk.database, stories)
        assert (story.title, story.clauses > 0) == (mystery["title"], True)
        assert len(rows(desk.database, pairs, pairs.c.gold_source == "starter")) == len(checks)
        assert len(rows(desk.database, pairs, pairs.c.text == checks[0]["hypothesis"])) == 1
