import operator
import os
import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import partial

import pytest

from game.errors import Unavailable
from game.play import workers
from game.play.models import load_watson
from game.play.workers import Pool, Worker
from generation.resources import ResourceError, Resources


@pytest.fixture
def worker():
    """A worker that runs whatever function it is sent."""
    worker = Worker(partial(partial, operator.call))
    yield worker
    worker.close()


def test_work_is_done_in_another_process(worker):
    assert worker.call(os.getpid) != os.getpid()


def test_an_error_is_a_polite_refusal_and_spares_the_process(worker):
    process = worker.call(os.getpid)
    with pytest.raises(Unavailable, match="lost my thread"):
        worker.call(int, "not a number")
    assert worker.call(os.getpid) == process


def test_a_process_that_dies_is_replaced(worker):
    with pytest.raises(Unavailable):
        worker.call(os._exit, 1)
    assert worker.call(abs, -2) == 2


def test_a_process_that_hangs_is_replaced(worker, monkeypatch):
    process = worker.call(os.getpid)
    with monkeypatch.context() as patch, pytest.raises(Unavailable):
        patch.setattr(workers, "CALL_SECONDS", 0.05)
        worker.call(time.sleep, 600)
    assert worker.call(os.getpid) != process


def test_missing_resources_are_named(tmp_path):
    with pytest.raises(ResourceError, match="deerstalker setup"):
        Worker(partial(load_watson, Resources.at(tmp_path))).start()


def test_a_full_queue_says_try_again(monkeypatch):
    monkeypatch.setattr(workers, "MOST_WAITING", 1)
    pool = Pool(partial(partial, operator.call), 1)
    with ThreadPoolExecutor(2) as threads:
        # Until the pool starts, one caller waits and the other finds no room.
        calls = as_completed([threads.submit(pool.call, abs, -2) for _ in range(2)])
        assert "hands are full" in str(next(calls).exception())
        pool.start()
        assert next(calls).result() == 2
    pool.close()


def test_a_click_does_not_wait_for_another_players_story(holmes, new_player, pool):
    case, teller = holmes.tell(), new_player()
    busy = pool._idle.get()
    with ThreadPoolExecutor(1) as threads:
        try:
            story = threads.submit(teller.tell, "Alice lost her key.")
            assert len(holmes.finish(case)) > 1
            assert not story.done()
        finally:
            pool._idle.put(busy)
        assert story.result()["id"]
