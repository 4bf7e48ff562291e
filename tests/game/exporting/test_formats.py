"""Each format, read back by its real consumer."""

import csv
import json
from functools import partial
from zipfile import ZipFile

import nltk
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nltk.corpus.reader import RTECorpusReader

from game.exporting.formats import Format
from game.exporting.splits import public_family
from game.exporting.spreadsheet import guard, unguard
from tests.game.exporting.filling import LABELS, PAIR_FORMATS, C, E, N, step

ODD = [
    '"Stop," she said, "it\'s <mine> & ]]> yours.',
    "Zoë’s café 🎂 came after the emoji.",
    "=1+1",
    "-5 degrees",
    "@home",
    "+1",
    "'=1+1",
    '"=1+1"',
    "'Tis true",
    "NA",
    "null",
    "back\\slash; a,b",
]
BROKEN = "a\tb\nc\r\nd\re\u2028f\x85g\x0bh\x1bi\uffffj"


@pytest.fixture
def odd(game):
    for text in [*ODD, BROKEN]:
        game.pair(E, text, story=game.story(text))
    return game


@pytest.fixture
def mixed(game):
    for label in (*LABELS, "nonsense"):
        game.pair(label)
    game.pair(N, status="open", votes=[N])
    game.pair("not_entailment", settled_by="import", source="import", votes=[])
    game.pair(E, story=game.story("Private affairs.", status="hidden"))
    return game


@pytest.fixture
def read_rte(game, monkeypatch):
    monkeypatch.setattr(nltk.data, "path", [*nltk.data.path, str(game.folder)])
    return lambda path: RTECorpusReader(str(path.parent), [path.name]).pairs(path.name)


def read_glue(path):
    return pd.read_csv(path, sep="\t", quoting=csv.QUOTE_NONE, keep_default_na=False)


def column(dataset, name):
    rows = sorted((row for split in dataset.values() for row in split), key=lambda row: row["id"])
    return [row[name] for row in rows]


def test_json_lines_carry_the_provenance(game):
    story = game.story("Tom ran.", family="kin")
    made = {"steps": [step("time", "3")], "expected": E, "lestrade": C, "rules_version": 7}
    pair = game.pair(
        N, "Tom fled.", story=story, votes=[N, N, E, C, "nonsense"], settled_by="researcher", **made
    )
    game.collect("news", pair, licence="CC0")
    (row,) = game.lines()
    assert (row["steps"], row["modules"], row["expected"], row["lestrade"]) == (made["steps"], ["time"], E, C)
    assert (row["settled_by"], row["settings_version"], row["family"]) == (
        "researcher",
        7,
        public_family("kin"),
    )
    assert (row["label_count"], row["label_dist"], row["entropy"]) == ([1, 2, 1], [0.25, 0.5, 0.25], 1.5)
    assert row["source_ids"] == [
        {"collection": "news", "id": "their-pair", "story_id": "their-story", "licence": "CC0"}
    ]
    assert (row["collections"], row["game_licence"], row["created"]) == (["news"], "CC BY 4.0", "2027-03-04")


def test_json_lines_and_snli_keep_odd_text(odd, load_dataset):
    path = odd.file("a.jsonl")
    assert list(pd.read_json(path, lines=True).hypothesis) == [*ODD, BROKEN]
    assert column(load_dataset("json", data_files=str(path)), "premise") == [*ODD, BROKEN]
    assert list(pd.read_json(odd.file("b.jsonl", "--format", "snli"), lines=True).sentence1) == [*ODD, BROKEN]


def test_csv_keeps_odd_text_and_no_cell_is_a_formula(odd):
    odd.collect("=cmd()", 1)
    path = odd.file("a.csv")
    table = pd.read_csv(path, keep_default_na=False)
    assert [unguard(text) for text in table.hypothesis] == [*ODD, BROKEN]
    assert (table.id[0], table.votes_entailment[0], table.collections[0]) == (1, 3, "'=cmd()")
    assert not [text for text in [*table.premise, *table.hypothesis] if text.lstrip('"')[0] in "=+-@"]
    assert "Zoë’s café 🎂".encode() in path.read_bytes()


def test_only_a_csv_file_has_the_mark_that_excel_needs(game):
    assert game.file("a.csv").read_bytes().startswith(b"\xef\xbb\xbfid,")
    assert game.run("--format", "csv").stdout_bytes.startswith(b"id,")


@settings(derandomize=True, max_examples=300, database=None)
@given(st.text("'\"=+-@ \t\r\na1＝"))
def test_the_guard_is_exactly_reversible(text):
    assert unguard(guard(text)) == text
    assert not guard(text).lstrip('" \t\r\n').startswith(tuple("=+-@"))


def test_glue_has_one_line_a_pair_and_no_formula(odd):
    table = read_glue(odd.file("a.tsv"))
    assert list(table.columns) == ["index", "sentence1", "sentence2", "label"]
    assert [unguard(text) for text in table.sentence2] == [*ODD, "a b c d e f g h\x1bi\uffffj"]
    assert not [text for text in table.sentence1 if text.lstrip('"')[0] in "=+-@"]
    assert "became a space: 1." in odd.said


def test_nltk_reads_the_xml_whatever_the_text(odd, read_rte):
    found = read_rte(odd.file("a.xml"))
    assert [pair.hyp for pair in found] == [*ODD, "a\tb\nc\r\nd\re\u2028f\x85g h i j"]
    assert (found[0].text, found[0].gid, found[0].value) == (ODD[0], "deerstalker-1", 1)
    assert "XML forbids became a space: 1." in odd.said


def test_datasets_loads_the_folder_with_odd_text(odd, load_dataset):
    assert column(load_dataset(odd.file("hub", "--format", "hf")), "premise") == [*ODD, BROKEN]


