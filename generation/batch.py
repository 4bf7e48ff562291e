"""Put Watson to work on many stories, in one process or several, in order and in flat memory."""

from __future__ import annotations

import logging
import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import cache
from threading import Thread
from typing import TYPE_CHECKING, Any, NamedTuple

from generation.resources import Resources
from generation.stories import BadRow, Row
from nlp_modules.errors import DeerstalkerError, StoryError

if TYPE_CHECKING:
    from generation import Watson

AHEAD = 16
"""Stories in hand for each worker: enough to keep it busy while the output waits for a long one."""

Record = dict[str, Any]
Work = Callable[["Watson", Row], list[Record]]

log = logging.getLogger(__name__)


class BatchError(DeerstalkerError):
    """A batch cannot go on."""


class Done(NamedTuple):
    row: Row
    records: list[Record]


def run(
    work: Work, rows: Iterable[Row | BadRow], resources: Resources, *, jobs: int = 1
) -> Generator[Done | BadRow, None, None]:
    """One outcome for each row. With several jobs, `work` must be picklable."""
    resources.require()
    if jobs == 1:
        yield from (_attempt(work, row, resources) for row in rows)
        return

    # Spawned, since a fork would copy the locks of whatever threads the caller has running.
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), initializer=_start_worker)
    pending: deque[Future[Done | BadRow]] = deque()
    try:
        for row in rows:
            pending.append(pool.submit(_attempt, work, row, resources))
            while pending and (pending[0].done() or len(pending) >= AHEAD * jobs):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    except BrokenProcessPool as error:
        raise BatchError(
            "A worker process died, perhaps for lack of memory. The output so far is sound; try fewer jobs."
        ) from error
    finally:
        pool.shutdown(cancel_futures=True)


def _attempt(work: Work, row: Row | BadRow, resources: Resources) -> Done | BadRow:
    if isinstance(row, BadRow):
        return row
    watson = _watson(resources)
    try:
        return Done(row, work(watson, row))
    except StoryError as error:
        return BadRow(row.line, str(error))
    except DeerstalkerError:
        raise  # an unknown module or a damaged model would fail every row alike
    except Exception as error:
        log.exception("The story at line %d met a bug.", row.line)
        return BadRow(row.line, f"Watson failed on this story ({type(error).__name__}), which is a bug.")


@cache
def _watson(resources: Resources) -> Watson:
    """Loaded at a process's first story, so that a parent that only deals out stories loads no model."""
    from generation import Watson

    return Watson.load(resources)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A pool's workers would wait for ever on a parent that was killed."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
