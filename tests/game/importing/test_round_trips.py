"""Export, import into an empty database, and export again."""

from datetime import date

import pytest

from game.dataset.labels import settle
from game.storage.tables import pairs, stories
from tests.game.importing.support import LABELS, some_pairs, some_votes
from tests.game.support import STORY, rows

AWKWARD = ["=1+1", "'=1+1", "-5 is cold.", '"Go," said Zoë 🕵.', "a < b & c; d,e", "007", "Two\nlines."]


@pytest.fixture
def source(desk, loaded_watson):
    """Labels from a file, from votes and from a ruling; Watson's pairs, one of them dated; open pairs."""
    awkward = [
        {"premise": text, "hypothesis": text, "label": LABELS[n % 3]} for n, text in enumerate(AWKWARD)
    ]
    desk.take("pairs", awkward, "--collection", "odd", "--licence", "CC0")
    desk.take("pairs", some_pairs(36, labelled=False))
    desk.take("judgments", some_votes(30) + some_votes(33, ["eve"]))
    desk.take("stories", STORY, name="tales.txt")
    made = rows(desk.database, pairs, pairs.c.source == "watson")
    with desk.database.write() as tx:
        tx.update(stories, made[0].story_id, told_on=date(2024, 3, 5))
        tx.update(pairs, made[0].id, dated=True)
        for pair, label in zip(made, (*LABELS, "nonsense"), strict=False):
            settle(tx, pair.id, label, None)
    return desk


def carry(source, target, form, name, *options):
    path = source.folder / name
    source.run("export", "--format", form, "-o", path, *options)
    target.run("import", "judgments" if form == "judgments" else "pairs", path)
    return path


@pytest.mark.parametrize("options", [(), ("--all",)], ids=["settled", "all"])
@pytest.mark.parametrize(
    ("form", "name", "labels"),
    [
        ("jsonl", "out.jsonl", ()),
        ("csv", "out.csv", ()),
        ("snli", "out.jsonl", ("--labels", "three-way")),
        ("glue", "out.tsv", ("--labels", "two-way")),
        ("rte-xml", "out.xml", ("--labels", "two-way")),
        ("hf", "out", ("--labels", "three-way")),
        ("hf", "out", ("--labels", "two-way")),
    ],
)
def test_every_format_keeps_pairs_and_labels(source, new_desk, form, name, labels, options):
    def seen(desk, *options):
        found = [pair for pair in desk.exported(*labels, *options) if pair["label"] != "nonsense"]
        blank = " " if form == "glue" else "\n"  # it has no way to write a line break
        return sorted(
            (
                *(pair[text].replace("\n", blank) for text in ("premise", "hypothesis")),
                settled and pair["label"],
            )
            for pair in found
            for settled in [pair["status"] == "settled" or ""]
        )

    target = new_desk()
    path = carry(source, target, form, name, *labels, *options)
    assert seen(target, "--all") == seen(source, *options)
    assert len(seen(target)) == 40
    assert "Added nothing" in target.run("import", "pairs", path).output
    if form != "glue":
        assert "Added nothing" in source.run("import", "pairs", path).output


def test_json_lines_keep_splits_and_provenance_and_judgments_follow_their_pairs(source, new_desk):
    target = new_desk()
    carry(source, target, "jsonl", "pies.jsonl", "--all")
    carry(source, target, "judgments", "votes.jsonl", "--all")
    before, after = source.exported("--all"), target.exported("--all")
    same = "premise hypothesis label status split family source expected modules steps score created votes"
    for field in (*same.split(), "settings_version", "language"):
        assert [pair[field] for pair in after] == [pair[field] for pair in before], field
    for old, new in zip(before, after, strict=True):
        assert set(new["collections"]) == {*old["collections"], "pies"}
        assert new["settled_by"] == {"votes": "import"}.get(old["settled_by"], old["settled_by"])
        assert all(
            origin in new["source_ids"] for origin in old["source_ids"] if origin["collection"] != "pies"
        )
    assert sum(pair["premise"].startswith("Told on Tuesday 5 March 2024.") for pair in after) == 1
    assert target.count(stories) == source.count(stories)


@pytest.mark.parametrize(
    ("form", "name"),
    [("jsonl", "a.jsonl"), ("csv", "a.csv"), ("glue", "a.tsv"), ("rte-xml", "a.xml"), ("hf", "a")],
)
def test_an_empty_export_is_imported_as_nothing(desk, form, name):
    carry(desk, desk, form, name)
    assert desk.collections() == {}
