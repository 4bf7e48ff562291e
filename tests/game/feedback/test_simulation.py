import random

from benchmarks import learning
from benchmarks.tales import tale


def test_learning_halves_the_bad_hypotheses_and_spares_the_good_rules(tmp_path, watson, monkeypatch):
    """The benchmark's crowd on made-up tales, which use few rules, so that fewer judgments will do."""
    monkeypatch.setattr(learning, "JUDGMENTS", 2500)
    rng = random.Random(1)
    tales = [tale(rng) for _ in range(140)]
    new = learning.study_all(watson.study, tales[:40])
    outcome = learning.simulate(tmp_path, watson.study, 1, tales[40:], new)
    assert outcome.judgments == 2500
    assert outcome.after.bad <= outcome.before.bad / 2 and outcome.before.bad > 0.05
    assert outcome.good_retired < 0.02 * outcome.good_shown
    assert outcome.after.a_story >= 0.95 * outcome.before.a_story
