"""Figures that take a pass over all the data. A page never waits for them in a large game."""

import logging
import threading
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta
from typing import Any, Generic, NamedTuple, TypeVar

from sqlalchemy import func, select

from game.storage.database import Database, Tx
from game.storage.tables import judgments, pairs

SMALL = 10_000
"""With fewer judgments and pairs than this, figures are counted afresh for each request."""
FRESH = timedelta(minutes=1)
MOST_KEPT = 64

T = TypeVar("T")
log = logging.getLogger(__name__)


class Counted(NamedTuple, Generic[T]):
    value: T
    as_of: datetime | None = None
    """None when it was counted for this request."""


class Figures:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._kept: dict[Hashable, Counted[Any]] = {}
        self._under_way: set[Hashable] = set()
        self._lock = threading.Lock()
        self._counter = ThreadPoolExecutor(1)

    def get(self, tx: Tx, count: Callable[..., T], *args: Hashable) -> Counted[T] | None:
        """`count(tx, *args)`, or its last result while it is counted again; None if there is none yet."""
        if all((tx.scalar(select(func.max(table.c.id))) or 0) < SMALL for table in (judgments, pairs)):
            return Counted(count(tx, *args))
        key = (count, args)
        with self._lock:
            last = self._kept.get(key)
            due = last is None or last.as_of is None or tx.now - last.as_of > FRESH
            if due and key not in self._under_way and len(self._under_way) < MOST_KEPT:
                self._under_way.add(key)
                self._counter.submit(self._recount, count, args)
        return last

    def close(self) -> None:
        self._counter.shutdown(cancel_futures=True)

    def _recount(self, count: Callable[..., Any], args: tuple[Hashable, ...]) -> None:
        key = (count, args)
        try:
            with self._database.read() as tx:
                counted = Counted(count(tx, *args), tx.now)
            with self._lock:
                self._kept.pop(key, None)
                self._kept[key] = counted
                if len(self._kept) > MOST_KEPT:
                    del self._kept[next(iter(self._kept))]
        except Exception:
            log.exception("Figures could not be counted")
        finally:
            with self._lock:
                self._under_way.discard(key)
