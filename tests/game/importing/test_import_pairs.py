import json
import os
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from game.errors import Refusal
from game.importing.provenance import Provenance
from game.storage.tables import pairs, stories
from nlp_modules.errors import DeerstalkerError
from tests.game.importing.support import LABELS, some_pairs, some_votes
from tests.game.support import rows

E, N, C = LABELS
NOT = "not_entailment"


def labelled(*labels):
    return [pair | {"label": label} for pair, label in zip(some_pairs(len(labels)), labels, strict=True)]


def test_pairs_join_a_collection_with_their_labels_ids_licence_and_credit(desk):
    said = desk.take(
        "pairs", some_pairs(6), "--collection", "Baking", "--licence", "CC0", "--credit", "A cook"
    )
    assert "Added 2 stories, 6 pairs, 6 labels to “Baking”" in said
    counts = {"stories": 2, "pairs": 6, "settled": 6}
    assert desk.collections() == {"Baking": counts | {"licence": "CC0", "credit": "A cook"}}
    assert "Baking" in desk.run("import", "list").stdout
    assert [(p["source_ids"][0]["id"], p["label"], p["settled_by"]) for p in desk.exported()] == [
        (pair["id"], pair["label"], "import") for pair in some_pairs(6)
    ]


def test_a_second_import_adds_nothing_and_a_longer_file_only_the_rest(desk):
    desk.take("pairs", some_pairs(6))
    before = desk.contents()
    assert "Added nothing" in desk.take("pairs", some_pairs(6), "--collection", "PIES")
    assert desk.contents() == before
    assert "Added 1 story, 3 pairs" in desk.take("pairs", some_pairs(9))


def test_a_pair_may_be_in_two_collections_and_is_stored_once(desk):
    desk.take("pairs", some_pairs(6))
    desk.take("pairs", some_pairs(3), "--collection", "few")
    assert (desk.count(pairs), desk.collections()["few"]["pairs"]) == (6, 3)


def test_a_dry_run_says_what_the_import_then_does(desk):
    before = desk.contents()
    foretold = desk.take("pairs", some_pairs(900) + some_pairs(2), "--dry-run")
    assert desk.contents() == before
    assert foretold.replace("Would add", "Added") == desk.take("pairs", some_pairs(900) + some_pairs(2))


def test_bad_rows_are_named_and_refuse_the_file_unless_they_are_to_be_skipped(desk):
    file = (
        "Premise,Hypothesis,Label\nA b.,C d.,neutral\nA b.,,neutral\nA b.,E f.,perhaps\nA b.,C d.,entails\n"
    )
    before = desk.contents()
    said = desk.take("pairs", file, name="p.csv", status=1)
    assert "Line 3: The row has no hypothesis." in said
    assert "Line 4: The label 'perhaps' is not known." in said
    assert "Line 5: The same pair has another label at line 2." in said
    assert desk.contents() == before
    assert "Bad rows skipped: 3" in desk.take("pairs", file, "--skip-bad-rows", name="p.csv")
    assert desk.labels() == {("A b.", "C d."): N}


@pytest.mark.parametrize(
    ("theirs", "options", "ours"),
    [
        (["ENTAILMENT", "Neutral", " contradiction", "-"], [], [E, N, C, None]),
        ([0, 1, 2, -1], [], [E, N, C, None]),
        (["YES", "NO"], [], [E, NOT]),
        ([True, False], [], [E, NOT]),
        (["YES", "UNKNOWN", "NO"], [], [E, N, C]),
        ([0, 1], ["--labels", "1=entailment, 0=not entailment"], [NOT, E]),
        ([E, N], ["--afresh"], [None, None]),
    ],
)
def test_labels_as_corpora_spell_them(desk, theirs, options, ours):
    desk.take("pairs", labelled(*theirs), *options)
    assert list(desk.labels().values()) == ours


@pytest.mark.parametrize("numbers", [(0, 1), (1, 2, 3)])
def test_numbers_that_could_mean_either_are_not_guessed(desk, numbers):
    with pytest.raises(Refusal, match="--labels"):
        desk.take("pairs", labelled(*numbers))
    assert desk.count(pairs) == 0


@pytest.mark.parametrize("answer", ['value="TRUE"', 'entailment="YES"', 'entailment="ENTAILMENT"'])
def test_each_rte_challenge(desk, answer):
    pair = f'<pair id="8" {answer} task="IR"><t>A &amp; B.</t><h>A.</h></pair>'
    desk.take("pairs", f"<entailment-corpus>{pair}</entailment-corpus>", name="rte.xml")
    assert desk.labels() == {("A & B.", "A."): E}


def test_snli_gives_its_annotators_only_when_asked(desk):
    row = {"sentence1": "A b.", "sentence2": "C d.", "gold_label": N, "annotator_labels": [N, E, N]}
    desk.take("pairs", [row])
    assert desk.exported("--format", "judgments") == []
    for _ in range(2):
        desk.take("pairs", [row], "--annotators")
        assert sorted(vote["label"] for vote in desk.exported("--format", "judgments")) == [E, N, N]


