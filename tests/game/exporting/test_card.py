import random
import re
from pathlib import Path

import krippendorff
import pytest
from huggingface_hub import DatasetCard
from markdown_it import MarkdownIt

from game.exporting.baseline import hypothesis_only
from game.storage.tables import players
from tests.game.exporting.filling import C, E, N, step


def figure(card, row):
    return float(re.search(rf"\| {row} \| ([\d.]+)%", card)[1])


def test_the_card_says_how_labels_were_made_and_by_which_modules(game):
    game.pair(steps=[step("time", "1")])
    game.pair(steps=[step("time", "2"), step("reorder")])
    game.pair(N, settled_by="researcher")
    game.collect(
        "news", game.pair(C, settled_by="import", source="import", steps=[]), licence="CC0", credit="Us"
    )
    game.pair("nonsense")
    card = game.card()
    for row in (
        "| Settled by votes | 2 |",
        "| Settled by a researcher | 1 |",
        "| Came with an imported file | 1 |",
        "| time | 1, 2 | 2 |",
        "| news | 1 | CC0 | Us |",
        "| nonsense | 1 |",
        "Pairs: 4. Votes on them: 12.",
        "Nevěřilová",
    ):
        assert row in card
    assert DatasetCard(card).data.license == "other"
    assert DatasetCard(game.card("--module", "time")).data.license == "cc-by-4.0"


def test_agreement_is_on_the_exported_pairs_with_the_unfiltered_beside_it(game):
    for votes in ([E, E, E], [N, N, N, C], [C, C, E, C]):
        game.pair(votes[0], votes=votes)
    game.pair(votes=[E, N, C], status="disputed")
    tallies = [[3, 0, 0], [0, 3, 1], [1, 0, 3], [1, 1, 1]]
    kept, whole = (
        krippendorff.alpha(value_counts=t, level_of_measurement="nominal") for t in (tallies[:3], tallies)
    )
    card = game.card()
    assert f"| The exported pairs | 3 | {kept:.3f}" in card and f"dates | 4 | {whole:.3f}" in card


def test_with_too_little_data_the_card_says_so_and_shows_no_number(game):
    game.pair()
    card = game.card()
    assert "too little data" in card and "Logistic" not in card and "undefined: " in card


def test_the_baseline_finds_a_giveaway_in_a_bounded_sample(game, monkeypatch):
    monkeypatch.setattr("game.exporting.card.BASELINE_SAMPLE", 110)
    game.many(45, text=lambda label: f"A sign of {label}.")
    card = game.card()
    assert figure(card, "Logistic regression") == 100 and figure(card, "Always the commonest label") < 45
    assert "Measured on 110 settled pairs" in card


def test_the_baseline_cannot_learn_a_story_by_heart():
    rng = random.Random(1)
    told = [(f"word{story}", rng.choice([E, N]), str(story)) for story in range(100)] * 4
    baseline = hypothesis_only(*zip(*told, strict=True))
    assert max(baseline.accuracies.values()) <= baseline.majority + 0.02


@pytest.mark.parametrize(
    ("text", "labels"), [("🎂", [E, N] * 60), ("word", [E] * 119 + [N]), ("word", [E] * 120)]
)
def test_the_baseline_gives_no_number_where_nothing_can_be_learnt(text, labels):
    assert hypothesis_only([text] * 120, labels, [str(number) for number in range(120)]) is None


def test_users_text_stays_text(game, load_dataset):
    name = "a|b *c* <img src=x> `d` _e_"
    credit = "[x](https://example.org)\n---\n# Heading &amp; \\| {{ 1 }} ~~y~~"
    game.collect(name, game.pair(story=game.story(language="no")), credit=credit, licence="x: y\n---")
    folder = game.file("hub", "--format", "hf", "--collection", name)
    card = DatasetCard.load(folder / "README.md")
    tokens = MarkdownIt("gfm-like", {"linkify": False}).parse(card.text)
    plain = [
        "".join(child.content for child in token.children)
        for token in tokens
        if token.children and {child.type for child in token.children} == {"text"}
    ]
    assert name in plain and " ".join(credit.split()) in plain
    assert card.data.language == ["no"] and sum(load_dataset(folder).num_rows.values()) == 1


def test_the_card_warns_of_withheld_pairs(game):
    game.pair(hidden=True)
    assert "Do not publish" in game.card("--all") and "Do not publish" not in game.card()


def test_the_card_credits_every_corpus_as_the_manual_does(game):
    game.pair()
    manual = (Path(__file__).parents[3] / "docs/resources.md").read_text(encoding="utf-8")
    table = manual.partition("| Corpus | Credit |")[2].partition("\n\n")[0].splitlines()[2:]
    credits, card = ["|".join(row.split("|")[2:4]) for row in table], game.card()
    assert credits and [credit for credit in credits if credit not in card] == []


def test_the_card_counts_the_labels_of_each_rule(game):
    for wanted in (2, 2, 5):
        game.pair(votes_wanted=wanted)
    game.pair(votes_wanted=7, settled_by="researcher")
    card = game.card()
    assert re.findall(r"set number of votes: at least (\d) .* \| (\d) \|", card) == [("2", "2"), ("5", "1")]
    assert "0.98" not in card and "Workers who cast them: 3." in card
    game.pair()
    assert "a probability of at least 0.98 | 1 |" in game.card()


def test_a_card_of_imported_data_says_so_and_credits_no_watson(game):
    with game.database.write() as tx:
        tx.update(players, game.voters[0], state="imported")
        tx.update(players, game.voters[3], trust=0.1)
    for label in (E, N):
        game.pair(label, votes=[label] * 3 + [C], source="import", steps=[])
    card = game.card()
    assert "from files: 2 of 2." in card and "imported: 2 of 8." in card
    assert not re.search("Watson|Lestrade|WordNet", card)
    assert "| The exported pairs, trusted voters only | 2 | 1.000" in card
    assert "| The exported pairs | 2 | 0.3" in card


def test_the_researcher_names_the_dataset(game):
    title = "Q&A: 100% {new} 🕵"
    card = game.card("--title", title, "--author", "Doe, J.; Roe, R.", "--author", "Poe")
    assert DatasetCard(card).data.pretty_name == title
    assert "  author = {Doe, J. and Roe, R. and Poe},\n" in card
    assert r"title = {Q\&A: 100\% \textbraceleft{}new\textbraceright{} 🕵}," in card


def test_imported_texts_keep_their_licence_and_other_collections_are_not_left_out(game):
    game.collect("news", game.pair(), licence="CC BY-NC 4.0")
    game.collect("notes", game.pair())
    game.pair()
    assert [pair["licence"] for pair in game.lines()] == ["CC BY-NC 4.0", None, "CC BY 4.0"]
    assert "Pairs kept: 1. Left out: none." in game.run("--collection", "news").stderr
