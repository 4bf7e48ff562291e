import json
import random
from html import unescape

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score
from statsmodels.stats.proportion import confint_proportions_2indep
from typer.testing import CliRunner

from game import cli
from game.feedback import incidents
from game.feedback.upkeep import catch_up
from game.play.stories import add_pair
from game.reports import fluency, retellings, senses
from game.reports.names import REPORTS
from game.reports.word_orders import SAMPLES, word_orders
from game.storage.tables import cases, lines, marks, pairs, players, stories
from game.web import figures


def counted(court, count, *arguments):
    catch_up(court.database, learn=False)
    with court.database.read() as tx:
        return count(tx, *arguments)


def line(court, said, *, resolved=False, voters=None):
    """`said` is a "y" or an "n" for each mark."""
    story = court.story()
    with court.database.write() as tx:
        asked = {"asked": True, "asked_of_teller": True}
        made = tx.insert(lines, story_id=story, clause=0, text="Tom fled.", resolved=resolved, **asked)
        for voter, mark in zip(voters or court.crowd, said, strict=False):
            given = {"confirmed": mark == "y", "corrected": mark == "n"}
            tx.insert(marks, line_id=made, player_id=voter, created_at=tx.now, **given)
    return story


def scored(court, scores, verdicts):
    story = court.story()
    made = [court.pair("a/b", verdicts, story=story) for _ in scores]
    with court.database.write() as tx:
        for pair, score in zip(made, scores, strict=True):
            tx.update(pairs, pair, score=float(score))


def test_an_order_that_sounds_wrong_is_named(court):
    court.pairs(7, "reorder/passive", "xx")
    assert "needs 3 more judged pairs" in counted(court, word_orders).answer
    court.pairs(5, "negation/deny + reorder/passive", "xe")
    court.pairs(10, "reorder/adverbial first", "e")
    court.pairs(20, "negation/deny", "e")
    found = counted(court, word_orders)
    worst = found.orders[0]
    assert (worst.order, worst.fared.nonsense.share) == ("passive", round(9.5 / 12, 4))
    assert (worst.alone.judged, worst.alone.nonsense.share, found.unmoved.judged) == (7, None, 20)
    assert "Clearly worse: passive, 79%" in found.answer and "adverbial" not in found.answer


def test_the_orders_are_those_that_watson_makes(watson):
    story = (
        "The maid stole the letters. The door was opened by the butler. At dawn, Tom left the house. "
        "Mary sold the boat on Monday. Alice gave Peter a book. John gave a key to Susan."
    )
    attempts = watson.study(story, modules=["reorder"], explain=True).workings.attempts
    made = {step.origin.rule for attempt in attempts for step in attempt.steps}
    assert made >= {f"reorder/{order}" for order in SAMPLES}


def test_senses_are_counted_by_word_and_by_their_rank_in_wordnet(court, resources):
    story = court.story()
    court.pairs(10, "synonyms/dog.n.01: dog > hound", "ee", story=story)
    court.pairs(4, "synonyms/cad.n.01: dog > bounder", "xn")
    court.pairs(3, "hypernyms/car.n.01: coupe > car", "e")
    court.pair("synonyms/cold.s.01: cold > chilly + synonyms/zork.n: zork > grue", "")
    found = counted(court, senses.senses, resources)
    assert [(rank.senses, rank.fared.judged) for rank in found.ranks] == [(1, 10), (0, 0), (1, 0), (1, 4)]
    assert "clearly reject 1 sense." in found.answer

    def page(search="", rank=None, order="rejected"):
        return senses.chosen(found, resources, search=search, rank=rank, order=order, page=1).words

    animal, cad = page()[0].senses
    assert [(one.rank, one.stories, one.fared.agreed.share) for one in (animal, cad)] == [
        (1, 1, 1),
        (4, 4, 0),
    ]
    assert "reprehensible" in cad.gloss
    assert [(word.word, word.senses[0].in_story) for word in page(" CAR")] == [("car", False)]
    assert [word.word for word in page(rank=3)] == ["cold"]
    assert [word.word for word in page(order="common")] == ["dog", "car", "cold"]


def test_wrong_links_are_told_from_wrong_parses(court):
    doubted, banned = court.player("one"), court.player("two")
    with court.database.write() as tx:
        tx.update(players, doubted, trust=0.1)
        tx.update(players, banned, state="banned")
    line(court, "nn", voters=[doubted, banned])
    echoed = line(court, "n")
    with court.database.write() as tx:
        same = {"kind": "shared", "origin": "", "fee": 0, "pays": False, "rejected": [], "created_at": tx.now}
        tx.insert(cases, player_id=court.crowd[0], story_id=echoed, echo=True, **same)
    for said in ["yy"] * 16 + ["n"] * 4:
        line(court, said)
    assert "needs 10 more marked lines" in retellings.anaphora_answer(counted(court, retellings.retellings))
    for said, verdicts in [("y", "e")] * 12 + [("nnn", "x")] * 8:
        story = line(court, said, resolved=True)
        court.pair("a/b", verdicts, story=story)
    with court.database.write() as tx:
        for text in ("Peter fled.", "The vase was quite broken."):
            add_pair(tx, story, text, "correction", author_id=court.crowd[0])
        add_pair(tx, story, "Tom fled a bit.", "correction", author_id=doubted)
    found = counted(court, retellings.retellings)
    assert (found.plain.confirmed.share, found.linked.confirmed.share) == (0.8, 0.6)
    assert (found.links_right.share, found.lost_to_parse.share, found.lost_to_links.share) == (0.75, 0.2, 0.1)
    low, _ = confint_proportions_2indep(12, 20, 16, 20, compare="ratio", method="score")
    assert (found.links_right.low, found.links_right.high) == (pytest.approx(low, abs=0.02), 1)
    assert (found.linked.pairs_on_confirmed.agreed.share, found.linked.pairs_on_rejected.judged) == (1, 8)

    first, *_ = counted(court, retellings.examples, found.linked.doubted, 1)
    assert (first.story_id, first.rejected, first.corrections) == (story, 3, ["Peter fled."])
    with court.database.write() as tx:
        tx.update(stories, story, status="hidden")
    assert len(counted(court, retellings.examples, found.linked.doubted, 1)) == 7


