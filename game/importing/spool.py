"""The checked rows of a file, on disk until they are stored, so that memory stays flat."""

import pickle
import sqlite3
from collections.abc import Iterator
from typing import Generic, TypeVar

T = TypeVar("T")


class Spool(Generic[T]):
    def __init__(self) -> None:
        # With no name, SQLite makes a private file that is gone however the process ends.
        self._store = sqlite3.connect("")
        self._store.execute("PRAGMA journal_mode=OFF")
        self._store.execute("CREATE TABLE spool (key BLOB UNIQUE, row BLOB)")
        self.size = 0

    def add(self, key: bytes, row: T) -> T | None:
        """Keep the row, unless there is one with its key already: then return that one."""
        if self._store.execute(
            "INSERT OR IGNORE INTO spool VALUES (?, ?)", (key, pickle.dumps(row))
        ).rowcount:
            self.size += 1
            return None
        earlier: T = pickle.loads(
            self._store.execute("SELECT row FROM spool WHERE key = ?", (key,)).fetchone()[0]
        )
        return earlier

    def replace(self, key: bytes, row: T) -> None:
        self._store.execute("UPDATE spool SET row = ? WHERE key = ?", (pickle.dumps(row), key))

    def batches(self, size: int, *, by_key: bool = False) -> Iterator[list[T]]:
        rows = self._store.execute(f"SELECT row FROM spool ORDER BY {'key' if by_key else 'rowid'}")
        while batch := rows.fetchmany(size):
            yield [pickle.loads(row) for (row,) in batch]

    def close(self) -> None:
        self._store.close()
