import pytest

from tests.game.rounds.support import promote


@pytest.fixture
def detective(new_player):
    """A new player who has unlocked both rounds."""
    return lambda address=None: promote(new_player(address))
