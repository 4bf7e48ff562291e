import multiprocessing
from contextlib import closing
from functools import partial
from itertools import count, islice

import pytest

from generation import batch, records
from generation.resources import ResourceError, Resources
from generation.stories import BadRow, Row
from nlp_modules.errors import ModuleError

ROWS = [
    Row(1, "long", "Tom came in his new coupe. He gave Mary a book. She sold it to a dealer in Paris."),
    BadRow(2, "Unreadable."),
    Row(3, "empty", " "),
    Row(4, "short", "Ann bought a house."),
]


def test_two_jobs_give_what_one_gives_in_the_same_order(resources):
    one, two = (list(batch.run(records.pairs, ROWS, resources, jobs=jobs)) for jobs in (1, 2))
    assert one == two
    assert [outcome.line for outcome in one if isinstance(outcome, BadRow)] == [2, 3]
    assert [outcome.records[0]["id"] for outcome in one if isinstance(outcome, batch.Done)] == [
        "long",
        "short",
    ]


def test_an_endless_input_is_read_only_a_little_ahead(resources):
    lines = count(1)
    with closing(
        batch.run(records.pairs, (BadRow(line, "") for line in lines), resources, jobs=2)
    ) as outcomes:
        assert [outcome.line for outcome in islice(outcomes, 100)] == list(range(1, 101))
    assert next(lines) <= 101 + 2 * batch.AHEAD


def test_a_killed_worker_ends_the_batch_with_a_message(resources):
    others = set(multiprocessing.active_children())
    outcomes = batch.run(records.pairs, (BadRow(line, "") for line in count(1)), resources, jobs=2)
    next(outcomes)
    (set(multiprocessing.active_children()) - others).pop().kill()
    with pytest.raises(batch.BatchError, match="worker process died"):
        for _ in outcomes:
            pass


def test_a_bug_costs_one_story_and_is_logged(resources, caplog):
    def work(watson, row):
        return [{"share": 1 / len(row.text.strip())}]

    failed, done = batch.run(work, ROWS[2:], resources)
    assert (failed.line, done.row.id) == (3, "short")
    assert "ZeroDivisionError" in failed.reason
    assert "Traceback" in caplog.text


def test_an_unknown_module_stops_the_batch(resources):
    with pytest.raises(ModuleError, match="telepathy"):
        list(batch.run(partial(records.pairs, modules=["telepathy"]), ROWS, resources))


def test_missing_resources_are_found_before_any_worker_starts(tmp_path):
    with pytest.raises(ResourceError, match="deerstalker setup"):
        list(batch.run(records.pairs, ROWS, Resources(tmp_path), jobs=2))
