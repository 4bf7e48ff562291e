import re

import krippendorff
import pytest

from game.research import overview, quality
from game.research.filters import Scope
from game.web import figures
from tests.game.exporting.filling import C, E, N


def said(html):
    return " ".join(re.sub(r"<[^>]+>", " ", html).split())


def test_an_empty_game_says_how_to_begin_and_what_each_view_needs(researcher):
    assert "Your first study" in researcher.get("/research")
    assert "There are no pairs yet" in researcher.get("/research/pairs")
    page = said(researcher.get("/research/agreement"))
    assert "undefined, since no item has votes from two workers" in page
    assert "needs 30 more pairs" in page


def test_the_overview_counts_a_collection_or_the_whole_game(game, database, researcher):
    game.collect("a & b", game.pair(N, votes=[N, N]))
    game.pair(E)
    game.pair(C, status="disputed", votes=[C, E, N, C])
    game.pair(E, hidden=True, votes=[E] * 6)
    with database.read() as tx:
        whole, part = overview.counts(tx, Scope()), overview.counts(tx, Scope(collection=("a & b",)))
    assert (whole.stories, whole.votes, whole.voters, whole.statuses) == (
        3,
        9,
        4,
        {"settled": 2, "disputed": 1},
    )
    assert (part.votes, part.labels) == (2, {E: 0, N: 1, C: 0, "nonsense": 0})
    page = researcher.get("/research")
    assert "Your first study" not in page and page.count('src="data:image/svg+xml') == 3
    for words in ("Kept: 2 pairs", "Left out: 2 pairs", "Disputed 1", "Withheld by moderation 1"):
        assert words in said(page)
    page = researcher.get("/research?collection=A+%26+B")
    assert "Kept: 1 pair " in said(page)
    assert "/api/research/export?collection=a+%26+b&amp;format=csv" in page


def test_agreement_is_the_oracles_and_says_what_it_lacks(game, researcher):
    cast = [[E, E, N], [N, N, N], [C, C, E], [C, C, C]]
    for votes in cast:
        game.pair(votes=votes)
    game.collect("news", game.pair(votes=[E, E]))
    counts = [[votes.count(label) for label in (E, N, C)] for votes in [*cast, [E, E]]]
    alpha = krippendorff.alpha(value_counts=counts, level_of_measurement="nominal")
    page = said(researcher.get("/research/agreement"))
    assert f"Krippendorff’s α {alpha:.3f} 95% interval needs 5 more pairs" in page
    assert f"synonyms {alpha:.3f}" in page
    assert "news Undefined: all votes on shared items give the same label" in page
    assert "Raw agreement 100.0%" in said(researcher.get("/research/agreement?collection=news"))


def test_an_outlier_is_named_on_the_page_and_not_in_the_report(game, researcher):
    story = game.story()
    for label, other in [(E, N), (N, C), (C, E)] * 8:
        game.pair(label, story=story, votes=[other, label, label, label])
    assert "p9 1.000 0.0%" in said(researcher.get("/research/agreement"))
    download = researcher.http.get("/api/research/report")
    assert "attachment" in download.headers["content-disposition"]
    assert "Outlier 1 1.000 0.0%" in said(download.text)
    assert not re.search(r"\bp9\b|Sigerson|origin\d", re.sub(r"base64,[^\")]+", "", download.text))


@pytest.mark.parametrize("other, right, confidence", [(N, 0.5, 0.4), ("not_entailment", 0.5, 0.6)])
def test_calibration_uses_only_answers_known_from_elsewhere(
    game, database, researcher, other, right, confidence
):
    shared = {"story": game.story(), "votes": [], "distribution": [0.4, 0.35, 0.25, 0.0]}
    for label in [E, other] * 15:
        game.pair(label, settled_by="import", **shared)
    game.pair(gold=E, gold_source="consensus", **shared)
    game.pair(settled_by="researcher", **shared)
    game.pair(gold=E, gold_source="starter", **shared)
    with database.read() as tx:
        own, checks = quality.calibrated(tx, Scope())
    assert (own.figures.items, own.figures.accuracy, checks.lacking) == (30, right, 29)
    assert own.figures.expected_error == pytest.approx(abs(confidence - right))
    assert own.figures.bands[0].confidence == pytest.approx(confidence)
    assert "Right 50.0% of 30 pairs" in said(researcher.get("/research/agreement"))


def test_a_large_game_fills_its_pages_in_later(game, app, researcher, monkeypatch):
    game.pair()
    monkeypatch.setattr(figures, "SMALL", 0)
    assert researcher.get("/research").count("data-reload") == 1
    app.state.game.figures.wait()
    page = researcher.get("/research")
    assert "data-reload" not in page and "Counted at" in page and "Kept: 1 pair" in page
