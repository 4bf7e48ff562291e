import sqlite3
import stat
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import select, text

from game.storage.database import Database
from game.storage.tables import options
from game.storage.whole import whole_schema
from nlp_modules.errors import DeerstalkerError


@pytest.fixture
def path(tmp_path):
    return tmp_path / "new folder" / "game.db"


@pytest.fixture
def empty(path):
    with closing(Database(f"sqlite:///{path}")) as database:
        yield database


def test_the_migrations_match_the_tables(empty):
    with empty.read() as tx:
        assert compare_metadata(MigrationContext.configure(tx.connection), whole_schema()) == []


def test_commits_are_synced_keys_enforced_and_the_file_private(empty, path):
    with empty.write() as tx:
        assert (tx.scalar(text("PRAGMA synchronous")), tx.scalar(text("PRAGMA foreign_keys"))) == (2, 1)
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


def test_a_failed_transaction_leaves_nothing(empty):
    with pytest.raises(ZeroDivisionError), empty.write() as tx:
        tx.insert(options, name="half", value="done")
        raise ZeroDivisionError
    with empty.read() as tx:
        assert tx.all(select(options)) == []


def test_a_reader_keeps_its_snapshot_and_no_writer_waiting(empty):
    with empty.read() as reader:
        assert reader.all(select(options)) == []
        with empty.write() as writer:
            writer.insert(options, name="later", value="yes")
        assert reader.all(select(options)) == []


def test_a_database_from_a_newer_release_is_refused(empty, path):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(DeerstalkerError, match="newer"):
        Database(f"sqlite:///{path}")


@pytest.mark.parametrize("url", ["game.db", "sqlite://", "oracle9://x", "sqlite:///{folder}"])
def test_a_bad_url_is_explained(tmp_path, url):
    with pytest.raises(DeerstalkerError, match="DEERSTALKER_DATABASE_URL"):
        Database(url.format(folder=tmp_path))
