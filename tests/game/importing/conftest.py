import pytest

from tests.game.importing.support import Desk


@pytest.fixture
def new_desk(tmp_path):
    desks = []

    def new_desk(database_file=None):
        desks.append(Desk(tmp_path, database_file or tmp_path / f"empty{len(desks)}.db"))
        return desks[-1]

    yield new_desk
    for desk in desks:
        desk.database.close()


@pytest.fixture
def desk(new_desk):
    """On an empty database."""
    return new_desk()


@pytest.fixture
def game_desk(new_desk, database_file):
    """On the database that `app` serves."""
    return new_desk(database_file)


@pytest.fixture
def loaded_watson(monkeypatch, watson):
    monkeypatch.setattr("game.cli.importing._watson", lambda: watson.study)
