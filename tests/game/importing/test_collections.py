"""A collection's life: later imports, its ids, its terms, and its removal."""

import shutil
from zipfile import ZipFile

import pytest

from game.errors import Conflict, Refusal
from game.importing import archives
from game.storage.tables import pairs
from generation.tables import InputError
from tests.game.importing.support import some_pairs, some_votes
from tests.game.studies.support import Participant
from tests.game.support import OTHER_STORY, STORY, rows

PATH = "/api/research/collections"


def test_only_a_command_of_its_own_changes_the_licence_and_credit(desk):
    desk.take("pairs", some_pairs(3), "--licence", "CC0")
    desk.take("pairs", some_pairs(3), "--licence", "cc0", "--credit", "Us")
    for kind, file, option in (
        ("pairs", some_pairs(6), "--licence"),
        ("judgments", some_votes(1), "--credit"),
    ):
        with pytest.raises(Conflict, match="collection set"):
            desk.take(kind, file, option, "Other")
    assert desk.collections()["pies"] == {
        "stories": 1,
        "pairs": 3,
        "settled": 3,
        "licence": "CC0",
        "credit": "Us",
    }
    desk.run("collection", "set", "PIES", "--licence", "MIT", "--credit", "")
    desk.run("collection", "rename", "pies", "tarts")
    assert [(name, each["licence"], each["credit"]) for name, each in desk.collections().items()] == [
        ("tarts", "MIT", None)
    ]
    desk.take("pairs", some_pairs(1))
    with pytest.raises(Conflict, match="already"):
        desk.run("collection", "rename", "pies", "Tarts")


def test_an_id_that_the_collection_has_for_other_text_is_a_bad_row(desk, loaded_watson):
    desk.take("pairs", some_pairs(2))
    desk.take("stories", [{"id": "s", "text": STORY}])
    before, corrected = desk.contents(), some_pairs(3)
    corrected[1] |= {"hypothesis": "Mended.", "annotator_labels": ["neutral"]}
    assert "Line 2: In “pies” the id 'p1' belongs" in desk.take("pairs", corrected, status=1)
    assert "'p1' belongs" in desk.take("judgments", [corrected[1] | {"worker": "ann"}], status=1)
    assert "'s' belongs to a story" in desk.take("stories", [{"id": "s", "text": OTHER_STORY}], status=1)
    assert desk.contents() == before
    assert "Added 1 pair," in desk.take("pairs", corrected, "--skip-bad-rows", "--annotators")


def test_a_folder_of_two_encodings_is_refused_either_way(desk):
    for name, encoding in (("a.csv", "cp1252"), ("b.csv", "utf-8")):
        folder = desk.file(f"mix/{name}", f"premise,hypothesis\nA café.,{name}".encode(encoding)).parent
    assert "a.csv, line 2: The row is not UTF-8" in desk.run("import", "pairs", folder, status=1).output
    with pytest.raises(InputError, match=r"b\.csv is valid UTF-8"):
        desk.run("import", "pairs", folder, "--encoding", "cp1252")
    assert desk.collections() == {}


def test_a_zip_gives_what_its_folder_gives(new_desk, tmp_path, monkeypatch):
    first, second = new_desk(), new_desk()
    first.file("set/more/é.jsonl", some_pairs(3))
    first.file("set/empty.csv", "")
    packed = shutil.make_archive(tmp_path / "set", "zip", tmp_path, "set")
    said = first.run("import", "pairs", tmp_path / "set").output
    assert "empty.csv, line 1: The file is empty." in said
    assert second.run("import", "pairs", packed).output == said
    assert second.exported() == first.exported()
    with ZipFile(tmp_path / "cut.zip", "w") as archive:
        archive.writestr("a.csv", "premise,hypothesis")
    with pytest.raises(InputError, match="damaged"):
        first.take("pairs", (tmp_path / "cut.zip").read_bytes()[:40], name="cut.zip")
    monkeypatch.setattr(archives, "MOST_UNPACKED", 10)
    with pytest.raises(InputError, match="holds over"):
        second.run("import", "pairs", packed)


def test_removal_undoes_a_collections_imports_and_spares_what_another_has(desk, loaded_watson):
    desk.take("pairs", some_pairs(4, labelled=False), "--collection", "kept")
    before = desk.contents()
    desk.take("pairs", some_pairs(30, labelled=False))
    desk.take("judgments", some_votes(30), "--collection", "pies", "--votes", 2)
    desk.take("stories", STORY, name="pies.txt")
    assert len(desk.exported("--collection", "kept")) == 4
    assert "stories 9, " in desk.run("collection", "remove", "pies", stdin="n\n", status=1).output
    assert "judgments 120" in desk.run("collection", "remove", "pies", "--yes").output
    assert desk.exported() == []
    assert desk.contents() == before


def test_a_collection_that_people_have_judged_is_not_removed(game_desk, admin, holmes, app):
    game_desk.take("pairs", some_pairs(3, labelled=False))
    plan = {"name": "Pilot", "collection": "pies", "quota": 2, "checks": 0}
    Participant(app, admin.post("/api/research/studies", plan, 201)).agree().finish()
    refusal = admin.http.request("DELETE", PATH, json={"name": "pies"})
    assert refusal.status_code == 409 and "its files (2), participants' consents (1)" in refusal.text
    assert holmes.http.request("DELETE", PATH, json={"name": "pies"}).status_code == 403
    holmes.post(PATH, {"name": "pies", "new_name": "old"}, 403)
    assert admin.post(PATH, {"name": "pies", "new_name": "old"})["name"] == "old"
    assert game_desk.collections()["old"]["pairs"] == 3


def test_a_ruling_goes_to_the_pair_that_is_meant(desk):
    desk.take("pairs", [pair | {"id": number} for pair, number in zip(some_pairs(3), (2, 1, 3), strict=True)])
    with pytest.raises(Refusal, match=r"--collection 'pies'.*--game-id"):
        desk.run("settle", 1, "nonsense")
    said = desk.run("settle", 1, "nonsense", "--collection", "pies").output
    assert "Pair 2 is" in said and "Premise: The cook baked 0 pies." in said and "pies, as 1" in said
    assert [pair.id for pair in rows(desk.database, pairs, pairs.c.label == "nonsense")] == [2]
    assert "Pair 1 is" in desk.run("settle", 1, "neutral", "--game-id").output
    assert "Pair 3 is" in desk.run("settle", 3, "neutral").output
