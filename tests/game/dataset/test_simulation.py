from benchmarks.simulation import simulate


def test_labels_come_out_right_and_cheating_does_not_pay(tmp_path, watson):
    """The benchmark's crowd on fewer stories."""
    outcome = simulate(tmp_path, watson.study, seed=1, size=200, new_stories=120)
    assert outcome.right >= 0.97
    assert outcome.settled >= 0.9
    assert outcome.votes_a_pair <= 5
    cheats = dict(outcome.earnings)
    honest = cheats.pop("honest")
    assert len(cheats) == 4 and max(cheats.values()) < honest / 2