def test_a_later_file_labels_open_pairs_but_overrules_no_label(desk):
    desk.take("pairs", labelled(None, N))
    said = desk.take("pairs", labelled(C, C))
    assert "Line 2: Pair 2, “" in said and "keeps the label that it has, neutral." in said
    assert "`deerstalker settle 2 contradiction --game-id`" in said
    assert list(desk.labels().values()) == [C, N]


def test_the_chosen_encoding_is_used_and_standard_input_is_read(desk):
    file = "premise;hypothesis\r\nZoë’s café.;A café.\r\n"
    assert "--encoding" in desk.take("pairs", file.encode("cp1252"), name="p.csv", status=1)
    desk.take("pairs", file.encode("cp1252"), "--encoding", "cp1252", name="p.csv")
    assert "Added nothing" in desk.run("import", "pairs", "-", stdin=file.encode("utf-8-sig")).output
    assert list(desk.labels()) == [("Zoë’s café.", "A café.")]


def test_no_model_is_loaded_and_no_file_is_opened_in_the_systems_encoding(desk):
    files = desk.file("pies.jsonl", some_pairs(3)), desk.file("votes.jsonl", some_votes(3))
    script = f"""
import sys
from game.cli import app
for kind, file in zip(("pairs", "judgments"), {[str(file) for file in files]}):
    app(["import", kind, file], standalone_mode=False)
print(sorted({{"spacy", "kenlm", "ctranslate2", "nltk"}} & set(sys.modules)))
"""
    strict = ["-X", "warn_default_encoding", "-W", "always::EncodingWarning"]
    environment = os.environ | {"DEERSTALKER_DATABASE_URL": desk.url}
    done = subprocess.run([sys.executable, *strict, "-c", script], env=environment, capture_output=True)
    assert done.stdout.decode().splitlines()[-1] == "[]"
    warnings = [line for line in done.stderr.decode().splitlines() if "EncodingWarning" in line]
    assert [line for line in warnings if "site-packages" not in line] == []
    assert len(desk.exported("--format", "judgments")) == 12


def test_imported_pairs_are_played_and_labelled_ones_are_checks_that_keep_their_label(game_desk, holmes):
    game_desk.take("pairs", [*some_pairs(2), *some_pairs(1, start=2, labelled=False)])
    (story,) = rows(game_desk.database, stories, stories.c.import_id.is_not(None))
    played = holmes.finish(holmes.post("/api/cases", {"story": story.slug}), C)
    assert "Guess 2 is right." in [question["text"] for question, _ in played]
    stored = rows(game_desk.database, pairs, pairs.c.story_id == story.id)
    assert [(pair.gold, pair.label) for pair in stored[:2]] == [(E, E), (N, N)]
    assert (stored[2].gold, stored[2].label in (C, None)) == (None, True)


def test_abusive_text_is_kept_named_and_waits_for_an_admin(game_desk, admin):
    rude = [
        {"premise": "You fucking idiot.", "hypothesis": "Someone is cross.", "label": E},
        {"premise": "Tom is cross.", "hypothesis": "Tom is a fucking idiot.", "label": N},
    ]
    said = game_desk.take("pairs", rude)
    assert "Line 1: The premise is held back" in said and "Line 2: The hypothesis is held back" in said
    assert game_desk.exported() == []
    page = admin.get("/admin/moderation")
    assert "You fucking idiot." in page and "Tom is a fucking idiot." in page
    first, second = rows(game_desk.database, pairs, pairs.c.import_id.is_not(None))
    for path in (f"stories/{first.story_id}", f"pairs/{second.id}"):
        assert admin.http.post(f"/api/admin/{path}/restore", json={}).is_success
    assert [pair["label"] for pair in game_desk.exported()] == [E, N]


_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8) | st.sampled_from(LABELS),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=3,
)
_NAMES = st.sampled_from(["premise", "hypothesis", "label", "id", "item", "worker", *Provenance.model_fields])


@settings(derandomize=True, deadline=None, max_examples=20, suppress_health_check=list(HealthCheck))
@given(
    st.sampled_from(["pairs", "judgments"]),
    st.lists(st.dictionaries(_NAMES, _VALUES, max_size=3), max_size=8),
)
def test_any_cells_are_stored_or_refused_with_a_message(desk, kind, changes):
    sound = {"premise": "A b.", "label": N, "worker": "w", "settled_by": "votes"}
    file = [sound | {"hypothesis": json.dumps(change)} | change for change in changes]
    try:
        said = desk.take(kind, [*file, sound | {"hypothesis": "C d."}], "--skip-bad-rows")
    except DeerstalkerError as error:
        assert "--labels" in str(error)
    else:
        assert f"Read {len(file) + 1} row" in said
    assert len(desk.exported("--all")) == desk.count(pairs)
