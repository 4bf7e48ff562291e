import threading
from datetime import timedelta

from game.web import figures
from game.web.figures import FRESH, Counted, Figures


def test_a_small_game_is_counted_for_each_request(database):
    counts = iter((1, 2))
    board = Figures(database)
    with database.read() as tx:
        assert [board.get(tx, lambda _: next(counts)) for _ in range(2)] == [Counted(1), Counted(2)]


def test_a_large_game_gets_the_last_count_while_the_next_is_made(database, monkeypatch):
    monkeypatch.setattr(figures, "SMALL", 1)
    board, start, runs = Figures(database), database.clock(), []

    def count(_tx, word):
        runs.append(word)
        return f"{word} {len(runs)}"

    def ask(when):
        database.clock = lambda: when
        with database.read() as tx:
            answer = board.get(tx, count, "run")
            # Counts are made in turn, so when this one starts the one before it is kept.
            done = threading.Event()
            board.get(tx, lambda _: done.set())
        assert done.wait(60)
        return answer

    later = start + FRESH + timedelta(seconds=1)
    first, second = Counted("run 1", start), Counted("run 2", later)
    assert [ask(when) for when in (start, start, later, later)] == [None, first, first, second]
    assert len(runs) == 2
    board.close()
