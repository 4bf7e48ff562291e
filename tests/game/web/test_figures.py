import os
from datetime import timedelta

from game.web import figures
from game.web.figures import FRESH, Counted


def process(_tx):
    return os.getpid()


def test_a_small_game_is_counted_for_each_request(app, database):
    with database.read() as tx:
        assert app.state.game.figures.get(tx, process) == Counted(os.getpid())


def test_a_large_game_gets_the_last_count_while_another_process_makes_the_next(app, database, monkeypatch):
    monkeypatch.setattr(figures, "SMALL", 1)
    board, start = app.state.game.figures, database.clock()

    def ask(when):
        database.clock = lambda: when
        with database.read() as tx:
            answer = board.get(tx, process)
        board.wait()
        return answer

    later = start + FRESH + timedelta(seconds=1)
    none, first, still_first, second = (ask(when) for when in (start, start, later, later))
    assert none is None and first == still_first and first.as_of < second.as_of
    assert len({os.getpid(), first.value, second.value}) == 3
