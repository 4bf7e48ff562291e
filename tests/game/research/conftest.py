import pytest

from tests.game.exporting.filling import Filled


@pytest.fixture
def database_file(tmp_path):
    """A game without the mysteries."""
    return tmp_path / "game.db"


@pytest.fixture
def pool():
    """Nothing here needs Watson."""


@pytest.fixture
def game(database, tmp_path):
    return Filled(database, tmp_path)


@pytest.fixture
def researcher(new_player):
    return new_player().become("researcher")