@pytest.mark.parametrize(("shift", "answer"), [(-2, "Yes."), (0, "It cannot be told"), (2, "No: it points")])
def test_the_auc_and_its_interval_agree_with_resampling(court, shift, answer):
    rng = np.random.default_rng(1)
    bad, good = rng.normal(shift, 1, 30).round(1), rng.normal(0, 1, 50).round(1)
    scored(court, bad, "x")
    scored(court, good, "n")
    scored(court, [9], "xe")
    found = counted(court, fluency.fluency)
    assert found.auc.share == pytest.approx(roc_auc_score([0] * 30 + [1] * 50, [*bad, *good]), abs=1e-4)
    draws = [
        (np.sign(rng.choice(good, 50)[:, None] - rng.choice(bad, 30)).mean() + 1) / 2 for _ in range(1000)
    ]
    assert [found.auc.low, found.auc.high] == pytest.approx(np.quantile(draws, (0.025, 0.975)), abs=0.05)
    assert found.answer.startswith(answer)
    assert sum(band.nonsense.count for band in found.bands) == 81
    assert [counted(court, fluency.examples, band, 1)[1] for band in found.bands] == [
        band.nonsense.count for band in found.bands
    ]


@pytest.mark.parametrize(("good", "area"), [(1, 1), (0, 0.5)])
def test_the_auc_waits_for_both_kinds_and_is_never_certain(court, good, area):
    scored(court, [good] * 20, "e")
    scored(court, [0] * 19, "x")
    early = counted(court, fluency.fluency)
    assert (early.auc.share, early.bands) == (None, ()) and early.answer.endswith("1 more nonsense pair.")
    scored(court, [0], "x")
    found = counted(court, fluency.fluency).auc
    assert found.share == area and found.high - found.low > 0.1


def test_the_pages_the_api_and_the_commands_say_the_same(served_court, admin, monkeypatch):
    court, rng = served_court, random.Random(1)
    monkeypatch.setenv("DEERSTALKER_DATABASE_URL", str(court.database.engine.url))

    def run(*arguments):
        return CliRunner().invoke(cli.app, ["modules", *arguments], catch_exceptions=False)

    assert admin.get("/admin/reports").count("Too early to say") == len(REPORTS)
    assert "Needs 10 more" in admin.get("/admin")
    assert all("Too early" in admin.get(f"/admin/reports/{name}") for name in REPORTS)
    for verdicts in "ex":
        scored(court, [rng.random() for _ in range(20)], verdicts)
        court.pairs(5, "synonyms/dog.n.01: dog > <i>hound + reorder/passive", verdicts)
    for number in range(20):
        story = line(court, "yn", resolved=number % 2 == 0)
    with court.database.write() as tx:
        incidents.record(tx, "barren", story_id=story)
        incidents.record(tx, "module", "KeyError: <i>\n\nTraceback", module="time", story_id=story)
    catch_up(court.database)

    for name in REPORTS:
        given, page = admin.get(f"/api/admin/reports/{name}?rank="), admin.get(f"/admin/reports/{name}")
        assert "Too early" not in given["answer"] and given["answer"] in unescape(page) and "<b>." not in page
        assert json.loads(run("report", name, "--format", "json").stdout) | {"as_of": 0} == given | {
            "as_of": 0
        }
        assert given["answer"] in " ".join(run("report", name).stdout.split())
    for path in ("/admin", "/admin/incidents", "/admin/incidents?kind=module"):
        page = admin.get(path)
        assert f"/admin/workbench?story={story}" in page and "<i>" not in page and "<b>." not in page
    assert (
        json.loads(run("health", "--format", "json").stdout)["mishaps"]
        == admin.get("/api/admin/health")["mishaps"]
    )
    monkeypatch.setattr("game.reports.attention.broken_modules", lambda: {"rhymes": "No module named rhymes"})
    for said in (run("health").stdout, admin.get("/admin")):
        assert "KeyError" in said and "No module named rhymes" in said
    assert run("report", "senses", "--rank", "9").exit_code == 2
    assert admin.http.get("/api/admin/reports/nothing").status_code == 422


def test_a_large_game_is_not_waited_for(admin, monkeypatch):
    monkeypatch.setattr(figures, "SMALL", 0)
    assert admin.http.get("/api/admin/reports/kenlm").status_code == 202
    assert all(
        "data-reload" in admin.get(path) for path in ("/admin", "/admin/reports/parse", "/admin/reports")
    )
    admin.http.app.state.game.figures.wait()
    assert admin.get("/api/admin/health")["health"]["pairs_waiting"] > 0
    assert admin.get("/admin/reports").count("Too early to say") == len(REPORTS)
