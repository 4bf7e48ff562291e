"""The game's database, for a command."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from game.storage.database import Database


@contextmanager
def opened_database() -> Iterator["Database"]:
    from game.settings import load_settings
    from game.storage.database import Database

    with closing(Database(load_settings().database_url)) as database:
        yield database