def test_snli_marks_the_unsettled_and_leaves_out_what_it_cannot_say(mixed):
    table = pd.read_json(mixed.file("a.jsonl", "--format", "snli", "--all"), lines=True)
    assert list(table.gold_label) == [E, N, C, "-"]
    assert list(table.annotator_labels) == [[E] * 3, [N] * 3, [C] * 3, [N]]
    for words in ("1 nonsense", "1 with only a two-way label", "1 withheld by moderation"):
        assert words in mixed.said


def test_two_way_formats_join_the_labels_and_leave_the_unsettled_bare(mixed, read_rte):
    no = "not_entailment"
    assert list(read_glue(mixed.file("a.tsv", "--all")).label) == [E, no, no, "", no]
    assert [pair.value for pair in read_rte(mixed.file("a.xml", "--all"))] == [1, 0, 0, None, 0]
    assert [pair.value for pair in read_rte(mixed.file("a.xml"))] == [1, 0, 0, 0]


def test_the_folder_numbers_its_labels_and_a_new_export_is_not_hidden_by_the_cache(mixed, load_dataset):
    three = load_dataset(mixed.file("hub", "--format", "hf", "--all"))
    assert (column(three, "label"), three["train"].features["label"].names) == ([0, 1, 2, -1], list(LABELS))
    two = load_dataset(mixed.file("hub", "--labels", "two-way"))
    assert (column(two, "label"), two["train"].features["label"].names) == (
        [0, 1, 1, 1],
        [E, "not_entailment"],
    )


def test_the_zip_holds_the_same_splits_as_json_lines(game, load_dataset, monkeypatch):
    monkeypatch.setattr("game.exporting.export.BATCH", 7)
    monkeypatch.setattr("game.exporting.hub.ROW_GROUP", 5)
    game.many(30)
    ZipFile(game.file("a.zip")).extractall(game.folder / "hub")
    loaded = {name: list(split["id"]) for name, split in load_dataset(game.folder / "hub").items()}
    assert loaded == {name: game.ids("--split", name) for name in ("train", "validation", "test")}
    assert list(load_dataset(game.file("hub", "--split", "test"))) == ["test"]


@pytest.mark.parametrize(
    ("name", "read"), [("a.jsonl", partial(pd.read_json, lines=True)), ("a.csv", pd.read_csv)]
)
def test_crowd_kit_aggregates_the_judgments(mixed, name, read):
    from crowdkit.aggregation import MajorityVote

    table = read(mixed.file(name, "--format", "judgments"))
    found = MajorityVote().fit_predict(table.rename(columns={"item": "task"}))
    assert found.to_dict() == {1: E, 2: N, 3: C, 4: "nonsense", 5: N}


@pytest.mark.parametrize("name", ["votes.jsonl", "votes.csv"])
def test_aggregate_and_agreement_read_the_judgments_as_they_read_the_game(game, name):
    for votes in ([E, E, E], [N, N, N, C], [C, C, E, C], [E, E, N, E]):
        game.pair(votes[0], votes=votes)
    path = game.file(name, "--format", "judgments")
    labels = map(json.loads, game.command("aggregate", path, "--format", "jsonl").stdout.splitlines())
    assert [row["label"] for row in labels] == [E, N, C, E]
    of_file, of_game = (
        json.loads(game.command("agreement", *source, "--by", "module", "--format", "json").stdout)
        for source in ([path], [])
    )
    assert of_file["synonyms"]["alpha"] == pytest.approx(of_game["synonyms"]["alpha"])
    assert f"| The exported pairs | 4 | {of_game['synonyms']['alpha']:.3f}" in game.card()


def test_judgments_say_what_to_group_by_and_not_who_voted_first(game):
    game.collect("news", game.pair(N, gold=N, gold_source="admin"))
    game.pair(E, gold=E, gold_source="consensus")
    found = game.lines("--format", "judgments")
    assert [vote["worker"] for vote in found] == ["p7", "p8", "p9"] * 2
    assert [(vote["collection"], vote["module"], vote["gold"]) for vote in found[::3]] == [
        (["news"], ["synonyms"], N),
        ([], ["synonyms"], None),
    ]


@pytest.mark.parametrize("form", PAIR_FORMATS)
def test_no_format_names_a_player(game, form):
    story = game.story(author_id=game.voters[0], slug="ab12cd34ef", family="ab12cd34ef")
    game.pair(story=story, source="correction", author_id=game.voters[0])
    written = game.file("a", "--format", form, "--all", "--card", game.folder / "card")
    text = b"".join(path.read_bytes() for path in written.parent.rglob("*") if path.is_file())
    assert b"Written by a player" in text
    assert [secret for secret in (b"Sigerson", b"origin0", b"12:30", b"ab12cd34ef") if secret in text] == []
    assert (b'"p9"' in text) == (form is Format.JUDGMENTS)


def test_an_empty_database_gives_a_valid_empty_file(game, read_rte, load_dataset):
    for form in ("jsonl", "snli", "judgments"):
        assert pd.read_json(game.file("a.jsonl", "--format", form), lines=True).empty
    assert pd.read_csv(game.file("a.csv")).hypothesis.empty
    assert read_glue(game.file("a.tsv")).label.empty
    assert read_rte(game.file("a.xml")) == []
    folder = game.file("hub", "--format", "hf")
    assert pd.read_parquet(folder / "data/train.parquet").premise.empty
    assert list(load_dataset(folder, streaming=True)["train"]) == []


def test_line_breaks_never_split_a_json_line(odd):
    text = odd.file("a.jsonl").read_text(encoding="utf-8")
    assert len([json.loads(line) for line in text.splitlines()]) == len(ODD) + 1
